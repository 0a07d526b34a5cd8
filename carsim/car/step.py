"""One tick of a car, and the calls that a host makes to run it.

The host owns the world. It finds the ground, moves the body and resolves its collisions:

1. `take_inputs` takes the driver's controls.
2. In the air, the host casts each `flight_ray`.
3. `apply_laws` finds the new velocity and spin, gravity included, and a small pose correction.
4. `store_motion` writes them to the car.
5. The host gives each wheel's `reaction_ns` to whatever it stands on.
6. The host moves the body by dt, without gravity or damping of its own, and calls `read_motion`.
7. It calls `set_hit` or `set_miss` for each wheel, and then `finish_step`.
"""

from carsim.car import (
    air,
    boost,
    bottom_out,
    drift,
    drivetrain,
    grip,
    ground,
    hold_drift,
    jump,
    landing,
    placing,
    readouts,
    steering,
    suspension,
    tire,
    unstick,
)
from carsim.car.body import Body, Friction, accelerate, load_body
from carsim.car.model import Model
from carsim.car.packed import choice
from carsim.car.solver import impulse_of, solve
from carsim.car.state import Inputs, State
from carsim.compiler import kernel
from carsim.records import Array
from carsim.vector import (
    ZERO,
    Axes,
    Vector,
    add,
    along,
    clamp,
    dot,
    length,
    load,
    scale,
    store,
    sub,
    to_world,
)

HOLD = choice("drift.mode", "hold")
MAX_SPEED_MPS = 1000.0
MAX_SPIN = 60.0
"""In rad/s. A physics engine cannot integrate much faster spin in one tick."""


@kernel
def take_inputs(car: State, wanted: Inputs) -> None:
    # Adding 0 turns -0 into 0, so that the same run always has the same bytes.
    car.throttle = clamp(wanted.throttle, -1.0, 1.0) + 0.0
    car.brake = clamp(wanted.brake, 0.0, 1.0) + 0.0
    car.handbrake = clamp(wanted.handbrake, 0.0, 1.0) + 0.0
    car.steer = clamp(wanted.steer, -1.0, 1.0) + 0.0
    car.air_roll = clamp(wanted.air_roll, -1.0, 1.0) + 0.0
    car.air_pitch = clamp(wanted.air_pitch, -1.0, 1.0) + 0.0
    car.air_yaw = clamp(wanted.air_yaw, -1.0, 1.0) + 0.0
    car.boost = clamp(wanted.boost, 0.0, 1.0) + 0.0
    car.jump = clamp(wanted.jump, 0.0, 1.0) + 0.0


@kernel
def apply_laws(
    body: Body,
    car: State,
    model: Model,
    surfaces: Array[Friction],
    axes: Axes,
    landing_normal: Vector,
    gravity: Vector,
    dt: float,
) -> None:
    """Applies all forces for one tick, and leaves the new velocity and spin in `body`.

    `landing_normal` is the normal of the first hit along the flight path, or zero.
    """
    tune = model.tune
    placing.follow_new_size(car, model, axes[2])
    load_body(body, car, model, axes, scale(gravity, tune.body.gravity_scale), dt)
    landing.aid_landing(body, car, tune, axes, landing_normal, gravity)
    bottom_out.lift_off_stops(body, car, model, axes)
    boost.burn(body, car, tune)
    if tune.drift.mode == HOLD:
        hold_drift.update_held_drift(body, car, tune)
    else:
        hold_drift.let_go(car)
        drift.update_drifting(body, car, tune)
    steering.steer(body, car, model)
    crab_mps = unstick.steer_off_wall(body, car, model)
    unstick.rock_free(body, car, tune)

    # Apply engine, drag and gravity first, so that friction and springs react to them in this tick.
    drive_mps2, braking_mps2 = drivetrain.run_engine(body, car, model)
    air.aero(body, car, tune)
    _average_surfaces(body, car, surfaces)
    boost.cross_pad(body, car, tune, body.surface.boost)
    boost.thrust(body, car, tune)
    jump.jump(body, car, tune)
    _apply_gravity(body, car, tune.body.stick)
    averaged = tune.grip.model == grip.AVERAGED
    if car.grounded:
        if car.settle_s > 0.0 and car.grounded < 4:
            air.settle(body, car, tune, axes)
        if averaged:
            grip.update_coefficients(body, car, model, surfaces)
            grip.drive_and_brake(body, car, model, drive_mps2, braking_mps2)
            grip.add_side_friction(body, car, model)
    else:
        air.control(body, car, tune)
        _lift_tires(car, dt)
    suspension.add_springs(body, car, model)
    bottom_out.add_stops(body, car, model)
    solve(body)

    # Friction that depends on wheel loads needs a second solve, now that the loads are known.
    suspension.read_loads(body, car, tune)
    unsolved = bottom_out.add_collision_friction(body, tune)
    if car.grounded and not averaged:
        tire.add_tires(body, car, model, surfaces, drive_mps2, braking_mps2)
        unsolved = True
    if unsolved:
        solve(body)

    bottom_out.read_stops(body, car)
    if car.grounded:
        if averaged:
            grip.read_forces(body, car, tune, axes)
        else:
            tire.read_tires(body, car, model, axes)
        drift.assist(body, car, model)
    left, right = body.contacts[0].side_row, body.contacts[1].side_row
    front = impulse_of(body, left) + impulse_of(body, right)
    car.work_jpkg += max(front * crab_mps, 0.0)
    car.steer_torque_nm = -tune.steering.trail_m * front * tune.body.mass_kg / dt


