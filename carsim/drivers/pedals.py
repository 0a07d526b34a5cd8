"""Turns a target speed into throttle and brake.

The controller asks for an acceleration, and the tune says which pedal position gives it. So one set
of gains works for every car.
"""

import math

from carsim.car.curve import has_points, value_at
from carsim.car.drivetrain import gear_mps, torque_share
from carsim.car.model import Model
from carsim.car.parameters import CarParameters
from carsim.compiler import kernel
from carsim.drivers import pid
from carsim.drivers.limits import Limits, is_averaged, shortness
from carsim.sim.state import Car
from carsim.units import GRAVITY
from carsim.vector import clamp

GAINS = pid.Gains(proportional=3.0, integral=1.0, derivative=0.1, filter_s=0.1, period_s=1 / 60)
STANDING_MPS = 0.2
LOSSES_PEDAL = 0.2
"""With an acceleration curve, the engine cancels all its losses at this throttle and above."""
SLIDING_THROTTLE = 0.4
"""With `drift.power_slide`, much more throttle than this would turn a slide into a drift."""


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
    drive, coasting = _engine_mps2(car, tune)
    climb = car.velocity[2] / speed if speed > 1.0 else -math.sin(math.radians(car.pitch_deg))
    known = expected_mps2 + tune.aero.drag * speed * speed
    climb = clamp(climb, -1.0, 1.0) * tune.body.gravity_scale * (1.0 - tune.body.stick)
    known += GRAVITY * (drivetrain.rolling_resistance + climb)
    low = -min(tune.brakes.strength_mps2 + coasting, most_brake_mps2)
    high = min(drive, most_drive_mps2)
    push = known + pid.control(controller, GAINS, wanted_mps, speed, low - known, high - known)
    push += coasting
    throttle, brake = push / (drive + coasting), -push / tune.brakes.strength_mps2
    if has_points(drivetrain.acceleration_curve):
        # The first part of the pedal's travel also makes up for the losses.
        losses = _losses_mps2(speed, tune)
        rest = max(drive + coasting - losses, 0.01)
        throttle = max(push / (rest + losses / LOSSES_PEDAL), (push - losses) / rest)
    return clamp(throttle, 0.0, 1.0), clamp(brake, 0.0, 1.0)


@kernel
def steadied(throttle: float, car: Car, model: Model, limits: Limits, grip: float) -> float:
    """The throttle, limited so that the driven wheels keep their side grip."""
    tune = model.tune
    if not is_averaged(tune):
        # The engine's braking can lock them too.
        drive, coasting = _engine_mps2(car, tune)
        locks = coasting > 0.85 * limits.drive_mps2 * shortness(model)
        return max(throttle, 0.8 * coasting / (drive + coasting)) if locks else throttle
    if tune.drift.throttle_steer == 0.0 or model.wheels[0].driven == model.wheels[2].driven:
        return throttle
    # At this shift of grip to the front, the car would turn without steering.
    critical = tune.grip.gripping * grip * model.dimensions.wheelbase_m / max(2 * car.speed_mps, 1)
    return min(throttle, max(critical / tune.drift.throttle_steer, 0.2))


@kernel
def _losses_mps2(speed_mps: float, tune: CarParameters) -> float:
    return tune.aero.drag * speed_mps * speed_mps + GRAVITY * tune.drivetrain.rolling_resistance


@kernel
def _engine_mps2(car: Car, tune: CarParameters) -> tuple[float, float]:
    """The acceleration at full throttle, and the engine braking at none."""
    speed, drivetrain = car.forward_mps, tune.drivetrain
    if has_points(drivetrain.acceleration_curve):
        top_mps = gear_mps(int(drivetrain.gears), drivetrain)
        drive = max(value_at(drivetrain.acceleration_curve, speed), 0.01)
        drive += _losses_mps2(speed, tune)
    else:
        top_mps = gear_mps(car.gear, drivetrain)
        torque = torque_share(min(car.rpm / drivetrain.redline_rpm, 1.0), drivetrain.torque_peak)
        drive = torque * drivetrain.power_wpkg / top_mps
    return drive, drivetrain.engine_braking * clamp(speed / top_mps, 0.0, 1.5)
