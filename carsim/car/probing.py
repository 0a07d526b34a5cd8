"""Finds the ground under the wheels with as few ray casts as possible.

Near an edge or a curve, a wheel casts all its rays in every tick. On a plane it casts only one ray
in each of the engine's steps. That ray, the scout, points at the ground just beyond where the wheel
will roll. While the scout hits the same plane, the wheel's contact is computed from that plane.
"""

from carsim.car import ground
from carsim.car.landing import FLIGHT_RAYS, flight_ray
from carsim.car.rig import MAX_SURFACES, RIM_RAYS, WHEEL_PROBES, Probe, Rig
from carsim.compiler import kernel
from carsim.units import TICK_S
from carsim.vector import (
    ZERO,
    Axes,
    Vector,
    add,
    along,
    clamp,
    dot,
    flatten,
    length,
    load,
    scale,
    store,
    sub,
    to_local,
    to_world,
)

SCOUT_RADII = 0.6
"""How far the scout looks past the end of the step, in wheel radii."""
BRIDGED_M = 0.055
"""A small wheel's second ray is moved toward this distance from the first.

That keeps both rays from falling into one gap.
"""
PLANE_RADII = 0.005
"""A hit within this many wheel radii of a plane counts as on the plane."""
PLANE_COSINE = 0.99999


@kernel
def queued_probe(rig: Rig, number: int) -> Probe:
    """One of the rays that `advance` asks for."""
    return rig.probes[rig.queue[number]]


@kernel
def aim_first_rays(rig: Rig, axes: Axes) -> None:
    """Queues the scout for each wheel on a plane, and the middle ray for the other wheels."""
    rig.look_m = ground.look_below_m(rig.car, TICK_S)
    for index in range(4):
        store(rig.mounts[index], ground.mount_of(rig.car, rig.model.wheels[index], axes))
        if not rig.is_level[index]:
            _aim_rim_ray(rig, axes, index, 0)
        elif rig.is_first_tick:
            _aim_scout(rig, axes, index)


@kernel
def aim_more_rays(rig: Rig, axes: Axes) -> None:
    """Sets the hit of each wheel on a plane. Queues more rays for other wheels near the ground."""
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
    """For each wheel that is not on a plane, uses the hit that holds the wheel highest."""
    for index in range(4):
        if not rig.is_level[index]:
            _stand_on_rays(rig, axes, index)
            rig.is_level[index] = rig.is_first_tick and _is_one_plane(rig, index)


@kernel
def aim_flight_rays(rig: Rig) -> None:
    start = load(rig.car.position)
    for ray in range(FLIGHT_RAYS):
        end = add(start, flight_ray(rig.car, rig.model.tune, load(rig.host.gravity), ray))
        _enqueue(rig, 4 * WHEEL_PROBES + ray, start, end)
        start = end


@kernel
def flight_normal(rig: Rig) -> Vector:
    """The normal of the first hit along the flight path, or zero."""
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
def _aim_down(rig: Rig, up: Vector, index: int, number: int, offset: Vector) -> None:
    settings, level = rig.model.wheels[index], add(load(rig.mounts[index]), offset)
    start = along(level, up, ground.ray_height_m(settings, rig.model.hull))
    end = along(level, up, -settings.travel_m - settings.radius_m - rig.look_m)
    _enqueue(rig, index * WHEEL_PROBES + number, start, end)


@kernel
def _aim_rim_ray(rig: Rig, axes: Axes, index: int, ray: int) -> None:
    radius_m = rig.model.wheels[index].radius_m
    ahead_m = ground.RAY_OFFSETS[ray] * radius_m
    if ray == 1:
        ahead_m = clamp(BRIDGED_M, ahead_m, 0.5 * radius_m)
    ahead = scale(axes[0], ahead_m)
    _aim_down(rig, axes[2], index, ray, sub(ahead, _ground_lag(rig, index)))