@kernel
def store_motion(body: Body, car: State, axes: Axes) -> None:
    """Writes the body's velocity and spin to the car, for the host to integrate."""
    store(car.last_velocity, load(car.velocity))
    store_velocities(body, car, axes)
    store(car.aimed_velocity, load(car.velocity))


@kernel
def store_velocities(body: Body, car: State, axes: Axes) -> None:
    """A host that resolves a collision in `body` calls this afterward."""
    velocity = add(to_world(axes, load(body.velocity)), load(car.ground_velocity))
    spin = to_world(axes, load(body.spin))
    store(car.velocity, scale(velocity, MAX_SPEED_MPS / max(length(velocity), MAX_SPEED_MPS)))
    store(car.spin, scale(spin, MAX_SPIN / max(length(spin), MAX_SPIN)))


@kernel
def finish_step(car: State, model: Model, axes: Axes, elapsed_s: float) -> None:
    """Ends the tick. Call it after setting the wheels' hits. `elapsed_s` is 0 after a teleport."""
    arriving = car.grounded == 0
    for index in range(4):
        ground.ease_in(car, car.wheels[index], model.wheels[index], axes, elapsed_s)
    car.boost_left = (1.0 - car.boost_used) * (model.tune.boost.strength_mps2 > 0.0)
    readouts.read_wheels(car, axes)
    landing.follow_jump(car, axes, arriving, elapsed_s)
    if elapsed_s > 0.0:
        car.tick += 1
        car.distance_m += car.speed_mps * elapsed_s
        knock_mps = length(sub(load(car.velocity), load(car.aimed_velocity)))
        car.scraping = car.touching != 0 and knock_mps > 1e-6
        car.impacts_mps += knock_mps * car.scraping
        readouts.turn_wheels(car, model, elapsed_s)


@kernel
def _apply_gravity(body: Body, car: State, stick: float) -> None:
    """While wheels are down, `stick` turns that share of gravity toward the ground under them."""
    gravity = load(body.gravity)
    if stick > 0.0 and car.grounded:
        pull = scale(along(scale(gravity, -1.0), load(body.normal), -length(gravity)), stick)
        store(body.gravity, add(gravity, pull))
        car.work_jpkg += max(dot(pull, load(body.velocity)), 0.0) * body.dt
    accelerate(body, load(body.gravity), body.dt)


@kernel
def _average_surfaces(body: Body, car: State, surfaces: Array[Friction]) -> None:
    mean = body.surface
    mean.grip = mean.traction = mean.rolling = 0.0
    mean.boost = False
    for wheel in car.wheels:
        if wheel.contact:
            surface = surfaces[wheel.surface]
            mean.grip += surface.grip / car.grounded
            mean.traction += surface.traction / car.grounded
            mean.rolling += surface.rolling / car.grounded
            mean.boost = mean.boost or surface.boost


@kernel
def _lift_tires(car: State, dt: float) -> None:
    car.grip = 0.0
    drivetrain.spin_wheels(car, 0.0, dt)
    for wheel in car.wheels:
        wheel.grip = wheel.slip_mps = wheel.patch_m[0] = wheel.patch_m[1] = 0.0
        store(wheel.tire_force_n, ZERO)
        if car.air_s > 0.3:
            wheel.sliding, wheel.slide_blend = car.drifting, float(car.drifting)
