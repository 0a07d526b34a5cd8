"""The engine and its automatic gearbox."""

from carsim.car.body import Body
from carsim.car.curve import has_points, value_at
from carsim.car.model import Model
from carsim.car.parameters import CarParameters, Drivetrain
from carsim.car.state import State
from carsim.compiler import kernel
from carsim.units import GRAVITY
from carsim.vector import clamp, ramp

CLUTCH_SHARE = 0.45
"""At full throttle the clutch slips up to this share of the redline."""
LIMITER_CUT_S = 0.06
FOLLOW_RATE = 22.0
"""How fast the revs follow the wheels' speed, in 1/s."""
FREE_RISE_RATE = 4.0
FREE_FALL_RATE = 1.6
WHEELSPIN_RATE = 5.0
WHEELSPIN_S = 1.5
"""The wheelspin in m/s for each m/s² of drive that the tires cannot transmit."""
TORQUE_DROOP = 0.9


@kernel
def gear_mps(gear: int, drivetrain: Drivetrain) -> float:
    """The car's speed at the redline in this gear.

    Each gear is the same factor faster than the one below. Reverse is like first.
    """
    first = drivetrain.first_gear_mps
    top = max(drivetrain.top_gear_mps, first)
    if drivetrain.gears == 1.0 and gear > 0:
        return top
    return float(first * (top / first) ** ((abs(gear) - 1) / max(drivetrain.gears - 1.0, 1.0)))


@kernel
def matching_gear(forward_mps: float, drivetrain: Drivetrain) -> int:
    if forward_mps < -1.0:
        return -1
    gear = 1
    while gear < drivetrain.gears and forward_mps > 0.85 * gear_mps(gear, drivetrain):
        gear += 1
    return gear


@kernel
def run_engine(body: Body, car: State, model: Model) -> tuple[float, float]:
    """Updates the gear and the revs. Returns the drive (signed) and the engine braking, in m/s²."""
    drivetrain, pedal = model.tune.drivetrain, abs(body.throttle)
    dt = body.dt
    engaged = False
    for index in range(4):
        engaged = engaged or (car.wheels[index].contact != 0 and model.wheels[index].driven != 0)
    _choose_gear(car, drivetrain, body.throttle, engaged)
    top_mps, sense = gear_mps(car.gear, drivetrain), 1.0 if car.gear > 0 else -1.0
    rolling = max(sense * car.forward_mps, 0.0) / top_mps
    idle = drivetrain.idle_rpm / drivetrain.redline_rpm
    revs = car.rpm / drivetrain.redline_rpm

    car.shift_s, car.limiter_s = max(car.shift_s - dt, 0.0), max(car.limiter_s - dt, 0.0)
    if revs >= 1.0 and pedal > 0.0 and car.limiter_s == 0.0:
        car.limiter_s = LIMITER_CUT_S
    car.engine_load = 0.0 if car.shift_s > 0.0 or car.limiter_s > 0.0 else pedal
    if engaged:
        clutch = idle + pedal * max(CLUTCH_SHARE - idle, 0.0)
        spinning = 0.0 if car.shift_s > 0.0 else car.wheelspin_mps / top_mps
        ceiling = 0.96 if car.limiter_s > 0.0 else 1.02
        wanted = clamp(max(rolling + spinning, clutch), idle, max(ceiling, min(rolling, 1.05)))
        revs += (wanted - revs) * FOLLOW_RATE * dt
    else:
        wanted = idle + car.engine_load * (1.25 - idle)
        revs += (wanted - revs) * (FREE_RISE_RATE if wanted > revs else FREE_FALL_RATE) * dt
    car.rpm = revs * drivetrain.redline_rpm
    if engaged and has_points(drivetrain.acceleration_curve):
        return _follow_curve(body, car, model.tune, sense, pedal)
    if not engaged or car.shift_s > 0.0:
        return 0.0, 0.0
    # Cut the drive only when the car itself reaches the gear's top speed. Wheelspin doesn't count.
    opening = pedal if rolling < 1.0 and not _slides_too_fast(body, drivetrain) else 0.0
    torque = torque_share(min(revs, 1.0), drivetrain.torque_peak)
    braking = drivetrain.engine_braking * (1.0 - opening) * min(rolling, 1.5)
    return sense * opening * torque * drivetrain.power_wpkg / top_mps, braking


