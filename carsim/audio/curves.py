"""A pack's [curves] and [effects]: how loud each voice is, and the engine's extra sounds."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from operator import itemgetter
from types import MappingProxyType
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, Field

from carsim.audio.cue import MAX_RPM, MAX_SPEED_MPS
from carsim.audio.mix_levels import MAX_GAIN_DB, MIN_GAIN_DB
from carsim.easing import smoothstep
from carsim.world.schema import Share, Table

MAX_POINTS = 32
_X = itemgetter(0)

Points = tuple[tuple[float, float], ...]
"""Interpolated linearly, and constant past the ends."""


class CurveKind(NamedTuple):
    label: str
    x_name: str
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    default: Points


def value_at(points: Sequence[Sequence[float]], x: float) -> float:
    if not x > points[0][0]:
        return points[0][1]
    if x >= points[-1][0]:
        return points[-1][1]
    above = bisect_right(points, x, key=_X)
    (x0, y0), (x1, y1) = points[above - 1], points[above]
    return y0 + (y1 - y0) * (x - x0) / (x1 - x0)


def gain_at(points_db: Points, x: float) -> float:
    """The amplitude at `x` of a curve in dB. The lowest level means silence."""
    level_db = value_at(points_db, x)
    return math.pow(10.0, level_db / 20.0) if level_db > MIN_GAIN_DB else 0.0


def _sliding(slip_mps: float) -> float:
    """How hard a slide is: 0 while gripping, and nearing 1 in a fast one."""
    return smoothstep(slip_mps, 0.3, 1.5) * (1.0 - math.exp(-slip_mps / 6.0))


def _in_db(gain: Callable[[float], float], *xs: float) -> Points:
    levels_db = (20.0 * math.log10(max(gain(x), 1e-9)) for x in xs)
    return tuple(
        (float(x), max(round(y, 1), MIN_GAIN_DB)) for x, y in zip(xs, levels_db, strict=True)
    )


_DB, _MPS = (MIN_GAIN_DB, MAX_GAIN_DB), (0.0, MAX_SPEED_MPS)
_S_CURVE = tuple((n / 8, round(smoothstep(n, 0, 8), 3)) for n in range(9))
_BY_RPM = tuple((250.0 * 2**octave, round(1.6 * (octave - 2), 1)) for octave in range(7))
_SQUEAL = _in_db(_sliding, 0.3, 0.6, 1, 1.5, 3, 6, 12, 25)
_ROLLING = _in_db(lambda v: smoothstep(v, 0.1, 2) * (v / 30) ** 0.7, 0.1, 1, 2, 4, 8, 15, 30, 60)
_WIND = _in_db(lambda v: smoothstep(v, 1, 6) * (v / 60) ** 2, 3, 6, 10, 15, 22, 32, 45, 60, 75)

CURVES = MappingProxyType(
    {
        "crossfade": CurveKind("Cross-fade", "share", (0.0, 1.0), (0.0, 1.0), _S_CURVE),
        "rpm_db": CurveKind("Engine by RPM", "rpm", (0.0, MAX_RPM), _DB, _BY_RPM),
        "load_db": CurveKind("Engine by load", "load", (0.0, 1.0), _DB, ((0.0, -5.0), (1.0, 0.0))),
        "squeal_db": CurveKind("Tires by slip", "slip_mps", _MPS, _DB, _SQUEAL),
        "rolling_db": CurveKind("Rolling by speed", "speed_mps", _MPS, _DB, _ROLLING),
        "wind_db": CurveKind("Wind by speed", "speed_mps", _MPS, _DB, _WIND),
    }
)


def _checked(kind: CurveKind, value: object) -> Points:
    shape = f"must be a list of up to {MAX_POINTS} points, such as {_example(kind)}"
    if not isinstance(value, list | tuple) or len(value) > MAX_POINTS:
        raise ValueError(shape)
    for number, point in enumerate(value, 1):
        if not isinstance(point, list | tuple) or len(point) != 2:
            raise ValueError(shape)
        for part, (low, high) in zip(point, (kind.x_range, kind.y_range), strict=True):
            if isinstance(part, bool) or not isinstance(part, int | float):
                raise ValueError(shape)
            if not low <= part <= high:
                raise ValueError(f"{part} in point {number} must be from {low:g} to {high:g}")
    points = tuple((float(x), float(y)) for x, y in value)
    for number, (before, point) in enumerate(pairwise(points), 2):
        if point[0] <= before[0]:
            raise ValueError(f"point {number} must have a higher {kind.x_name} than the one before")
    return points


def _example(kind: CurveKind) -> str:
    return "[" + ", ".join(f"[{x:g}, {y:g}]" for x, y in (kind.default[0], kind.default[-1])) + "]"


def _points_of(name: str) -> BeforeValidator:
    return BeforeValidator(partial(_checked, CURVES[name]))


class Curves(Table):
    """The [curves] table. An empty curve means its default in CURVES."""

    crossfade: Annotated[Points, _points_of("crossfade")] = ()
    """The upper layer's weight, by how far the RPM is toward that layer, measured in octaves."""
    rpm_db: Annotated[Points, _points_of("rpm_db")] = ()
    load_db: Annotated[Points, _points_of("load_db")] = ()
    squeal_db: Annotated[Points, _points_of("squeal_db")] = ()
    rolling_db: Annotated[Points, _points_of("rolling_db")] = ()
    wind_db: Annotated[Points, _points_of("wind_db")] = ()

    def points(self, name: str) -> Points:
        return getattr(self, name) or CURVES[name].default

    def gain(self, name: str, x: float) -> float:
        return gain_at(self.points(name), x)


class Effects(Table):
    waver: Share = Field(0.0, description="How much the RPM wavers. 1 is about 1.2%.")
    turbo: Share = Field(0.0, description="A turbo's whistle, which lags behind the throttle.")
    blow_off: Share = Field(0.0, description="A turbo's hiss, when the throttle closes.")
    whine: Share = Field(0.0, description="Gear whine, which rises with the car's speed.")
    backfire: Share = Field(1.0, description="Pops at a shift, on the limiter and on lifting off.")
