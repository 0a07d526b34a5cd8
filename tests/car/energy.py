import numpy as np

from carsim.car.shape import NATURAL_INERTIA_M2
from carsim.units import GRAVITY


def energy_jpkg(run):
    """Of motion and of height."""
    axes = ("roll", "pitch", "yaw")
    inertia = np.multiply(NATURAL_INERTIA_M2, [run.tune.number(f"inertia.{a}") for a in axes])
    spin = np.radians([run[f"{axis}_rate_dps"] for axis in axes])
    moving = 0.5 * (run["speed_mps"] ** 2 + inertia @ spin**2)
    return np.asarray(moving + GRAVITY * run["position"][:, 2])
