"""A gym's surfaces as the force laws read them."""

from collections.abc import Mapping, Sequence

import numpy as np

from carsim.car.body import Friction
from carsim.compiler import Records
from carsim.parameters import Value
from carsim.world.surfaces import Surface


def pack_surfaces(surfaces: Sequence[Surface], values: Mapping[str, Value]) -> Records:
    """Packs the surfaces, applying the `surface.*` multipliers in a tune's `values`."""
    rows = [
        (*(getattr(s, name) * values[f"surface.{s.like}.{name}"] for name in _FIGURES), s.boost)
        for s in surfaces
    ]
    return np.array(rows, Friction.dtype)


_FIGURES = ("grip", "traction", "rolling")
