"""Smooths the two steering keys into an analogue steering value."""

import math
from dataclasses import dataclass

from carsim.parameters import parameter
from carsim.units import TICK_S

# fmt: off


@dataclass(frozen=True)
class KeyboardSettings:
    steer_in_s: float = parameter(
        0.16, unit="s", low=0.0, high=1.0,
        help="The time from centre to full lock. Higher makes taps finer and turn-in lazier.",
    )
    steer_out_s: float = parameter(
        0.08, unit="s", low=0.0, high=1.0,
        help="The time from full lock back to centre. Higher holds a line between taps.",
    )


# fmt: on


def smoothed_steer(steer: float, wanted: float, settings: KeyboardSettings) -> float:
    """The steering one tick later, on its way to what the keys ask for."""
    returning = steer * (wanted - steer) < 0.0
    goal = 0.0 if returning and steer * wanted < 0.0 else wanted
    step = TICK_S / max(settings.steer_out_s if returning else settings.steer_in_s, TICK_S)
    return goal if abs(goal - steer) <= step else steer + math.copysign(step, goal - steer)
