"""Boost flames, as a row of puffs behind each exhaust. They depend only on the car's record."""

from collections.abc import Sequence

import numpy as np

from carsim.render.bodies.styles import landmarks_of
from carsim.render.car_fit import CarFit
from carsim.render.interpolation import Cars
from carsim.render.space import Matrix, axes

PUFFS = 12
LENGTH = 8.0
"""In the flame's radii."""
FADING_S = 0.15
LIFE = 0.2
"""The share of its life at which particles.glsl draws a puff with 0.57 of its radius."""
_ALONG = np.linspace(0.0, 1.0, PUFFS)
_HEAT = (
    (0.75, 0.9, 1.3, 2.0),
    (1.3, 1.15, 0.5, 1.3),
    (1.25, 0.6, 0.1, 0.6),
    (1.1, 0.25, 0.05, 0.2),
)
_COLORS = np.column_stack(
    [np.interp(_ALONG, (0.0, 0.2, 0.55, 1.0), part) for part in np.transpose(_HEAT)]
)
_RADII = np.interp(_ALONG, (0.0, 0.25, 1.0), (1.9, 2.4, 0.8))


def flame_rows(cars: Cars, fits: Sequence[CarFit]) -> list[Matrix]:
    """For each flame, rows of place, colour, share of life, radius, phase and streak."""
    power = np.maximum(cars["boosting"], np.minimum(cars["burst_s"] / FADING_S, 1.0))
    flames = []
    for number in np.flatnonzero(power > 0).tolist():
        car, marks = cars[number], landmarks_of(fits[number])
        frame, size_m = axes(car["orientation"]), marks.flame_m * (0.5 + 0.5 * power[number])
        for side, exhaust in enumerate(car["position"] + marks.exhausts @ frame):
            phase = 1.3 * float(car["tick"]) + 2.0 * side + number
            back = -frame[0] * size_m * LENGTH * (1 + 0.15 * np.sin(0.7 * phase))
            rows = np.empty((PUFFS, 13))
            rows[:, :3], rows[:, 3:7] = exhaust + (0.04 + _ALONG[:, None]) * back, _COLORS
            rows[:, 7], rows[:, 9] = LIFE, phase + 9 * _ALONG
            rows[:, 8] = size_m * _RADII * (1 + 0.15 * np.sin(rows[:, 9]))
            rows[:, 10:] = back / PUFFS
            flames.append(rows)
    return flames
