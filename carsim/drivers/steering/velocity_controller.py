"""Turns a wanted velocity into controls, for a car that cannot move sideways."""

import math

from carsim.car.body import Friction
from carsim.car.model import Model
from carsim.car.parameters import Air, AirAxis
from carsim.collision.bvh import Node
from carsim.collision.ground import Triangle
from carsim.compiler import entry, kernel
from carsim.drivers import pid
from carsim.drivers.course import wrapped
from carsim.drivers.follow import Output
from carsim.drivers.footprint import nose_m, spacing_of, tail_m
from carsim.drivers.limits import (
    UPRIGHT_CORNERING_SHARE,
    is_averaged,
    limits_of,
    pedal_limits,
    underfoot,
)
from carsim.drivers.pedals import SLIDING_THROTTLE, STANDING_MPS, pedals, steadied
from carsim.drivers.steering import avoidance
from carsim.drivers.steering.behaviours import position_of
from carsim.drivers.steering.ray_sensors import clear_distance, look_around
from carsim.drivers.wheel import steer_for, travel_rad, turn_toward
from carsim.records import Array, Struct, Vector3
from carsim.sim.state import Car
from carsim.units import TICK_S
from carsim.vector import Vector, clamp, length, load, ramp, store, sub


class SteeringPlan(avoidance.WallChoice):
    placements: int  # the car's `placements` when this plan was made
    heading_rad: float
    speed_mps: float
    backing_side: float  # the side toward which reversing swings the nose
    blocked_s: float  # time for which it has wanted to move and could not
    mark: Vector3  # where it last made progress
    stalled_s: float  # time since then
    stuck: bool
    pid: pid.PidState


class SteeringSetup(Struct):
    """What doesn't change from tick to tick."""

    number: int
    rams: int  # a car that it doesn't brake for, or -1
    sight_m: float
    weightless: bool


PLAN_TICKS = 4
PLAN_S = PLAN_TICKS * TICK_S
BRAKING_SHARE = 0.55
TURNING_RADIUS_M = 9.0
SHUNTING_MPS = 4.0
"""Below this wanted speed, it reverses to face a goal beside or behind it, instead of circling."""
BACKING_S = 2.5
BACKING_MPS = 4.0
BLOCKED_S = 0.8
HEADWAY_M = 8.0
STUCK_S = 20.0
OVERTURNED_S = 2.0


@entry
def make_plan(
    plans: Array[SteeringPlan],
    configs: Array[SteeringSetup],
    cars: Array[Car],
    models: Array[Model],
    surfaces: Array[Friction],
    nodes: Array[Node],
    triangles: Array[Triangle],
    wanted: Vector,
) -> None:
    """Chooses a heading and a speed, and whether to reverse. Call it every PLAN_TICKS."""
    plan, config = plans[0], configs[0]
    car, speed = cars[config.number], math.hypot(wanted[0], wanted[1])
    model = models[config.number]
    spacing, critical_m = spacing_of(model), avoidance.critical_m(model)
    _watch(plan, car, position_of(cars, config.number), speed, HEADWAY_M * spacing)
    grip, traction = underfoot(car, surfaces)
    limits = limits_of(model, grip, traction)
    braking = max(BRAKING_SHARE * limits.braking_mps2, 0.1)
    reach_m = avoidance.reach_for(car.speed_mps, braking, spacing)
    # When creeping up to a goal, ignore walls beyond the goal.
    reach_m *= max(ramp(max(speed, car.speed_mps), 0.0, 2.0 * SHUNTING_MPS), 0.3)
    reach_m = max(min(reach_m, config.sight_m), critical_m)
    room, yaw = look_around(car, model, nodes, triangles, reach_m), math.radians(car.yaw_deg)
    turn = wrapped(math.atan2(wanted[1], wanted[0]) - yaw) if speed else 0.0
    turn = avoidance.turn_from_walls(plan, room, reach_m, turn)

    turning_mps = math.sqrt(0.6 * limits.cornering_mps2 * TURNING_RADIUS_M * spacing)
    plan.heading_rad = yaw + turn
    plan.speed_mps = min(
        speed + ramp(abs(turn), 0.35, 1.4) * min(turning_mps - speed, 0.0),
        avoidance.speed_for_walls(room, model, braking) if room.front < reach_m else math.inf,
        avoidance.speed_for_traffic(cars, models, config.number, config.rams, braking),
    )

    is_moving_off = speed > STANDING_MPS and car.grounded > 0
    is_blocked = is_moving_off and car.speed_mps < 0.15 * min(speed, 2.0)
    plan.blocked_s = plan.blocked_s + PLAN_S if is_blocked else 0.0
    if plan.backing_s:
        is_turned = turn * plan.backing_side < 0.3 and plan.backing_s < BACKING_S - 1.2
        behind_m = clear_distance(car, model, nodes, triangles, math.pi, 0.0, reach_m)
        is_walled = behind_m < critical_m - nose_m(model) + tail_m(model) - 0.5 * spacing
        plan.backing_s = max(plan.backing_s - PLAN_S, 0.0)
        if is_turned or is_walled or not speed or plan.blocked_s > BLOCKED_S:
            plan.backing_s, plan.blocked_s = 0.0, 0.0
    elif is_moving_off and car.forward_mps > -0.5:
        is_cornered = room.front < critical_m
        is_past = speed < SHUNTING_MPS and abs(turn) > 1.2
        if is_cornered or is_past or plan.blocked_s > BLOCKED_S:
            plan.backing_s, plan.backing_side = BACKING_S, plan.side or math.copysign(1.0, turn)
            plan.blocked_s = 0.0


