"""The gauges of the arcade moves, above the dial. A car has only those that it can use."""

from collections.abc import Callable

import numpy as np

from carsim.app.hud.canvas import Canvas, Point
from carsim.app.hud.speedometer import RADIUS
from carsim.app.window.theme import ACCENT, BAD, COOL, GOOD, MARGIN, MUTED, TEXT, Color, faded
from carsim.car.tune import Tune
from carsim.play.moves import has_boost, has_jump, holds_drift, jumps_left, level_times_s

LEVEL_COLORS: tuple[Color, ...] = (MUTED, COOL, ACCENT, (0.85, 0.5, 1.0, 1.0))
"""By the drift's level, from 0."""

_ROW, _PAD, _GAP = 22.0, 10.0, 6.0
_CAPTION, _THICK = 68.0, 10.0
_BAR = 2 * RADIUS - 2 * _PAD - _CAPTION
_LOW_TANK = 0.15
_BURSTS = ("boost.pad", "drift.level1", "drift.level2", "drift.level3")

Gauge = Callable[[Canvas, Point, np.void, Tune], None]


def draw_move_gauges(canvas: Canvas, car: np.void, tune: Tune) -> float:
    """Returns how much room they take above the dial."""
    # The burst gauge comes and goes, so it is on top, where it doesn't move the others.
    wanted: tuple[tuple[Gauge, bool], ...] = (
        (_burst, car["burst_s"] > 0.0),
        (_drift, holds_drift(tune) and bool(level_times_s(tune))),
        (_jumps, has_jump(tune)),
        (_tank, has_boost(tune)),
    )
    gauges = [gauge for gauge, is_shown in wanted if is_shown]
    if not gauges:
        return 0.0
    height = _ROW * len(gauges) + _PAD
    left = canvas.right - MARGIN - 2 * RADIUS
    top = canvas.bottom - MARGIN - 2 * RADIUS - _GAP - height
    canvas.card((left, top), (2 * RADIUS, height), 0.78)
    for place, gauge in enumerate(gauges):
        gauge(canvas, (left + _PAD, top + _PAD / 2 + _ROW * (place + 0.5)), car, tune)
    return height + _GAP


def _tank(canvas: Canvas, at: Point, car: np.void, _tune: Tune) -> None:
    left = float(car["boost_left"])
    color = BAD if left < _LOW_TANK else ACCENT if car["boosting"] else COOL
    _caption(canvas, at, "BOOST", color if car["boost"] else MUTED)
    _bar(canvas, at, (0.0, 1.0), left, color)


def _burst(canvas: Canvas, at: Point, car: np.void, tune: Tune) -> None:
    left_s = float(car["burst_s"])
    longest_s = max(left_s, *(tune.number(f"{source}.time_s") for source in _BURSTS))
    _caption(canvas, at, "BURST", GOOD)
    _bar(canvas, at, (0.0, 1.0), left_s / longest_s, GOOD)


def _drift(canvas: Canvas, at: Point, car: np.void, tune: Tune) -> None:
    """A bar for each level, which fills on the way to it."""
    level, charge_s = int(car["drift_level"]), float(car["drift_charge_s"])
    color, times_s = LEVEL_COLORS[level], sorted(set(level_times_s(tune).values()))
    _caption(canvas, at, f"DRIFT {level or ''}".strip(), color)
    for place, (from_s, to_s) in enumerate(zip([0.0, *times_s], times_s, strict=False)):
        share = (charge_s - from_s) / (to_s - from_s)
        _bar(canvas, at, _part(place, len(times_s)), share, color if share >= 1.0 else TEXT)


def _jumps(canvas: Canvas, at: Point, car: np.void, tune: Tune) -> None:
    left, count = jumps_left(car, tune)
    _caption(canvas, at, "JUMP", MUTED)
    for place in range(count):
        _bar(canvas, at, _part(place, count), float(place < left), GOOD)


def _part(place: int, count: int) -> Point:
    """Where one of several bars begins and ends, as shares of the whole."""
    gap = 4.0 / _BAR
    return place * (1.0 + gap) / count, (place + 1) * (1.0 + gap) / count - gap


def _caption(canvas: Canvas, at: Point, text: str, color: Color) -> None:
    canvas.text((at[0], at[1] - 7), text, color, 14, bold=True)


def _bar(canvas: Canvas, at: Point, span: Point, share: float, color: Color) -> None:
    corner = (at[0] + _CAPTION + _BAR * span[0], at[1] - _THICK / 2)
    width = _BAR * (span[1] - span[0])
    canvas.box(corner, (width, _THICK), faded(MUTED, 0.22), 3.0)
    if share > 0.0:
        canvas.box(corner, (width * min(share, 1.0), _THICK), color, 3.0)
