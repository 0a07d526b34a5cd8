"""Per-wheel grip: an elastic contact patch, with static and kinetic friction limited by load.

The patch stretches as the wheel moves over it, and relaxes as the wheel rolls. At speed, that gives
a force proportional to the slip angle. At a standstill the patch is a spring, so a parked car stays
in place.
"""

import math

from carsim.car.body import Body, Contact, Friction, driven_jpkg, push, velocity_over
from carsim.car.drivetrain import spin_wheels
from carsim.car.model import Model
from carsim.car.solver import add_wheel_row, impulse_of
from carsim.car.spring import soft_row, spring_constants
from carsim.car.state import State
from carsim.compiler import kernel
from carsim.records import Array
from carsim.units import GRAVITY
from carsim.vector import Axes, Vector, along, clamp, dot, load, ramp, scale, store, sub, to_world

CARCASS_DAMPING_RATIO = 0.7
MIN_SIDE_SHARE = 0.3
"""A spinning wheel keeps this share of its sideways grip."""


@kernel
def add_tires(
    body: Body,
    car: State,
    model: Model,
    surfaces: Array[Friction],
    drive_mps2: float,
    engine_braking_mps2: float,
) -> None:
    """Adds the tires' rows. Call it after the suspension is solved, since it needs the loads."""
    tune, dt = model.tune, body.dt
    driven = 2.0 * model.wheels[0].driven + 2.0 * model.wheels[2].driven
    before, excess_mps2 = driven_jpkg(body), 0.0
    for index in range(4):
        wheel, contact = car.wheels[index], body.contacts[index]
        contact.drive_mps2 = 0.0
        if wheel.contact:
            share = model.wheels[index].driven / driven
            drive, braking = drive_mps2 * share, engine_braking_mps2 * share
            _add_tire(body, car, model, index, surfaces[wheel.surface], drive, braking)
            excess_mps2 += abs(drive - contact.drive_mps2)
    for index in range(4):
        contact = body.contacts[index]
        point = _lever_point(contact, tune.grip.pitch_lever)
        push(body, point, load(contact.ahead), contact.drive_mps2 * dt)
    car.work_jpkg += max(driven_jpkg(body) - before, 0.0)
    spin_wheels(car, excess_mps2, dt)


@kernel
def _add_tire(
    body: Body,
    car: State,
    model: Model,
    index: int,
    surface: Friction,
    drive_mps2: float,
    braking_mps2: float,
) -> None:
    tune, weight = model.tune, model.wheels[index].weight
    wheel, contact, tire, dt = car.wheels[index], body.contacts[index], tune.tire, body.dt
    velocity = velocity_over(body, contact, load(contact.point))
    ahead_mps, side_mps = dot(velocity, load(contact.ahead)), dot(velocity, load(contact.side))
    axle = 1.0 if index < 2 else tire.rear_grip
    friction = tire.static_friction * axle * (1.0 - (1.0 - tire.kinetic_share) * wheel.slide_blend)
    most_ahead = friction * surface.traction * contact.support_mps2
    most_side = friction * surface.grip * contact.support_mps2

    share = tune.brakes.front_share if index < 2 else 1.0 - tune.brakes.front_share
    braking_mps2 += car.brake * tune.brakes.strength_mps2 * share / 2.0
    braking_mps2 += tune.drivetrain.rolling_resistance * surface.rolling * contact.support_mps2
    if index >= 2:
        braking_mps2 += body.handbrake * tune.brakes.handbrake_mps2 / 2.0
    contact.drive_mps2 = clamp(drive_mps2, -most_ahead, most_ahead)
    asked = abs(drive_mps2 - math.copysign(braking_mps2, ahead_mps))
    moving = ramp(abs(ahead_mps) + abs(side_mps), 0.1, 0.6)
    if braking_mps2 > most_ahead + abs(drive_mps2):
        # The wheel is locked. Friction opposes the slide, whichever way the wheel points.
        speed = max(math.sqrt(ahead_mps**2 + side_mps**2), 1e-9)
        braking_mps2 = most_ahead * (1.0 + (abs(ahead_mps) / speed - 1.0) * moving)
        most_side *= 1.0 + (abs(side_mps) / speed - 1.0) * moving
        wheel.slip_mps = abs(ahead_mps) * moving
    else:
        used = min(asked / max(most_ahead, 1e-9), 1.0)
        most_side *= max(math.sqrt(1.0 - used * used), MIN_SIDE_SHARE)
        wheel.slip_mps = car.wheelspin_mps if abs(drive_mps2) > most_ahead else 0.0

    stiffness, damping = spring_constants(tire.carcass_hz, CARCASS_DAMPING_RATIO)
    stiffness, damping = stiffness * weight, damping * weight
    rate = stiffness * dt + damping
    point, limit = _lever_point(contact, tune.grip.pitch_lever), braking_mps2 * dt
    target, softness = soft_row(-stiffness * wheel.patch_m[0], rate, 1.0, dt)
    contact.ahead_row = add_wheel_row(
        body, contact, point, load(contact.ahead), target, softness, -limit, limit
    )
    # The relaxation length is chosen so that the force peaks at the peak slip angle.
    peak_stretch_m = tire.static_friction * GRAVITY * weight / (4.0 * stiffness)
    relaxation_m = axle * peak_stretch_m / math.tan(math.radians(tire.peak_slip_deg))
    contact.relaxing = 1.0 + abs(ahead_mps) * dt / relaxation_m
    point, limit = _lever_point(contact, tune.grip.roll_lever), most_side * dt
    # The damper resists a change of stretch, so in steady cornering it adds nothing.
    pull = (stiffness - damping * (contact.relaxing - 1.0) / dt) * wheel.patch_m[1]
    target, softness = soft_row(-pull, rate, 1.0, dt)
    softness *= contact.relaxing
    contact.side_row = add_wheel_row(
        body, contact, point, load(contact.side), target, softness, -limit, limit
    )


