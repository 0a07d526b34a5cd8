"""The model: what doesn't change while a car drives. Each car has its own.

Lengths are in metres from the centre of mass: x forward, y left, z up.
"""

from collections.abc import Mapping
from dataclasses import astuple
from typing import Annotated

import numpy as np

from carsim.car.hull import Hull, fit_hull
from carsim.car.packed import TUNE, choice, pack
from carsim.car.parameters import CarParameters
from carsim.car.size import STANDARD, Size
from carsim.car.spring import spring_constants
from carsim.compiler import Records, bound, entry, kernel
from carsim.parameters import Value
from carsim.records import Array, Struct, Vector3, float_fields
from carsim.vector import store, times

FRONT = choice("drivetrain.layout", "front")
REAR = choice("drivetrain.layout", "rear")


class WheelSettings(Struct):
    mount: Vector3  # the wheel's centre at full compression; its travel extends straight down
    radius_m: float
    width_m: float
    travel_m: float
    stiffness: float  # of the spring, in N/m for each kilogram of the car
    damping: float  # in N·s/m for each kilogram
    anti_roll: float  # the stiffness of its axle's bar, as a multiple of the spring's
    driven: bool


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
    fit_hull(model.hull, size)
