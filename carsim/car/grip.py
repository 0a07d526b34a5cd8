"""Averaged grip: viscous friction, with one coefficient shared by the wheels."""

import math

from carsim.car.body import Body, Friction, driven_jpkg, push, velocity_over
from carsim.car.drivetrain import spin_wheels
from carsim.car.model import Model
from carsim.car.packed import choice
from carsim.car.parameters import CarParameters
from carsim.car.solver import UNLIMITED, add_row, add_wheel_row, impulse_of
from carsim.car.state import State
from carsim.car.steering import rolling_direction
from carsim.compiler import kernel
from carsim.records import Array
from carsim.units import GRAVITY
from carsim.vector import FORWARD, Axes, add, along, clamp, cross, dot, load, scale, store, to_world

AVERAGED = choice("grip.model", "averaged")
STANDSTILL_MPS = 1.0
HANDBRAKE_ON = 0.3
FULL_LEAN_MPS2 = 24.0
"""Side force above this adds no body roll.

Viscous friction has no upper limit, so it would otherwise roll any car over.
"""
TWO_WHEEL_TRACTION = 0.6
DRIFT_WHEELSPIN_MPS2 = 2.5


@kernel
def update_coefficients(body: Body, car: State, model: Model, surfaces: Array[Friction]) -> None:
    """Decides whether each grounded wheel grips or slides, and averages their coefficients."""
    grip, total, dt = model.tune.grip, 0.0, body.dt
    step = dt / max(grip.blend_s, dt)
    for index in range(4):
        wheel, contact = car.wheels[index], body.contacts[index]
        wheel.grip = wheel.slip_mps = 0.0
        if not wheel.contact:
            continue  # keep its sliding flag, so that a drift survives a bump
        mount = model.wheels[index].mount
        velocity = velocity_over(body, contact, (mount[0], mount[1], 0.0))
        sideways = abs(dot(velocity, load(contact.side)))
        locked = index >= 2 and body.handbrake > HANDBRAKE_ON and body.speed_mps > STANDSTILL_MPS
        threshold = grip.let_go_mps * (grip.regain if wheel.sliding else 1.0)
        wheel.sliding = locked or car.drifting != 0 or sideways > threshold
        wheel.slide_blend += clamp(wheel.sliding - wheel.slide_blend, -step, step)
        # A slippery surface lowers sliding friction less than grip. Otherwise a slide on ice could
        # not turn.
        factor = surfaces[wheel.surface].grip
        gripping = grip.gripping * factor
        sliding = min(grip.sliding * math.sqrt(factor), max(grip.sliding * factor, gripping))
        wheel.grip = gripping + (sliding - gripping) * wheel.slide_blend
        total += wheel.grip
        lengthways = car.wheelspin_mps if model.wheels[index].driven else 0.0
        if locked:
            lengthways = dot(velocity, load(contact.ahead))
        wheel.slip_mps = math.sqrt((sideways * wheel.slide_blend) ** 2 + lengthways**2)
    car.grip = total / max(car.grounded, 1)


@kernel
def add_side_friction(body: Body, car: State, model: Model) -> None:
    tune, dt = model.tune, body.dt
    lean = FULL_LEAN_MPS2 / max(car.grip * abs(body.velocity[1]), FULL_LEAN_MPS2)
    depth_m = tune.grip.roll_lever * lean * body.height_m
    bias = clamp(tune.grip.bias + 0.5 * power_oversteer(body, model), -0.8, 0.8)
    softness, lag_s = viscous(car.grip, dt)
    for index in range(4):
        contact, (x, y, _) = body.contacts[index], load(model.wheels[index].mount)
        share = (1.0 + (1.0 if index < 2 else -1.0) * bias) / 4.0
        share *= model.wheels[index].weight
        share *= 1.0 if car.wheels[index].contact else tune.grip.lifted_share
        if share > 1e-9:
            side = load(contact.side)
            target = lag_s * dot(load(body.gravity), side)
            contact.side_row = add_wheel_row(
                body,
                contact,
                (x, y, -depth_m),
                side,
                target,
                softness / share,
                -UNLIMITED,
                UNLIMITED,
            )
    if tune.grip.hold and body.speed_mps < STANDSTILL_MPS:
        # Use one row for each axle. Four rows would conflict without perfect Ackermann steering.
        limit, normal = 0.5 * _traction_mps2(body, car, tune) * dt, load(body.normal)
        for axle in range(2):
            x, angle = model.wheels[2 * axle].mount[0], 0.0 if axle else car.steer_rad
            ahead = rolling_direction((math.cos(angle), math.sin(angle), 0.0), normal)
            side, left, right = (
                cross(normal, ahead),
                body.contacts[2 * axle],
                body.contacts[2 * axle + 1],
            )
            target = 0.5 * dot(side, add(load(left.ground_velocity), load(right.ground_velocity)))
            add_row(body, (x, 0.0, -depth_m), side, target, 0.0, -limit, limit)


