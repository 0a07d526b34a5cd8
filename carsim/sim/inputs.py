"""Packs Controls for the compiled tick, and explains why invalid ones are refused."""

import struct
from collections.abc import Sequence
from numbers import Real

from carsim.car.controls import NAMES, Controls
from carsim.errors import InputError

RELEASED = Controls()
ROW = struct.Struct(f"{len(NAMES)}d")
"""One car's Inputs."""


def row_of(controls: Sequence[float]) -> Sequence[float]:
    """All nine values of `controls`, which may also be a plain sequence of seven or nine."""
    return (controls if type(controls) is Controls else Controls._make(controls)).row


def bad_controls(given: tuple[Controls, ...], cars: int) -> InputError:
    if len(given) > cars:
        return InputError(f"step got controls for {len(given)} cars, but there are {cars}.")
    for controls in given:
        if not isinstance(controls, tuple) or len(controls) != len(RELEASED):
            return InputError(f"step takes carsim.Controls, not {controls!r:.60}.")
        for name, value in zip(NAMES, row_of(controls), strict=True):
            if not isinstance(value, Real) or value != value:
                return InputError(f'The control "{name}" must be a number, not {value!r:.60}.')
    return InputError("The controls must be numbers from -1 to 1.")
