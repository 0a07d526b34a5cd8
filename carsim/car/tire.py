"""Per-wheel grip: load-limited static and kinetic friction behind an elastic contact patch.

The patch stretches as the wheel moves over it, and relaxes as the wheel rolls. At speed that gives
a force in proportion to the slip angle. At a standstill it is a spring, so a parked car stays put.
"""

import math

from carsim.car.body import driven_jpkg, push, velocity_at
from carsim.car.drivetrain import is_driven, spin_wheels
from carsim.car.solver import add_row, impulse_of
from carsim.compiler import Record, Records, kernel
from carsim.units import GRAVITY, TICK_S
from carsim.vector import Axes, Vector, along, clamp, dot, load, ramp, scale, store, to_world

CARCASS_DAMPING_RATIO = 0.7
MIN_SIDE_SHARE = 0.3
"""Of its grip, which a spinning wheel keeps sideways."""


@kernel
def add_tires(
    body: Record,
    car: Record,
    tune: Record,
    surfaces: Records,
    drive_mps2: float,
    engine_braking_mps2: float,
) -> None:
    """The loads must be known: call it after the suspension is solved."""
    driven = 2.0 * is_driven(0, tune) + 2.0 * is_driven(2, tune)
    before, excess_mps2 = driven_jpkg(body), 0.0
    for index in range(4):
        wheel, contact = car.wheels[index], body.contacts[index]
        contact.drive_mps2 = 0.0
        if wheel.contact:
            share = is_driven(index, tune) / driven
            drive, braking = drive_mps2 * share, engine_braking_mps2 * share
            _add_tire(body, car, tune, index, surfaces[wheel.surface], drive, braking)
            excess_mps2 += abs(drive - contact.drive_mps2)
    for index in range(4):
        contact = body.contacts[index]
        point = _lever(contact, tune.grip.pitch_lever)
        push(body, point, load(contact.ahead), contact.drive_mps2 * TICK_S)
    car.work_jpkg += max(driven_jpkg(body) - before, 0.0)
    spin_wheels(car, excess_mps2)


@kernel
def _add_tire(
    body: Record,
    car: Record,
    tune: Record,
    index: int,
    surface: Record,
    drive_mps2: float,
    braking_mps2: float,
) -> None:
    wheel, contact, tire = car.wheels[index], body.contacts[index], tune.tire
    velocity = velocity_at(body, load(contact.point))
    ahead_mps, side_mps = dot(velocity, load(contact.ahead)), dot(velocity, load(contact.side))
    axle = 1.0 if index < 2 else tire.rear_grip
    friction = tire.static_friction * axle * (1.0 - (1.0 - tire.kinetic_share) * wheel.slide_blend)
    most_ahead = friction * surface.traction * contact.support_mps2
    most_side = friction * surface.grip * contact.support_mps2

    share = tune.brakes.front_share if index < 2 else 1.0 - tune.brakes.front_share
    braking_mps2 += car.brake * tune.brakes.strength_mps2 * share / 2.0
    braking_mps2 += tune.drivetrain.rolling_resistance * surface.rolling * contact.support_mps2
    if index >= 2:
        braking_mps2 += car.handbrake * tune.brakes.handbrake_mps2 / 2.0
    contact.drive_mps2 = clamp(drive_mps2, -most_ahead, most_ahead)
    asked = abs(drive_mps2 - math.copysign(braking_mps2, ahead_mps))
    moving = ramp(abs(ahead_mps) + abs(side_mps), 0.1, 0.6)
    if braking_mps2 > most_ahead + abs(drive_mps2):
        # Locked: friction opposes the slide, wherever the wheel points.
        speed = max(math.sqrt(ahead_mps**2 + side_mps**2), 1e-9)
        braking_mps2 = most_ahead * (1.0 + (abs(ahead_mps) / speed - 1.0) * moving)
        most_side *= 1.0 + (abs(side_mps) / speed - 1.0) * moving
        wheel.slip_mps = abs(ahead_mps) * moving
    else:
        used = min(asked / max(most_ahead, 1e-9), 1.0)
        most_side *= max(math.sqrt(1.0 - used * used), MIN_SIDE_SHARE)
        wheel.slip_mps = car.wheelspin_mps if abs(drive_mps2) > most_ahead else 0.0

    stiffness, damping = _carcass(tire)
    rate = stiffness * TICK_S + damping
    softness = 1.0 / (rate * TICK_S)
    point, limit = _lever(contact, tune.grip.pitch_lever), braking_mps2 * TICK_S
    target = -stiffness * wheel.patch_m[0] / rate
    contact.ahead_row = add_row(body, point, load(contact.ahead), target, softness, -limit, limit)
    # Rolling this far relaxes the patch, and so the peak force comes at the peak slip angle.
    peak_stretch_m = tire.static_friction * GRAVITY / (4.0 * stiffness)
    relaxation_m = axle * peak_stretch_m / math.tan(math.radians(tire.peak_slip_deg))
    contact.relaxing = 1.0 + abs(ahead_mps) * TICK_S / relaxation_m
    point, limit = _lever(contact, tune.grip.roll_lever), most_side * TICK_S
    # The damper resists a change of stretch, so in steady cornering it adds nothing.
    pull = (stiffness - damping * (contact.relaxing - 1.0) / TICK_S) * wheel.patch_m[1]
    target, softness = -pull / rate, softness * contact.relaxing
    contact.side_row = add_row(body, point, load(contact.side), target, softness, -limit, limit)


