"""All that a study's window says. Nothing here knows more of a tune than its letter."""

import math
from functools import lru_cache

from carsim.app.hud import minimap
from carsim.app.hud.canvas import CENTRE, Canvas
from carsim.app.hud.course import FLYING_HINTS, draw_course
from carsim.app.hud.help import FIRST_HINTS, Hint, draw_hint, draw_hint_row, hints, move_hints
from carsim.app.hud.messages import draw_status
from carsim.app.hud.race import WRONG_WAY_S
from carsim.app.input.bindings import Layout
from carsim.app.study.session import COUNTDOWN_S, Phase, StudySession
from carsim.app.window.theme import ACCENT, BAD, COOL, GOOD, INK, MARGIN, MUTED, TEXT, Color, faded
from carsim.drivers.fly import is_flown
from carsim.lab.study.questions import Question
from carsim.sim.laps.course import LapCourse
from carsim.sim.state import VOIDS

_DRIVING_HINTS = {"drive": FIRST_HINTS["drive"]}
_SIZE = (600.0, 262.0)
_CELL, _CELL_GAP = 52.0, 10.0
_LAST_S = 5.0


def draw_session(canvas: Canvas, session: StudySession, layout: Layout, on_pad: bool) -> None:
    gym, phase = session.attempt.sim.gym, session.phase
    confirm = hints(layout, {"": ("handbrake",)})[0][1] if on_pad and layout["handbrake"] else []
    confirm = confirm or ["Enter"]
    if phase in (Phase.COUNTDOWN, Phase.DRIVING):
        _draw_drive(canvas, session)
    elif phase is Phase.BRIEFING:
        _draw_briefing(canvas, session, [("start", confirm), ("stop for now", ["Esc"])])
    elif question := session.question:
        span = f"{question.options[0]} to {question.options[-1]}"
        choosing = hints(layout, {"choose": ("steer_left", "steer_right")})
        keys = choosing if on_pad else [("choose", [span])]
        _draw_question(canvas, session, question, [*keys, ("confirm", confirm)])
    else:
        top = _draw_card(canvas, "THANK YOU", GOOD, [("close", ["Esc"])])
        _draw_lines(canvas, top + 104, "That was the last pass, and all of them are saved.")
    if phase is Phase.BRIEFING or (phase is Phase.DRIVING and session.is_practice):
        driving = _DRIVING_HINTS | move_hints(session.attempt.sim.tune)
        draw_hint(canvas, hints(layout, FLYING_HINTS if is_flown(gym) else driving))
    if session.problem:
        text = f"Not saved. Fix this, and confirm again.\n{session.problem:.400}"
        width, height = canvas.measure(text, wrap=_SIZE[0])
        canvas.card((canvas.middle - width / 2 - 12, MARGIN), (width + 24, height + 16), 1.0)
        canvas.text((canvas.middle - width / 2, MARGIN + 8), text, BAD, wrap=_SIZE[0])


def _draw_drive(canvas: Canvas, session: StudySession) -> None:
    attempt, middle = session.attempt, canvas.middle
    kind = ("PRACTICE", COOL) if session.is_practice else ("SCORED", ACCENT)
    draw_status(canvas, [(f"Car {session.letter}", TEXT), kind])
    # No speedometer: its red line and gears would tell one tune from another.
    if session.participant_session.design.by_lap_time and (course := attempt.sim.course):
        _draw_lap(canvas, session, course)
    else:
        draw_course(canvas, attempt.sim.gym, attempt.car)
    canvas.card((middle - 48, MARGIN), (96, 50))
    clock, color = f"{math.ceil(attempt.left_s)} s", BAD if attempt.left_s <= _LAST_S else TEXT
    canvas.text((middle, MARGIN + 9), clock, color, 32, bold=True, align=CENTRE)
    if session.phase is Phase.COUNTDOWN:
        count = math.ceil(3 * (1 - session.phase_s / COUNTDOWN_S))
        centre = canvas.bottom * 0.3
        canvas.disc((middle, centre), 50, faded(INK, 0.72))
        canvas.text((middle, centre - 36), str(count), ACCENT, 72, bold=True, align=CENTRE)


