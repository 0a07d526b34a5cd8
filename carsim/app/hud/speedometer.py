"""Speed and gear in seven segments, inside a ring of lights for the engine's speed."""

import math

import numpy as np

from carsim.app.hud.canvas import CENTRE, Canvas, Point
from carsim.app.hud.segments import draw_figures
from carsim.app.window.theme import ACCENT, BAD, COOL, GOOD, INK, MARGIN, MUTED, TEXT, faded
from carsim.play.speed_units import KMH, SpeedUnit
from carsim.units import KMH_PER_MPS

RADIUS = 108.0

_FIRST_ANGLE, _SWEEP = math.radians(140), math.radians(260)
_RPM_PER_LIGHT = 250
_NEAR_REDLINE = 0.8


def readout(car: np.void, unit: SpeedUnit = KMH) -> tuple[str, str]:
    """The figures for the speed and for the gear."""
    speed = min(unit.whole(car["speed_mps"]), 999)
    return f"{speed:3d}", "r" if car["gear"] < 0 else str(car["gear"])


def draw_speedometer(canvas: Canvas, car: np.void, redline_rpm: float, unit: SpeedUnit) -> None:
    x, y = centre = (canvas.right - MARGIN - RADIUS, canvas.bottom - MARGIN - RADIUS)
    rpm = float(car["rpm"])
    speed, gear = readout(car, unit)
    canvas.disc(centre, RADIUS, faded(INK, 0.78))
    _rev_counter(canvas, centre, rpm, redline_rpm)
    draw_figures(
        canvas, (x, y - 10), speed, 52, ACCENT if car["boosting"] or car["burst_s"] else TEXT
    )
    canvas.text((x, y + 21), unit.name, MUTED, 14, align=CENTRE)
    draw_figures(canvas, (x, y + 59), gear, 32, BAD if car["limiter_s"] > 0 else ACCENT)
    canvas.text((x, y + 81), f"{round(rpm, -1):.0f} rpm", MUTED, 14, align=CENTRE)


def draw_cruise(canvas: Canvas, kmh: int, unit: SpeedUnit, above: float) -> None:
    """`above` is how much room is taken over the dial."""
    x, top = canvas.right - MARGIN - RADIUS, canvas.bottom - MARGIN - 2 * RADIUS - 38 - above
    canvas.card((x - 76, top), (152, 32))
    words = f"CRUISE {unit.words(kmh / KMH_PER_MPS)}"
    canvas.text((x, top + 8), words, GOOD, bold=True, align=CENTRE)


def _rev_counter(canvas: Canvas, centre: Point, rpm: float, redline_rpm: float) -> None:
    thousands = math.floor(redline_rpm / 1000) + 1
    lights = thousands * 1000 // _RPM_PER_LIGHT
    step = _SWEEP / lights
    for light in range(lights):
        its_rpm = (light + 0.5) * _RPM_PER_LIGHT
        share = (its_rpm + _RPM_PER_LIGHT) / redline_rpm
        color = BAD if share >= 1.0 else ACCENT if share >= _NEAR_REDLINE else COOL
        if its_rpm > rpm:
            color = faded(color, 0.35 if color == BAD else 0.16)
        start = _FIRST_ANGLE + light * step
        canvas.arc(centre, RADIUS - 12, (start + 0.1 * step, start + 0.9 * step), color, 11.0)
    for mark in range(thousands + 1):
        angle, reach = _FIRST_ANGLE + _SWEEP * mark / thousands, RADIUS - 28
        at = (centre[0] + reach * math.cos(angle), centre[1] + reach * math.sin(angle) - 6)
        canvas.text(at, str(mark), MUTED, 13, align=CENTRE)
