"""Accounts for a car's energy."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from carsim.car.ground import MIN_UPRIGHT
from carsim.car.tune import Tune
from carsim.compiler import Record, Records
from carsim.units import TICK_S

Series = NDArray[np.float64]

KERB_M = 0.005
"""Ground that rises by this much under a wheel in one tick is a step, not a slope."""


class Ledger:
    """Finds the most that the car's energy has grown by, from any tick to any later one."""

    def __init__(self, tune: Tune, model: Record, gravity_mps2: float) -> None:
        self._tune, self._gravity = tune, gravity_mps2 * tune.number("body.gravity_scale")
        self._model = model
        self._balance_jpkg = 0.0

    def gains_jpkg(self, track: Records, unknown: NDArray[np.bool_]) -> Series:
        """The gain at each tick after the first, which must be the last tick of the previous call.

        The count restarts at each tick that is `unknown`.
        """
        changes = np.diff(self._energy_jpkg(track) - track["work_jpkg"]) - self._lifted_jpkg(track)
        changes[unknown] = -math.inf
        # Losses may cancel earlier gains, but are never saved up to hide later ones.
        gains = []
        for change in changes.tolist():
            self._balance_jpkg = max(self._balance_jpkg + change, 0.0)
            gains.append(self._balance_jpkg)
        return np.array(gains)

    def _energy_jpkg(self, track: Records) -> Series:
        """The energy of motion and height, and in the springs, anti-roll bars and
        contact patches.
        """
        number, wheels = self._tune.number, track["wheels"]
        energy = 0.5 * track["speed_mps"] ** 2 + self._gravity * track["position"][:, 2]
        for axis, inertia in zip(
            ("roll", "pitch", "yaw"), self._model["natural_inertia"], strict=True
        ):
            spin = np.radians(track[f"{axis}_rate_dps"])
            energy += 0.5 * inertia * number(f"inertia.{axis}") * spin**2
        energy += self._sprung_jpkg(wheels["compression_m"])
        carcass = (2 * math.pi * number("tire.carcass_hz")) ** 2 / 4
        return np.asarray(
            energy
            + 0.5 * carcass * (wheels["patch_m"] ** 2).sum(axis=2) @ self._model["wheels"]["weight"]
        )

    def _sprung_jpkg(self, compression_m: Series) -> Series:
        twist_m = compression_m[:, ::2] - compression_m[:, 1::2]
        settings = self._model["wheels"]
        bars = twist_m**2 @ (settings["stiffness"] * settings["anti_roll"])[::2]
        return np.asarray(0.5 * (compression_m**2 @ settings["stiffness"] + bars))

    def _lifted_jpkg(self, track: Records) -> Series:
        """What ground that rose under a wheel has put into its spring, or into the car's height."""
        wheels, travel_m = track["wheels"], self._model["wheels"]["travel_m"]
        axes = Rotation.from_quat(track["orientation"]).as_matrix()
        ups, reach_m, normals = axes[:, None, :, 2], wheels["reach_m"], wheels["normal"][:-1]
        mounts = track["position"][:, None] + np.einsum(
            "tij,wj->twi", axes, self._model["wheels"]["mount"]
        )
        # A wheel that rolls on the plane which pushes it doesn't move along that plane's normal.
        hubs = mounts + ups * (reach_m - travel_m)[..., None]
        steps_m = (np.diff(hubs, axis=0) * normals).sum(axis=2)
        steps_m /= np.maximum((normals * ups[1:]).sum(axis=2), MIN_UPRIGHT)
        steps_m[steps_m < KERB_M] = 0.0
        unstepped_m = np.clip(reach_m[1:] - steps_m, 0.0, travel_m)
        sprung = self._sprung_jpkg(wheels["compression_m"][1:]) - self._sprung_jpkg(unstepped_m)
        # A step past the bump stop moves the car, by more than its velocity does.
        moved_m = np.diff(track["position"][:, 2]) - track["velocity"][1:, 2] * TICK_S
        raised_m = np.clip(moved_m, 0.0, np.maximum((reach_m[:-1] - travel_m).max(axis=1), 0.0))
        return np.asarray(np.maximum(sprung, 0.0) + self._gravity * raised_m)
