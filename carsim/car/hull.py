"""The car's collision shape: the convex hull of twelve equal spheres.

The spheres are at the corners of the bumpers, the floor and the roof. The hull has no gaps for a
pole to enter, and its round corners slide over a mesh where a box would snag. The floor clears the
ground at full compression, and the bumpers clear a 30° ramp.
"""

from typing import Annotated

from carsim.car.size import STANDARD, Size
from carsim.compiler import kernel
from carsim.records import Array, Struct, Vector3
from carsim.vector import Vector, add, clamp, length, load, ramp, store

BOX_INSET = 0.12
"""How far the filler boxes are inside the hull, as a share of the spheres' radius."""

_STANDARD_BOX = (STANDARD.length_m, STANDARD.width_m, STANDARD.height_m)
_STANDARD_RADIUS_M = STANDARD.wheel_radius_m


class Sphere(Struct):
    centre: Vector3
    radius_m: float


class Filler(Struct):
    """A box just inside the hull, for an engine whose convex shapes cannot be rounded."""

    centre: Vector3
    half: Vector3


class Hull(Struct):
    spheres: Annotated[Array[Sphere], 12]
    fillers: Annotated[Array[Filler], 4]
    rounding_m: float  # the spheres' radius
    climb_z_m: float  # an edge below this passes under the bumper, and one above it is a wall
    box_centre: Vector3  # the centre of the hull's bounding box
    box_half: Vector3
    radius_m: float  # the radius of a sphere around that box, from the centre of mass


@kernel
def fit_hull(hull: Hull, size: Size, origin: Vector, reach_m: float, outside_m: float) -> None:
    """Sizes the hull.

    The wheels extend `reach_m` ahead of the origin and `outside_m` to its side.
    """
    x, wheel = size.length_m / _STANDARD_BOX[0], size.wheel_radius_m / _STANDARD_RADIUS_M
    y, z = size.width_m / _STANDARD_BOX[1], size.height_m / _STANDARD_BOX[2]
    r = hull.rounding_m = 0.36 * min(x, y, z)
    nose, side = max(2.08 * x, reach_m) - r, max(0.9 * y, outside_m) - r
    belly = r - 0.24 * min(z, wheel)
    bumper, roof = belly + 0.17 * min(z, wheel), belly + 1.14 * z - 2.0 * r
    keel = clamp(0.5 * size.wheelbase_m + 0.08 * wheel - r, 0.1 * nose, nose)
    # A coupé has a small roof. A body as high as it is wide is a van, so make it a box.
    boxy = ramp(size.height_m / size.width_m, 0.7, 1.1)
    roof_front, roof_back = 0.25 * x + (nose - 0.25 * x) * boxy, -0.8 * x + (0.8 * x - nose) * boxy
    roof_side = (0.6 + 0.4 * boxy) * (0.9 * y - r)
    for index in range(4):
        ahead, left = 1.0 if index < 2 else -1.0, -1.0 if index % 2 else 1.0
        store(hull.spheres[index].centre, add(origin, (ahead * nose, left * side, bumper)))
        store(hull.spheres[4 + index].centre, add(origin, (ahead * keel, left * side, belly)))
        roof_x = roof_front if index < 2 else roof_back
        store(hull.spheres[8 + index].centre, add(origin, (roof_x, left * roof_side, roof)))
    for sphere in hull.spheres:
        sphere.radius_m = r
    hull.climb_z_m = origin[2] + bumper - 0.9 * r

    deep, rise = r * (1.0 - BOX_INSET), 0.3 * r
    _span(hull.fillers[0], -nose - deep, nose + deep, side, bumper - rise, bumper + rise)
    _span(hull.fillers[1], -nose, nose, side + deep, bumper - rise, bumper + rise)
    _span(hull.fillers[2], -keel, keel, side, belly - deep, bumper + deep)
    _span(hull.fillers[3], roof_back, roof_front, roof_side, bumper, roof + deep)
    for box in hull.fillers:
        store(box.centre, add(origin, load(box.centre)))
    store(hull.box_centre, add(origin, (0.0, 0.0, 0.5 * (roof + belly))))
    store(hull.box_half, (nose + r, side + r, 0.5 * (roof - belly) + r))
    centre = load(hull.box_centre)
    hull.radius_m = length(add(load(hull.box_half), (abs(centre[0]), 0.0, abs(centre[2]))))


@kernel
def _span(box: Filler, back: float, front: float, side: float, low: float, high: float) -> None:
    store(box.centre, (0.5 * (front + back), 0.0, 0.5 * (high + low)))
    store(box.half, (0.5 * (front - back), side, 0.5 * (high - low)))
