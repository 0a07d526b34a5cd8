"""The tunes of a new study, from car files or from a grid."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import product

from carsim.car.parameters import PARAMETERS
from carsim.car.size import contradictions
from carsim.car.tune import Tune, load_tune
from carsim.errors import InputError
from carsim.lab.ranges import in_label
from carsim.lab.study.record import MAX_TUNES, Candidate, Factor
from carsim.lab.sweep.grid import parse_axes
from carsim.parameters import Value


def parse_candidates(
    texts: Sequence[str], base: Tune, overrides: Mapping[str, Value], tell: Callable[[str], None]
) -> tuple[list[Factor], list[Candidate]]:
    """Each text is a car, or else each is a parameter range as for a sweep. A key may have a *."""
    sides = [text for text in texts if "=" in text and not text.lower().endswith(".toml")]
    if sides and len(sides) < len(texts):
        raise InputError("Give either cars or a grid, not both. --car sets the car of a grid.")
    factors, candidates = _grid(sides) if sides else ([], _cars(texts, base, overrides))
    for candidate in tuple(candidates):
        if problem := next(contradictions({**base.values, **candidate.changes}), None):
            tell(f"Left out {candidate.name}: {problem}")
            candidates.remove(candidate)
            factors = []  # an incomplete grid is treated as a list
    if len(candidates) < 2:
        raise InputError("A study compares two tunes or more. Give more cars, or more values.")
    return factors, candidates


def _cars(texts: Sequence[str], base: Tune, overrides: Mapping[str, Value]) -> list[Candidate]:
    _check_count(len(texts))
    tunes = [load_tune(text).changed(overrides) for text in texts]
    stems = Counter(tune.name for tune in tunes)
    names = [t.name if stems[t.name] == 1 else text for t, text in zip(tunes, texts, strict=True)]
    # A car may be given twice on purpose: the gap between the two shows how much is chance.
    return [
        Candidate(
            name=f"{name} ({names[:at].count(name) + 1})" if name in names[:at] else name,
            changes={key: value for key, value in tune.values.items() if value != base.values[key]},
        )
        for at, (name, tune) in enumerate(zip(names, tunes, strict=True))
    ]


def _grid(texts: Sequence[str]) -> tuple[list[Factor], list[Candidate]]:
    factors, keys = [], []
    for text in texts:
        pattern, _, given = text.partition("=")
        pattern = pattern.strip().lower()
        matches = [key for key in PARAMETERS if fnmatchcase(key, pattern)] or [pattern]
        # Each key checks the values against its own range.
        axes = [parse_axes([f"{key}={given}"])[0] for key in matches]
        unit = PARAMETERS[axes[0].key].unit
        factors.append(Factor(name=pattern, unit=unit, levels=list(axes[0].values)))
        keys.append([axis.key for axis in axes])
    for key, times in Counter(key for side in keys for key in side).items():
        if times > 1:
            raise InputError(f'"{key}" is in the grid twice. Keep one.')
    _check_count(math.prod(len(factor.levels) for factor in factors))
    return factors, [
        Candidate(
            name=", ".join(f"{f.name}={in_label(v)}" for f, v in zip(factors, point, strict=True)),
            changes={key: value for side, value in zip(keys, point, strict=True) for key in side},
        )
        for point in product(*(factor.levels for factor in factors))
    ]


def _check_count(count: int) -> None:
    if count > MAX_TUNES:
        raise InputError(f"That is {count:,} tunes, and the limit is {MAX_TUNES}. Give fewer.")
