"""Meeting ice in the middle of a corner."""

import math
from dataclasses import replace

import numpy as np

from carsim.car.tune import Tune
from carsim.compiler import Record
from carsim.lab.charts import PATH, SLIP
from carsim.lab.ground import open_ground, strip
from carsim.lab.manoeuvre import Manoeuvre, Readings, RunLog, or_else, perform
from carsim.lab.manoeuvres.step_steer import step_steer
from carsim.lab.measurement import AtSpeed, Measurement, Metric, MetricGroup, too_slow_or_rollover
from carsim.world.gym import Piece
from carsim.world.surfaces import BUILT_IN_SURFACES

ICE = [surface.name for surface in BUILT_IN_SURFACES].index("ice")
USUAL_MPS = 30.0
MEETS_S = 2.0
CROSSING_S = 10.0 / USUAL_MPS


def ice_patch(speed_mps: float = USUAL_MPS) -> Manoeuvre:
    """The step steer, across a strip of ice."""

    def measure(run: RunLog) -> Readings:
        reached_s = run.first_s((run["wheels"]["surface"] == ICE).any(axis=1))
        slip = run.during(np.abs(run["slip_deg"]), reached_s).max()
        return {"patch_slip_deg": or_else(slip, "Its line never reaches the ice.")}

    def fitted(manoeuvre: Manoeuvre, tune: Tune) -> Manoeuvre:
        if speed_mps == USUAL_MPS and manoeuvre.surface is None:
            return manoeuvre
        # At another speed it would miss the proving ground's strip, so lay one across its line.
        plain = replace(step_steer(speed_mps), surface=manoeuvre.surface)
        car = perform(replace(plain, seconds=MEETS_S), tune).track[-1]
        ice = _strip_ahead(car, CROSSING_S * speed_mps, tune.number("body.width_m"))
        gym = open_ground("ice patch", manoeuvre.surface, ice)
        return replace(manoeuvre, start=plain.start, gym=gym)

    return replace(step_steer(speed_mps, "ice-patch"), measure=measure, fitted=fitted)


def _strip_ahead(car: Record, width_m: float, car_width_m: float) -> Piece:
    (x, y, _), (vx, vy, _) = car["position"], car["velocity"]
    travel = math.atan2(vy, vx)
    near = np.array([x, y, 0.0])
    ahead = width_m * np.array([math.cos(travel), math.sin(travel), 0.0])
    left = np.array([-ahead[1], ahead[0], 0.0]) * max(1.0, 2.0 * car_width_m / width_m)
    ends = np.array([near, near + ahead])
    return Piece("plane", strip(ends + left, ends - left), ICE)


# fmt: off
GROUP = MetricGroup(
    "Ice in mid-corner",
    "Full left lock at {speed}, across a strip of ice that takes a third of a second to cross.",
    (Measurement(
        AtSpeed(ice_patch, USUAL_MPS),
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
