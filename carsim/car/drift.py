"""The drift assists.

A kick starts the slide, steering sets its angle, and throttle keeps up its speed.
"""

import math

from carsim.car.body import Body, accelerate, kinetic_jpkg
from carsim.car.drivetrain import top_speed_mps
from carsim.car.grip import AVERAGED, HANDBRAKE_ON, power_oversteer
from carsim.car.model import Model
from carsim.car.parameters import CarParameters
from carsim.car.solver import impulse_of
from carsim.car.state import State
from carsim.car.steering import lock_rad
from carsim.compiler import kernel
from carsim.vector import (
    ZERO,
    Vector,
    add,
    along,
    clamp,
    cross,
    dot,
    flatten,
    length,
    load,
    ramp,
    scale,
    store,
    sub,
    unit,
)

MIN_DRIFT_MPS = 6.0
STEERING_HELD = 0.2
GRACE_S = 0.6
"""How long a drift lasts at no slip angle while steering is held.

This gives the driver time to swing into a drift the other way.
"""
COASTING_ANGLE = 0.6
"""The drift angle without throttle, as a share of the angle at full throttle."""
HELD_TURN = 0.95
"""An unintended slide turns by at least this share of the turn that gripping tires would give."""
STEADY_S = 0.3
"""`_hold_line` starts to act after the steering has stayed to one side for this long."""


@kernel
def update_drifting(body: Body, car: State, tune: CarParameters) -> None:
    """Starts a drift on handbrake with steering, and ends it when the car straightens.

    In a drift, every wheel slides.
    """
    steering = abs(body.steer) > STEERING_HELD
    assisted = tune.drift.kick > 0.0 or tune.drift.control > 0.0
    powered = tune.drift.power_slide and body.throttle > 0.5 and car.wheels[2].sliding
    begun = (
        steering
        and car.grounded
        and (body.handbrake > HANDBRAKE_ON or (powered and not car.drifting))
    )
    sideways = abs(body.velocity[1]) > tune.grip.let_go_mps * tune.grip.regain
    if body.speed_mps < MIN_DRIFT_MPS or car.air_s > 1.0 or not assisted:
        car.drift_grace_s = 0.0
    elif begun or (car.drifting and sideways):
        car.drift_grace_s = GRACE_S
    else:
        car.drift_grace_s = max(car.drift_grace_s - body.dt * (1.0 if steering else 4.0), 0.0)
    car.drifting = car.drift_grace_s > 0.0
    car.drift_asked = car.drifting and (car.drift_asked or body.handbrake > HANDBRAKE_ON)


@kernel
def assist(body: Body, car: State, model: Model) -> None:
    """Applies the drift assists.

    Call it after the tires are solved, since it reads their forces.
    """
    tune, slide = model.tune, 0.0
    steady = body.steer * car.pushing_s >= 0.0 and body.steer != 0.0 and body.handbrake == 0.0
    car.pushing_s = clamp(car.pushing_s + math.copysign(body.dt, body.steer), -9.0, 9.0) * steady
    for wheel in car.wheels:
        slide += wheel.contact * wheel.slide_blend / car.grounded
    if slide == 0.0:
        return
    normal, before = load(body.normal), kinetic_jpkg(body)
    velocity = flatten(load(body.velocity), normal)
    fade = ramp(length(velocity), 0.5 * MIN_DRIFT_MPS, 1.5 * MIN_DRIFT_MPS)
    if fade == 0.0:
        return
    _hold_line(body, car, model, velocity, fade)
    velocity = flatten(load(body.velocity), normal)
    kick = -tune.drift.kick * body.steer * body.handbrake * fade * body.dt
    # Don't control the angle while the handbrake is held, or in a spin that has gone past sideways.
    firmness = slide * fade * (1.0 - body.handbrake) * ramp(abs(car.slip_deg), 120.0, 90.0)
    control = firmness * _yaw_toward_angle(body, car, model)
    store(body.spin, along(load(body.spin), normal, kick + control))
    car.kick_dps += math.degrees(kick)
    car.control_dps += math.degrees(control)

    friction = ZERO
    for contact in body.contacts:
        friction = along(friction, load(contact.side), impulse_of(body, contact.side_row))
    scrubbed_mps = max(-dot(friction, unit(velocity)), 0.0)
    share = tune.drift.carry * max(body.throttle, 0.0) * slide * ramp(abs(car.slip_deg), 90.0, 60.0)
    room_mps = max(top_speed_mps(tune.drivetrain) - length(velocity), 0.0)
    carried_mps = min(share * scrubbed_mps, room_mps)
    accelerate(body, unit(velocity), carried_mps)
    car.carry_mps += carried_mps
    car.work_jpkg += max(kinetic_jpkg(body) - before, 0.0)