@entry
def follow_plan(
    plans: Array[SteeringPlan],
    configs: Array[SteeringSetup],
    cars: Array[Car],
    models: Array[Model],
    surfaces: Array[Friction],
) -> Output:
    plan, config = plans[0], configs[0]
    car, model = cars[config.number], models[config.number]
    tune = model.tune
    if not car.grounded and car.air_s > 0.1:
        return _fly(plan, car, tune.air, config)
    grip, traction = underfoot(car, surfaces)
    if plan.backing_s:
        if car.forward_mps > 0.5:
            return 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0
        throttle = -0.6 * ramp(-car.forward_mps, BACKING_MPS, 0.5 * BACKING_MPS)
        return throttle, 0.0, 0.0, plan.backing_side, 0.0, 0.0, 0.0
    limits = limits_of(model, grip, traction)
    most = (1.0 if is_averaged(tune) else 0.75) * limits.cornering_mps2
    if is_averaged(tune):
        most = min(most, UPRIGHT_CORNERING_SHARE * limits.rolling_over_mps2)
    turn = turn_toward(car, model, grip, wrapped(plan.heading_rad - travel_rad(car)), most)
    drive, braking = pedal_limits(car, tune, limits, abs(car.accel_lat_mps2), 1.0)
    throttle, brake = pedals(plan.pid, car, tune, plan.speed_mps, 0.0, drive, braking)
    throttle = steadied(throttle, car, model, limits, grip)
    if tune.drift.power_slide and car.wheels[2].sliding:
        throttle = min(throttle, SLIDING_THROTTLE)
    return throttle, brake, 0.0, steer_for(car, model, grip, turn, 0.0, 0.0), 0.0, 0.0, 0.0


@kernel
def _watch(
    plan: SteeringPlan, car: Car, position: Vector, wanted_mps: float, headway_m: float
) -> None:
    """Detects being stuck: lying overturned, or staying in one place while trying to move."""
    moved = plan.placements != car.placements
    if moved:
        plan.placements = car.placements
        plan.side = plan.backing_s = plan.blocked_s = 0.0
        pid.reset(plan.pid)
    if car.grounded < 2 and car.speed_mps < 1.0 and not moved:
        plan.stalled_s += PLAN_S * STUCK_S / OVERTURNED_S
    elif moved or wanted_mps < SHUNTING_MPS or length(sub(position, load(plan.mark))) > headway_m:
        store(plan.mark, position)
        plan.stalled_s = 0.0
    else:
        plan.stalled_s += PLAN_S
    plan.stuck = plan.stalled_s > STUCK_S


@kernel
def _fly(plan: SteeringPlan, car: Car, air: Air, config: SteeringSetup) -> Output:
    """Keeps the car level, with its nose along the flight path.

    Without gravity, it holds the planned heading.
    """
    astray = math.radians(car.slip_deg) * ramp(car.forward_mps, 2.0, 6.0)
    if config.weightless:
        astray = clamp(wrapped(plan.heading_rad - math.radians(car.yaw_deg)), -0.5, 0.5)
    yaw = _air_input(astray, car.yaw_rate_dps, air.yaw)
    if air.leveling > 0.0 and not config.weightless:
        return 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, yaw  # the landing aid knows the slope ahead
    roll = _air_input(-math.radians(car.roll_deg), car.roll_rate_dps, air.roll)
    pitch = _air_input(-math.radians(car.pitch_deg), car.pitch_rate_dps, air.pitch)
    return 0.0, 0.0, 0.0, 0.0, roll, pitch, yaw


@kernel
def _air_input(error_rad: float, rate_dps: float, axis: AirAxis) -> float:
    wanted = 6.0 * error_rad - 3.0 * math.radians(rate_dps)
    return clamp(wanted / max(axis.efficiency, 1.0), -1.0, 1.0)
