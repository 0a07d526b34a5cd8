"""Times a car's laps and sectors, and detects shortcuts and driving the wrong way."""

import math

from carsim.compiler import kernel
from carsim.records import Array
from carsim.sim.laps.course import CourseRules, CourseStation
from carsim.sim.laps.locating import CourseSpot, leg_at, spot_anywhere, spot_near
from carsim.sim.state import MAX_SECTORS, VOIDS, Car
from carsim.units import TICK_S
from carsim.vector import Vector, clamp, dot, length, load, sub

CUT, PUT_BACK, MISSED, LATE = range(1, len(VOIDS))

VERGE_M = 2.0
"""A car is on the course until its middle is this far past the edge."""
NEAR_M = 15.0
"""A car further than this from the edge cannot cross a line, or be going the wrong way."""
CUT_M = 3.0
"""A shortcut that saves this much distance voids the lap. Running wide saves nothing."""
LONG_CUT_M = 30.0
"""A lap whose shortcuts saved more than this does not count in a race either."""
SKIPPED_M = 150.0
"""Driving beside a track for this distance also voids the lap."""
ON_THE_LINE_M = 1.0
"""A car that starts at most this far past the line begins its lap when it starts to move."""
LATE_M = 30.0
"""A car that starts up to this far past the line begins a void lap.

Otherwise it would have to drive a whole round before its first lap.
"""
ELSEWHERE_S = 0.5
"""After this long on another part of the course, the car's progress jumps to that part."""
SEARCH_TICKS = 12
WRONG_WAY_MPS = 3.0
PARKED_MPS, PARKED_M = 0.3, 0.5


@kernel
def time_laps(
    car: Car, rules: CourseRules, stations: Array[CourseStation], reached: bool, ticks: int
) -> None:
    """Updates a car's lap.

    `reached` means that it reached a checkpoint in this tick. `ticks` is 0 after a teleport.
    """
    car.parked_ticks += ticks * (car.speed_mps < PARKED_MPS and car.distance_m < PARKED_M)
    if car.lap_course != rules.key:
        _forget(car)
        car.lap_course, car.lap_placements = rules.key, car.placements
        if len(stations) and not rules.radius_m:
            _find(car, rules, spot_anywhere(rules, stations, load(car.position), _way(car)))
    if not len(stations):
        return
    if car.lap_placements != car.placements:
        car.lap_placements = car.placements
        _follow_placing(car, rules, stations)
    car.lap_s += car.on_lap * ticks * TICK_S
    if rules.radius_m:
        _follow_checkpoints(car, rules, stations, reached, ticks * TICK_S)
    elif ticks:
        _follow_line(car, rules, stations)


@kernel
def _forget(car: Car) -> None:
    car.on_lap = False
    car.lap_void = car.last_void = car.sector = car.laps = car.lap_ends = 0
    car.lap_m = car.lap_s = car.lap_ended_s = car.last_lap_s = car.best_lap_s = 0.0
    car.wrong_way_s = car.skipped_m = car.strayed_m = car.elsewhere_s = car.cut_m = 0.0
    for sector in range(MAX_SECTORS):
        car.splits_s[sector] = 0.0


@kernel
def _way(car: Car) -> Vector:
    """The horizontal direction of travel. At very low speed, the direction of the nose."""
    x, y = car.velocity[0], car.velocity[1]
    speed, yaw = math.sqrt(x * x + y * y), math.radians(car.yaw_deg)
    if speed > WRONG_WAY_MPS:
        return (x / speed, y / speed, 0.0)
    return (math.cos(yaw), math.sin(yaw), 0.0)


@kernel
def _find(car: Car, rules: CourseRules, spot: CourseSpot) -> None:
    """Sets the lap position of a car that was placed here, and did not drive here."""
    car.on_lap, car.lap_m = False, _before_the_line(rules, spot.lap_m)
    past_m = car.lap_m + rules.closed * rules.length_m
    if spot.beyond_m < VERGE_M and 0.0 <= past_m < (LATE_M if rules.closed else rules.length_m):
        car.lap_m = past_m if past_m > ON_THE_LINE_M else 0.0
        if past_m > ON_THE_LINE_M:
            _begin(car, 0.0, LATE)


@kernel
def _before_the_line(rules: CourseRules, lap_m: float) -> float:
    return lap_m % rules.length_m - rules.length_m if rules.closed else lap_m


