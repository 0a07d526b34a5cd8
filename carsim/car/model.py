"""The model: what doesn't change while a car drives. Each car has its own.

Lengths are in metres from the centre of mass: x forward, y left, z up.
"""

from collections.abc import Mapping
from dataclasses import astuple
from typing import Annotated

import numpy as np

from carsim.car.packed import TUNE, choice, pack
from carsim.car.parameters import CarParameters
from carsim.car.size import STANDARD, Size
from carsim.car.spring import spring_constants
from carsim.compiler import Records, bound, entry, kernel
from carsim.parameters import Value
from carsim.records import Array, Struct, Vector3, float_fields
from carsim.vector import ZERO, add, highest, length, lowest, scale, store, sub, times

FRONT = choice("drivetrain.layout", "front")
REAR = choice("drivetrain.layout", "rear")

_STANDARD_BOX = (STANDARD.length_m, STANDARD.width_m, STANDARD.height_m)
_STANDARD_HULL = (
    *((x, y, 0.29, 0.36) for x in (1.72, -1.72) for y in (0.54, -0.54)),
    *((x, y, 0.20, 0.44) for x in (1.0, 0.0, -1.0) for y in (0.46, -0.46)),
    *((x, 0.0, 0.20, 0.44) for x in (0.25, -0.25)),
    *((x, y, 0.52, 0.38) for x in (0.25, -0.8) for y in (0.3, -0.3)),
)
"""Spheres (x, y, z, radius): bumpers, floor, keel and roof.

Spheres slide over the inner edges of a mesh, where a box snags. The floor clears the ground at
full compression, and the bumpers clear a 30° ramp. The keel keeps a ledge's edge from wedging
between the floor's two rows. PyBullet takes no more than these 16.
"""


class WheelSettings(Struct):
    mount: Vector3  # the wheel's centre at full compression; its travel extends straight down
    radius_m: float
    width_m: float
    travel_m: float
    stiffness: float  # of the spring, in N/m for each kilogram of the car
    damping: float  # in N·s/m for each kilogram
    anti_roll: float  # the stiffness of its axle's bar, as a multiple of the spring's
    driven: bool


class Sphere(Struct):
    centre: Vector3
    radius_m: float


class Hull(Struct):
    """What collides."""

    spheres: Annotated[Array[Sphere], len(_STANDARD_HULL)]
    box_centre: Vector3  # of the box around them
    box_half: Vector3
    radius_m: float  # of the ball around that box


class Model(Struct):
    tune: Annotated[CarParameters, TUNE]
    dimensions: Annotated[Size, float_fields(Size)]
    # `derive` computes the rest from those two.
    natural_inertia: Vector3  # roll, pitch and yaw per kilogram, of a solid box of this size
    inertia: Vector3  # the same with the tune's multiples
    wheels: Annotated[Array[WheelSettings], 4]
    hull: Hull


def build_model(values: Mapping[str, Value], size: Size = STANDARD) -> Records:
    """An array of one Model."""
    models: Records = np.zeros(1, Model.dtype)
    models["tune"], models["dimensions"] = pack(values), astuple(size)
    bound(_derive_each, models)(models)
    return models


def model_at(models: Records, number: int = 0) -> Model:
    """One of an array, for plain Python to read by attribute as a kernel does."""
    model: Model = models.view(np.recarray)[number]
    return model


@entry
def _derive_each(models: Array[Model]) -> None:
    for model in models:
        derive(model)


@kernel
def derive(model: Model) -> None:
    """Call it after each change of the tune or the size."""
    size, inertia, suspension = model.dimensions, model.tune.inertia, model.tune.suspension
    x, y, z = size.length_m**2, size.width_m**2, size.height_m**2
    natural = ((y + z) / 12.0, (x + z) / 12.0, (x + y) / 12.0)
    store(model.natural_inertia, natural)
    store(model.inertia, times(natural, (inertia.roll, inertia.pitch, inertia.yaw)))
    for index in range(4):
        wheel, is_front = model.wheels[index], index < 2
        ahead_m = size.wheelbase_m * (0.5 if is_front else -0.5)
        store(wheel.mount, (ahead_m, size.track_m * (-0.5 if index % 2 else 0.5), 0.0))
        wheel.radius_m, wheel.width_m = size.wheel_radius_m, size.wheel_width_m
        wheel.travel_m, wheel.anti_roll = suspension.travel_m, suspension.anti_roll
        wheel.stiffness, wheel.damping = spring_constants(
            suspension.frequency_hz, suspension.damping_ratio
        )
        wheel.driven = model.tune.drivetrain.layout != (REAR if is_front else FRONT)
    _fit_hull(model.hull, size)


@kernel
def _fit_hull(hull: Hull, size: Size) -> None:
    x, y, z = _STANDARD_BOX
    stretch = (size.length_m / x, size.width_m / y, size.height_m / z)
    low = high = ZERO
    for index in range(len(hull.spheres)):
        sphere, standard = hull.spheres[index], _STANDARD_HULL[index]
        centre = times((standard[0], standard[1], standard[2]), stretch)
        store(sphere.centre, centre)
        sphere.radius_m = standard[3] * min(stretch[0], stretch[1], stretch[2])
        reach = scale((1.0, 1.0, 1.0), sphere.radius_m)
        low, high = lowest(low, sub(centre, reach)), highest(high, add(centre, reach))
    store(hull.box_centre, scale(add(high, low), 0.5))
    store(hull.box_half, scale(sub(high, low), 0.5))
    hull.radius_m = length(high)
