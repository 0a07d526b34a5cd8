"""A quick fit for the panel: it moves one metric, and keeps others where they are."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from carsim.car.tune import Tune
from carsim.lab.catalogue import find_metric, measure_changed
from carsim.lab.fit.goal import MAX_KEYS, Target, parse_targets, parse_varied_keys, usual_keys
from carsim.lab.fit.search import Changes, Search
from carsim.lab.manoeuvre import Reading
from carsim.lab.scenario import USUAL, Scenario
from carsim.lab.worlds import kept_worlds
from carsim.parameters import Value

TOLERANCE = 0.02
TRIALS, TRIALS_PER_KEY = 12, 8
"""The most tunes that one search measures."""


@dataclass(frozen=True)
class Reached:
    changes: dict[str, Value]
    """What differs from the base. It never moves a held metric."""
    before: dict[str, Reading]
    readings: dict[str, Reading]
    met: bool
    blocked_by: tuple[str, ...]
    """The held metrics that would have to move for it to come closer."""
    trials: int
    cancelled: bool
    message: str


class _Readings:
    """Remembers what was measured, since several searches meet the same tunes."""

    def __init__(
        self, base: Tune, seed: int, scenario: Scenario, progress: Callable[[int, int], None]
    ) -> None:
        self._base, self._seed, self._progress = base, seed, progress
        self._scenario = scenario.held_at(base)
        self._known: dict[frozenset[tuple[str, Value]], dict[str, Reading]] = {}
        self.most = 1

    @property
    def trials(self) -> int:
        return len(self._known)

    def of(self, changes: Changes, names: Sequence[str]) -> dict[str, Reading]:
        changes = self.real(changes)
        known = self._known.setdefault(frozenset(changes.items()), {})
        if missing := [name for name in names if name not in known]:
            known |= measure_changed(self._base, changes, missing, self._seed, self._scenario)
            self._progress(self.trials, max(self.most, self.trials))
        return {name: known[name] for name in names}

    def real(self, changes: Changes) -> dict[str, Value]:
        return {key: value for key, value in changes.items() if value != self._base.values[key]}


@kept_worlds()
def reach(
    base: Tune,
    metric: str,
    wanted: float,
    held: Iterable[str] = (),
    *,
    keys: Sequence[str] | None = None,
    seed: int = 0,
    scenario: Scenario = USUAL,
    progress: Callable[[int, int], None] = lambda done, most: None,
    cancelled: Callable[[], bool] = lambda: False,
) -> Reached:
    """`keys` may change. By default they are those that move the metrics.

    A held metric joins the search only once a result has moved it, so most cost two measurements.
    """
    (given,) = parse_targets([f"{metric}={wanted}"], scenario)
    goal = Target(given.metric, given.value, TOLERANCE)
    name, readings = goal.metric.name, _Readings(base, seed, scenario, progress)
    others = dict.fromkeys(find_metric(other, "", scenario) for other in held)
    before = readings.of({}, [name, *(other.name for other in others)])
    holds = [
        Target(other, value, TOLERANCE, is_held=True)
        for other in others
        if other.name != name and not isinstance(value := before[other.name], str)
    ]
    targets, changes, unhindered = [goal], dict[str, Value](), before[name]
    limits: list[str] = []
    while varied := parse_varied_keys(keys or usual_keys(targets, base)[:MAX_KEYS], base):
        trials = TRIALS + TRIALS_PER_KEY * len(varied)
        readings.most = readings.trials + trials
        search = Search(base, targets, varied, readings.of, cancelled)
        best = search.run(trials, seed=None, hint=changes)
        changes = readings.real(best.changes)
        limits = [k.key for k in varied if k.key in changes and k.is_at_limit(changes[k.key])]
        if len(targets) == 1:
            unhindered = best.readings[name]
        unwatched = [hold for hold in holds if hold not in targets]
        if not (moved := _moved(unwatched, readings.of(changes, list(before)))):
            break
        targets += moved

    after = readings.of(changes, list(before))
    met, stopped = goal.is_met(after[name]), cancelled()
    hindered = abs(goal.error(after[name])) > abs(goal.error(unhindered)) + TOLERANCE
    blockers = targets[1:] if hindered and not met and not stopped else []
    message = _message(goal, after[name], stopped, blockers, limits)
    names = tuple(target.metric.name for target in blockers)
    return Reached(changes, before, after, met, names, readings.trials, stopped, message)


def _moved(holds: Sequence[Target], readings: Mapping[str, Reading]) -> list[Target]:
    return [hold for hold in holds if not hold.is_met(readings[hold.metric.name])]


def _message(
    goal: Target, reading: Reading, stopped: bool, blockers: Sequence[Target], limits: Sequence[str]
) -> str:
    metric = goal.metric
    got = f"{metric.text(reading)} {metric.unit}"
    if goal.is_met(reading):
        return f"Reached {got}."
    if isinstance(reading, str):
        return f"No tune that was tried gives a number. {reading}"
    if stopped:
        return f"Stopped at {got}."
    missed = f"Could not reach {metric.text(goal.value)} {metric.unit}. The closest is {got}"
    if blockers:
        labels = ", ".join(target.metric.label for target in blockers)
        return f"{missed}, without changing what is pinned: {labels}."
    if limits:
        return f"{missed}, with {' and '.join(limits)} at the end of the range."
    return f"{missed}."
