"""`carsim.fit`: finds a tune that meets targets, or that drives like a log."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from carsim.api.arguments import (
    OnProgress,
    Overrides,
    PathName,
    as_typed,
    counting,
    items_of,
    path_of,
    scenario_of,
    seed_of,
    tune_of,
)
from carsim.api.fitted import FitResult, TargetOutcome, check_car_file
from carsim.car.tune import DEFAULT_PRESET, Tune
from carsim.errors import InputError, whole_number
from carsim.lab.catalogue import measure, measure_changed
from carsim.lab.fit.goal import parse_targets, parse_varied_keys, usual_keys
from carsim.lab.fit.match.drive_log import read_log
from carsim.lab.fit.match.keys import match_keys
from carsim.lab.fit.match.match import match_log, usual_trials
from carsim.lab.fit.search import Changes, Search
from carsim.lab.manoeuvre import Reading
from carsim.lab.scenario import Scenario
from carsim.lab.worlds import kept_worlds
from carsim.units import MAX_TRIALS

TRIALS, TRIALS_PER_KEY = 60, 40


def fit(
    targets: Mapping[str, float] | Sequence[str] | None = None,
    vary: str | Iterable[str] | Mapping[str, Sequence[float] | None] | None = None,
    car: PathName | Tune = DEFAULT_PRESET,
    overrides: Overrides = None,
    *,
    match: PathName | None = None,
    seed: int = 0,
    speed: float | str | None = None,
    surface: str | None = None,
    gym: PathName | None = None,
    trials: int | None = None,
    output: PathName | None = None,
    progress: OnProgress | None = None,
) -> FitResult:
    """Finds a tune near a car that meets target metrics, as `carsim fit` does.

    >>> fit({"braking_100_m": 30}, vary=["brakes.strength_mps2"]).changes

    `vary` lists the parameters that may change, or gives each a range: {"inertia.pitch": (1, 4)}.
    By default they are those that move the targets. `match` is a CSV log to drive like, in place
    of targets. `output` is a car file to write. A miss is no error: see the result's `missed`.
    """
    base, seed = tune_of(car, overrides), seed_of(seed)
    goals, keys = _target_texts(targets), _key_texts(vary)
    trials = None if trials is None else whole_number("--trials", trials, 1, MAX_TRIALS)
    if match is not None:
        for option, given in (("--target", goals or None), ("--speed", speed), ("--gym", gym)):
            if given is not None:
                raise InputError(f"--match: the log decides what is driven. Leave out {option}.")
    scenario = scenario_of(speed, surface, gym)
    if output is not None:
        check_car_file(path_of("-o", output))
    with kept_worlds():
        if match is None:
            result = _meet(base, goals, keys, trials, seed, scenario.held_at(base), progress)
        else:
            result = _match(base, path_of("--match", match), keys, trials, scenario, progress)
    if output is not None:
        result.save(output)
    return result


def _meet(
    base: Tune,
    goals: Sequence[str],
    keys: Sequence[str],
    trials: int | None,
    seed: int,
    scenario: Scenario,
    progress: OnProgress | None,
) -> FitResult:
    targets = parse_targets(goals, scenario)
    if not (varied := parse_varied_keys(keys or usual_keys(targets, base), base)):
        raise InputError("--vary is missing. Name the parameters that may change.")
    trials = trials or TRIALS + TRIALS_PER_KEY * len(varied)
    advance = counting(progress, trials)

    def measured(changes: Changes, names: Sequence[str]) -> dict[str, Reading]:
        readings = measure_changed(base, changes, names, seed, scenario)
        advance()
        return readings

    before = measure(base, [target.metric.name for target in targets], seed, scenario)
    search = Search(base, targets, varied, measured)
    best = search.run(trials, seed)
    outcomes = [
        TargetOutcome(t, before[t.metric.name], best.readings[t.metric.name]) for t in targets
    ]
    missed = [each.target for each in outcomes if not each.is_met]
    unused = [
        key for key in usual_keys(missed, base.changed(best.changes)) if key not in best.changes
    ]
    advice = f"What else moves that, to add with --vary: {', '.join(unused)}." if unused else ""
    success = "It meets every target within 5%."
    return FitResult(base, best.changes, outcomes, len(search.tried), success, advice)


def _match(
    base: Tune,
    path: Path,
    texts: Sequence[str],
    trials: int | None,
    scenario: Scenario,
    progress: OnProgress | None,
) -> FitResult:
    logs = read_log(path)
    keys = match_keys(texts, base, logs)
    trials = trials or usual_trials(keys)
    found = match_log(base, logs, keys, trials, scenario.surface, counting(progress, trials))
    outcomes = [TargetOutcome(*each) for each in found.outcomes(logs)]
    advice = (
        "A good log is from level ground, with no crashes and 30 rows a second. Check that it has "
        f"every control that was used{', or leave out --vary' if texts else ''}."
    )
    remark = f"The preset {found.preset} drives most like the log, so the search began there."
    success = "It matches the log."
    return FitResult(
        base, found.values, outcomes, found.trials, success, advice, remark if found.preset else ""
    )


def _target_texts(targets: object) -> list[str]:
    if hasattr(targets, "items"):  # a dict, or a pandas Series
        return [f"{name}={as_typed(value)}" for name, value in targets.items()]
    return [] if targets is None else list(map(str, items_of(targets)))


def _key_texts(vary: object) -> list[str]:
    if isinstance(vary, Mapping):
        return [
            str(key) if ends is None else f"{key}={':'.join(map(as_typed, items_of(ends)))}"
            for key, ends in vary.items()
        ]
    return [] if vary is None else list(map(str, items_of(vary)))
