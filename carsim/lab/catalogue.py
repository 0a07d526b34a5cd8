"""Every metric by name, and the measuring of a tune."""

from collections.abc import Iterable
from types import MappingProxyType

from carsim.car.tune import Tune
from carsim.errors import unknown
from carsim.lab.manoeuvre import Reading
from carsim.lab.trial import Metric
from carsim.lab.trials import cornering, jumping, road, sliding, straight

SECTIONS = MappingProxyType(
    {
        "In a straight line": straight.TOPICS,
        "Cornering": cornering.TOPICS,
        "Sliding": sliding.TOPICS,
        "In the air": jumping.TOPICS,
        "On the road": road.TOPICS,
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
