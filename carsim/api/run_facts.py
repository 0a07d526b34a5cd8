"""What `--json` and `as_dict` say about a recorded run."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from carsim.recording.messages import Summary
    from carsim.recording.run import Run
    from carsim.recording.verify import Verdict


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


def run_document(run: "Run", ticks: tuple[int, int], verdict: "Verdict | None") -> dict[str, Any]:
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
