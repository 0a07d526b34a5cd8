"""Timing that a busy machine disturbs as little as possible."""

import statistics
import time
from collections.abc import Callable, Mapping


def best_us(
    jobs: Mapping[str, Callable[[], object]], steps: int = 1, rounds: int = 15
) -> dict[str, float]:
    """Each job's best time for one of its steps. They take turns, so they share any disturbance."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(rounds):
        for name, job in jobs.items():
            began = time.perf_counter()
            job()
            best[name] = min(best[name], (time.perf_counter() - began) * 1e6 / steps)
    return best


def paired_us(
    first: Callable[[], object], second: Callable[[], object], steps: int, rounds: int
) -> tuple[float, float]:
    """The first job's median time for a step, and the median of the second's ratio to it.

    For a small difference: two best times may come from moments of unlike speed.
    """
    pairs = [best_us({"first": first, "second": second}, steps, 1) for _ in range(rounds)]
    ratio = statistics.median(pair["second"] / pair["first"] for pair in pairs)
    return statistics.median(pair["first"] for pair in pairs), ratio


def row(name: str, value: float, unit: str, ratio: float | None = None) -> None:
    print(
        f"  {name:<52}{value:>9.2f} {unit:<14}{'' if ratio is None else f'{ratio:.2f}×'}".rstrip()
    )
