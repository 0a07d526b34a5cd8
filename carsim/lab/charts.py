"""Charts that several measurements show."""

import numpy as np

from carsim.lab.measurement import RunChart
from carsim.units import KMH_PER_MPS

SPEED = RunChart("Speed, km/h", lambda run: run["speed_mps"] * KMH_PER_MPS)
SLIP = RunChart("Slip angle, deg", lambda run: np.unwrap(run["slip_deg"], period=360.0))
YAW_RATE = RunChart("Yaw rate, deg/s", lambda run: run["yaw_rate_dps"])
HEADING = RunChart("Heading, deg", lambda run: run.heading_deg)
HEIGHT = RunChart("Height, m", lambda run: run["position"][:, 2])
PATH = RunChart(
    "Path from above, m to the left",
    lambda run: run["position"][:, 1] - run["position"][0, 1],
    "m ahead",
    lambda run: run["position"][:, 0],
    is_map=True,
)
