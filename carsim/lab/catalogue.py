"""Every metric by name, and the measuring of a tune."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor, Future
from dataclasses import replace
from functools import lru_cache
from types import MappingProxyType

from carsim.car.parameters import PARAMETERS
from carsim.car.size import contradictions
from carsim.car.tune import Tune
from carsim.errors import InputError, located, unknown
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
    timed_lap,
    turning_radius,
    winding_road,
)
from carsim.lab.measurement import Measurement, Metric, MetricGroup
from carsim.lab.scenario import FASTEST_USUAL_MPS, USUAL, Scenario
from carsim.lab.worlds import kept_worlds
from carsim.parameters import Value
from carsim.world.gym import Gym
from carsim.world.surfaces import Surface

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
        "On the road": (road_trip.GROUP, winding_road.GROUP),
        "At full lock": (turning_radius.GROUP, past_the_limit.GROUP),
        "Arcade moves": (boosting.GROUP, jumping.GROUP, held_drift.GROUP),
    }
)
GROUPS = tuple(group for groups in SECTIONS.values() for group in groups)
MEASUREMENTS = tuple(measurement for group in GROUPS for measurement in group.measurements)
METRICS = MappingProxyType({metric.name: metric for group in GROUPS for metric in group.metrics})


def sections(scenario: Scenario = USUAL) -> Mapping[str, tuple[MetricGroup, ...]]:
    """The report's groups, under their headings."""
    return _sections(scenario.surface, scenario.gym)


def measurements(scenario: Scenario = USUAL) -> tuple[Measurement, ...]:
    groups = (group for groups in sections(scenario).values() for group in groups)
    return tuple(measurement for group in groups for measurement in group.measurements)


def metrics(scenario: Scenario = USUAL) -> dict[str, Metric]:
    """By name, in the report's order."""
    return {metric.name: metric for each in measurements(scenario) for metric in each.metrics}


def find_metric(name: str, where: str = "", scenario: Scenario = USUAL) -> Metric:
    """In any letter case."""
    known = metrics(scenario)
    if (metric := known.get(name.strip().lower())) is None:
        if scenario.gym is None and name.strip().lower() in timed_lap.NAMES:
            raise InputError(located(where, f"{name.strip()} needs a track. Name one with --gym."))
        raise unknown("metric", name, known, where)
    return metric


def moved_by(key: str, scenario: Scenario = USUAL) -> list[str]:
    """The metrics that a parameter is known to move."""
    return [name for name, metric in metrics(scenario).items() if key in metric.moved_by]


def needed(names: Iterable[str], scenario: Scenario = USUAL) -> list[Measurement]:
    """The measurements that give these metrics."""
    wanted = set(names)
    return [each for each in measurements(scenario) if wanted.intersection(each.names)]


def slowed_to_mps(tune: Tune, names: Iterable[str], scenario: Scenario = USUAL) -> float | None:
    """The car's speed limit, if that slows the manoeuvre of any of these metrics."""
    if scenario.speed_mps is None:
        for each in needed(names, scenario):
            if (each.speed_for(tune, scenario) or 0.0) < (each.usual_mps or 0.0):
                return scenario.speed_for(tune, FASTEST_USUAL_MPS)
    return None


def measure(
    tune: Tune, names: Iterable[str] | None = None, seed: int = 0, scenario: Scenario = USUAL
) -> dict[str, Reading]:
    """These metrics, or else all. It runs only the measurements that they need."""
    wanted, readings = list(metrics(scenario) if names is None else names), dict[str, Reading]()
    with kept_worlds():
        for measurement in needed(wanted, scenario):
            readings |= measurement.attempt(tune, seed, scenario).readings
    return {name: readings[name] for name in wanted}


def measure_changed(
    base: Tune,
    changes: Mapping[str, Value],
    names: Iterable[str],
    seed: int,
    scenario: Scenario = USUAL,
) -> dict[str, Reading]:
    """A point of a sweep or a fit. If its sizes contradict each other, that is every reason."""
    for problem in contradictions({**base.values, **PARAMETERS.check(changes)}):
        return dict.fromkeys(names, problem)
    return measure(base.changed(changes), names, seed, scenario)


def measure_in(
    pool: Executor, tune: Tune, names: Iterable[str], seed: int = 0, scenario: Scenario = USUAL
) -> dict[Measurement, Future[dict[str, Reading]]]:
    """Submits each measurement that these metrics need, the quickest first."""
    plain = Tune(tune.name, dict(tune.values))
    return {
        each: pool.submit(measure, plain, each.names, seed, part_for(each, scenario))
        for each in sorted(needed(names, scenario), key=lambda each: each.cost)
    }


def part_for(measurement: Measurement, scenario: Scenario) -> Scenario:
    """What to send to a worker. A gym can be large, and only the lap needs it."""
    return scenario if measurement.names[0] in timed_lap.NAMES else replace(scenario, gym=None)


@lru_cache(maxsize=4)
def _sections(surface: Surface | None, gym: Gym | None) -> Mapping[str, tuple[MetricGroup, ...]]:
    if gym is not None:
        return MappingProxyType(
            {"On your track": (timed_lap.group(gym),), **_sections(surface, None)}
        )
    if surface is None:
        return SECTIONS
    return MappingProxyType(
        {
            title: tuple(_on(surface, group) for group in groups)
            for title, groups in SECTIONS.items()
        }
    )


def _on(surface: Surface, group: MetricGroup) -> MetricGroup:
    """With the surface's name in labels, and its parameters, in place of asphalt's."""

    def metric_on(metric: Metric) -> Metric:
        keys = tuple(key.replace(".asphalt.", f".{surface.like}.") for key in metric.rises_with)
        return replace(metric, label=metric.label.replace("asphalt", surface.name), rises_with=keys)

    def measurement_on(each: Measurement) -> Measurement:
        name = surface.name.capitalize()
        charts = tuple(replace(c, title=c.title.replace("Asphalt", name)) for c in each.charts)
        return replace(each, metrics=tuple(map(metric_on, each.metrics)), charts=charts)

    return replace(group, measurements=tuple(map(measurement_on, group.measurements)))
