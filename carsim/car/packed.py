"""A tune packed into a record, so that kernels can read it as `tune.grip.sliding`.

Annotate such a record as `CarParameters`.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from carsim.car.parameters import PARAMETERS
from carsim.compiler import Records
from carsim.parameters import MAX_POINTS, Value

# A switch is 0 or 1, and a choice is its index. For a curve, see `curve.py`.
# Free text has no part in the physics.
_KEYS = tuple(
    key for key, known in PARAMETERS.items() if known.choices or not isinstance(known.default, str)
)


def choice(key: str, name: str) -> object:
    """The value that a packed tune holds for the choice `name`.

    Kernels only test it for equality.
    """
    return float(PARAMETERS[key].choices.index(name))


def pack(values: Mapping[str, Value]) -> Records:
    """An array of one record."""
    numbers: list[float] = []
    for key in _KEYS:
        value = values[key]
        if isinstance(value, tuple):
            numbers += [part for point in value for part in point]
            numbers += [-1.0, 0.0] * (MAX_POINTS - len(value))
        else:
            numbers.append(
                PARAMETERS[key].choices.index(value) if isinstance(value, str) else value
            )
    return np.array(numbers, float).view(TUNE)


def _fields(keys: Sequence[str], prefix: str) -> Any:
    if keys == [""]:
        return ("f8", (MAX_POINTS, 2)) if PARAMETERS[prefix[:-1]].is_curve else "f8"
    groups: dict[str, list[str]] = {}
    for key in keys:
        first, _, rest = key.partition(".")
        groups.setdefault(first, []).append(rest)
    return [(name, _fields(rest, f"{prefix}{name}.")) for name, rest in groups.items()]


TUNE = np.dtype(_fields(_KEYS, ""))
