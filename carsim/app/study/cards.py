"""All that a study's window says. Nothing here knows more of a tune than its letter."""

import math

from carsim.app.hud.canvas import CENTRE, Canvas
from carsim.app.hud.course import FLYING_HINTS, draw_course
from carsim.app.hud.help import FIRST_HINTS, Hint, draw_hint, draw_hint_row, hints, move_hints
from carsim.app.hud.messages import draw_status
from carsim.app.input.bindings import Layout
from carsim.app.study.session import COUNTDOWN_S, Phase, StudySession
from carsim.app.window.theme import ACCENT, BAD, COOL, GOOD, INK, MARGIN, MUTED, TEXT, Color, faded
from carsim.drivers.fly import is_flown
from carsim.lab.study.record import RATINGS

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
    elif phase is Phase.RATING:
        choosing = hints(layout, {"choose": ("steer_left", "steer_right")})
        keys = choosing if on_pad else [("choose", [f"{RATINGS[0]} to {RATINGS[-1]}"])]
        _draw_rating(canvas, session, [*keys, ("confirm", confirm)])
    else:
        top = _draw_card(canvas, "THANK YOU", GOOD, [("close", ["Esc"])])
        _draw_lines(canvas, top + 104, "That was the last pass, and all of them are saved.")
    if phase is Phase.BRIEFING or (phase is Phase.DRIVING and session.is_practice):
        driving = _DRIVING_HINTS | move_hints(session.attempt.sim.tune)
        draw_hint(canvas, hints(layout, FLYING_HINTS if is_flown(gym) else driving))
    if session.problem:
        text = f"Not saved. Mend this, and confirm again.\n{session.problem:.400}"
        width, height = canvas.measure(text, wrap=_SIZE[0])
        canvas.card((canvas.middle - width / 2 - 12, MARGIN), (width + 24, height + 16), 1.0)
        canvas.text((canvas.middle - width / 2, MARGIN + 8), text, BAD, wrap=_SIZE[0])


def _draw_drive(canvas: Canvas, session: StudySession) -> None:
    attempt, middle = session.attempt, canvas.middle
    kind = ("PRACTICE", COOL) if session.is_practice else ("SCORED", ACCENT)
    draw_status(canvas, [(f"Car {session.letter}", TEXT), kind])
    # No speedometer: its red line and gears would tell one tune from another.
    draw_course(canvas, attempt.sim.gym, attempt.car)
    canvas.card((middle - 48, MARGIN), (96, 50))
    clock, color = f"{math.ceil(attempt.left_s)} s", BAD if attempt.left_s <= _LAST_S else TEXT
    canvas.text((middle, MARGIN + 9), clock, color, 32, bold=True, align=CENTRE)
    if session.phase is Phase.COUNTDOWN:
        count = math.ceil(3 * (1 - session.phase_s / COUNTDOWN_S))
        centre = canvas.bottom * 0.3
        canvas.disc((middle, centre), 50, faded(INK, 0.72))
        canvas.text((middle, centre - 36), str(count), ACCENT, 72, bold=True, align=CENTRE)


def _draw_briefing(canvas: Canvas, session: StudySession, keys: list[Hint]) -> None:
    design = session.participant_session.design
    kind, color = ("practice", COOL) if session.is_practice else ("scored pass", ACCENT)
    top = _draw_card(canvas, f"Car {session.letter}: {kind}", color, keys)
    seconds = design.practice_s if session.is_practice else design.seconds
    _draw_lines(
        canvas,
        top + 80,
        f"Reach as many checkpoints as you can in {seconds:g} s.",
        "The next one is gold. A crash ends the attempt.",
        "This go doesn't count." if session.is_practice else session.outcome,
    )
    progress = (
        f"{session.participant_session.player.name:.40}, pass {session.turn + 1} of {design.turns}"
    )
    canvas.text((canvas.middle, top + 166), progress, MUTED, 14, align=CENTRE)
    left, width = canvas.middle - 150, 300.0
    canvas.box((left, top + 188), (width, 4), faded(MUTED, 0.3), 2.0)
    canvas.box((left, top + 188), (width * session.turn / design.turns, 4), color, 2.0)


def _draw_rating(canvas: Canvas, session: StudySession, keys: list[Hint]) -> None:
    # The score is not shown, so that it colours the rating less.
    top = _draw_card(canvas, session.attempt.crash or "Time is up", TEXT, keys)
    _draw_lines(canvas, top + 76, f"How natural did car {session.letter} feel?")
    left = canvas.middle - (len(RATINGS) * (_CELL + _CELL_GAP) - _CELL_GAP) / 2
    ends = {RATINGS[0]: "artificial", RATINGS[-1]: "natural"}
    for place, rating in enumerate(RATINGS):
        x, chosen = left + place * (_CELL + _CELL_GAP), rating == session.rating
        canvas.box((x, top + 112), (_CELL, _CELL), ACCENT if chosen else faded(MUTED, 0.18), 8.0)
        x += _CELL / 2
        ink = INK if chosen else TEXT
        canvas.text((x, top + 124), str(rating), ink, 28, bold=True, align=CENTRE)
        if rating in ends:
            canvas.text((x, top + 170), ends[rating], MUTED, 14, align=CENTRE)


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
