"""The lap's number, time, sectors and gap, in the top right corner."""

from itertools import pairwise

import numpy as np

from carsim.app.hud.canvas import CENTRE, RIGHT, Canvas, Point
from carsim.app.window.theme import ACCENT, BAD, GOOD, MARGIN, MUTED, TEXT, Color, faded
from carsim.play.best_laps import LapTime
from carsim.play.drive_session import DriveSession
from carsim.sim.laps.course import LapCourse
from carsim.sim.state import VOIDS
from carsim.units import lap_text

WIDTH, HEIGHT = 236.0, 136.0
FASTEST: Color = (0.85, 0.5, 1.0, 1.0)
HELD_S = 4.0
"""A lap's time and sectors stay up for this long into the next lap."""

_PAD, _GAP = 12.0, 4.0


def gap_words(gap_s: float, digits: int = 2) -> tuple[str, Color]:
    gap_s = round(gap_s, digits)
    if not gap_s:
        return f"{0:.{digits}f}", TEXT
    return f"{gap_s:+.{digits if abs(gap_s) < 100 else 0}f}", BAD if gap_s > 0 else GOOD


def draw_lap_card(canvas: Canvas, session: DriveSession, course: LapCourse, top: float) -> None:
    car, timed, race = session.car, session.timed_laps, session.drive.lap_race
    left, right = canvas.right - MARGIN - WIDTH + _PAD, canvas.right - MARGIN - _PAD
    ended, best = timed.ended, timed.best_time
    canvas.card((left - _PAD, top), (WIDTH, HEIGHT))

    number = int(car["laps" if race else "lap_ends"]) + 1
    caption = f"LAP {number}" if course.closed else "STAGE"
    if race and course.closed and number <= race.laps:
        caption += f" / {race.laps}"
    canvas.text((left, top + 9), caption, ACCENT, 14, bold=True)
    canvas.text((right, top + 9), *_remark(session, course), 13, align=RIGHT)

    has_finished = not car["on_lap"] and ended is not None and car["lap_m"] > 0.0
    time_s = float(car["lap_s"]) if car["on_lap"] or has_finished else 0.0
    color = MUTED if not time_s else BAD if car["lap_void"] else TEXT
    canvas.text((left, top + 26), lap_text(time_s), color, 32, bold=True)
    if (gap_s := timed.gap_s) is not None:
        canvas.text((right, top + 32), *gap_words(gap_s), 22, bold=True, align=RIGHT)

    if ended and (has_finished or (car["on_lap"] and not car["sector"] and time_s < HELD_S)):
        sectors_s, against, void = ended.lap.sectors_s, ended.against, bool(ended.lap.void)
    else:
        sectors_s, against, void = _sectors_so_far(car), best, bool(car["lap_void"])
    _draw_sectors(canvas, (left, top + 63), len(course.gates_m), sectors_s, against, void)

    last = "–" if not ended else "void" if ended.lap.void else lap_text(ended.lap.time_s)
    for y, name, figure, color in (
        (top + 95, "LAST", last, TEXT if ended and not ended.lap.void else MUTED),
        (top + 113, "BEST", lap_text(best.time_s) if best else "–", FASTEST if best else MUTED),
    ):
        canvas.text((left, y + 1), name, MUTED, 13, bold=True)
        canvas.text((right, y), figure, color, 15, bold=True, align=RIGHT)
    if timed.best and not timed.best.is_kept:
        canvas.text((left + 38, top + 114), "this session", MUTED, 13)


def _remark(session: DriveSession, course: LapCourse) -> tuple[str, Color]:
    car = session.car
    if car["on_lap"] and car["lap_void"]:
        return f"Void: {VOIDS[car['lap_void']]}", BAD
    if unranked := session.timed_laps.unranked:
        return f"Not ranked: {unranked}", MUTED
    if car["on_lap"]:
        return "", MUTED
    return "Finished" if car["lap_m"] > 0.0 else "Starts at the line", MUTED


def _sectors_so_far(car: np.void) -> tuple[float, ...]:
    ends_s = [0.0, *car["splits_s"][: car["sector"] * car["on_lap"]].tolist()]
    return tuple(end - start for start, end in pairwise(ends_s))


def _draw_sectors(
    canvas: Canvas,
    at: Point,
    count: int,
    sectors_s: tuple[float, ...],
    against: LapTime | None,
    void: bool,
) -> None:
    """A bar for each, over its time: green if it beat the best lap's, and orange if not."""
    width = (WIDTH - 2 * _PAD + _GAP) / count - _GAP
    for index in range(count):
        x, color = at[0] + index * (width + _GAP), faded(MUTED, 0.25)
        if index < len(sectors_s):
            color = MUTED if void else TEXT
            if against and len(against.sectors_s) == count and not void:
                color = GOOD if sectors_s[index] <= against.sectors_s[index] else ACCENT
            figure = f"{sectors_s[index]:.{3 if count <= 3 else 1}f}"
            canvas.text((x + width / 2, at[1] + 10), figure, color, 14, align=CENTRE)
        canvas.box((x, at[1]), (width, 5), color, 2.0)
