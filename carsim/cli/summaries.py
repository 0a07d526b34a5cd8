"""What `carsim runs` and `carsim replay` print about a recorded run."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from carsim.cli.outputs import tell
from carsim.units import lap_text

if TYPE_CHECKING:
    from carsim.recording.run import Run
    from carsim.recording.verify import Verdict


def printable(text: str) -> str:
    """A name from someone else's file must not send commands to the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def warn(message: str) -> None:
    """For a message that may quote a recording."""
    tell(printable(message))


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
