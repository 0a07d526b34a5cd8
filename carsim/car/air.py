"""Flight: air control, the landing aid, drag and downforce."""

import math

from carsim.car.body import Body, accelerate, kinetic_jpkg
from carsim.car.parameters import AirAxis, CarParameters
from carsim.car.state import State
from carsim.compiler import kernel
from carsim.vector import (
    UP,
    ZERO,
    Axes,
    Vector,
    add,
    clamp,
    cross,
    dot,
    length,
    load,
    ramp,
    scale,
    store,
    sub,
    times,
    to_local,
    unit,
)

FULL_INPUT = 0.25
"""An air input of this size or more gets full damping on its axis, and no landing aid."""
AID_RATE = 8.0
"""The landing aid's natural frequency at strength 1, in rad/s."""
AID_LIMIT = 30.0
"""The aid's largest angular acceleration at strength 1, in rad/s².

It is enough to rescue a poor jump, but not a hopeless one.
"""
MAX_PUSH_OFF_MPS = 4.0
SETTLE_S = 1.0
SETTLE_FADE_S = 0.3


@kernel
def control(body: Body, car: State, tune: CarParameters) -> None:
    """Each axis follows dω/dt = efficiency · input - damping · ω."""
    # Fade the damping in. Full damping at take-off would hide the spin that the ramp gave the car,
    # and so the effect of the inertia slider.
    fade = min(car.air_s / max(tune.air.fade_in_s, 1e-9), 1.0) ** 2
    if tune.air.fade_in_s == 0.0:
        fade = 1.0
    before = kinetic_jpkg(body)
    roll = _axis_rate(body.spin[0], car.air_roll, tune.air.roll, fade, body.dt)
    pitch = _axis_rate(body.spin[1], car.air_pitch, tune.air.pitch, fade, body.dt)
    yaw = _axis_rate(body.spin[2], car.air_yaw, tune.air.yaw, fade, body.dt)
    store(body.spin, (roll, pitch, yaw))
    car.work_jpkg += max(kinetic_jpkg(body) - before, 0.0)


@kernel
def _axis_rate(rate: float, command: float, axis: AirAxis, fade: float, dt: float) -> float:
    damping = axis.damping * max(fade, ramp(abs(command), 0.0, FULL_INPUT))
    # The exact solution over one tick, in a form that also works when damping is zero.
    span_s = -math.expm1(-damping * dt) / damping if damping > 1e-9 else dt
    rate += (axis.efficiency * command - damping * rate) * span_s
    return rate if abs(rate) > 1e-15 else 0.0


@kernel
def catch_lip(body: Body, tune: CarParameters, wall: Vector) -> None:
    """Removes the speed away from a vertical wall at take-off.

    The springs unload as the car leaves the wall, and would otherwise throw it clear.
    """
    away_mps = clamp(dot(load(body.velocity), wall), 0.0, MAX_PUSH_OFF_MPS)
    accelerate(body, wall, -tune.air.lip_catch * away_mps)


@kernel
def aim_at(body: Body, car: State, tune: CarParameters, normal: Vector) -> None:
    """Before touchdown, rotates the car to face the surface ahead with its wheels.

    It never changes the flight path.
    """
    weights = (
        ramp(abs(car.air_roll), FULL_INPUT, 0.0),
        ramp(abs(car.air_pitch), FULL_INPUT, 0.0),
        0.0,
    )
    _pull_upright(
        body, car, tune.air.leveling, normal, ZERO, weights, AID_LIMIT * tune.air.leveling
    )


@kernel
def settle(body: Body, car: State, tune: CarParameters, axes: Axes) -> None:
    """After touchdown, levels the car until all wheels are down.

    Without this, high pitch inertia would cause a long wheelie.
    """
    fade = ramp(car.settle_s, 0.0, SETTLE_FADE_S)
    weights = (fade, fade, fade * (1.0 - abs(car.steer)))
    # In a pipe the car has to keep turning with the wall.
    ground_spin = to_local(axes, load(car.ground_spin))
    _pull_upright(body, car, tune.air.leveling, load(body.normal), ground_spin, weights, 1e9)


@kernel
def _pull_upright(
    body: Body,
    car: State,
    strength: float,
    normal: Vector,
    normal_spin: Vector,
    weights: Vector,
    limit: float,
) -> None:
    """Rotates the car's up toward `normal`, like a critically damped spring.

    The step is implicit:

        rate' = rate + (ω²·(error - rate'·dt) - 2ω·rate')·dt, and so
        rate' = (rate + ω²·error·dt) / (1 + ω·dt)²
    """
    axis, omega, before = cross(UP, normal), AID_RATE * strength, kinetic_jpkg(body)
    error = scale(unit(axis), math.atan2(length(axis), normal[2]))
    spin, dt = load(body.spin), body.dt
    rate = sub(spin, normal_spin)
    change = (
        _rate_change(rate[0], error[0], omega, limit, dt),
        _rate_change(rate[1], error[1], omega, limit, dt),
        _rate_change(rate[2], error[2], omega, limit, dt),
    )
    store(body.spin, add(spin, times(weights, change)))
    car.leveling_dps += math.degrees(length(sub(load(body.spin), spin)))
    car.work_jpkg += max(kinetic_jpkg(body) - before, 0.0)


@kernel
def _rate_change(rate: float, error: float, omega: float, limit: float, dt: float) -> float:
    pulled = (rate + omega * omega * error * dt) / (1.0 + omega * dt) ** 2
    return clamp(pulled - rate, -limit * dt, limit * dt)


@kernel
def aero(body: Body, car: State, tune: CarParameters) -> None:
    velocity = load(body.velocity)
    store(body.velocity, scale(velocity, 1.0 / (1.0 + tune.aero.drag * length(velocity) * body.dt)))
    # Downforce acts only on the ground. In flight it would bend the path.
    if car.grounded:
        before = kinetic_jpkg(body)
        accelerate(body, load(body.normal), -tune.aero.downforce * velocity[0] ** 2 * body.dt)
        car.work_jpkg += max(kinetic_jpkg(body) - before, 0.0)