def _draw_lap(canvas: Canvas, session: StudySession, course: LapCourse) -> None:
    """Without its time, which would colour the answers."""
    car, cars = session.attempt.car, session.attempt.sim.cars
    _minimap_of(course).draw(canvas, (canvas.right - MARGIN - minimap.SIZE[0], MARGIN), cars, ())
    void = VOIDS[car["lap_void"]]
    text = "WRONG WAY" if car["wrong_way_s"] > WRONG_WAY_S else void and f"Void lap: {void}"
    if text:
        width = canvas.measure(text, 20, bold=True)[0] + 28
        canvas.card((canvas.middle - width / 2, MARGIN + 58), (width, 36))
        canvas.text((canvas.middle, MARGIN + 66), text, BAD, 20, bold=True, align=CENTRE)


@lru_cache(1)
def _minimap_of(course: LapCourse) -> minimap.Minimap:
    return minimap.Minimap(course)


def _draw_briefing(canvas: Canvas, session: StudySession, keys: list[Hint]) -> None:
    design = session.participant_session.design
    kind, color = ("practice", COOL) if session.is_practice else ("scored pass", ACCENT)
    top = _draw_card(canvas, f"Car {session.letter}: {kind}", color, keys)
    seconds = design.practice_s if session.is_practice else design.seconds
    task = (
        f"Reach as many checkpoints as you can in {seconds:g} s.",
        "The next one is gold. A crash ends the attempt.",
    )
    if design.by_lap_time:
        aim = "Learn the car and the course" if session.is_practice else "Drive one fast lap"
        task = (f"{aim}. You have {seconds:g} s.", "A cut voids the lap. A crash ends the attempt.")
    _draw_lines(
        canvas,
        top + 80,
        *task,
        "Practice doesn't count." if session.is_practice else session.outcome,
    )
    progress = (
        f"{session.participant_session.player.name:.40}, pass {session.turn + 1} of {design.turns}"
    )
    canvas.text((canvas.middle, top + 166), progress, MUTED, 14, align=CENTRE)
    left, width = canvas.middle - 150, 300.0
    canvas.box((left, top + 188), (width, 4), faded(MUTED, 0.3), 2.0)
    canvas.box((left, top + 188), (width * session.turn / design.turns, 4), color, 2.0)


def _draw_question(
    canvas: Canvas, session: StudySession, question: Question, keys: list[Hint]
) -> None:
    # The score is not shown, so that it colours the answer less.
    ending = session.attempt.crash or ("Finished" if session.attempt.lap_s else "Time is up")
    top = _draw_card(canvas, ending if question.ends else "Your choice", TEXT, keys)
    room = _SIZE[0] - 2 * MARGIN
    width, height = canvas.measure(question.text, 18, wrap=room)
    canvas.text(
        (canvas.middle - width / 2, top + 86 - height / 2), question.text, TEXT, 18, wrap=room
    )
    count = len(question.options)
    left = canvas.middle - (count * (_CELL + _CELL_GAP) - _CELL_GAP) / 2
    ends = dict(zip((0, count - 1), question.ends or (), strict=False))
    for place, option in enumerate(question.options):
        x, chosen = left + place * (_CELL + _CELL_GAP), place == session.option
        canvas.box((x, top + 112), (_CELL, _CELL), ACCENT if chosen else faded(MUTED, 0.18), 8.0)
        x += _CELL / 2
        canvas.text((x, top + 124), option, INK if chosen else TEXT, 28, bold=True, align=CENTRE)
        if place in ends:
            canvas.text((x, top + 170), ends[place], MUTED, 14, align=CENTRE)


def _draw_card(canvas: Canvas, title: str, color: Color, keys: list[Hint]) -> float:
    """Returns its top."""
    width, height = _SIZE
    top = max(canvas.bottom * 0.36 - height / 2, 0.0)
    canvas.card((canvas.middle - width / 2, top), _SIZE, 0.92)
    canvas.text((canvas.middle, top + 20), title, color, 38, bold=True, align=CENTRE)
    draw_hint_row(canvas, keys, top + height - 44)
    return top


def _draw_lines(canvas: Canvas, top: float, *lines: str) -> None:
    for place, line in enumerate(lines):
        canvas.text((canvas.middle, top + 25 * place), line, TEXT, 18, align=CENTRE)