@kernel
def power_oversteer(body: Body, model: Model) -> float:
    """How much throttle moves grip to the front: up to 1 with rear drive, -1 with front drive."""
    rearward = model.wheels[2].driven - model.wheels[0].driven
    return model.tune.drift.throttle_steer * max(body.throttle, 0.0) * rearward


@kernel
def viscous(rate: float, dt: float) -> tuple[float, float]:
    """The softness of a row that decays speed at `rate`, and its target for each m/s² of pull.

    Over a tick, dv/dt = a - rate·v gives v' = v·e + (a / rate)·(1 - e), with e = exp(-rate·dt).
    A row gives v' = v + a·dt - (v' - target) / softness. These make the two equal.
    """
    rate = max(rate, 1e-4)
    softness = 1.0 / math.expm1(rate * dt)
    return softness, 1.0 / rate - softness * dt


@kernel
def drive_and_brake(
    body: Body, car: State, model: Model, drive_mps2: float, engine_braking_mps2: float
) -> None:
    """Applies drive and brakes on the centre line, with the mean traction of the wheels.

    So different surfaces under the left and right wheels never pull the car to one side.
    """
    tune, dt = model.tune, body.dt
    traction = _traction_mps2(body, car, tune)
    all_driven = model.wheels[0].driven and model.wheels[2].driven
    usable = traction * (1.0 if all_driven else TWO_WHEEL_TRACTION)
    excess = max(abs(drive_mps2) - usable, 0.0)
    spin_wheels(car, excess + DRIFT_WHEELSPIN_MPS2 * car.drifting * abs(body.throttle), dt)
    ahead = rolling_direction(FORWARD, load(body.normal))
    point = (0.0, 0.0, -tune.grip.pitch_lever * body.height_m)
    before = driven_jpkg(body)
    push(body, point, ahead, clamp(drive_mps2, -usable, usable) * dt)
    car.work_jpkg += max(driven_jpkg(body) - before, 0.0)

    slowing = car.brake * tune.brakes.strength_mps2 + body.handbrake * tune.brakes.handbrake_mps2
    slowing += tune.drivetrain.rolling_resistance * body.surface.rolling * GRAVITY
    forward_limit = backward_limit = min(slowing + engine_braking_mps2, traction) * dt
    softness, target = 0.0, 0.0
    if not tune.grip.hold:
        softness, lag_s = viscous(car.grip, dt)
        target = lag_s * dot(load(body.gravity), ahead)
    elif body.speed_mps < STANDSTILL_MPS:
        # When parked, the handbrake holds with full traction. When pulling away, the car cannot
        # roll back.
        pulling = 0.0 if car.scraping else body.throttle  # it may roll back to turn off a wall
        parked = body.handbrake > HANDBRAKE_ON and body.throttle == 0.0
        forward_limit = traction * dt if parked or pulling > 0.0 else forward_limit
        backward_limit = traction * dt if parked or pulling < 0.0 else backward_limit
    if forward_limit + backward_limit > 0.0:
        row = add_row(body, point, ahead, target, softness, -backward_limit, forward_limit)
        body.contacts[0].ahead_row = row
    for wheel in car.wheels:
        wheel.patch_m[0] = wheel.patch_m[1] = 0.0
    body.drive_mps2 = clamp(drive_mps2, -usable, usable)


@kernel
def read_forces(body: Body, car: State, tune: CarParameters, axes: Axes) -> None:
    dt = body.dt
    shared = body.drive_mps2 * dt + impulse_of(body, body.contacts[0].ahead_row)
    for index in range(4):
        wheel, contact = car.wheels[index], body.contacts[index]
        impulse = scale(load(contact.side), impulse_of(body, contact.side_row))
        impulse = along(impulse, load(contact.ahead), shared * wheel.contact / car.grounded)
        store(wheel.tire_force_n, scale(to_world(axes, impulse), tune.body.mass_kg / dt))


@kernel
def _traction_mps2(body: Body, car: State, tune: CarParameters) -> float:
    down = (car.grounded + (4 - car.grounded) * tune.grip.lifted_share) / 4.0
    return tune.grip.traction_mps2 * body.surface.traction * down
