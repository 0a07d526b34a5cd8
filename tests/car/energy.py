import numpy as np

from carsim.car.model import build_model
from carsim.units import GRAVITY


def energy_jpkg(run):
    """Of motion and of height."""
    axes = ("roll", "pitch", "yaw")
    inertia = build_model(run.tune.values)["inertia"][0]
    spin = np.radians([run[f"{axis}_rate_dps"] for axis in axes])
    moving = 0.5 * (run["speed_mps"] ** 2 + inertia @ spin**2)
    return np.asarray(
        moving + GRAVITY * run.tune.number("body.gravity_scale") * run["position"][:, 2]
    )