@kernel
def read_tires(body: Record, car: Record, tune: Record, axes: Axes) -> None:
    """Stretches the patches by the solved motion, and sees which of them slid."""
    stiffness, _ = _carcass(tune.tire)
    step, total = TICK_S / max(tune.grip.blend_s, TICK_S), 0.0
    for index in range(4):
        wheel, contact = car.wheels[index], body.contacts[index]
        if not wheel.contact:
            wheel.patch_m[0] = wheel.patch_m[1] = wheel.grip = wheel.slip_mps = 0.0
            store(wheel.tire_force_n, (0.0, 0.0, 0.0))
            continue
        ahead, side = body.rows[contact.ahead_row], body.rows[contact.side_row]
        ahead_mps = dot(load(ahead.direction), load(body.velocity))
        ahead_mps += dot(load(ahead.arm), load(body.spin))
        side_mps = dot(load(side.direction), load(body.velocity))
        side_mps += dot(load(side.arm), load(body.spin))
        most_m = ahead.high / (stiffness * TICK_S)
        wheel.patch_m[0] = clamp(wheel.patch_m[0] + ahead_mps * TICK_S, -most_m, most_m)
        most_m = side.high / (stiffness * TICK_S)
        stretch_m = (wheel.patch_m[1] + side_mps * TICK_S) / contact.relaxing
        wheel.patch_m[1] = clamp(stretch_m, -most_m, most_m)
        if abs(side.impulse) >= side.high and abs(side_mps) > 0.3:
            wheel.slip_mps = math.sqrt(wheel.slip_mps**2 + side_mps**2)
        wheel.sliding = wheel.slip_mps > 0.3
        wheel.slide_blend += clamp(wheel.sliding - wheel.slide_blend, -step, step)
        # The viscous coefficient that would have given this force.
        wheel.grip = min(4.0 * abs(side.impulse) / (TICK_S * max(abs(side_mps), 1e-3)), 100.0)
        total += wheel.grip
        lengthways = impulse_of(body, contact.ahead_row) + contact.drive_mps2 * TICK_S
        impulse = along(scale(load(contact.side), side.impulse), load(contact.ahead), lengthways)
        store(wheel.tire_force_n, scale(to_world(axes, impulse), tune.body.mass_kg / TICK_S))
    car.grip = total / max(car.grounded, 1)


@kernel
def _carcass(tire: Record) -> tuple[float, float]:
    """One patch's stiffness and damping."""
    omega = 2.0 * math.pi * tire.carcass_hz
    return omega * omega / 4.0, 2.0 * CARCASS_DAMPING_RATIO * omega / 4.0


@kernel
def _lever(contact: Record, share: float) -> Vector:
    return (contact.point[0], contact.point[1], share * contact.point[2])
