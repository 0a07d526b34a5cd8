"""Every metric by name, and the measuring of a tune."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType

from carsim.car.parameters import PARAMETERS
from carsim.car.size import contradictions
from carsim.car.tune import Tune
from carsim.errors import unknown
from carsim.lab.manoeuvre import Reading
from carsim.lab.manoeuvres import (
    acceleration,
    air_response,
    boosting,
    braking,
    drift_recovery,
    half_pipe_turn,
    held_drift,
    ice_patch,
    jumping,
    linked_drifts,
    one_wheel_landing,
    past_the_limit,
    ramp_exit,
    road_trip,
    skidpad,
    slalom,
    slope_hold,
    split_braking,
    steering_release,
    step_steer,
    turning_radius,
)
from carsim.lab.measurement import Metric
from carsim.parameters import Value

SECTIONS = MappingProxyType(
    {
        "In a straight line": (
            acceleration.GROUP,
            braking.GROUP,
            split_braking.GROUP,
            slope_hold.GROUP,
        ),
        "Cornering": (skidpad.GROUP, step_steer.GROUP, steering_release.GROUP, slalom.GROUP),
        "Sliding": (drift_recovery.GROUP, linked_drifts.GROUP, ice_patch.GROUP),
        "In the air": (
            ramp_exit.GROUP,
            one_wheel_landing.GROUP,
            half_pipe_turn.GROUP,
            air_response.GROUP,
        ),
        "On the road": (road_trip.GROUP,),
        "At full lock": (turning_radius.GROUP, past_the_limit.GROUP),
        "Arcade moves": (boosting.GROUP, jumping.GROUP, held_drift.GROUP),
    }
)
GROUPS = tuple(group for groups in SECTIONS.values() for group in groups)
MEASUREMENTS = tuple(measurement for group in GROUPS for measurement in group.measurements)
METRICS = MappingProxyType({metric.name: metric for group in GROUPS for metric in group.metrics})


def find_metric(name: str, where: str = "") -> Metric:
    """In any letter case."""
    if (metric := METRICS.get(name.strip().lower())) is None:
        raise unknown("metric", name, METRICS, where)
    return metric


def measure(tune: Tune, names: Iterable[str] = METRICS, seed: int = 0) -> dict[str, Reading]:
    """Runs only the measurements that these metrics need."""
    wanted, readings = list(names), dict[str, Reading]()
    for measurement in MEASUREMENTS:
        if any(metric.name in wanted for metric in measurement.metrics):
            readings |= measurement.attempt(tune, seed).readings
    return {name: readings[name] for name in wanted}


def measure_changed(
    base: Tune, changes: Mapping[str, Value], names: Iterable[str], seed: int
) -> dict[str, Reading]:
    """A point of a sweep or a fit. If its sizes contradict each other, that is every reason."""
    for problem in contradictions({**base.values, **PARAMETERS.check(changes)}):
        return dict.fromkeys(names, problem)
    return measure(base.changed(changes), names, seed)