@kernel
def _hold_line(body: Body, car: State, model: Model, velocity: Vector, fade: float) -> None:
    """Bends the path of a sliding car toward the turn that the steering asks for.

    The speed stays the same. In a held drift, this sets the whole turn. In an unintended slide, it
    only adds the turning that the slide lost, so that more steering never turns the car less.
    """
    tune, normal, speed_mps = model.tune, load(body.normal), length(velocity)
    if tune.grip.model != AVERAGED and car.drift_side == 0.0:
        return
    if car.drift_asked and car.drift_side == 0.0:
        return
    inward = scale(cross(normal, unit(velocity)), -math.copysign(1.0, body.steer))
    turned_mps = dot(sub(load(body.velocity), load(body.entry_velocity)), inward)
    turned_mps -= dot(load(body.gravity), inward) * body.dt
    angle_rad = abs(body.steer) * lock_rad(body.speed_mps, model)
    asked_mps2 = speed_mps**2 * math.tan(angle_rad) / model.dimensions.wheelbase_m
    if car.drift_side != 0.0:
        lack_mps = (
            asked_mps2 * tune.drift.tightness * min(body.surface.grip, 1.0) ** 0.5 * body.dt
            - turned_mps
        )
    else:
        grip_mps2 = tune.grip.let_go_mps * tune.grip.gripping * body.surface.grip
        lack_mps = max(HELD_TURN * min(asked_mps2, grip_mps2) * body.dt - turned_mps, 0.0)
        lack_mps *= ramp(abs(car.pushing_s), STEADY_S, 2.0 * STEADY_S) * (tune.drift.control > 0.0)
        lack_mps *= ramp(abs(car.slip_deg), 90.0, 60.0)
    bent = scale(unit(along(velocity, inward, lack_mps * fade)), speed_mps)
    if lack_mps != 0.0:
        store(body.velocity, add(load(body.velocity), sub(bent, velocity)))


@kernel
def _yaw_toward_angle(body: Body, car: State, model: Model) -> float:
    """The change of yaw rate in this tick that moves the slip angle toward its target.

    The approach is critically damped.
    """
    # Straighten an unintended slide, unless the surface is so slippery that only a slide can turn.
    share = 1.0 if car.drifting else max(1.0 - body.surface.grip, 0.0)
    share *= COASTING_ANGLE + (1.0 - COASTING_ANGLE) * max(body.throttle, 0.0)
    tune, share = model.tune, share * (1.0 + 0.6 * power_oversteer(body, model))
    error = math.radians(car.slip_deg - body.steer * tune.drift.angle_deg * share)
    normal = load(body.normal)
    velocity = flatten(load(body.velocity), normal)
    change = sub(load(body.velocity), load(body.entry_velocity))
    path_rate = dot(cross(velocity, change), normal) / (dot(velocity, velocity) * body.dt)
    # The slip angle grows at the path's rate of turn minus the car's yaw rate.
    wanted = path_rate + 0.5 * tune.drift.control * error
    gain = -math.expm1(-2.0 * tune.drift.control * body.dt)
    return gain * (wanted - dot(load(body.spin), normal))
