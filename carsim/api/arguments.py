"""The arguments that the functions share. Errors name the command's option for the same thing."""

import json
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from pathlib import Path

from carsim.car.parameters import PARAMETERS
from carsim.car.tune import Tune, load_tune
from carsim.errors import CarsimNote, InputError, whole_number
from carsim.lab.scenario import Scenario, chosen_scenario
from carsim.units import MAX_TYPED_SEED

PathName = str | os.PathLike[str]
Overrides = Mapping[str, object] | None
OnProgress = Callable[[int, int], object]
"""Called with the number of steps that are done, and the number in all."""
MAX_ITEMS = 100_000


def tune_of(
    car: PathName | Tune, overrides: Overrides = None, load: Callable[[PathName], Tune] = load_tune
) -> Tune:
    tune = car if isinstance(car, Tune) else load(name_of("--car", car))
    return tune.changed(PARAMETERS.check({} if overrides is None else overrides, "--set"))


def name_of(option: str, name: PathName) -> PathName:
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"{option}: give a name or a path, not {name!r:.60}.")
    return name


def path_of(option: str, path: PathName) -> Path:
    return Path(name_of(option, path))


def scenario_of(speed: float | str | None, surface: str | None, gym: PathName | None) -> Scenario:
    return chosen_scenario(speed, surface, None if gym is None else name_of("--gym", gym))


def seed_of(seed: int) -> int:
    return whole_number("--seed", seed, 0, MAX_TYPED_SEED)


def items_of(given: object) -> list[object]:
    """One item, or any collection of them: a list, a range, an array or a pandas column."""
    given = given.tolist() if hasattr(given, "tolist") else given
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [given]
    if len(items := list(islice(given, MAX_ITEMS + 1))) > MAX_ITEMS:
        raise InputError(f"A list has more than {MAX_ITEMS:,} values. Use fewer.")
    return items


def as_typed(value: object) -> str:
    """As on the command line, so that one parser checks both and words the errors."""
    if isinstance(value, str):
        return value
    return json.dumps(value, separators=(",", ":"), default=_plain)


def counting(progress: OnProgress | None, total: int, done: int = 0) -> Callable[[], None]:
    """Reports the start, and returns what to call after each step."""

    def advance(steps: int = 1) -> None:
        nonlocal done
        done += steps
        if progress is not None:
            progress(done, total)

    advance(0)
    return advance


def note(message: str) -> None:
    warnings.warn(message, CarsimNote, stacklevel=1)


def _plain(value: object) -> object:
    return value.tolist() if hasattr(value, "tolist") else str(value)