@kernel
def _follow_placing(car: Car, rules: CourseRules, stations: Array[CourseStation]) -> None:
    car.wrong_way_s = car.elsewhere_s = 0.0
    _void(car, PUT_BACK)
    if rules.radius_m:
        return
    at, way = load(car.position), _way(car)
    if spot_near(rules, stations, at, way, car.lap_m).beyond_m > VERGE_M:
        spot = spot_anywhere(rules, stations, at, way)
        if spot.beyond_m < VERGE_M:
            _find(car, rules, spot)


@kernel
def _follow_line(car: Car, rules: CourseRules, stations: Array[CourseStation]) -> None:
    at, way, before_m = load(car.position), _way(car), car.lap_m
    spot = spot_near(rules, stations, at, way, before_m)
    car.lap_m = spot.lap_m
    if spot.beyond_m > VERGE_M:
        car.skipped_m += spot.lap_m - before_m
        car.strayed_m += math.hypot(car.velocity[0], car.velocity[1]) * TICK_S
        if car.skipped_m - car.strayed_m > CUT_M or (rules.is_track and car.skipped_m > SKIPPED_M):
            _void(car, CUT)
        if car.tick % SEARCH_TICKS == 0 and _has_rejoined(car, rules, stations, at, way):
            return
    else:
        car.cut_m += max(car.skipped_m - car.strayed_m, 0.0)
        car.skipped_m = car.strayed_m = car.elsewhere_s = 0.0
    near = spot.beyond_m < NEAR_M
    racing = near and (rules.closed or car.on_lap or car.lap_m < 0.0)
    _watch_the_way(car, dot(way, spot.forward) if racing else 1.0, TICK_S)
    _pass_gates(car, rules, stations, before_m, near)


@kernel
def _has_rejoined(
    car: Car, rules: CourseRules, stations: Array[CourseStation], at: Vector, way: Vector
) -> bool:
    """Whether the car is driving along another part of the course.

    If so, moves its progress there.
    """
    spot = spot_anywhere(rules, stations, at, way)
    there = spot.beyond_m < 0.0 and dot(way, spot.forward) > 0.7
    car.elsewhere_s = car.elsewhere_s + SEARCH_TICKS * TICK_S if there else 0.0
    # Don't void a valid lap just because the car briefly strays into a crossing.
    if not there or (car.on_lap and not car.lap_void and car.elsewhere_s < ELSEWHERE_S):
        return False
    ahead_m = spot.lap_m - car.lap_m
    if rules.closed:
        ahead_m %= rules.length_m
        past_m = car.lap_m + ahead_m - rules.length_m
        # A move from late in the lap to just past the line is a shortcut across the line. A move to
        # any other earlier place is a step back.
        if past_m > 0.0 and not (past_m < 0.25 * rules.length_m < 0.5 * car.lap_m):
            ahead_m -= rules.length_m
    skipped_m, strayed_m, before_m = car.skipped_m + ahead_m, car.strayed_m, car.lap_m
    car.skipped_m = car.strayed_m = car.elsewhere_s = 0.0
    if not car.on_lap:
        car.lap_m = _before_the_line(rules, spot.lap_m)
        return True
    car.lap_m += ahead_m
    if ahead_m > 0.0 and skipped_m > CUT_M:
        car.cut_m += max(skipped_m - strayed_m, 0.0)
        _void(car, CUT)
    _pass_gates(car, rules, stations, before_m, False)
    return True


@kernel
def _pass_gates(
    car: Car, rules: CourseRules, stations: Array[CourseStation], before_m: float, near: bool
) -> None:
    # It backed over the line, to take a flying start.
    if car.on_lap and car.lap_m < (0.0 if near else -0.5 * rules.length_m):
        car.on_lap = False
    elif not car.on_lap and before_m <= 0.0 < car.lap_m and near:
        if car.speed_mps < PARKED_MPS and car.lap_m < 2.0 * ON_THE_LINE_M:
            car.lap_m = 0.0
        else:
            _begin(car, _since_gate_s(car, rules, stations, 0.0, before_m), 0)
    while car.on_lap and car.lap_m >= rules.gates_m[car.sector]:
        since_s = _since_gate_s(car, rules, stations, rules.gates_m[car.sector], before_m)
        if car.sector + 1 >= rules.sectors and not near:
            _void(car, CUT)
        if _end_sector(car, rules, since_s) and rules.closed:
            car.lap_m -= rules.length_m
            _begin(car, since_s, 0 if near else CUT)
    if not car.on_lap and rules.closed:
        car.lap_m = _before_the_line(rules, car.lap_m) if car.lap_m else 0.0


