"""What a tune can do on a surface, as a driver estimates it from the force laws."""

import math
from typing import NamedTuple

from carsim.car.body import Friction
from carsim.car.grip import AVERAGED, FULL_LEAN_MPS2, TWO_WHEEL_TRACTION
from carsim.car.model import FRONT, REAR, Model, sag_m
from carsim.car.parameters import CarParameters, Tire
from carsim.compiler import kernel
from carsim.records import Array
from carsim.sim.state import Car
from carsim.units import GRAVITY
from carsim.vector import ramp

UPRIGHT_SHARE = 0.8
"""The usable share of the acceleration that would tip a rigid car over.

A car on springs leans, and tips sooner.
"""
UPRIGHT_CORNERING_SHARE = 0.55
"""The share of that limit for a planned turn. It is low, since a rollover cannot be corrected."""
FORGIVING_SHARE = 0.85
"""If a sliding tire keeps less of its grip than this, one slip is not caught, so plan for less."""
SHORT_M = 2.0
"""With a shorter wheelbase, a spin or a rollover at speed comes too fast to be caught."""


class Limits(NamedTuple):
    """The limits one at a time, on level ground, with no safety margin."""

    cornering_mps2: float
    braking_mps2: float
    drive_mps2: float
    rolling_over_mps2: float
    """The cornering that a driver never exceeds, even in trouble. The next field is for braking."""
    nosing_over_mps2: float


@kernel
def is_averaged(tune: CarParameters) -> bool:
    return bool(tune.grip.model == AVERAGED)


@kernel
def limits_of(model: Model, grip: float, traction: float) -> Limits:
    """On a surface with this grip and traction."""
    tune, size, front_weight = model.tune, model.dimensions, model.tune.body.front_weight
    gravity = GRAVITY * tune.body.gravity_scale
    height_m = max(size.wheel_radius_m + 0.7 * tune.suspension.travel_m - model.origin[2], 0.0)
    track_m = size.track_m * (front_weight + (1.0 - front_weight) * tune.rear.track)
    tipping = gravity * 0.5 * track_m / max(tune.grip.roll_lever * height_m, 1e-3)
    # The share of the weight that braking at 1 g moves to the front axle.
    moved = max(tune.grip.pitch_lever * height_m / size.wheelbase_m, 1e-3)
    layout, upright = tune.drivetrain.layout, UPRIGHT_SHARE * tipping
    if is_averaged(tune):
        cornering = tune.grip.let_go_mps * tune.grip.gripping * grip * (1.0 - abs(tune.grip.bias))
        braking = tune.grip.traction_mps2 * traction
        drive = braking * (TWO_WHEEL_TRACTION if layout in (FRONT, REAR) else 1.0)
        drive = min(drive, UPRIGHT_SHARE * gravity * front_weight / moved)
        upright = math.inf if tipping > FULL_LEAN_MPS2 else upright
    else:
        forgiving = min(tune.tire.kinetic_share / FORGIVING_SHARE, 1.0)
        friction, rear_grip = tune.tire.static_friction * forgiving, tune.tire.rear_grip
        front_reserve, rear_reserve = _reserves(tune)
        cornering = friction * min(front_reserve, rear_grip * rear_reserve) * grip * gravity
        cornering *= min(sprung_share(model, 0), sprung_share(model, 2))
        front, rear = friction * traction, friction * traction * rear_grip
        on_front, on_rear = front_weight * gravity, (1.0 - front_weight) * gravity
        share = tune.brakes.front_share
        braking = min(
            _axle(front, on_front, share, moved), _axle(rear, on_rear, 1.0 - share, -moved)
        )
        share = 1.0 if layout == FRONT else 0.0 if layout == REAR else 0.5
        drive = min(_axle(front, on_front, share, -moved), _axle(rear, on_rear, 1.0 - share, 0.0))
        drive = min(drive, UPRIGHT_SHARE * on_front / moved)
    stoppie = UPRIGHT_SHARE * gravity * (1.0 - front_weight) / moved
    braking = min(braking, tune.brakes.strength_mps2, stoppie)
    return Limits(min(cornering, tipping, upright), braking, drive, upright, stoppie)


@kernel
def shortness(model: Model) -> float:
    """The wheelbase as a share of SHORT_M, up to 1."""
    return min(model.dimensions.wheelbase_m / SHORT_M, 1.0)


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
    """The share of traction that is left while cornering. With averaged grip, all of it is."""
    return 1.0 if is_averaged(tune) else math.sqrt(max(1.0 - used_share * used_share, 0.0))


@kernel
def pedal_limits(
    car: Car, tune: CarParameters, limits: Limits, cornering_mps2: float, load: float
) -> tuple[float, float]:
    """The most drive and braking to ask for now, with this share of the weight on the wheels."""
    if is_averaged(tune):
        return limits.drive_mps2, limits.nosing_over_mps2
    spare = left_over(tune, cornering_mps2 / max(0.9 * load * limits.cornering_mps2, 0.01))
    sliding = ramp(abs(car.slip_deg) * ramp(car.speed_mps, 5.0, 10.0), 3.0, 7.0)
    drive = 0.75 * load * max(spare, 0.15) * (1.0 - sliding)
    drive = max(drive, 0.8 * ramp(car.speed_mps, 8.0, 4.0))
    return drive * limits.drive_mps2, 0.85 * load * max(spare, 0.35) * limits.braking_mps2


@kernel
def sprung_share(model: Model, index: int) -> float:
    """The share of a tire's grip to count on. It is 1 unless the springs sag almost to the stops.

    Bumps and lean then put the wheel on its bump stop, and load on the stop gives no grip.
    """
    wheel = model.wheels[index]
    used = sag_m(wheel, GRAVITY * model.tune.body.gravity_scale) / wheel.travel_m
    return 1.0 - 0.4 * ramp(used, 0.7, 1.0)


@kernel
def _reserves(tune: CarParameters) -> tuple[float, float]:
    """Front and rear. The axle that takes more of the lean unloads its inner wheel sooner."""
    rear, bar = tune.rear, 2.0 * tune.suspension.anti_roll
    stiffer = rear.spring * rear.track**2 * (1.0 + bar * rear.anti_roll) / (1.0 + bar)
    return float(min(stiffer, 1.0) ** 0.5), float(max(stiffer, 1.0) ** -0.3)


@kernel
def _axle(friction: float, weight_mps2: float, share: float, moved: float) -> float:
    """The car's acceleration at which an axle that does this share of the work starts to slide."""
    return friction * weight_mps2 / max(share - friction * moved, 0.01)
