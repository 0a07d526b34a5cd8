"""Finds the ground under the wheels with as few of the engine's rays as will do.

Near an edge or a curve, a wheel casts all its rays in every tick. On a plane it casts one scout in
each of the engine's steps, ahead of where it will roll. While the scout finds the same plane, the
wheel's hit follows from that plane.
"""

from carsim.car import ground
from carsim.car.landing import FLIGHT_RAYS, flight_ray
from carsim.car.rig import MAX_SURFACES, RIM_RAYS, WHEEL_PROBES, Probe, Rig
from carsim.compiler import kernel
from carsim.units import TICK_S
from carsim.vector import ZERO, Axes, Vector, add, along, dot, flatten, load, store, sub, unit

SCOUT_RADII = 0.6
"""How far the scout looks past the end of the step."""
PLANE_RADII = 0.005
"""A hit this near a plane, in wheel radii, lies on it."""
PLANE_COSINE = 0.99999


@kernel
def queued_probe(rig: Rig, number: int) -> Probe:
    """One of the rays that `advance` asks for."""
    return rig.probes[rig.queue[number]]


@kernel
def aim_first_rays(rig: Rig, axes: Axes) -> None:
    """The scout of a wheel on a plane, and the middle ray of any other."""
    for index in range(4):
        if not rig.is_level[index]:
            _aim_rim_ray(rig, axes, index, 0)
        elif rig.is_first_tick:
            _aim_scout(rig, axes, index)


@kernel
def aim_more_rays(rig: Rig, axes: Axes) -> None:
    """The other rays, of each wheel that is near ground and not on a plane."""
    for index in range(4):
        middle = rig.probes[index * WHEEL_PROBES]
        if rig.is_level[index]:
            if _follow_plane(rig, axes, index):
                continue
            rig.is_level[index] = False
            _aim_rim_ray(rig, axes, index, 0)
        elif rig.is_first_tick and middle.hit:
            _aim_scout(rig, axes, index)
        for ray in range(1, RIM_RAYS):
            rig.probes[index * WHEEL_PROBES + ray].hit = False
            if middle.hit or rig.car.wheels[index].ground_near:
                _aim_rim_ray(rig, axes, index, ray)


@kernel
def read_rays(rig: Rig, axes: Axes) -> None:
    """Stands each wheel on the hit that holds it highest."""
    car = rig.car
    for index in range(4):
        wheel, settings, first = car.wheels[index], rig.model.wheels[index], index * WHEEL_PROBES
        best = 0 if rig.is_level[index] else _highest_ray(rig, axes, index)
        if best < 0:
            rig.chosen[index] = -1
            ground.set_miss(car, wheel, settings, axes, TICK_S)
            continue
        rig.chosen[index] = first + best
        probe = rig.probes[first + best]
        velocity = load(probe.velocity)
        if probe.mass_kg > 0.0:
            velocity = ground.felt_velocity(velocity, probe.mass_kg, rig.model.tune.body.mass_kg)
        # The engine has not yet moved the ground to where it is in this tick.
        point = along(load(probe.point), load(wheel.ground_velocity), rig.lead_s)
        surface = probe.surface if 0 <= probe.surface < MAX_SURFACES else 0
        ground.set_ray_hit(
            car, wheel, settings, axes, best, point, load(probe.normal), surface, velocity, TICK_S
        )
        if rig.is_first_tick and not rig.is_level[index]:
            rig.is_level[index] = _is_one_plane(rig, index)


@kernel
def aim_flight_rays(rig: Rig) -> None:
    start = load(rig.car.position)
    for ray in range(FLIGHT_RAYS):
        end = add(start, flight_ray(rig.car, rig.model.tune, load(rig.host.gravity), ray))
        _enqueue(rig, 4 * WHEEL_PROBES + ray, start, end)
        start = end


@kernel
def flight_normal(rig: Rig) -> Vector:
    """Of the first hit along the flight path, or zero."""
    for ray in range(FLIGHT_RAYS):
        probe = rig.probes[4 * WHEEL_PROBES + ray]
        if probe.hit:
            return load(probe.normal)
    return ZERO


