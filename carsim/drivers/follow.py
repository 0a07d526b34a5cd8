"""One tick of following a line."""

import math

from carsim.car.body import Friction
from carsim.car.model import Model
from carsim.car.parameters import CarParameters
from carsim.compiler import kernel
from carsim.drivers import pid
from carsim.drivers.course import (
    ROAD,
    CourseInfo,
    curvature_at,
    project,
    search,
    speed_at,
    station_at,
    wrapped,
)
from carsim.drivers.footprint import nose_m, width_m
from carsim.drivers.limits import is_averaged, limits_of, pedal_limits, underfoot
from carsim.drivers.line import LineStation
from carsim.drivers.pedals import SLIDING_THROTTLE, pedals, steadied
from carsim.drivers.wheel import SLOWEST_MPS, response, steer_for, travel_rad
from carsim.records import Array, Struct
from carsim.sim.state import Car
from carsim.units import TICK_S
from carsim.vector import clamp, ramp


class Pilot(Struct):
    pace: float
    lane_m: float
    placements: int  # the car's `placements` when it was last located on the line
    key: int  # that line's key
    along_m: float  # on a lap it keeps growing
    finished: bool
    mark_m: float  # where it last made progress
    stalled_s: float  # time since then
    blocked_s: float  # time at a standstill with the throttle down
    backing_s: float  # time left in reverse
    stuck: bool
    pid: pid.PidState


class AutopilotState(Struct):
    pilot: Pilot


