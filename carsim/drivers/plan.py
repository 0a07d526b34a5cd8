"""Plans a speed for each station of a line, from its bend, crest, surface and what follows."""

import math

from carsim.car.body import Friction
from carsim.car.curve import has_points
from carsim.car.drivetrain import top_speed_mps
from carsim.car.model import Model, sag_m
from carsim.car.steering import lock_rad
from carsim.compiler import entry, kernel
from carsim.drivers.limits import (
    UPRIGHT_CORNERING_SHARE,
    is_averaged,
    left_over,
    limits_of,
    shortness,
    side_rates,
)
from carsim.drivers.line import CRAWL_MPS, LineStation
from carsim.records import Array
from carsim.units import GRAVITY
from carsim.vector import clamp
from carsim.world.roughness import class_scale

CORNERING_SHARE = 0.7
"""The share of the cornering limit that is planned. The rest is kept for corrections."""
BRAKING_SHARE = 0.7
CREST_SHARE = 0.8
"""The share of the car's weight that a crest may take off the wheels."""
CRITICAL_SHARE = 0.7
"""The planned share of the critical speed, at which an oversteering car becomes unstable."""
SLOW_SPIN_RATE = 2.5
SLIP_RAD = 0.2
"""Viscous grip needs slip to corner. This is the largest slip angle to plan for."""
BUMP_SHARE = 0.5
"""The allowed standard deviation of the springs' stroke on bumps, as a share of their sag."""
ROUGHEST = class_scale("D")
"""Rougher ground than this causes no more slowing. It is the roughest class on the road."""
CLASS_A_M = (2.0 * math.pi * 0.1) ** 2 * 16e-6
"""The spectral density of a wheel's vertical speed on class A, for each m/s, by ISO 8608."""


@entry
def plan_speeds(
    stations: Array[LineStation],
    spacing_m: float,
    closed: bool,
    models: Array[Model],
    surfaces: Array[Friction],
    roughness: Array[float],
    gravity_mps2: float,
) -> None:
    """Fills in the speeds. An open line ends at a crawl, so the car can always stop in time."""
    model, last = models[0], len(stations) - 1
    gravity = max(gravity_mps2 * model.tune.body.gravity_scale, 0.1)
    for station in stations:
        speed = _steady_mps(station, model, surfaces[station.surface], gravity)
        speed = min(speed, _over_bumps_mps(model, roughness[station.surface]))
        station.speed_mps = max(speed, CRAWL_MPS)
    if not closed:
        stations[last].speed_mps = CRAWL_MPS
    # Twice round a lap, since braking for its first bend may begin before its end.
    for _ in range(2 if closed else 1):
        for index in range(last - 1, -1, -1):
            station, after = stations[index], stations[index + 1].speed_mps
            braking = _braking_mps2(station, after, model, surfaces[station.surface], gravity)
            entry_mps = math.sqrt(after * after + 2.0 * braking * spacing_m)
            station.speed_mps = min(station.speed_mps, entry_mps)
        if closed:
            stations[last].speed_mps = stations[0].speed_mps


@kernel
def _steady_mps(station: LineStation, model: Model, surface: Friction, gravity: float) -> float:
    tune, bend = model.tune, max(abs(station.curvature), 1e-6)
    falling = max(station.crest - tune.aero.downforce, 1e-9)
    limits = limits_of(model, surface.grip, surface.traction)
    tires = CORNERING_SHARE * limits.cornering_mps2
    banking = -math.copysign(1.0, station.curvature) * gravity * math.sin(station.bank_rad)
    banking *= 1.0 - tune.body.stick
    # On ice a car can also slide down a bank, so count on only some of the bank's help.
    banking = clamp(banking, -0.5 * tires, 0.5 * tires)
    if is_averaged(tune):
        squared = (tires + banking) / (bend * (1.0 + 20.0 * max(station.crest, 0.0)))
        squared = min(squared, (SLIP_RAD * tune.grip.gripping * surface.grip / bend) ** 2)
        # Averaged grip doesn't depend on the wheels' load, but staying upright does.
        lifted = max(station.crest, 0.0) / gravity
        upright = UPRIGHT_CORNERING_SHARE * limits.rolling_over_mps2
        squared = min(squared, 1.0 / (bend / upright + lifted) if upright < math.inf else squared)
    else:
        friction = tires / (GRAVITY * tune.body.gravity_scale)
        squared = max(friction * gravity + banking, 0.0) / (bend + friction * falling)
    squared = min(squared, CREST_SHARE * gravity / falling)
    speed = min(math.sqrt(squared), top_speed_mps(tune.drivetrain))
    speed = min(speed, _steerable_mps(bend, model, surface.grip, speed))
    if limits.rolling_over_mps2 == math.inf:
        return speed
    # For a scale model to move like its original, speed goes with the square root of the scale.
    return speed * math.sqrt(shortness(model))


