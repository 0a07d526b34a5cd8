"""The figures of the debug overlay: the controls as applied, and the state of each wheel."""

import numpy as np

from carsim.app.hud.canvas import RIGHT, Canvas, Point
from carsim.app.window.theme import ACCENT, BAD, COOL, GOOD, MARGIN, MUTED, TEXT, Color, faded
from carsim.car.controls import LOWEST, NAMES
from carsim.sim.simulation import Simulation

_WIDTH, _HEIGHT, _PAD, _LINE = 232.0, 398.0, 12.0, 17.0
_SIZE = 14.0


def draw_gauges(canvas: Canvas, sim: Simulation, fps: float, below: float = 0.0) -> None:
    """`below` is the height of a card that has the top right corner."""
    car = sim.cars[0]
    corner = (canvas.right - MARGIN - _WIDTH, MARGIN + below)
    canvas.card(corner, (_WIDTH, _HEIGHT), 0.8)
    x, y, inner = corner[0] + _PAD, corner[1] + _PAD, _WIDTH - 2 * _PAD
    for left, right in (
        (f"tick {sim.tick}", f"{fps:.0f} frames/s"),
        (f"slip {car['slip_deg']:.1f}°", f"grip {car['grip']:.1f} /s"),
    ):
        canvas.text((x, y), left, TEXT, _SIZE)
        canvas.text((x + inner, y), right, TEXT, _SIZE, align=RIGHT)
        y += _LINE
    y += 8
    for name, lowest in zip(NAMES, LOWEST.row, strict=True):
        canvas.text((x, y), name, MUTED, _SIZE)
        _bar(canvas, (x + 78, y + 5), inner - 78, float(car[name]), COOL, lowest)
        y += _LINE
    for place, wheel in enumerate(car["wheels"]):
        at = (x + place % 2 * (inner + _PAD) / 2, y + 12 + place // 2 * 88)
        travel_m = float(sim.models[0]["wheels"]["travel_m"][place])
        _wheel(canvas, at, (inner - _PAD) / 2, wheel, travel_m, sim)


def _wheel(
    canvas: Canvas, at: Point, width: float, wheel: np.void, travel_m: float, sim: Simulation
) -> None:
    x, y = at
    state, color = ("sliding", ACCENT) if wheel["sliding"] else ("gripping", GOOD)
    if not wheel["contact"]:
        state, color = "in the air", MUTED
    canvas.text(at, state, color, _SIZE, bold=True)
    if wheel["contact"]:
        surface = sim.gym.surfaces[wheel["surface"]].name
        load_n = float(wheel["load_n"])
        load = f"{load_n / 1000:.1f} kN" if load_n >= 1000.0 else f"{load_n:.0f} N"
        lines = (f"{surface:.14}", f"{wheel['grip']:.1f} /s", load)
        for number, line in enumerate(lines, 1):
            canvas.text((x, y + number * _LINE), line, TEXT, _SIZE)
    used = float(wheel["compression_m"]) / travel_m
    _bar(canvas, (x, y + 4 * _LINE + 2), width, used, BAD if wheel["bottomed"] else color)


def _bar(
    canvas: Canvas, at: Point, width: float, value: float, color: Color, lowest: float = 0.0
) -> None:
    zero, end = ((share - lowest) / (1.0 - lowest) * width for share in (0.0, min(value, 1.0)))
    canvas.box(at, (width, 5), faded(MUTED, 0.25), 2.0)
    canvas.box((at[0] + min(zero, end), at[1]), (abs(end - zero), 5), color, 2.0)
