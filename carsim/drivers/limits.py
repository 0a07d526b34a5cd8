"""What a tune can do on a surface, as a driver reckons it from the force laws."""

import math
from typing import NamedTuple

from carsim.car.body import Friction
from carsim.car.grip import AVERAGED, TWO_WHEEL_TRACTION
from carsim.car.model import FRONT, REAR, Model
from carsim.car.parameters import CarParameters, Tire
from carsim.compiler import kernel
from carsim.records import Array
from carsim.sim.state import Car
from carsim.units import GRAVITY
from carsim.vector import ramp


class Limits(NamedTuple):
    """Each on its own, on level ground, with nothing in reserve."""

    cornering_mps2: float
    braking_mps2: float
    drive_mps2: float


@kernel
def is_averaged(tune: CarParameters) -> bool:
    return bool(tune.grip.model == AVERAGED)


@kernel
def limits_of(model: Model, grip: float, traction: float) -> Limits:
    """On a surface with this grip and traction."""
    tune, size = model.tune, model.dimensions
    height_m = size.wheel_radius_m + 0.7 * tune.suspension.travel_m
    tipping = GRAVITY * 0.5 * size.track_m / max(tune.grip.roll_lever * height_m, 0.01)
    layout = tune.drivetrain.layout
    if is_averaged(tune):
        cornering = tune.grip.let_go_mps * tune.grip.gripping * grip * (1.0 - abs(tune.grip.bias))
        braking = tune.grip.traction_mps2 * traction
        drive = braking * (TWO_WHEEL_TRACTION if layout in (FRONT, REAR) else 1.0)
    else:
        friction, rear_grip = tune.tire.static_friction, tune.tire.rear_grip
        cornering = friction * min(rear_grip, 1.0) * grip * GRAVITY
        front, rear = friction * traction, friction * traction * rear_grip
        # Each axle's load is half the weight, give or take what the acceleration moves.
        moved = tune.grip.pitch_lever * height_m / size.wheelbase_m
        share = tune.brakes.front_share
        braking = min(_axle(front, share, moved), _axle(rear, 1.0 - share, -moved))
        share = 1.0 if layout == FRONT else 0.0 if layout == REAR else 0.5
        drive = min(_axle(front, share, -moved), _axle(rear, 1.0 - share, 0.0))
    return Limits(min(cornering, tipping), min(braking, tune.brakes.strength_mps2), drive)


@kernel
def underfoot(car: Car, surfaces: Array[Friction]) -> tuple[float, float]:
    """The mean grip and traction under the wheels."""
    grip = traction = 0.0
    for wheel in car.wheels:
        if wheel.contact:
            grip += surfaces[wheel.surface].grip / car.grounded
            traction += surfaces[wheel.surface].traction / car.grounded
    return (grip, traction) if car.grounded else (1.0, 1.0)


@kernel
def side_rates(tune: CarParameters, grip: float, speed_mps: float) -> tuple[float, float]:
    """How fast sideways speed decays at the front and at the rear while they grip, in 1/s."""
    if is_averaged(tune):
        rate = max(tune.grip.gripping * grip, 0.05)
        return rate * (1.0 + tune.grip.bias), rate * (1.0 - tune.grip.bias)
    return _patch_rate(tune.tire, 1.0, speed_mps), _patch_rate(
        tune.tire, tune.tire.rear_grip, speed_mps
    )


@kernel
def _patch_rate(tire: Tire, axle: float, speed_mps: float) -> float:
    """The steady state of a rolling contact patch, as carsim.car.tire steps it."""
    peak_mps = speed_mps * math.tan(math.radians(tire.peak_slip_deg))
    return float(axle * tire.static_friction * GRAVITY / peak_mps)


@kernel
def left_over(tune: CarParameters, used_share: float) -> float:
    """The share of traction that cornering leaves. Averaged grip keeps the two apart."""
    return 1.0 if is_averaged(tune) else math.sqrt(max(1.0 - used_share * used_share, 0.0))


@kernel
def pedal_limits(
    car: Car, tune: CarParameters, limits: Limits, cornering_mps2: float, load: float
) -> tuple[float, float]:
    """The most drive and braking to ask for now, with this share of the weight on the wheels."""
    if is_averaged(tune):
        return limits.drive_mps2, math.inf
    spare = left_over(tune, cornering_mps2 / max(0.9 * load * limits.cornering_mps2, 0.01))
    sliding = ramp(abs(car.slip_deg) * ramp(car.speed_mps, 5.0, 10.0), 3.0, 7.0)
    drive = 0.75 * load * max(spare, 0.15) * (1.0 - sliding)
    drive = max(drive, 0.8 * ramp(car.speed_mps, 8.0, 4.0))
    return drive * limits.drive_mps2, 0.85 * load * max(spare, 0.35) * limits.braking_mps2


@kernel
def _axle(friction: float, share: float, moved: float) -> float:
    """The car's acceleration at which an axle that does this share of the work lets go."""
    return 0.5 * friction * GRAVITY / max(share - friction * moved, 0.01)
