"""Camera shake from landings and rough ground."""

import math

import numpy as np

from carsim.render.space import eased
from carsim.render.view import View

DECAY_S = 0.22
RAD_PER_IMPACT_MPS = 0.0016
MAX_JOLT_RAD = 0.016
RAD_PER_BUMP_M = 0.16
MAX_RUMBLE_RAD = 0.005
FROZEN_S = 0.1
"""With no tick for this long the game is paused or over, and the road no longer rumbles."""


def unevenness_m(car: np.void) -> float:
    """How much the bumps under the wheels differ in height, scaled down at low speed."""
    bumps_m = (car["wheels"]["bump_m"] * car["wheels"]["contact"]).tolist()
    return float(max(bumps_m) - min(bumps_m)) * min(float(car["speed_mps"]) / 15, 1.0)


class Shake:
    def __init__(self) -> None:
        self._time_s = 0.0
        self._jolt_rad = 0.0
        self._rumble_rad = 0.0
        self._tick, self._ticked_s = 0, 0.0
        self._seen: tuple[int, float] | None = None

    def follow(self, car: np.void, elapsed_s: float) -> None:
        jumps, impacts_mps = int(car["jumps"]), float(car["impacts_mps"])
        seen_jumps, seen_mps = self._seen or (jumps, impacts_mps)
        self._seen = jumps, impacts_mps
        blow_mps = max(impacts_mps - seen_mps, car["landing_mps"] if jumps > seen_jumps else 0.0)
        self._time_s += elapsed_s
        self._jolt_rad *= 1 - eased(elapsed_s, DECAY_S)
        self._jolt_rad = min(self._jolt_rad + blow_mps * RAD_PER_IMPACT_MPS, MAX_JOLT_RAD)

        if car["tick"] != self._tick:
            self._tick, self._ticked_s = int(car["tick"]), self._time_s
        running = self._time_s - self._ticked_s < FROZEN_S
        rumble = min(unevenness_m(car) * RAD_PER_BUMP_M, MAX_RUMBLE_RAD) * running
        self._rumble_rad += (rumble - self._rumble_rad) * eased(elapsed_s, DECAY_S)

    def applied(self, view: View, strength: float) -> View:
        """The shaken view. It is only rotated, so the camera stays out of the ground."""
        size = strength * (self._jolt_rad + self._rumble_rad)
        if size < 1e-6:
            return view
        # All below 15 Hz, so that 30 frames a second show them as they are.
        phase = math.tau * self._time_s
        nod = size * (0.7 * math.sin(7.3 * phase) + 0.3 * math.sin(12.1 * phase))
        wag = size * 0.4 * math.sin(5.7 * phase)
        aim = view.forward + view.up * nod + view.right * wag
        return View.looking(view.eye, view.eye + aim, view.up, view.fov_deg)