@kernel
def _enqueue(rig: Rig, number: int, start: Vector, end: Vector) -> None:
    probe = rig.probes[number]
    store(probe.start, start)
    store(probe.end, end)
    probe.hit = False
    rig.queue[rig.queued] = number
    rig.queued += 1


@kernel
def _aim_rim_ray(rig: Rig, axes: Axes, index: int, ray: int) -> None:
    car, settings = rig.car, rig.model.wheels[index]
    start = ground.ray_start(car, settings, axes, ray)
    start = along(start, load(car.wheels[index].ground_velocity), -rig.lead_s)
    end = along(start, axes[2], -ground.ray_length_m(car, settings, TICK_S))
    _enqueue(rig, index * WHEEL_PROBES + ray, start, end)


@kernel
def _aim_scout(rig: Rig, axes: Axes, index: int) -> None:
    car, settings = rig.car, rig.model.wheels[index]
    travel = flatten(load(car.velocity), load(rig.probes[index * WHEEL_PROBES].normal))
    start = along(ground.ray_start(car, settings, axes, 0), travel, (rig.ticks_left - 1) * TICK_S)
    start = along(start, unit(travel), SCOUT_RADII * settings.radius_m)
    end = along(start, axes[2], -ground.ray_length_m(car, settings, TICK_S))
    _enqueue(rig, index * WHEEL_PROBES + RIM_RAYS, start, end)


@kernel
def _follow_plane(rig: Rig, axes: Axes, index: int) -> bool:
    """Moves the middle ray's hit along its plane. False if the wheel has left that."""
    car, settings = rig.car, rig.model.wheels[index]
    middle = rig.probes[index * WHEEL_PROBES]
    if rig.is_first_tick:
        scout = rig.probes[index * WHEEL_PROBES + RIM_RAYS]
        if not _is_on_plane(scout, middle, settings.radius_m):
            return False
        store(middle.point, load(scout.point))
        store(middle.normal, load(scout.normal))
    start, normal = ground.ray_start(car, settings, axes, 0), load(middle.normal)
    upright = dot(normal, axes[2])
    if upright < ground.STEEP_UPRIGHT:
        return False
    distance_m = dot(sub(start, load(middle.point)), normal) / upright
    store(middle.point, along(start, axes[2], -distance_m))
    return 0.0 < distance_m < ground.ray_length_m(car, settings, TICK_S)


@kernel
def _is_on_plane(probe: Probe, plane: Probe, radius_m: float) -> bool:
    """Whether a ray hit still ground of the same surface, in the plane of another's hit."""
    if not probe.hit or probe.mass_kg > 0.0 or probe.surface != plane.surface:
        return False
    normal, velocity = load(plane.normal), load(probe.velocity)
    return (
        dot(velocity, velocity) == 0.0
        and dot(load(probe.normal), normal) > PLANE_COSINE
        and abs(dot(sub(load(probe.point), load(plane.point)), normal)) < PLANE_RADII * radius_m
    )


@kernel
def _is_one_plane(rig: Rig, index: int) -> bool:
    first, radius_m = index * WHEEL_PROBES, rig.model.wheels[index].radius_m
    is_plane = True
    for ray in range(WHEEL_PROBES):
        is_plane = is_plane and _is_on_plane(rig.probes[first + ray], rig.probes[first], radius_m)
    return is_plane


@kernel
def _highest_ray(rig: Rig, axes: Axes, index: int) -> int:
    """-1 if none found ground to stand on."""
    car, settings = rig.car, rig.model.wheels[index]
    best, best_m = -1, ground.NO_GROUND
    for ray in range(RIM_RAYS):
        probe = rig.probes[index * WHEEL_PROBES + ray]
        if probe.hit:
            point = along(load(probe.point), load(car.wheels[index].ground_velocity), rig.lead_s)
            height_m = ground.resting_height_m(car, settings, axes, ray, point, load(probe.normal))
            if height_m > best_m:
                best, best_m = ray, height_m
    return best
