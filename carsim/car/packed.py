"""A tune as a record, which is how kernels read it: `tune.grip.sliding`.

Its named type is `CarParameters`.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from carsim.car.parameters import PARAMETERS
from carsim.compiler import Records
from carsim.parameters import Value

# A switch is 0 or 1, and a choice is its index. Free text has no part in the physics.
_KEYS = tuple(
    key for key, known in PARAMETERS.items() if known.choices or not isinstance(known.default, str)
)


def choice(key: str, name: str) -> object:
    """What a packed tune holds when `name` is chosen. Kernels only compare with it."""
    return float(PARAMETERS[key].choices.index(name))


def pack(values: Mapping[str, Value]) -> Records:
    """An array of one record."""
    numbers = [choice(k, v) if isinstance(v := values[k], str) else float(v) for k in _KEYS]
    return np.array(numbers).view(TUNE)


def _fields(keys: list[list[str]]) -> list[tuple[str, Any]]:
    groups: dict[str, list[list[str]]] = {}
    for first, *rest in keys:
        groups.setdefault(first, []).append(rest)
    return [(name, _fields(rest) if rest[0] else "f8") for name, rest in groups.items()]


TUNE = np.dtype(_fields([key.split(".") for key in _KEYS]))
