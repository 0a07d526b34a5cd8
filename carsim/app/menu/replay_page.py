"""The page of recorded runs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from carsim.app.menu.rows import MenuRow, Page
from carsim.play.drive_session import DriveSession
from carsim.recording.contents import CUT_OFF
from carsim.recording.library import Library, best_runs
from carsim.recording.messages import Summary
from carsim.recording.recorder import MOVED_M, Recorder
from carsim.units import lap_text

LISTED = 100
"""The newest runs. Best and kept ones are listed however old they are."""


def replay_page(
    session: DriveSession, recorder: Recorder | None, watch: Callable[[Path], None]
) -> Page:
    library = Library()
    entries = library.entries()[::-1]
    best = {
        entry.path
        for entry in best_runs(entries)
        if entry.summary and (entry.summary.score or entry.summary.laps_s)
    }
    newest = recorder and recorder.path
    rows = [
        _row(entry.summary, "best" if entry.path in best else "kept" * entry.kept, watched)
        for age, entry in enumerate(entries)
        if entry.summary
        and (age < LISTED or entry.kept or entry.path in best)
        and not (entry.path == newest and entry.summary.ending == CUT_OFF)
        for watched in [partial(watch, entry.path)]
    ]

    def watch_this_run() -> None:
        session.commands["restart"]()  # which completes its file
        if recorder and recorder.path:
            watch(recorder.path)

    in_library = not newest or newest.parent == library.folder
    if recorder and in_library and session.car["distance_m"] >= MOVED_M:
        words = "Ends the run that you are on, and plays it. The car goes back to the start."
        rows.insert(0, MenuRow("This run", session.sim.gym.name, words, watch_this_run))
    nothing = MenuRow(
        "No runs yet", help="Every drive is recorded. Drive a little, and look again."
    )
    return Page("Replays", lambda: rows or [nothing])


def _row(run: Summary, tag: str, watch: Callable[[], None]) -> MenuRow:
    minutes, seconds = divmod(round(run.time_s), 60)
    date = f"{run.date.astimezone():%d %b %H:%M}"
    score = f", score {int(run.score):,}" if run.score else ""
    if run.best_lap_s is not None:
        score += f", best lap {lap_text(run.best_lap_s)}"
    words = f"{run.car}: {run.distance_m:,.0f} m{score}. Ending: {run.ending}."
    return MenuRow(f"{run.gym}  {minutes}:{seconds:02}", f"{tag}  {date}".strip(), words, watch)
