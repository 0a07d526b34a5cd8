"""Every metric by name, and the measuring of a tune."""

from collections.abc import Iterable
from types import MappingProxyType

from carsim.car.tune import Tune
from carsim.errors import unknown
from carsim.lab.manoeuvre import Reading
from carsim.lab.manoeuvres import (
    acceleration,
    air_response,
    braking,
    drift_recovery,
    half_pipe_turn,
    ice_patch,
    linked_drifts,
    one_wheel_landing,
    ramp_exit,
    road_trip,
    skidpad,
    slalom,
    slope_hold,
    split_braking,
    steering_release,
    step_steer,
)
from carsim.lab.trial import Metric

SECTIONS = MappingProxyType(
    {
        "In a straight line": (
            acceleration.TOPIC,
            braking.TOPIC,
            split_braking.TOPIC,
            slope_hold.TOPIC,
        ),
        "Cornering": (skidpad.TOPIC, step_steer.TOPIC, steering_release.TOPIC, slalom.TOPIC),
        "Sliding": (drift_recovery.TOPIC, linked_drifts.TOPIC, ice_patch.TOPIC),
        "In the air": (
            ramp_exit.TOPIC,
            one_wheel_landing.TOPIC,
            half_pipe_turn.TOPIC,
            air_response.TOPIC,
        ),
        "On the road": (road_trip.TOPIC,),
    }
)
TOPICS = tuple(topic for topics in SECTIONS.values() for topic in topics)
TRIALS = tuple(trial for topic in TOPICS for trial in topic.trials)
METRICS = MappingProxyType({metric.name: metric for topic in TOPICS for metric in topic.metrics})


def find_metric(name: str, where: str = "") -> Metric:
    """In any letter case."""
    if (metric := METRICS.get(name.strip().lower())) is None:
        raise unknown("metric", name, METRICS, where)
    return metric


def measure(tune: Tune, names: Iterable[str] = METRICS, seed: int = 0) -> dict[str, Reading]:
    """Runs only the trials that these metrics need."""
    wanted, readings = list(names), dict[str, Reading]()
    for trial in TRIALS:
        if any(metric.name in wanted for metric in trial.metrics):
            readings |= trial.attempt(tune, seed).readings
    return {name: readings[name] for name in wanted}
