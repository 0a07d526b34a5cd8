"""Turns a wanted speed into throttle and brake.

The controller asks for an acceleration, and the tune says which pedal gives it. So one set of
gains serves every car.
"""

import math

from carsim.car.drivetrain import gear_mps, torque_share
from carsim.car.parameters import CarParameters
from carsim.compiler import kernel
from carsim.drivers import pid
from carsim.sim.state import Car
from carsim.units import GRAVITY
from carsim.vector import clamp

GAINS = pid.Gains(proportional=3.0, integral=1.0, derivative=0.1, filter_s=0.1, period_s=1 / 60)
STANDING_MPS = 0.2
SLIDING_THROTTLE = 0.4
"""With `drift.power_slide`, much more would turn a slide into a drift."""


@kernel
def pedals(
    controller: pid.PidState,
    car: Car,
    tune: CarParameters,
    wanted_mps: float,
    expected_mps2: float = 0.0,
    most_drive_mps2: float = math.inf,
    most_brake_mps2: float = math.inf,
) -> tuple[float, float]:
    """Throttle and brake. `expected_mps2` is how fast the wanted speed itself changes."""
    speed, drivetrain = car.forward_mps, tune.drivetrain
    if speed < -1.0 or (wanted_mps < STANDING_MPS and speed < STANDING_MPS):
        pid.reset(controller)
        return 0.0, 1.0
    if not car.grounded:
        return 0.0, 0.0
    top_mps = gear_mps(car.gear, drivetrain)
    torque = torque_share(min(car.rpm / drivetrain.redline_rpm, 1.0), drivetrain.torque_peak)
    drive = torque * drivetrain.power_wpkg / top_mps
    coasting = drivetrain.engine_braking * clamp(speed / top_mps, 0.0, 1.5)
    climb = car.velocity[2] / speed if speed > 1.0 else -math.sin(math.radians(car.pitch_deg))
    known = expected_mps2 + tune.aero.drag * speed * speed
    known += GRAVITY * (drivetrain.rolling_resistance + clamp(climb, -1.0, 1.0))
    low = -min(tune.brakes.strength_mps2 + coasting, most_brake_mps2)
    high = min(drive, most_drive_mps2)
    push = known + pid.control(controller, GAINS, wanted_mps, speed, low - known, high - known)
    push += coasting
    throttle, brake = push / (drive + coasting), -push / tune.brakes.strength_mps2
    return clamp(throttle, 0.0, 1.0), clamp(brake, 0.0, 1.0)
