"""The page that begins a race or free driving, and shows or hides the best lap's ghost."""

from collections.abc import Callable

from carsim.app.menu.rival_page import RivalChoice
from carsim.app.menu.rows import MenuRow, Page
from carsim.play.drive_session import DriveSession
from carsim.play.lap_race import DEFAULT_LAPS, LapRace

COUNTS = (0, 1, 2, 3, 5, 10)


def laps_words(laps: int) -> str:
    return f"{laps} lap{'s' * (laps > 1)}" if laps else "free driving"


def race_words(race: LapRace | None) -> str:
    return laps_words(race.laps if race else 0)


def race_page(
    session: DriveSession, now: RivalChoice, begin: Callable[[RivalChoice], None] | None
) -> Page:
    """Without `begin`, the command line has fixed the laps."""
    course, race = session.sim.course, session.drive.lap_race
    closed = course is None or course.closed
    wanted = race.laps if race else DEFAULT_LAPS if closed else 1
    counts = sorted({*COUNTS, wanted}) if closed else [0, 1]

    def turn_laps(way: int) -> None:
        nonlocal wanted
        wanted = counts[(counts.index(wanted) + way) % len(counts)]

    def turn_ghost(_: int) -> None:
        session.best_lap_ghost = not session.best_lap_ghost

    def rows() -> list[MenuRow]:
        shown = "On" if session.best_lap_ghost else "Off"
        about = "Your best lap in this car drives beside you, once you have one."
        ghost = MenuRow("Best lap's ghost", shown, about, turn=turn_ghost)
        if begin is None:
            return [ghost]
        chosen = now._replace(laps=wanted)
        return [
            MenuRow("Length", laps_words(wanted), "A race has a countdown.", turn=turn_laps),
            ghost,
            MenuRow(
                "Start", help="Begins a new run, with any rivals.", choose=lambda: begin(chosen)
            ),
        ]

    return Page("Race", rows)
