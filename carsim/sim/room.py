"""Whether a car has room somewhere: to stand on four wheels, and to drive away."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from carsim.car.model import Model
from carsim.car.placing import ride_height_m
from carsim.compiler import Records
from carsim.sim.boxes import Boxes, OrientedBox
from carsim.sim.placement import Site, site_near, site_on
from carsim.sim.terrain import Terrain
from carsim.vector import UP, Vector, add, along, scale, to_world

RUN_LENGTHS = 2
"""A car can drive away if the way ahead is clear for this many of its lengths."""
MARGIN = 0.05
"""Free space around the car, as a share of its width."""
FAR_M = 1e6

_LOOKOUTS = 12
"""The most places to look for a way out from. A single one would fail in a bent tunnel."""
# These directions avoid the axes, where rays would run along the edges of meshes.
_AROUND = [(math.cos(turn), math.sin(turn), 0.0) for turn in np.arange(0.013, math.tau, 0.3927)]
_OVERHEAD = (0.0013, 0.0007, 1.0)


class Footprint(NamedTuple):
    """The sizes that are needed to place a car. Heights are from the ground, at rest."""

    model: Model
    length_m: float
    width_m: float
    height_m: float
    low: Vector
    high: Vector
    """The corners of the box around the hull and the wheels."""
    wheels: Sequence[Vector]
    wheel_radius_m: float
    wheel_width_m: float
    slack_m: float
    """How uneven the ground may be while all four wheels still reach it."""

    def box(self, site: Site, from_m: float, margin_m: float) -> OrientedBox:
        """The car's bounding box at a site, from the height `from_m` upward."""
        (back, right, _), (front, left, top) = self.low, self.high
        top += margin_m
        middle = ((front + back) / 2, (left + right) / 2, (top + from_m) / 2)
        half = ((front - back) / 2 + margin_m, (left - right) / 2 + margin_m, (top - from_m) / 2)
        return OrientedBox(add(site.point, to_world(site.axes, middle)), site.axes, half)


def footprint_of(model: Model, gravity_mps2: float) -> Footprint:
    size, ride_m = model.dimensions, float(ride_height_m(model, gravity_mps2))
    wheels: Records = model.wheels
    radius_m, tire_m = float(size.wheel_radius_m), float(size.wheel_width_m)
    contacts = wheels["mount"] * (1.0, 1.0, 0.0)
    centre, half = np.array(model.hull.box_centre), np.array(model.hull.box_half)
    centre[2] += ride_m
    tire = np.array([radius_m, tire_m / 2, 0.0])
    corners = np.vstack([centre - half, centre + half, contacts - tire, contacts + tire])
    sag_m = radius_m + float(wheels["travel_m"][0] - wheels["mount"][0, 2]) - ride_m
    return Footprint(
        model,
        *(float(size.length_m), float(size.width_m), float(size.height_m)),
        *(tuple(corners.min(axis=0).tolist()), tuple(corners.max(axis=0).tolist())),
        [(x, y, z) for x, y, z in contacts.tolist()],
        *(radius_m, tire_m),
        min(max(0.5 * sag_m, 0.02 * radius_m), 0.15 * radius_m),
    )


class Room:
    """Tests where one car fits, among the ground and the `bodies` (other cars and props)."""

    def __init__(self, terrain: Terrain, bodies: Boxes, car: Footprint) -> None:
        self.car, self.ray = car, terrain.ray
        self._terrain, self._bodies = terrain, bodies

    def site_near(self, point: Vector, heading: Vector) -> Site | None:
        return site_near(point, heading, self.car.model, self.ray)

    def can_stand(self, site: Site) -> bool:
        """Whether all four wheels reach the ground, with nothing against body or tires."""
        car = self.car
        half = (car.wheel_radius_m, car.wheel_width_m / 2, car.wheel_radius_m / 2)
        hubs = (add(wheel, (0.0, 0.0, half[2] + 2 * car.slack_m)) for wheel in car.wheels)
        tires = (
            OrientedBox(add(site.point, to_world(site.axes, hub)), site.axes, half) for hub in hubs
        )
        return self._can_pass(site, car.slack_m) and not any(map(self._terrain.meets, tires))

    def can_leave(self, site: Site) -> bool:
        car = self.car
        for _ in range(3 * RUN_LENGTHS):
            ahead, _, up = site.axes
            above = along(along(site.point, ahead, car.length_m / 3), up, car.high[2])
            down = scale(up, -1.0)
            hit = self.ray(above, down, 2 * car.high[2])
            if hit is None or abs(hit.distance_m - car.high[2]) > car.wheel_radius_m:
                return False
            site = site_on(along(above, down, hit.distance_m), hit.normal, ahead)
            if not self._can_pass(site, 0.5 * car.wheel_radius_m):
                return False
        return True

    def is_taken(self, site: Site) -> bool:
        """Whether another car or a prop is at the site."""
        return self._bodies.meet(self.car.box(site, 0.0, 0.0))

    def is_blocked(self, site: Site) -> bool:
        """Whether the ground cuts through the body. A bump, or a wall close by, doesn't count."""
        car = self.car
        return self._terrain.meets(car.box(site, 0.4 * car.high[2], -MARGIN * car.width_m))

    def is_buried(self, point: Vector) -> bool:
        """Whether a car on this ground would be inside a piece, or under one that is too low."""
        ceiling = self.ray(along(point, UP, 1e-3), UP, self.car.high[2])
        return ceiling is not None or self._is_inside(along(point, UP, 0.5 * self.car.high[2]))

    def level_above(self, point: Vector) -> Vector | None:
        """The first ground straight above a point on which a car would not be buried."""
        while hit := self.ray(along(point, UP, 1e-3), UP, FAR_M):
            point = along(point, UP, hit.distance_m + 1e-3)
            if not self.is_buried(point):
                return point
        return None

    def _can_pass(self, site: Site, uneven_m: float) -> bool:
        car, up = self.car, site.axes[2]
        reach_m = car.wheel_radius_m
        for wheel in car.wheels:
            hub = along(add(site.point, to_world(site.axes, wheel)), up, reach_m)
            hit = self.ray(hub, scale(up, -1.0), reach_m + uneven_m)
            if hit is None or hit.distance_m < reach_m - uneven_m:
                return False
        margin_m = MARGIN * car.width_m
        if self._terrain.meets(car.box(site, 0.5 * reach_m, margin_m)):
            return False
        return not self._bodies.meet(car.box(site, 0.0, margin_m))

    def _is_inside(self, point: Vector) -> bool:
        """Pieces are hollow. From inside one, every ray exits more faces than it enters."""
        if self._terrain.exits(point, _OVERHEAD) <= 0:
            return False
        visited: list[Vector] = []
        seen: list[Vector] = []
        while len(visited) < _LOOKOUTS:
            visited.append(point)
            for way in _AROUND:
                if self._terrain.exits(point, way) <= 0:
                    return False
                if wall := self.ray(point, way, FAR_M):
                    seen.append(along(point, way, 0.7 * wall.distance_m))
            gaps = np.linalg.norm(np.array(seen)[:, None] - visited, axis=2).min(axis=1)
            point = seen[gaps.argmax()]
        return True