@kernel
def _since_gate_s(
    car: Car, rules: CourseRules, stations: Array[CourseStation], gate_m: float, before_m: float
) -> float:
    """How long ago the car's middle went through the gate's plane."""
    along_m = rules.start_m + gate_m
    along_m = along_m % rules.length_m if rules.closed else along_m
    station = stations[leg_at(stations, along_m)]
    forward = load(station.forward)
    past_m = dot(sub(load(car.position), load(station.position)), forward)
    past_m -= along_m - station.along_m
    speed = dot(load(car.velocity), forward)
    if 0.0 <= past_m < 3.0 * TICK_S * speed:
        return past_m / speed
    return TICK_S * clamp((car.lap_m - gate_m) / max(car.lap_m - before_m, 1e-9), 0.0, 1.0)


@kernel
def _follow_checkpoints(
    car: Car, rules: CourseRules, stations: Array[CourseStation], reached: bool, step_s: float
) -> None:
    """Times a lap of checkpoints.

    The first checkpoint is the start line. A car reaches one when it comes within the radius.
    """
    legs, at, velocity = len(stations) - 1, load(car.position), load(car.velocity)
    leg = (car.checkpoints - 1) % legs
    last, coming = stations[leg], stations[leg + 1]
    if reached:
        gap = sub(load(last.position), at)
        apart_m = max(length(gap), 1e-9)
        closing_mps = max(dot(velocity, gap) / apart_m, 1e-9)
        since_s = clamp((rules.radius_m - apart_m) / closing_mps, 0.0, TICK_S)
        along_m = last.along_m if leg else rules.length_m
        if car.on_lap and along_m >= rules.gates_m[car.sector]:
            _end_sector(car, rules, since_s)
        if not leg:
            _begin(car, since_s, 0)
    gap = sub(load(coming.position), at)
    left_m = max(length(gap) - rules.radius_m, 0.0)
    if car.on_lap:
        car.lap_m = max(coming.along_m - left_m, last.along_m)
    else:
        car.lap_m = coming.along_m - left_m - rules.length_m
    after = stations[(leg + 2) % legs]
    if last.can_be_cut and length(sub(load(after.position), at)) < rules.radius_m:
        _void(car, MISSED)
    way = _way(car)
    ahead = max(dot(way, load(last.forward)), dot(way, gap) / max(length(gap), 1e-9))
    _watch_the_way(car, ahead if car.on_lap else 1.0, step_s)


@kernel
def _watch_the_way(car: Car, ahead: float, step_s: float) -> None:
    """`ahead` is the cosine of the angle between the car's direction and the course's."""
    if ahead > 0.0:
        car.wrong_way_s = 0.0
    elif ahead < -0.5 and car.speed_mps > WRONG_WAY_MPS:
        car.wrong_way_s += step_s


@kernel
def _begin(car: Car, since_s: float, void: int) -> None:
    car.on_lap, car.lap_s, car.lap_void, car.sector = True, since_s, void, 0
    car.cut_m = car.skipped_m = car.strayed_m = 0.0


@kernel
def _void(car: Car, reason: int) -> None:
    if car.on_lap and not car.lap_void:
        car.lap_void = reason


@kernel
def _end_sector(car: Car, rules: CourseRules, since_s: float) -> bool:
    """Returns whether that ends the lap."""
    time_s = car.splits_s[car.sector] = car.lap_s - since_s
    car.sector += 1
    if car.sector < rules.sectors:
        return False
    car.on_lap, car.sector, car.lap_s = False, 0, time_s
    car.last_lap_s, car.last_void = time_s, car.lap_void
    car.lap_ended_s = car.tick * TICK_S - since_s
    car.lap_ends += 1
    car.laps += car.cut_m + max(car.skipped_m - car.strayed_m, 0.0) <= LONG_CUT_M
    if not car.lap_void and not 0.0 < car.best_lap_s <= time_s:
        car.best_lap_s = time_s
    return True
