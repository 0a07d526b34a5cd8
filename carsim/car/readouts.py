"""Values derived from a car's motion after every step, for the force laws and for display."""

import math

from carsim.car.drivetrain import gear_mps
from carsim.car.grip import HANDBRAKE_ON
from carsim.car.model import Model
from carsim.car.state import State
from carsim.compiler import kernel
from carsim.vector import ZERO, Axes, add, clamp, length, load, scale, store, sub, to_local

MIN_SLIP_MPS = 0.5
"""Below this speed the direction of travel is noise, so the slip angle is set to 0."""


@kernel
def read_motion(car: State, axes: Axes, dt: float) -> None:
    """Updates the angles, speed and acceleration. Call it after the host has moved the body."""
    ahead, left, up = axes
    velocity, spin = to_local(axes, load(car.velocity)), to_local(axes, load(car.spin))
    car.roll_deg = math.degrees(math.atan2(left[2], up[2]))
    car.pitch_deg = math.degrees(math.asin(clamp(0.0 - ahead[2], -1.0, 1.0)))
    car.yaw_deg = math.degrees(math.atan2(ahead[1], ahead[0]))
    car.speed_mps = length(velocity)
    car.roll_rate_dps = math.degrees(spin[0])
    car.pitch_rate_dps = math.degrees(spin[1])
    car.yaw_rate_dps = math.degrees(spin[2])
    change = to_local(axes, sub(load(car.velocity), load(car.last_velocity)))
    car.accel_long_mps2, car.accel_lat_mps2 = change[0] / dt, change[1] / dt


@kernel
def read_wheels(car: State, axes: Axes) -> None:
    """Counts the wheels that are down, and finds how the car moves over the ground under them."""
    car.grounded, total = 0, ZERO
    for wheel in car.wheels:
        if wheel.contact:
            car.grounded, total = car.grounded + 1, add(total, load(wheel.ground_velocity))
    store(car.ground_velocity, scale(total, 1.0 / max(car.grounded, 1)))
    velocity = to_local(axes, sub(load(car.velocity), load(car.ground_velocity)))
    car.forward_mps = velocity[0]
    moving = velocity[0] ** 2 + velocity[1] ** 2 > MIN_SLIP_MPS**2
    car.slip_deg = math.degrees(math.atan2(velocity[1], velocity[0])) if moving else 0.0


@kernel
def turn_wheels(car: State, model: Model, dt: float) -> None:
    """Spins the wheels for display. In the physics, wheels have no rotation of their own."""
    drivetrain, sense = model.tune.drivetrain, 1.0 if car.gear > 0 else -1.0
    for index in range(4):
        wheel, driven = car.wheels[index], model.wheels[index].driven
        if index >= 2 and car.handbrake > HANDBRAKE_ON and car.held_s == 0.0:
            wheel.rim_mps = 0.0
        elif wheel.contact:
            wheel.rim_mps = car.forward_mps + sense * car.wheelspin_mps * driven
        elif driven and car.throttle != 0.0 and not car.grounded:
            revs = car.rpm / drivetrain.redline_rpm
            wheel.rim_mps = sense * revs * gear_mps(car.gear, drivetrain)
        else:
            slowing = (2.0 + 200.0 * car.brake) * dt
            wheel.rim_mps -= clamp(wheel.rim_mps, -slowing, slowing)
        turns = (wheel.turn_rad + wheel.rim_mps * dt / model.wheels[index].radius_m) / math.tau
        wheel.turn_rad = (turns - math.floor(turns)) * math.tau