Output = tuple[float, float, float, float, float, float, float]
"""The fields of Controls."""
OFF_PLAN = (9.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
"""Returned instead of controls when the car has left the planned section of road."""

TRACKING = 0.48
"""The natural frequency of the return to the line, times the car's lag."""
DAMPING_RATIO = 0.9
STEEPEST_RETURN_RAD = 0.6
TURNING_MPS = 4.0
"""The speed at which it turns round when it points the wrong way."""
LEAST_VERGE_M = 1.5
"""The least distance from the car's middle to the edge, if the car is narrower than this.

A small car strays as far as a large one.
"""
HEADWAY_M = 3.0
STUCK_S = 8.0
ON_ROOF_S = 2.0
BLOCKED_S = 1.0
BACKING_S = 1.5
ACROSS = math.sin(math.radians(50.0))


@kernel
def is_off_plan(car: Car, course: CourseInfo) -> bool:
    return bool(car.road_m < course.from_m or car.road_m >= course.to_m)


@kernel
def follow(
    pilot: Pilot,
    car: Car,
    model: Model,
    course: CourseInfo,
    stations: Array[LineStation],
    surfaces: Array[Friction],
    reaction_s: float,
    haste: float,
    squeezes: bool = False,
) -> Output:
    """The controls for `reaction_s` from now.

    `haste` multiplies the pace. For `squeezes`, see `lane_room_m`.
    """
    tune, speed = model.tune, max(car.speed_mps, SLOWEST_MPS)
    offset_m, heading = _locate(pilot, car, course, stations)
    _watch(pilot, car)
    if pilot.finished:
        return 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0
    here = stations[station_at(stations, course, pilot.along_m)[0]]
    room_m = lane_room_m(model, here, squeezes)
    lane_m = clamp(pilot.lane_m, -room_m, room_m)
    grip, traction = underfoot(car, surfaces)
    # Look ahead, to be ready for a more slippery surface.
    ahead_m = pilot.along_m + car.speed_mps * (reaction_s + 0.1)
    ahead = stations[station_at(stations, course, ahead_m)[0]]
    if surfaces[ahead.surface].grip < grip and abs(offset_m) < 0.5 * here.width_m:
        grip, traction = surfaces[ahead.surface].grip, surfaces[ahead.surface].traction
    limits = limits_of(model, grip, traction)

    # Steer for the bend that the car will be in when it responds, and back toward the line.
    lag_s = response(model, grip, speed, reaction_s)[2]
    bend = curvature_at(stations, course, pilot.along_m + speed * min(lag_s, 1.5))
    bend /= max(1.0 - bend * lane_m, 0.5)
    omega = min(TRACKING / lag_s, 2.0)
    back = omega * (lane_m - offset_m) / (2.0 * DAMPING_RATIO * speed)
    back = clamp(back, -STEEPEST_RETURN_RAD, STEEPEST_RETURN_RAD)
    astray = wrapped(heading + back - travel_rad(car))
    wanted = speed * speed * bend + 2.0 * DAMPING_RATIO * omega * speed * astray
    gravity = course.gravity_mps2 * tune.body.gravity_scale
    pull = -gravity * (1.0 - tune.body.stick) * math.sin(here.bank_rad)
    most = limits.cornering_mps2 * (1.5 if is_averaged(tune) else 0.95)
    most = min(most, limits.rolling_over_mps2)
    steer = steer_for(car, model, grip, clamp(wanted, pull - most, pull + most), pull, reaction_s)

    pace = pilot.pace * haste
    goal, change = speed_at(stations, course, ahead_m)
    goal, change = goal * pace, change * pace * pace
    goal = min(goal, speed_at(stations, course, pilot.along_m)[0] * pace)
    # If the car is far from the line or at an angle to it, slow down until it is under control.
    trouble = max(ramp(abs(astray), 0.2, 1.0), 0.3 * ramp(abs(offset_m - lane_m), 1.5, 5.0))
    goal += trouble * min(TURNING_MPS - goal, 0.0)
    change *= ramp(abs(goal - car.speed_mps), 4.0, 1.0) * (1.0 - trouble)
    crest = max(here.crest, ahead.crest)
    load = clamp(1.0 - speed * speed * crest / max(gravity, 0.1), 0.2, 1.0)
    cornering = max(abs(wanted - pull), abs(car.accel_lat_mps2 - pull))
    drive, braking = pedal_limits(car, tune, limits, cornering, load)
    throttle, brake = pedals(pilot.pid, car, tune, goal, change, drive, braking)
    throttle = steadied(throttle, car, model, limits, grip)
    if tune.drift.power_slide and (
        car.wheels[2].sliding or cornering > 0.8 * limits.cornering_mps2
    ):
        throttle = min(throttle, SLIDING_THROTTLE)
    if course.key == ROAD and _runs_out_of_road(car, model, here, offset_m, heading):
        pilot.backing_s = BACKING_S
    if _backs_up(pilot, car, throttle):
        return -0.5, 0.0, 0.0, math.copysign(1.0, astray), 0.0, 0.0, 0.0
    if car.grounded:
        return throttle, brake, 0.0, steer, 0.0, 0.0, 0.0
    return throttle, brake, 0.0, steer * ramp(car.air_s, 0.4, 0.1), 0.0, 0.0, _air_yaw(car, tune)


@kernel
def lane_room_m(model: Model, here: LineStation, squeezes: bool) -> float:
    """How far from the line it may drive. With `squeezes`, it may use the shoulder too."""
    verge_m = max(width_m(model), LEAST_VERGE_M)
    if squeezes:
        verge_m = 0.5 * width_m(model) - here.shoulder_m
    return max(0.5 * here.width_m - verge_m, 0.0)


@kernel
def _locate(
    pilot: Pilot, car: Car, course: CourseInfo, stations: Array[LineStation]
) -> tuple[float, float]:
    """Moves `along_m` with the car. Returns its offset to the left, and the line's heading."""
    moved = pilot.placements != car.placements or pilot.key != course.key
    if course.key == ROAD:
        pilot.along_m = car.road_m
    elif moved:
        carried_on = pilot.key == course.key and car.distance_m > 0.0
        pilot.along_m = search(stations, course, car, pilot.along_m if carried_on else 0.0)
    if moved:
        pilot.placements, pilot.key, pilot.mark_m = car.placements, course.key, pilot.along_m
        pilot.stalled_s = pilot.blocked_s = pilot.backing_s = 0.0
        pilot.finished = False
        pid.reset(pilot.pid)
    pilot.along_m, offset_m, heading = project(stations, course, car, pilot.along_m)
    if course.key != ROAD and not course.closed:
        pilot.along_m = max(pilot.along_m, 0.0)
        pilot.finished |= pilot.along_m >= (len(stations) - 1) * course.spacing_m
    return offset_m, heading


@kernel
def _watch(pilot: Pilot, car: Car) -> None:
    """Detects being stuck: no progress along the line, unless the car is still driving to it."""
    if pilot.along_m > pilot.mark_m + HEADWAY_M * min(pilot.pace, 1.0) or pilot.finished:
        pilot.mark_m, pilot.stalled_s = pilot.along_m, 0.0
    elif car.forward_mps > 0.5 * TURNING_MPS:
        pilot.stalled_s += 0.2 * TICK_S
    else:
        overturned = abs(car.roll_deg) > 70.0 and car.speed_mps < 2.0
        pilot.stalled_s += TICK_S * (STUCK_S / ON_ROOF_S if overturned else 1.0)
    pilot.stuck = pilot.stalled_s > STUCK_S


@kernel
def _runs_out_of_road(
    car: Car, model: Model, here: LineStation, offset_m: float, heading: float
) -> bool:
    """Whether a car that is turning round has reached the road's edge with its nose."""
    outward = math.sin(math.radians(car.yaw_deg) - heading) * math.copysign(1.0, offset_m)
    is_at_edge = abs(offset_m) + nose_m(model) * outward > 0.5 * here.width_m
    return bool(is_at_edge and outward > ACROSS and 0.0 < car.forward_mps < 1.5 * TURNING_MPS)


@kernel
def _backs_up(pilot: Pilot, car: Car, throttle: float) -> bool:
    blocked = throttle > 0.0 and car.speed_mps < 0.3 and car.scraping
    pilot.blocked_s = pilot.blocked_s + TICK_S if blocked else 0.0
    if pilot.blocked_s > BLOCKED_S:
        pilot.backing_s = BACKING_S
    pilot.backing_s = max(pilot.backing_s - TICK_S, 0.0)
    return bool(pilot.backing_s > 0.0)


@kernel
def _air_yaw(car: Car, tune: CarParameters) -> float:
    """Points the nose along the flight. Roll and pitch are left to the landing aid."""
    wanted = 9.0 * math.radians(car.slip_deg) - 4.0 * math.radians(car.yaw_rate_dps)
    share = ramp(car.air_s, 0.1, 0.3) * ramp(car.forward_mps, 2.0, 6.0)
    return clamp(share * wanted / max(tune.air.yaw.efficiency, 1.0), -1.0, 1.0)
