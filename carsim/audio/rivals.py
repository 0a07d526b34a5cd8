"""What the player hears of the other cars: a few engines, panned and faded by distance."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim.audio.cue import MAX_RPM
from carsim.easing import smoothstep

VOICES = 4
"""Cars share these by their number, and the nearest has it. So a voice seldom changes cars."""
LOUDEST = 0.7
"""Beside the player's own engine."""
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


RivalCues = Sequence[Sequence[float]]
"""Up to VOICES rows, each with the fields of a RivalCue."""


def gains_from(offset: NDArray[np.float64], listener: np.void, gain: float) -> tuple[float, float]:
    """Left and right, for a sound at this offset from a CAR record."""
    distance_m, yaw = max(math.hypot(*offset), 1.0), math.radians(listener["yaw_deg"])
    x, y, _ = offset / distance_m
    gain = gain * min(NEAR_M / distance_m, 1.0) * (1.0 - smoothstep(distance_m, *FADING_M))
    leftward = WIDTH * float(y * math.cos(yaw) - x * math.sin(yaw))
    return gain * math.sqrt(1.0 + leftward), gain * math.sqrt(1.0 - leftward)


def rival_cues(cars: NDArray[np.void]) -> list[RivalCue]:
    """For a listener in the first of these CAR records."""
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
        cues.append(RivalCue(min(rpm, MAX_RPM), float(car["engine_load"]), left, right))
    return cues
