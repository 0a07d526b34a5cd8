"""What `carsim runs` and `carsim replay` print about a recorded run."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from carsim.cli.outputs import tell
from carsim.units import lap_text

if TYPE_CHECKING:
    from carsim.recording.messages import Summary
    from carsim.recording.run import Run
    from carsim.recording.verify import Verdict


def printable(text: str) -> str:
    """A name from someone else's file must not send commands to the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def warn(message: str) -> None:
    """For a message that may quote a recording."""
    tell(printable(message))


def described(path: Path, summary: "Summary") -> dict[str, object]:
    names = ("gym", "car", "driver", "ticks", "time_s", "distance_m", "score", "ending", "rewound")
    return {
        "name": path.stem,
        "file": str(path),
        "date": summary.date.isoformat(),
        **{
            name: getattr(summary, name)
            for name in (*names, "digest", "laps_s", "best_lap_s", "player")
        },
    }


def run_document(
    run: "Run", ticks: tuple[int, int], verdict: "Verdict | None"
) -> dict[str, object]:
    events = [event for event in run.events if ticks[0] <= event.tick <= ticks[1]]
    document = described(run.path, run.summary) | {
        "seed": run.keyframe(run.block(0)).seed,
        "cars": run.header.cars,
        "format": run.header.format,
        "problems": run.problems,
        "events": [vars(event) | {"time_s": event.time_s} for event in events],
    }
    if verdict is not None:
        document["verified"] = verdict.differs_at is None
        document |= {"differs_at": verdict.differs_at, "cause": verdict.cause}
        document["digest"] = verdict.digest
    return document


def run_text(
    run: "Run", ticks: tuple[int, int], verdict: "Verdict | None", csv: Path | None
) -> str:
    summary = run.summary
    counts = Counter(event.kind for event in run.events if ticks[0] <= event.tick <= ticks[1])
    lines = [
        f"{summary.car} on {summary.gym}: {summary.time_s:.2f} s in {summary.ticks} ticks",
        f"file       {run.path}",
        f"recorded   {summary.date:%Y-%m-%d %H:%M:%S}",
        f"distance   {summary.distance_m:.1f} m",
        f"score      {summary.score:.0f}",
        f"ending     {summary.ending}{', rewound' if summary.rewound else ''}",
        f"events     {', '.join(f'{n} {kind}' for kind, n in counts.items()) or 'none'}",
    ]
    if (best_s := summary.best_lap_s) is not None:
        lines.insert(-2, f"laps       {len(summary.laps_s)}, the best in {lap_text(best_s)}")
    if csv:
        lines.append(f"telemetry  {csv}")
    if verdict is not None and verdict.differs_at is None:
        lines.append(f"verified   all {verdict.ticks} ticks, digest {verdict.digest}")
    return "\n".join(map(printable, lines))
