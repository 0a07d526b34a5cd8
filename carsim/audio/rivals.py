"""What the player hears of the other cars: the nearest few, panned and faded by distance."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim.audio.cue import MAX_RPM, Cue, car_cue
from carsim.easing import smoothstep
from carsim.world.surfaces import BUILT_IN_SURFACES, Surface

VOICES = 4
"""Cars share these voices by car number, and the nearest car wins.

So a voice seldom changes cars.
"""
LOUDEST = 0.7
"""A rival's highest gain, relative to the player's own engine."""
NEAR_M = 7.0
"""Past this, a doubled distance halves the amplitude."""
FADING_M = (90.0, 150.0)
WIDTH = 0.8
SOUND_MPS = 343.0


class RivalCue(NamedTuple):
    rpm: float = 0.0
    """As it is heard, with the Doppler shift."""
    load: float = 0.0
    left: float = 0.0
    right: float = 0.0
    # As in a Cue.
    placements: float = 0.0
    """It also changes when another car takes the voice."""
    speed_mps: float = 0.0
    left_slip_mps: float = 0.0
    right_slip_mps: float = 0.0
    dirt_slip_mps: float = 0.0
    ice_slip_mps: float = 0.0
    grass: float = 0.0
    sand: float = 0.0
    scraping: float = 0.0
    jumps: float = 0.0
    landing_mps: float = 0.0
    impacts_mps: float = 0.0
    boosting: float = 0.0
    burst_s: float = 0.0

    def cue(self, rate: float) -> Cue:
        shared = dict(zip(_SHARED, self[-len(_SHARED) :], strict=True))
        return Cue(self.rpm, self.load, rate=rate, **shared).bounded()


_SHARED = RivalCue._fields[RivalCue._fields.index("placements") :]

RivalCues = Sequence[Sequence[float]]
"""Up to VOICES rows, each with the fields of a RivalCue."""


def gains_from(offset: NDArray[np.float64], listener: np.void, gain: float) -> tuple[float, float]:
    """The left and right gains for a sound at this offset from a CAR record."""
    distance_m, yaw = max(math.hypot(*offset), 1.0), math.radians(listener["yaw_deg"])
    x, y, _ = offset / distance_m
    gain = gain * min(NEAR_M / distance_m, 1.0) * (1.0 - smoothstep(distance_m, *FADING_M))
    leftward = WIDTH * float(y * math.cos(yaw) - x * math.sin(yaw))
    return gain * math.sqrt(1.0 + leftward), gain * math.sqrt(1.0 - leftward)


def rival_cues(
    cars: NDArray[np.void], surfaces: Sequence[Surface] = BUILT_IN_SURFACES
) -> list[RivalCue]:
    """For a listener in the first of these CAR records, in a gym that has these surfaces."""
    offsets = cars["position"] - cars["position"][0]
    distances_m = np.linalg.norm(offsets, axis=1)
    cues = []
    for first in range(1, min(len(cars), VOICES + 1)):
        number = first + VOICES * int(distances_m[first::VOICES].argmin())
        car, distance_m = cars[number], max(float(distances_m[number]), 1.0)
        direction = offsets[number] / distance_m
        receding_mps = float((car["velocity"] - cars["velocity"][0]) @ direction)
        rpm = float(car["rpm"]) / max(1.0 + receding_mps / SOUND_MPS, 0.5)
        left, right = gains_from(offsets[number], cars[0], LOUDEST)
        own = car_cue(car, surfaces) if left or right else Cue()
        own = own._replace(placements=own.placements * len(cars) + number)
        shared = (getattr(own, name) for name in _SHARED)
        cues.append(RivalCue(min(rpm, MAX_RPM), float(car["engine_load"]), left, right, *shared))
    return cues
