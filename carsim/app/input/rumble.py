"""Gamepad rumble: slides and flames on the light motor, bumps and kicks on the heavy one."""

import math

import numpy as np

from carsim.render.shake import unevenness_m
from carsim.render.space import eased
from carsim.units import TICK_S

_FULL_SLIDE_MPS = 20.0
_CALM_SPRING_MPS = 0.3
"""Leaning into a corner moves a spring about this fast, and is no bump."""
_FULL_BUMP_MPS = 3.0
_SMOOTH_ROAD_M, _ROUGHEST_ROAD_M = 0.004, 0.05
_FULL_BLOW_MPS = 10.0
_FADE_S = 0.12
_FAINTEST = 0.03
_BOOST, _BURST = 0.5, 0.3
"""On the light motor, while they last."""
_KICKS = {"hops": 0.35, "drift_level": 0.45, "burst_s": 0.7}
"""On the heavy motor, when one of these grows."""


class Rumble:
    def __init__(self, car: np.void) -> None:
        self._jumps, self._impacts_mps = int(car["jumps"]), float(car["impacts_mps"])
        self._placements = int(car["placements"])
        self._blow = self._uneven_m = 0.0
        self._moves = {name: float(car[name]) for name in _KICKS}

    def motors(self, before: np.void, car: np.void, elapsed_s: float) -> tuple[float, float]:
        """Heavy and light motor, 0..1. `before` is one tick before `car`. Call once a frame."""
        blow_mps = float(car["impacts_mps"]) - self._impacts_mps
        if car["jumps"] > self._jumps:
            blow_mps = max(blow_mps, float(car["landing_mps"]))
        for name, strength in _KICKS.items():
            if car[name] > self._moves[name]:
                blow_mps = max(blow_mps, strength * _FULL_BLOW_MPS)
            self._moves[name] = float(car[name])
        if car["placements"] != self._placements:
            self._placements, blow_mps = int(car["placements"]), 0.0
        self._jumps, self._impacts_mps = int(car["jumps"]), float(car["impacts_mps"])
        self._blow = max(self._blow * math.exp(-elapsed_s / _FADE_S), blow_mps / _FULL_BLOW_MPS)

        wheels = car["wheels"]
        down = wheels["contact"]
        moved_m = np.abs(wheels["compression_m"] - before["wheels"]["compression_m"])
        bump = (float((moved_m * down).max()) / TICK_S - _CALM_SPRING_MPS) / _FULL_BUMP_MPS
        slide = float((wheels["slip_mps"] * down).max()) / _FULL_SLIDE_MPS
        self._uneven_m += (unevenness_m(car) - self._uneven_m) * eased(elapsed_s, _FADE_S)
        road = (self._uneven_m - _SMOOTH_ROAD_M) / _ROUGHEST_ROAD_M
        flame = max(_BOOST * float(car["boosting"]), _BURST * bool(car["burst_s"]))
        return _motor(max(self._blow, bump, road)), _motor(max(slide, flame))


def _motor(strength: float) -> float:
    return min(strength, 1.0) if strength > _FAINTEST else 0.0