@kernel
def _over_bumps_mps(model: Model, roughness: float) -> float:
    """The speed above which bumps lift the wheels. The stroke's variance is density / (8ζω)."""
    tune, wheel = model.tune, model.wheels[0]
    sag = min(sag_m(wheel, GRAVITY * tune.body.gravity_scale), 0.5 * wheel.travel_m)
    decay = tune.suspension.damping_ratio * math.tau * tune.suspension.frequency_hz
    density = CLASS_A_M * min(roughness, ROUGHEST) ** 2
    return (BUMP_SHARE * sag) ** 2 * 8.0 * max(decay, 1.0) / max(density, 1e-12)


@kernel
def _steerable_mps(bend: float, model: Model, grip: float, about_mps: float) -> float:
    """The speed past which the lock is too small for the bend, or the car is unstable."""
    tune, wheelbase_m = model.tune, model.dimensions.wheelbase_m
    squared = _squared_within_lock(bend, model, about_mps)
    speed = max(min(math.sqrt(squared), about_mps), CRAWL_MPS)
    front, rear = side_rates(tune, grip, speed)
    # A bend needs (1 + understeer · speed) times the steering angle that it needs at a crawl.
    understeer = (1.0 / front - 1.0 / rear) / wheelbase_m
    if understeer >= 0.0:
        return math.sqrt(squared / (1.0 + understeer * speed))
    # With little grip a spin builds up slowly, and steering can hold it off.
    critical_mps = -max(1.0, SLOW_SPIN_RATE / rear) / understeer
    return min(math.sqrt(squared), CRITICAL_SHARE * critical_mps)


@kernel
def _squared_within_lock(bend: float, model: Model, about_mps: float) -> float:
    """The square of the speed at which the bend leaves just enough of the lock in reserve."""
    steering, wheelbase_m = model.tune.steering, model.dimensions.wheelbase_m
    if has_points(steering.radius_curve):
        # A radius curve can have any shape and has no inverse, so search for the speed.
        speed, needed_rad = 2.0 * about_mps, math.atan(wheelbase_m * bend / CORNERING_SHARE)
        while speed > CRAWL_MPS and lock_rad(speed, model) < needed_rad:
            speed *= 0.97
        return speed * speed
    tightest_m = wheelbase_m / math.tan(math.radians(steering.lock_deg))
    spare_m = math.sqrt(max(1.0 / (bend * bend) - tightest_m * tightest_m, 1.0))
    return CORNERING_SHARE * steering.cornering_mps2 * spare_m


@kernel
def _braking_mps2(
    station: LineStation, speed_mps: float, model: Model, surface: Friction, gravity: float
) -> float:
    tune = model.tune
    limits, squared = limits_of(model, surface.grip, surface.traction), speed_mps * speed_mps
    load = clamp(1.0 - squared * station.crest / gravity, 0.2, 1.0)
    if not is_averaged(tune):
        load *= min(gravity / (GRAVITY * tune.body.gravity_scale), 1.0)
    used = squared * abs(station.curvature) / max(limits.cornering_mps2 * load, 0.01)
    braking = BRAKING_SHARE * limits.braking_mps2 * load * left_over(tune, used / 0.8)
    return float(max(braking + gravity * min(station.grade, 0.0), 0.02))
