"""What is derived from a car's motion after every tick, for telemetry, picture and sound."""

import math

from carsim.car.drivetrain import gear_mps, is_driven
from carsim.car.grip import HANDBRAKE_ON
from carsim.car.shape import WHEEL_RADIUS_M
from carsim.compiler import Record, kernel
from carsim.units import TICK_S
from carsim.vector import Axes, clamp, length, load, sub, to_local

MIN_SLIP_MPS = 0.5
"""Slower than this, the direction of travel means nothing."""


@kernel
def read_motion(car: Record, axes: Axes) -> None:
    ahead, left, up = axes
    velocity, spin = to_local(axes, load(car.velocity)), to_local(axes, load(car.spin))
    car.roll_deg = math.degrees(math.atan2(left[2], up[2]))
    car.pitch_deg = math.degrees(math.asin(clamp(0.0 - ahead[2], -1.0, 1.0)))
    car.yaw_deg = math.degrees(math.atan2(ahead[1], ahead[0]))
    car.speed_mps, car.forward_mps = length(velocity), velocity[0]
    car.roll_rate_dps = math.degrees(spin[0])
    car.pitch_rate_dps = math.degrees(spin[1])
    car.yaw_rate_dps = math.degrees(spin[2])
    moving = velocity[0] ** 2 + velocity[1] ** 2 > MIN_SLIP_MPS**2
    car.slip_deg = math.degrees(math.atan2(velocity[1], velocity[0])) if moving else 0.0
    change = to_local(axes, sub(load(car.velocity), load(car.last_velocity)))
    car.accel_long_mps2, car.accel_lat_mps2 = change[0] / TICK_S, change[1] / TICK_S


@kernel
def turn_wheels(car: Record, tune: Record) -> None:
    """Wheels have no inertia of their own in the physics. This is how they are seen to turn."""
    sense = 1.0 if car.gear > 0 else -1.0
    for index in range(4):
        wheel, driven = car.wheels[index], is_driven(index, tune)
        if index >= 2 and car.handbrake > HANDBRAKE_ON:
            wheel.rim_mps = 0.0
        elif wheel.contact:
            wheel.rim_mps = car.forward_mps + sense * car.wheelspin_mps * driven
        elif driven and car.throttle != 0.0 and not car.grounded:
            revs = car.rpm / tune.drivetrain.redline_rpm
            wheel.rim_mps = sense * revs * gear_mps(car.gear, tune.drivetrain)
        else:
            slowing = (2.0 + 200.0 * car.brake) * TICK_S
            wheel.rim_mps -= clamp(wheel.rim_mps, -slowing, slowing)
        turns = (wheel.turn_rad + wheel.rim_mps * TICK_S / WHEEL_RADIUS_M) / math.tau
        wheel.turn_rad = (turns - math.floor(turns)) * math.tau