@kernel
def read_tires(body: Body, car: State, model: Model, axes: Axes) -> None:
    """Stretches the contact patches by the solved motion, and marks the tires that slid."""
    tune, dt = model.tune, body.dt
    each_quarter, _ = spring_constants(tune.tire.carcass_hz, CARCASS_DAMPING_RATIO)
    step, total = dt / max(tune.grip.blend_s, dt), 0.0
    for index in range(4):
        wheel, contact = car.wheels[index], body.contacts[index]
        if not wheel.contact:
            wheel.patch_m[0] = wheel.patch_m[1] = wheel.grip = wheel.slip_mps = 0.0
            store(wheel.tire_force_n, (0.0, 0.0, 0.0))
            continue
        ahead, side = body.rows[contact.ahead_row], body.rows[contact.side_row]
        velocity = sub(load(body.velocity), load(contact.ground_velocity))
        ahead_mps = dot(load(ahead.direction), velocity)
        ahead_mps += dot(load(ahead.arm), load(body.spin))
        side_mps = dot(load(side.direction), velocity)
        side_mps += dot(load(side.arm), load(body.spin))
        stiffness = each_quarter * model.wheels[index].weight
        most_m = ahead.high / (stiffness * dt)
        wheel.patch_m[0] = clamp(wheel.patch_m[0] + ahead_mps * dt, -most_m, most_m)
        most_m = side.high / (stiffness * dt)
        stretch_m = (wheel.patch_m[1] + side_mps * dt) / contact.relaxing
        wheel.patch_m[1] = clamp(stretch_m, -most_m, most_m)
        if abs(side.impulse) >= side.high and abs(side_mps) > 0.3:
            wheel.slip_mps = math.sqrt(wheel.slip_mps**2 + side_mps**2)
        wheel.sliding = wheel.slip_mps > 0.3
        wheel.slide_blend += clamp(wheel.sliding - wheel.slide_blend, -step, step)
        # The viscous coefficient that would have given this force.
        wheel.grip = min(4.0 * abs(side.impulse) / (dt * max(abs(side_mps), 1e-3)), 100.0)
        total += wheel.grip
        lengthways = impulse_of(body, contact.ahead_row) + contact.drive_mps2 * dt
        impulse = along(scale(load(contact.side), side.impulse), load(contact.ahead), lengthways)
        store(wheel.tire_force_n, scale(to_world(axes, impulse), tune.body.mass_kg / dt))
    car.grip = total / max(car.grounded, 1)


@kernel
def _lever_point(contact: Contact, share: float) -> Vector:
    return (contact.point[0], contact.point[1], share * contact.point[2])
