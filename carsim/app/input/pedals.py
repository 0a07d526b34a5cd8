"""Two pedals that also choose the direction: brake held at a standstill becomes reverse."""

import numpy as np

from carsim.units import TICK_S

STANDSTILL_MPS = 0.6
REVERSE_DELAY_S = 0.25
"""After braking to a stop there is this long to let go before the car backs away."""
_BACKWARD_SHARE = 0.8
"""Of the speed. Any less, and the car is sliding sideways."""


class Pedals:
    def __init__(self) -> None:
        self._reversing = False
        self._braking = False
        self._stopped_s = 0.0

    def apply(self, go: float, stop: float, car: np.void) -> tuple[float, float]:
        """Throttle and brake for one tick, from how far each pedal is down."""
        speed, forward, grounded = car["speed_mps"], car["forward_mps"], car["grounded"] > 0
        still = grounded and speed < STANDSTILL_MPS
        backward = grounded and not still and forward < -_BACKWARD_SHARE * speed

        self._stopped_s = self._stopped_s + TICK_S if still and self._braking else 0.0
        if not stop or go or forward > 2 * STANDSTILL_MPS:
            self._reversing = False
        elif self._braking:
            self._reversing = self._stopped_s >= REVERSE_DELAY_S
        elif still or backward:
            self._reversing = True
        self._braking = stop > 0.0 and not self._reversing

        if self._reversing:
            return -stop, 0.0
        if backward:  # the pedals have swapped: it is the throttle that stops the car
            return 0.0, max(go, stop)
        return go, stop
