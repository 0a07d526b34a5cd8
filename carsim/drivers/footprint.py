"""The ground that a car covers, and how much room a driver leaves around it."""

import math

from carsim.car.model import Model
from carsim.car.size import STANDARD
from carsim.compiler import kernel
from carsim.records import Array

_STANDARD_DIAGONAL_M2 = STANDARD.length_m**2 + STANDARD.width_m**2


@kernel
def width_m(model: Model) -> float:
    """The car's width, including wheels that stick out of the body."""
    return max(model.dimensions.width_m, 2.0 * model.hull.box_half[1])


@kernel
def length_m(model: Model) -> float:
    return max(model.dimensions.length_m, 2.0 * model.hull.box_half[0])


@kernel
def nose_m(model: Model) -> float:
    """The distance to the nose from the car's position, which is its centre of mass."""
    return 0.5 * length_m(model) + model.origin[0]


@kernel
def tail_m(model: Model) -> float:
    return 0.5 * length_m(model) - model.origin[0]


@kernel
def touching_m(models: Array[Model], behind: int, ahead: int) -> tuple[float, float]:
    """The distances between two cars' positions when they touch: nose to tail, and side by side."""
    one, other = models[behind], models[ahead]
    return nose_m(one) + tail_m(other), 0.5 * (width_m(one) + width_m(other))


@kernel
def spacing_of(model: Model) -> float:
    """The factor that scales distances from the standard car to this one.

    A small car is about as fast as a large one, so its distances shrink by only the square root.
    """
    scale = math.sqrt((length_m(model) ** 2 + width_m(model) ** 2) / _STANDARD_DIAGONAL_M2)
    return max(scale, math.sqrt(scale))


@kernel
def spacing_among(models: Array[Model], number: int) -> float:
    """The mean of a car's own spacing and that of the largest car, which it must also pass."""
    largest = 0.0
    for model in models:
        largest = max(largest, spacing_of(model))
    return 0.5 * (spacing_of(models[number]) + largest)
