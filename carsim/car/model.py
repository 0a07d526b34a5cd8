"""The model: what doesn't change while a car drives. Each car has its own.

Lengths are in metres from the centre of mass: x forward, y left, z up.
"""

from collections.abc import Mapping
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
from carsim.units import GRAVITY
from carsim.vector import add, store, times

FRONT = choice("drivetrain.layout", "front")
REAR = choice("drivetrain.layout", "rear")
TREAD_IN_HULL = 0.38
"""The hull reaches at least this many wheel widths past the middle of a wheel."""

_STANDARD_RADIUS_M = STANDARD.wheel_radius_m


class WheelSettings(Struct):
    mount: Vector3  # the wheel's centre at full compression; its travel extends straight down
    radius_m: float
    width_m: float
    travel_m: float
    stiffness: float  # of the spring, in N/m for each kilogram of the car
    damping: float  # in N·s/m for each kilogram
    rebound: float  # multiplies the damping while the wheel extends
    anti_roll: float  # the stiffness of its axle's bar, as a multiple of the spring's
    weight: float  # its load at rest, as a multiple of a quarter of the car's weight
    scale: float  # its radius, as a multiple of the standard one
    driven: bool


class Model(Struct):
    tune: Annotated[CarParameters, TUNE]
    # `derive` computes the other fields from the tune.
    dimensions: Annotated[Size, float_fields(Size)]
    origin: Vector3  # midway between the axles, at the height of the front wheels' mounts
    hub_m: float  # the height of the centre of mass when the car is on its bump stops
    ride_m: float  # the same height at rest, under standard gravity
    natural_inertia: Vector3  # roll, pitch and yaw per kilogram, of a solid box of this size
    inertia: Vector3  # `natural_inertia` times the tune's multipliers
    wheels: Annotated[Array[WheelSettings], 4]
    hull: Hull


def build_model(values: Mapping[str, Value]) -> Records:
    """An array of one Model."""
    models: Records = np.zeros(1, Model.dtype)
    models["tune"] = pack(values)
    bound(_derive_each, models)(models)
    return models


def model_at(models: Records, number: int = 0) -> Model:
    """One Model from an array, with fields that plain Python can read as attributes."""
    model: Model = models.view(np.recarray)[number]
    return model


@entry
def _derive_each(models: Array[Model]) -> None:
    for model in models:
        derive(model)


@kernel
def derive(model: Model) -> None:
    """Computes the rest of the model from its tune. Call it after each change of the tune."""
    tune, size = model.tune, model.dimensions
    _copy_size(size, tune)
    x, y, z = size.length_m**2, size.width_m**2, size.height_m**2
    natural = ((y + z) / 12.0, (x + z) / 12.0, (x + y) / 12.0)
    store(model.natural_inertia, natural)
    store(model.inertia, times(natural, (tune.inertia.roll, tune.inertia.pitch, tune.inertia.yaw)))
    origin = (size.wheelbase_m * (0.5 - tune.body.front_weight), 0.0, 0.0 - tune.body.mass_height_m)
    store(model.origin, origin)
    outside_m = reach_m = 0.0
    for index in range(4):
        wheel = model.wheels[index]
        _set_up_wheel(wheel, tune, index < 2)
        # A rear wheel that stands taller is mounted higher, so that the car is level at rest.
        gravity_mps2 = GRAVITY * tune.body.gravity_scale
        raised_m = standing_m(wheel, gravity_mps2) - standing_m(model.wheels[0], gravity_mps2)
        ahead_m = size.wheelbase_m * (0.5 if index < 2 else -0.5)
        left_m = (
            size.track_m * (1.0 if index < 2 else tune.rear.track) * (-0.5 if index % 2 else 0.5)
        )
        store(wheel.mount, add(origin, (ahead_m, left_m, raised_m)))
        outside_m = max(outside_m, abs(left_m) + TREAD_IN_HULL * wheel.width_m)
        reach_m = max(reach_m, abs(ahead_m) + 1.15 * wheel.radius_m)
    model.hub_m = size.wheel_radius_m - origin[2]
    model.ride_m = standing_m(model.wheels[0], GRAVITY * tune.body.gravity_scale) - origin[2]
    fit_hull(model.hull, size, origin, reach_m, outside_m)


@kernel
def sag_m(wheel: WheelSettings, gravity_mps2: float) -> float:
    """The compression at rest. It is the whole travel if the car rests on its bump stops."""
    return min(max(gravity_mps2, 0.0) * wheel.weight / (4.0 * wheel.stiffness), wheel.travel_m)


@kernel
def standing_m(wheel: WheelSettings, gravity_mps2: float) -> float:
    """The height of a wheel's mount above the ground, at rest."""
    return wheel.radius_m + wheel.travel_m - sag_m(wheel, gravity_mps2)


@kernel
def _set_up_wheel(wheel: WheelSettings, tune: CarParameters, is_front: bool) -> None:
    suspension, rear, front_weight = tune.suspension, tune.rear, tune.body.front_weight
    wheel.weight = 2.0 * (front_weight if is_front else 1.0 - front_weight)
    wheel.radius_m = tune.wheels.radius_m * (1.0 if is_front else rear.wheel_radius)
    wheel.width_m = tune.wheels.width_m * (1.0 if is_front else rear.wheel_width)
    wheel.scale = wheel.radius_m / _STANDARD_RADIUS_M
    wheel.travel_m = suspension.travel_m * (1.0 if is_front else rear.travel)
    wheel.anti_roll = suspension.anti_roll * (1.0 if is_front else rear.anti_roll)
    stiffness, damping = spring_constants(suspension.frequency_hz, suspension.damping_ratio)
    wheel.stiffness = stiffness * wheel.weight * (1.0 if is_front else rear.spring)
    wheel.damping = damping * wheel.weight * (1.0 if is_front else rear.damper)
    wheel.rebound = suspension.rebound
    wheel.driven = tune.drivetrain.layout != (REAR if is_front else FRONT)


@kernel
def _copy_size(size: Size, tune: CarParameters) -> None:
    size.length_m, size.width_m = tune.body.length_m, tune.body.width_m
    size.height_m, size.wheelbase_m = tune.body.height_m, tune.body.wheelbase_m
    size.track_m, size.wheel_radius_m = tune.body.track_m, tune.wheels.radius_m
    size.wheel_width_m = tune.wheels.width_m