@kernel
def _aim_scout(rig: Rig, axes: Axes, index: int) -> None:
    travel = flatten(load(rig.car.velocity), load(rig.probes[index * WHEEL_PROBES].normal))
    margin_s = SCOUT_RADII * rig.model.wheels[index].radius_m / max(length(travel), 1e-3)
    offset = scale(travel, (rig.ticks_left - 1) * TICK_S + margin_s)
    _aim_down(rig, axes[2], index, RIM_RAYS, offset)


@kernel
def _ground_lag(rig: Rig, index: int) -> Vector:
    """How far moving ground has gone in this step. The engine has not moved it there yet."""
    return scale(load(rig.car.wheels[index].ground_velocity), rig.lead_s)


@kernel
def _follow_plane(rig: Rig, axes: Axes, index: int) -> bool:
    """Sets a wheel's hit from the plane that its middle ray last hit.

    Returns false if the wheel has left that plane.
    """
    settings, plane = rig.model.wheels[index], rig.probes[index * WHEEL_PROBES]
    if rig.is_first_tick:
        scout = rig.probes[index * WHEEL_PROBES + RIM_RAYS]
        if not _is_on_plane(scout, plane, settings.radius_m):
            return False
        store(plane.point, load(scout.point))
        store(plane.normal, load(scout.normal))
    face = to_local(axes, load(plane.normal))
    if face[2] < ground.STEEP_UPRIGHT:
        return False
    height_m = dot(sub(load(plane.point), load(rig.mounts[index])), load(plane.normal)) / face[2]
    if height_m > 0.0 or height_m < -settings.travel_m - settings.radius_m - rig.look_m:
        return False
    _stand_on(rig, axes, index, 0, ground.rim_contact(settings, 0, (0.0, 0.0, height_m), face))
    return True


@kernel
def _is_on_plane(probe: Probe, plane: Probe, radius_m: float) -> bool:
    """Whether `probe` hit static ground with the same plane and surface as the hit of `plane`."""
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
def _stand_on_rays(rig: Rig, axes: Axes, index: int) -> None:
    settings = rig.model.wheels[index]
    mount = sub(load(rig.mounts[index]), _ground_lag(rig, index))
    best, best_m, best_contact = -1, ground.NO_GROUND, ZERO
    for ray in range(RIM_RAYS):
        probe = rig.probes[index * WHEEL_PROBES + ray]
        if probe.hit and dot(load(probe.normal), axes[2]) >= ground.MIN_UPRIGHT:
            hit = to_local(axes, sub(load(probe.point), mount))
            contact = ground.rim_contact(settings, ray, hit, to_local(axes, load(probe.normal)))
            height_m = ground.resting_height_m(settings, contact)
            if height_m > best_m:
                best, best_m, best_contact = ray, height_m, contact
    if best >= 0:
        _stand_on(rig, axes, index, best, best_contact)
    else:
        rig.chosen[index] = -1
        ground.set_miss(rig.car, rig.car.wheels[index], settings, axes, TICK_S)


@kernel
def _stand_on(rig: Rig, axes: Axes, index: int, ray: int, contact: Vector) -> None:
    rig.chosen[index] = index * WHEEL_PROBES + ray
    wheel, settings = rig.car.wheels[index], rig.model.wheels[index]
    probe = rig.probes[rig.chosen[index]]
    normal, velocity = load(probe.normal), load(probe.velocity)
    if probe.mass_kg > 0.0:
        velocity = ground.felt_velocity(velocity, probe.mass_kg, rig.model.tune.body.mass_kg)
    reach_m = ground.resting_height_m(settings, contact) + settings.travel_m
    point = add(load(rig.mounts[index]), to_world(axes, contact))
    surface = probe.surface if 0 <= probe.surface < MAX_SURFACES else 0
    ground.follow_curve(wheel, normal, TICK_S)
    ground.set_hit(wheel, settings, reach_m, point, normal, surface, velocity)