@kernel
def top_speed_mps(drivetrain: Drivetrain) -> float:
    """Where the engine stops pushing: at the redline in top gear, or where its curve falls to 0."""
    top_mps, curve = (
        max(drivetrain.top_gear_mps, drivetrain.first_gear_mps),
        drivetrain.acceleration_curve,
    )
    for index in range(1, len(curve)):
        if curve[index][0] < 0.0:
            break
        if curve[index][1] == 0.0 and curve[index - 1][1] > 0.0:
            return min(curve[index][0], top_mps)
    return top_mps


@kernel
def _slides_too_fast(body: Body, drivetrain: Drivetrain) -> bool:
    """Whether the car is past its top speed, counting sideways motion.

    In a slide the wheels turn more slowly than the car moves, so the rev limiter would miss this.
    """
    top_mps = max(drivetrain.top_gear_mps, drivetrain.first_gear_mps)
    return body.velocity[0] ** 2 + body.velocity[1] ** 2 >= top_mps * top_mps


@kernel
def _follow_curve(
    body: Body, car: State, tune: CarParameters, sense: float, pedal: float
) -> tuple[float, float]:
    """Drive and engine braking from the acceleration curve.

    The curve gives the net acceleration, so drag and rolling resistance are added to the drive.
    """
    drivetrain, speed_mps = tune.drivetrain, body.speed_mps
    top_mps = drivetrain.first_gear_mps
    if sense > 0.0:
        top_mps = max(drivetrain.top_gear_mps, top_mps)
    is_against = sense * car.forward_mps < 0.0
    opening = pedal if is_against or speed_mps < top_mps else 0.0
    losses = tune.aero.drag * speed_mps**2 + drivetrain.rolling_resistance * GRAVITY
    drive = value_at(drivetrain.acceleration_curve, 0.0 if is_against else speed_mps)
    braking = drivetrain.engine_braking * (1.0 - opening) * min(speed_mps / top_mps, 1.5)
    return sense * (opening * drive + ramp(opening, 0.0, 0.2) * losses), braking


@kernel
def torque_share(revs: float, peak: float) -> float:
    """The torque at these revs, as a multiple of the torque at the redline."""
    return (1.0 - TORQUE_DROOP * (revs - peak) ** 2) / (1.0 - TORQUE_DROOP * (1.0 - peak) ** 2)


@kernel
def spin_wheels(car: State, excess_mps2: float, dt: float) -> None:
    """Turns the drive that the tires cannot transmit into wheelspin, for the revs and the sound."""
    wanted = min(WHEELSPIN_S * excess_mps2, 20.0)
    car.wheelspin_mps += (wanted - car.wheelspin_mps) * WHEELSPIN_RATE * dt
    if car.wheelspin_mps < 1e-6:
        car.wheelspin_mps = 0.0


@kernel
def _choose_gear(car: State, drivetrain: Drivetrain, throttle: float, engaged: bool) -> None:
    car.gear = min(car.gear, int(drivetrain.gears))
    if throttle < 0.0:
        car.gear = -1
    elif car.gear < 0 and (throttle > 0.0 or car.forward_mps > 1.0):
        car.gear = matching_gear(max(car.forward_mps, 0.0), drivetrain)
    if car.gear < 0 or not engaged or car.shift_s > 0.0:
        return
    # The up and down thresholds are far enough apart that the gearbox never hunts between two
    # gears.
    speed, pedal = max(car.forward_mps, 0.0), throttle
    up_at = 0.72 + 0.25 * pedal if pedal > 0.05 else 0.97
    if car.gear < drivetrain.gears and speed > up_at * gear_mps(car.gear, drivetrain):
        car.gear += 1
        car.shift_s = drivetrain.shift_s
    elif car.gear > 1 and speed < (0.55 + 0.25 * pedal) * gear_mps(car.gear - 1, drivetrain):
        car.gear -= 1
        car.shift_s = 0.5 * drivetrain.shift_s
