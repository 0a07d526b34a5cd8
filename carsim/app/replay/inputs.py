"""Draws the recorded steering and pedals."""

import math

from carsim.app.hud.canvas import CENTRE, Canvas, Point
from carsim.app.window.theme import ACCENT, BAD, COOL, GOOD, MUTED, TEXT, Color, faded
from carsim.car.controls import Controls
from carsim.car.tune import Tune
from carsim.play.moves import has_boost, has_jump

SIZE = (300.0, 96.0)

_FULL_LOCK_RAD = math.radians(100)
_TALL, _TOP = 56.0, 12.0
_TRACK = faded(MUTED, 0.22)


def draw_inputs(canvas: Canvas, corner: Point, controls: Controls, tune: Tune) -> None:
    """The card grows to the right for each move that the car has."""
    left, top = corner
    moves = ["boost"] * has_boost(tune) + ["jump"] * has_jump(tune)
    canvas.card(corner, (SIZE[0] + 40 * len(moves), SIZE[1]))
    _wheel(canvas, (left + 44, top + _TOP + _TALL / 2), controls.steer)
    reversing = controls.throttle < 0
    pedals = ((controls.handbrake, ACCENT), (controls.brake, BAD), (abs(controls.throttle), GOOD))
    for place, (level, color) in enumerate(pedals):
        _pedal(canvas, (left + 104 + 40 * place, top + _TOP), level, color)
    _stick(canvas, (left + 252, top + _TOP + _TALL / 2), controls)
    captions = {
        44: "steer",
        104: "hand",
        144: "brake",
        184: "back" if reversing else "go",
        252: "air",
    }
    for place, move in enumerate(moves):
        captions[x := 312 + 40 * place] = move
        _pedal(canvas, (left + x, top + _TOP), getattr(controls, move), COOL)
    for x, caption in captions.items():
        canvas.text((left + x, top + 75), caption, MUTED, 13, align=CENTRE)


def _wheel(canvas: Canvas, centre: Point, steer: float) -> None:
    radius, up = _TALL / 2 - 3, -math.pi / 2
    angle = up + steer * _FULL_LOCK_RAD
    canvas.arc(centre, radius, (0, math.tau), _TRACK, 6.0)
    canvas.arc(centre, radius, (min(up, angle), max(up, angle)), COOL, 6.0)
    canvas.disc(
        (centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)), 5, TEXT
    )
    canvas.text((centre[0], centre[1] - 7), f"{abs(steer):.0%}", TEXT, 13, align=CENTRE)


def _pedal(canvas: Canvas, top: Point, level: float, color: Color) -> None:
    x, y, filled = top[0] - 8, top[1], _TALL * min(max(level, 0.0), 1.0)
    canvas.box((x, y), (16, _TALL), _TRACK, 3.0)
    if filled:
        canvas.box((x, y + _TALL - filled), (16, filled), color, 3.0)


def _stick(canvas: Canvas, centre: Point, controls: Controls) -> None:
    """Roll and pitch as a stick's place, and yaw as an arc around it."""
    (x, y), radius, up = centre, _TALL / 2 - 2, -math.pi / 2
    angle = up - controls.air_yaw * math.pi / 2
    canvas.disc(centre, radius, _TRACK)
    canvas.arc(centre, radius, (min(up, angle), max(up, angle)), COOL, 4.0)
    reach = 0.6 * radius
    canvas.disc((x + reach * controls.air_roll, y - reach * controls.air_pitch), 5, TEXT)
