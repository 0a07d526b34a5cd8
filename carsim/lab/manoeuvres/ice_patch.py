"""Meeting ice in the middle of a corner."""

from dataclasses import replace

import numpy as np

from carsim.lab.charts import PATH, SLIP
from carsim.lab.manoeuvre import Manoeuvre, Readings, RunLog, or_else
from carsim.lab.manoeuvres.step_steer import step_steer
from carsim.lab.measurement import Measurement, Metric, MetricGroup, too_slow_or_rollover
from carsim.world.surfaces import BUILT_IN_SURFACES

ICE = [surface.name for surface in BUILT_IN_SURFACES].index("ice")


def ice_patch() -> Manoeuvre:
    """The step steer, across a strip of ice 10 m wide."""

    def measure(run: RunLog) -> Readings:
        reached_s = run.first_s((run["wheels"]["surface"] == ICE).any(axis=1))
        slip = run.during(np.abs(run["slip_deg"]), reached_s).max()
        return {"patch_slip_deg": or_else(slip, "Its line never reaches the ice.")}

    return replace(step_steer(30.0, "ice-patch"), measure=measure)


# fmt: off
GROUP = MetricGroup(
    "Ice in mid-corner", "Full left lock at 108 km/h, across a strip of ice 10 m wide.",
    (Measurement(
        ice_patch(),
        (Metric(
            "patch_slip_deg", "Slip after ice", "deg",
            "The widest angle between nose and path from the ice on. Past 90° it has spun.",
            rises_with=("grip.bias",), falls_with=("surface.ice.grip", "grip.gripping"),
            depends_on=("drift.control",), decimals=1,
        ),),
        (SLIP, PATH),
        too_slow_or_rollover,
    ),),
)
