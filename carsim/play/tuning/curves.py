"""Edits of a curve. Each gives one that its parameter allows, with round figures."""

import math
from bisect import bisect

import numpy as np

from carsim.car.drivetrain import CLUTCH_SHARE, gear_mps, top_speed_mps, torque_share
from carsim.car.model import Model, build_model, model_at
from carsim.car.parameters import PARAMETERS
from carsim.car.steering import lock_rad
from carsim.car.tune import Tune
from carsim.parameters import MAX_CURVE_MPS, MAX_POINTS, Curve, Parameter
from carsim.units import GRAVITY

FORMULA_POINTS = 11
STEP_MPS = 0.1
"""Speeds are rounded to this, and points stay this far apart."""


def curve_of(key: str, tune: Tune) -> Curve:
    """The tune's own points, or without any those of its formula."""
    value = tune.values[key]
    return value if isinstance(value, tuple) and value else formula_curve(key, tune)


def formula_curve(key: str, tune: Tune) -> Curve:
    """What the car does without this curve, from a standstill to its top speed."""
    model = model_at(build_model({**tune.values, key: ()}))
    speeds = top_speed_mps(model.tune.drivetrain) * np.linspace(0.0, 1.0, FORMULA_POINTS) ** 1.5
    formula = _radius_m if key == "steering.radius_curve" else _acceleration_mps2
    return tuple(
        (speed, _allowed(PARAMETERS[key], formula(model, speed)))
        for speed in sorted({round(speed, 1) for speed in speeds.tolist()})
    )


def with_point_moved(
    declared: Parameter, curve: Curve, index: int, speed_mps: float, value: float
) -> Curve:
    """It stops short of its neighbours."""
    before, after, own_mps = curve[:index], curve[index + 1 :], curve[index][0]
    low = before[-1][0] + STEP_MPS if before else 0.0
    high = after[0][0] - STEP_MPS if after else MAX_CURVE_MPS
    speed = round(min(max(speed_mps, low), high), 1) if low <= high else own_mps
    return (*before, (speed, _allowed(declared, value)), *after)


def with_point_added(
    declared: Parameter, curve: Curve, speed_mps: float, value: float
) -> tuple[Curve, int | None]:
    """Also the new point's index. That is None if the curve is full, or has a point there."""
    speed, speeds = round(min(max(speed_mps, 0.0), MAX_CURVE_MPS), 1), [s for s, _ in curve]
    if len(curve) >= MAX_POINTS or speed in speeds:
        return curve, None
    index = bisect(speeds, speed)
    return (*curve[:index], (speed, _allowed(declared, value)), *curve[index:]), index


def scaled(declared: Parameter, curve: Curve, factor: float) -> Curve:
    if factor == 1.0:
        return curve
    return tuple((speed, _allowed(declared, value * factor)) for speed, value in curve)


def _allowed(declared: Parameter, value: float) -> float:
    return min(max(float(f"{value:.3g}"), declared.low), declared.high)


def _radius_m(model: Model, speed_mps: float) -> float:
    wheelbase_m = model.dimensions.wheelbase_m
    rear_m = wheelbase_m / math.tan(lock_rad(speed_mps, model))
    return math.hypot(rear_m, wheelbase_m * model.tune.body.front_weight)


def _acceleration_mps2(model: Model, speed_mps: float) -> float:
    """In the lowest gear that reaches this speed, less drag and rolling resistance."""
    drivetrain = model.tune.drivetrain
    tops = [gear_mps(gear, drivetrain) for gear in range(1, int(drivetrain.gears) + 1)]
    top_mps = next((top for top in tops if speed_mps < top), tops[-1])
    torque = torque_share(min(max(speed_mps / top_mps, CLUTCH_SHARE), 1.0), drivetrain.torque_peak)
    losses = model.tune.aero.drag * speed_mps**2 + drivetrain.rolling_resistance * GRAVITY
    return torque * drivetrain.power_wpkg / top_mps - losses
