"""Matches a car to a log, on all cores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial

from carsim.car.tune import Tune, load_preset, presets
from carsim.lab.fit.goal import Target
from carsim.lab.fit.match.comparison import LogComparison, compare
from carsim.lab.fit.match.drive_log import DriveLog
from carsim.lab.fit.match.keys import MatchKeys, Values
from carsim.lab.fit.match.search import Attempt, MatchSearch
from carsim.lab.measurement import Metric
from carsim.lab.pool import Pool, usable_cores
from carsim.lab.worlds import kept_worlds
from carsim.world.surfaces import Surface

TRIALS, TRIALS_PER_KEY = 60, 25
WORTH_WORKERS_S = 1000.0
"""Of driving in all. Less is done before workers have started."""
PATH_ERROR = Target(
    Metric("path_error_pct", "Path error", "%", "The gap between the paths, over their length."),
    0.0,
    slack=0.5,
)
SPEED_ERROR = Target(
    Metric("speed_error_pct", "Speed error", "%", "The error in speed, over the mean speed."),
    0.0,
    slack=3.0,
)
DISTANCE = Metric("distance_m", "Distance", "m", "How far the car drives.", decimals=1)


@dataclass(frozen=True)
class Matched:
    values: Values
    before: LogComparison
    after: LogComparison
    trials: int
    preset: str | None
    """The one that took the base's place, if any did."""

    def outcomes(self, logs: Sequence[DriveLog]) -> list[tuple[Target, float, float]]:
        """As if they were the targets of a fit, each with its value before and after."""
        error = SPEED_ERROR if logs[0].path is None else PATH_ERROR
        distance = Target(DISTANCE, sum(log.distance_m for log in logs), tolerance=0.02)
        return [
            (error, 100.0 * self.before.error, 100.0 * self.after.error),
            (distance, self.before.distance_m, self.after.distance_m),
        ]


def usual_trials(keys: MatchKeys) -> int:
    return TRIALS + TRIALS_PER_KEY * len(keys.names)


@kept_worlds()
def match_log(
    base: Tune,
    logs: Sequence[DriveLog],
    keys: MatchKeys,
    trials: int,
    surface: Surface | None = None,
    advance: Callable[[], None] = lambda: None,
    starts: Iterable[str] | None = None,
) -> Matched:
    """It starts from the base, and from the handling of the presets `starts`: by default, all.

    A kart and a saloon differ in kind, and no small steps lead from one to the other.
    """
    others = {name: load_preset(name).values for name in (presets() if starts is None else starts)}
    one = partial(compare, logs=logs, surface=surface)
    before = one(base.values, 0.0)
    is_long = trials * sum(log.seconds for log in logs) > WORTH_WORKERS_S
    jobs = min(usable_cores(), len(keys.names)) if is_long else 1
    with Pool(jobs, fork=True) if jobs > 1 else nullcontext() as pool:

        def compare_all(attempts: Sequence[Attempt]) -> Iterator[LogComparison]:
            columns = [dict(values) for values, _ in attempts], [lead for _, lead in attempts]
            for comparison in pool.map(one, *columns) if pool else map(one, *columns):
                advance()
                yield comparison

        search = MatchSearch(base.values, keys, compare_all)
        best = search.run(trials, list(others.values()))
    taken = (
        name for name, each in others.items() if keys.whole(each, base.values) == search.origin
    )
    preset = None if search.origin == keys.taken_from(base.values, base.values) else next(taken)
    return Matched(best.values, before, best.comparison, search.trials, preset)
