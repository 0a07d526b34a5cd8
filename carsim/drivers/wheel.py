"""Turns a wanted cornering acceleration into steering, using a model of the car's response."""

import math

from carsim.car.model import Model
from carsim.car.steering import CORNERING_SLIP_RAD, lock_rad
from carsim.compiler import kernel
from carsim.drivers.limits import is_averaged, side_rates, sprung_share
from carsim.sim.state import Car
from carsim.units import GRAVITY
from carsim.vector import clamp, ramp

SLOWEST_MPS = 3.0
"""The model divides by the speed, so lower speeds are raised to this."""
YAW_HURRY = 0.5
SLIP_HURRY = 0.25
"""Feedback speeds up slip and yaw to these rates, as shares of 1 / the steering's delay."""


@kernel
def travel_rad(car: Car) -> float:
    """The direction of travel. At a crawl and in reverse, that of the nose."""
    return math.radians(car.yaw_deg + car.slip_deg * ramp(car.forward_mps, 1.0, SLOWEST_MPS))


@kernel
def response(
    model: Model, grip: float, speed_mps: float, reaction_s: float
) -> tuple[float, float, float]:
    """The feedback gains on yaw rate and on slip, and how long the car then takes to corner."""
    tune = model.tune
    front, rear = side_rates(tune, grip, speed_mps)
    steering = tune.steering
    delay_s = reaction_s + 0.02 + steering.damping_ratio / (math.pi * steering.frequency_hz)
    side_rate = 0.5 * (front + rear)
    lever = -model.wheels[0].mount[0] * model.wheels[2].mount[0] / model.natural_inertia[2]
    yaw_rate = side_rate * lever / tune.inertia.yaw
    yaw_gain = clamp(YAW_HURRY / (delay_s * yaw_rate) - 0.5, 0.0, 8.0)
    slip_gain = max(SLIP_HURRY / delay_s - 0.3 * side_rate, 0.0)
    lag_s = delay_s + 1.0 / (yaw_rate * (1.0 + yaw_gain)) + 1.0 / (side_rate + slip_gain)
    return yaw_gain, slip_gain, lag_s


@kernel
def turn_toward(car: Car, model: Model, grip: float, astray_rad: float, most_mps2: float) -> float:
    """The cornering that corrects a heading error, as fast as the car can respond."""
    speed = max(car.speed_mps, SLOWEST_MPS)
    rate = min(0.6 / response(model, grip, speed, 0.0)[2], 3.0)
    return clamp(rate * speed * astray_rad, -most_mps2, most_mps2)


@kernel
def steer_for(
    car: Car, model: Model, grip: float, turn_mps2: float, pull_mps2: float, reaction_s: float
) -> float:
    """The `steer` that bends the path left by `turn_mps2`, of which gravity gives `pull_mps2`."""
    speed = max(car.speed_mps, SLOWEST_MPS)
    tune, wheelbase_m = model.tune, model.dimensions.wheelbase_m
    front, rear = side_rates(tune, grip, speed)
    if not is_averaged(tune):
        front *= sprung_share(model, 0)
    yaw_gain, slip_gain, _ = response(model, grip, speed, reaction_s)
    tires = turn_mps2 - pull_mps2
    slip = math.radians(car.slip_deg) * ramp(car.forward_mps, 1.0, SLOWEST_MPS)
    yaw_rate = math.radians(car.yaw_rate_dps)
    # Even with no tire sliding, the middle of a turning car moves inward of its nose.
    rear_slip = slip + model.wheels[2].mount[0] * yaw_rate / speed
    wanted_slip = clamp(-tires / (rear * speed), -0.5, 0.5)
    wanted_rate = turn_mps2 / speed + slip_gain * (rear_slip - wanted_slip)
    wanted_rate += yaw_gain * (wanted_rate - yaw_rate)
    angle = math.atan(wheelbase_m * wanted_rate / speed) + tires * (1 / front - 1 / rear) / speed
    if not is_averaged(tune):
        # Past its peak slip angle a tire gives less force. In a slide, this limit causes
        # counter-steer.
        rolling = slip + model.wheels[0].mount[0] * yaw_rate / speed
        gravity = GRAVITY * tune.body.gravity_scale
        peak = (1.5 * tune.tire.static_friction * grip * gravity / front + 1.0 / speed) / speed
        angle = clamp(angle, rolling - peak, rolling + peak)
    slide = slip - clamp(slip, -CORNERING_SLIP_RAD, CORNERING_SLIP_RAD)
    angle -= tune.steering.counter_steer * slide
    lock = lock_rad(car.speed_mps, model)
    return clamp(-angle / lock, -1.0, 1.0)
