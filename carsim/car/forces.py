"""All the force laws of one tick, in their order."""

from carsim.car import air, bottom_out, drift, drivetrain, grip, steering, suspension, tire
from carsim.car.body import accelerate
from carsim.car.packed import choice
from carsim.car.solver import impulse_of, solve
from carsim.compiler import Record, Records, kernel
from carsim.units import TICK_S
from carsim.vector import ZERO, Axes, load, store

AVERAGED = choice("grip.model", "averaged")


@kernel
def apply_forces(body: Record, car: Record, tune: Record, surfaces: Records, axes: Axes) -> None:
    """Changes the body's velocity and spin. What pushes goes first, for what resists to see."""
    bottom_out.lift_off_stops(body, car, tune, axes)
    steering.steer(body, car, tune)
    drift.latch(body, car, tune)
    drive_mps2, braking_mps2 = drivetrain.run_engine(car, tune)
    air.aero(body, car, tune)
    accelerate(body, load(body.gravity), TICK_S)
    averaged = tune.grip.model == AVERAGED
    if car.grounded:
        _average_surfaces(body, car, surfaces)
        if car.settle_s > 0.0 and car.grounded < 4:
            air.settle(body, car, tune, axes)
        if averaged:
            grip.propose(body, car, tune, surfaces)
            grip.drive_and_brake(body, car, tune, drive_mps2, braking_mps2)
            grip.add_side_friction(body, car, tune)
    else:
        air.control(body, car, tune)
        _lift_tires(car)
    suspension.add_springs(body, car, tune)
    bottom_out.add_stops(body, car, tune)
    solve(body)

    # Friction that is limited by load has to wait until the loads are known.
    suspension.read_loads(body, car, tune)
    unsolved = bottom_out.add_collision_friction(body, tune)
    if car.grounded and not averaged:
        tire.add_tires(body, car, tune, surfaces, drive_mps2, braking_mps2)
        unsolved = True
    if unsolved:
        solve(body)

    bottom_out.read_stops(body, car)
    if car.grounded:
        if averaged:
            grip.read_forces(body, car, tune, axes)
        else:
            tire.read_tires(body, car, tune, axes)
        drift.assist(body, car, tune)
    front = impulse_of(body, body.contacts[0].side_row) + impulse_of(
        body, body.contacts[1].side_row
    )
    car.steer_torque_nm = -tune.steering.trail_m * front * tune.body.mass_kg / TICK_S


@kernel
def _average_surfaces(body: Record, car: Record, surfaces: Records) -> None:
    body.surface_grip = body.surface_traction = body.surface_rolling = 0.0
    for wheel in car.wheels:
        if wheel.contact:
            surface = surfaces[wheel.surface]
            body.surface_grip += surface.grip / car.grounded
            body.surface_traction += surface.traction / car.grounded
            body.surface_rolling += surface.rolling / car.grounded


@kernel
def _lift_tires(car: Record) -> None:
    car.grip = 0.0
    drivetrain.spin_wheels(car, 0.0)
    for wheel in car.wheels:
        wheel.grip = wheel.slip_mps = wheel.patch_m[0] = wheel.patch_m[1] = 0.0
        store(wheel.tire_force_n, ZERO)
        if car.air_s > 0.3:
            wheel.sliding, wheel.slide_blend = car.drifting, float(car.drifting)
