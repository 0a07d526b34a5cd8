"""The assists that make a slide a pleasure: a kick into it, steering that sets its angle, and
throttle that carries speed through it."""

import math

from carsim.car.body import Body, accelerate, kinetic_jpkg
from carsim.car.grip import HANDBRAKE_ON
from carsim.car.parameters import CarParameters
from carsim.car.solver import impulse_of
from carsim.car.state import State
from carsim.compiler import kernel
from carsim.vector import ZERO, along, cross, dot, flatten, length, load, ramp, store, sub, unit

MIN_DRIFT_MPS = 6.0
STEERING_HELD = 0.2
GRACE_S = 0.6
"""How long a drift survives with no angle while steering is held: time to swing the other way."""
COASTING_ANGLE = 0.6
"""Of the angle at full throttle."""


@kernel
def update_drifting(body: Body, car: State, tune: CarParameters) -> None:
    """Handbrake and steering begin a drift, in which every wheel slides. Straightening ends it."""
    steering = abs(car.steer) > STEERING_HELD
    assisted = tune.drift.kick > 0.0 or tune.drift.control > 0.0
    powered = tune.drift.power_slide and car.throttle > 0.5 and car.wheels[2].sliding
    begun = (
        steering
        and car.grounded
        and (car.handbrake > HANDBRAKE_ON or (powered and not car.drifting))
    )
    sideways = abs(body.velocity[1]) > tune.grip.let_go_mps * tune.grip.regain
    if body.speed_mps < MIN_DRIFT_MPS or car.air_s > 1.0 or not assisted:
        car.drift_grace_s = 0.0
    elif begun or (car.drifting and sideways):
        car.drift_grace_s = GRACE_S
    else:
        car.drift_grace_s = max(car.drift_grace_s - body.dt * (1.0 if steering else 4.0), 0.0)
    car.drifting = car.drift_grace_s > 0.0


@kernel
def assist(body: Body, car: State, tune: CarParameters) -> None:
    """Call it after the tires are solved, since it answers what they did."""
    slide = 0.0
    for wheel in car.wheels:
        slide += wheel.contact * wheel.slide_blend / car.grounded
    if slide == 0.0:
        return
    normal, before = load(body.normal), kinetic_jpkg(body)
    velocity = flatten(load(body.velocity), normal)
    fade = ramp(length(velocity), 0.5 * MIN_DRIFT_MPS, 1.5 * MIN_DRIFT_MPS)
    if fade == 0.0:
        return
    kick = -tune.drift.kick * car.steer * car.handbrake * fade * body.dt
    # The handbrake is the driver's own rotation, and a spin past sideways is left to finish.
    firmness = slide * fade * (1.0 - car.handbrake) * ramp(abs(car.slip_deg), 120.0, 90.0)
    control = firmness * _yaw_toward_angle(body, car, tune)
    store(body.spin, along(load(body.spin), normal, kick + control))
    car.kick_dps += math.degrees(kick)
    car.control_dps += math.degrees(control)

    friction = ZERO
    for contact in body.contacts:
        friction = along(friction, load(contact.side), impulse_of(body, contact.side_row))
    scrubbed_mps = max(-dot(friction, unit(velocity)), 0.0)
    share = tune.drift.carry * max(car.throttle, 0.0) * slide * ramp(abs(car.slip_deg), 90.0, 60.0)
    accelerate(body, unit(velocity), share * scrubbed_mps)
    car.carry_mps += share * scrubbed_mps
    car.work_jpkg += max(kinetic_jpkg(body) - before, 0.0)


@kernel
def _yaw_toward_angle(body: Body, car: State, tune: CarParameters) -> float:
    """This tick's change of yaw rate, for a critically damped approach to the wanted slip."""
    # A slide that the driver didn't ask for ends, unless only a slide can turn on this surface.
    share = 1.0 if car.drifting else max(1.0 - body.surface.grip, 0.0)
    share *= COASTING_ANGLE + (1.0 - COASTING_ANGLE) * max(car.throttle, 0.0)
    error = math.radians(car.slip_deg - car.steer * tune.drift.angle_deg * share)
    normal = load(body.normal)
    velocity = flatten(load(body.velocity), normal)
    change = sub(load(body.velocity), load(body.entry_velocity))
    path_rate = dot(cross(velocity, change), normal) / (dot(velocity, velocity) * body.dt)
    # Slip grows at the path's rate of turn less the car's.
    wanted = path_rate + 0.5 * tune.drift.control * error
    gain = -math.expm1(-2.0 * tune.drift.control * body.dt)
    return gain * (wanted - dot(load(body.spin), normal))
