"""Estimates how fast a car can go, without driving it."""

from functools import lru_cache

import numpy as np

from carsim.car.curve import has_points, value_at
from carsim.car.drivetrain import CLUTCH_SHARE, gear_mps, top_speed_mps, torque_share
from carsim.car.model import Model, build_model, model_at
from carsim.car.tune import Tune
from carsim.drivers.limits import limits_of
from carsim.parameters import Value
from carsim.sim.surfaces import pack_surfaces
from carsim.units import GRAVITY
from carsim.world.surfaces import RESERVED_SURFACES, Surface

RUN_UP_S = 60.0
STEPS = 100
SHIFT_SHARE = 0.97
"""Of a gear's speed: where the gearbox shifts up at full throttle."""


def model_of(tune: Tune) -> Model:
    return model_at(build_model(tune.values))


def engine_limit_mps(tune: Tune) -> float:
    """Where its engine stops pushing. Drag may hold it below that."""
    return float(top_speed_mps(model_of(tune).tune.drivetrain))


def reachable_mps(tune: Tune, surface: Surface | None = None) -> float:
    """The speed after a minute at full throttle: gears, power, drag and traction all count."""
    return _reachable_mps(tuple(tune.values.items()), surface or RESERVED_SURFACES[0])


@lru_cache(maxsize=16)
def _reachable_mps(items: tuple[tuple[str, Value], ...], surface: Surface) -> float:
    values = dict(items)
    model, (friction,) = model_at(build_model(values)), pack_surfaces([surface], values)
    drivetrain, drag = model.tune.drivetrain, model.tune.aero.drag
    speeds = np.linspace(0.0, top_speed_mps(drivetrain), STEPS + 1)
    middles = (speeds[1:] + speeds[:-1]) / 2
    rolling = drivetrain.rolling_resistance * GRAVITY
    if has_points(curve := drivetrain.acceleration_curve):
        drive = np.array([value_at(curve, speed) for speed in middles])
        drive += drag * middles**2 + rolling
    else:
        gears = np.array([gear_mps(n + 1, drivetrain) for n in range(int(drivetrain.gears))])
        gear = gears[np.searchsorted(SHIFT_SHARE * gears[:-1], middles)]
        revs = np.clip(middles / gear, CLUTCH_SHARE, 1.0).tolist()
        peak = float(drivetrain.torque_peak)
        drive = np.array([torque_share(each, peak) for each in revs]) * drivetrain.power_wpkg / gear
    drive = np.minimum(drive, limits_of(model, friction["grip"], friction["traction"]).drive_mps2)
    gain = np.maximum(drive - drag * middles**2 - rolling * friction["rolling"], 1e-9)
    times_s = np.append(0.0, np.cumsum(np.diff(speeds) / gain))
    return float(np.interp(RUN_UP_S, times_s, speeds))
