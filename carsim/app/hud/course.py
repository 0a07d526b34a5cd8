"""The count of checkpoints, the way to the next, and an artificial horizon for flying."""

import math

import numpy as np

from carsim.app.hud.canvas import CENTRE, Canvas, Point
from carsim.app.window.theme import ACCENT, BAD, INK, MARGIN, MUTED, TEXT, Color, faded
from carsim.drivers.fly import is_flown
from carsim.world.gym import Gym

FLYING_HINTS = {
    "turn": ("steer_left", "steer_right"),
    "dive, climb": ("throttle", "brake"),
    "roll": ("roll_left", "roll_right"),
}
WARNING_SHARE = 0.75
"""The HUD warns at this share of the tilt or the height that is a crash."""

COUNT_HEIGHT = 74.0
"""With the room below it."""
HORIZON_HEIGHT = 206.0

_SIZE, _PAD = (236.0, 68.0), 12.0
_RADIUS, _RIM_AT_DEG = 66.0, 65.0
_SKY: Color = (0.25, 0.55, 0.88, 1.0)
_EARTH: Color = (0.47, 0.33, 0.2, 1.0)


def draw_course(canvas: Canvas, gym: Gym, car: np.void) -> None:
    """Draws the parts that this gym needs."""
    if gym.checkpoints:
        _draw_count(canvas, gym, car)
    if is_flown(gym):
        _draw_horizon(canvas, gym, car)


def _draw_count(canvas: Canvas, gym: Gym, car: np.void) -> None:
    left, top, count = canvas.right - MARGIN - _SIZE[0], MARGIN, int(car["checkpoints"])
    canvas.card((left, top), _SIZE)
    canvas.text((left + _PAD, top + 10), "CHECKPOINTS", MUTED, 13, bold=True)
    canvas.text((left + _PAD, top + 26), str(count), ACCENT, 32, bold=True)
    x, y, z = gym.checkpoints[count % len(gym.checkpoints)] - car["position"]
    clockwise = math.radians(car["yaw_deg"]) - math.atan2(y, x)
    centre = (left + _SIZE[0] - 38, top + 26)
    for side in (-1, 1):  # two halves, since a polygon must be convex
        half = [(0.0, -16.0), (11.0 * side, 13.0), (0.0, 7.0)][::side]
        canvas.polygon((_turned(centre, point, clockwise) for point in half), ACCENT)
    canvas.text((centre[0], top + 46), f"{math.hypot(x, y, z):,.0f} m", TEXT, 14, align=CENTRE)


def _draw_horizon(canvas: Canvas, gym: Gym, car: np.void) -> None:
    centre = (canvas.left + MARGIN + _RADIUS + 6, canvas.bottom - MARGIN - _RADIUS - 62)
    roll_deg, pitch_deg, rules = float(car["roll_deg"]), float(car["pitch_deg"]), gym.rules
    turn = -math.radians(roll_deg)
    canvas.disc(centre, _RADIUS + 6, faded(INK, 0.8))
    canvas.disc(centre, _RADIUS, _SKY)
    # The earth is the part of the disc below a chord. A nose that is down lifts that chord.
    lift = math.asin(min(max(pitch_deg / _RIM_AT_DEG, -1.0), 1.0))
    rim = np.linspace(-lift, math.pi + lift, 28).tolist()
    canvas.polygon((_turned(centre, (_RADIUS, 0.0), angle + turn) for angle in rim), _EARTH)
    for mark_deg in range(-60, 61, 15):
        y = (mark_deg - pitch_deg) / _RIM_AT_DEG * _RADIUS
        if abs(y) < 0.9 * _RADIUS:
            half = math.sqrt(_RADIUS**2 - y**2) if mark_deg == 0 else 8 if mark_deg % 30 else 16
            _bar(canvas, centre, (-half, half), y, 0.8, turn, TEXT)
    for span in ((-44.0, -14.0), (-2.0, 2.0), (14.0, 44.0)):
        _bar(canvas, centre, span, 0.0, 2.0, 0.0, ACCENT)

    height_m = float(car["position"][2])
    tilted = 0.0 < WARNING_SHARE * rules.crash_tilt_deg < max(abs(roll_deg), abs(pitch_deg))
    high = 0.0 < WARNING_SHARE * rules.ceiling_m < height_m
    if tilted:
        canvas.arc(centre, _RADIUS + 3, (0.0, math.tau), BAD, 6.0)
    text = "LEVEL OUT" if tilted else "CEILING" if high else f"{height_m:,.0f} m up"
    top = centre[1] + _RADIUS + 10
    canvas.card((centre[0] - 50, top), (100, 26))
    canvas.text(
        (centre[0], top + 5), text, BAD if tilted or high else TEXT, bold=True, align=CENTRE
    )


def _bar(
    canvas: Canvas, centre: Point, span: Point, y: float, half: float, turn: float, color: Color
) -> None:
    corners = ((span[0], y - half), (span[1], y - half), (span[1], y + half), (span[0], y + half))
    canvas.polygon((_turned(centre, corner, turn) for corner in corners), color)


def _turned(centre: Point, offset: Point, clockwise: float) -> Point:
    cosine, sine, (x, y) = math.cos(clockwise), math.sin(clockwise), offset
    return centre[0] + x * cosine - y * sine, centre[1] + x * sine + y * cosine
