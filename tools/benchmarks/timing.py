"""Timing that a busy machine disturbs as little as possible."""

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


def row(name: str, value: float, unit: str, ratio: float | None = None) -> None:
    print(
        f"  {name:<52}{value:>9.2f} {unit:<14}{'' if ratio is None else f'{ratio:.2f}×'}".rstrip()
    )
