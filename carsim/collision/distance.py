"""Closest points: on a triangle, and between the hull and an edge."""

from carsim.car.hull import Hull
from carsim.compiler import kernel
from carsim.vector import Vector, along, clamp, cross, dot, load, scale, sub

MAX_ITERATIONS = 16


@kernel
def blend(weights: Vector, a: Vector, b: Vector, c: Vector) -> Vector:
    return along(along(scale(a, weights[0]), b, weights[1]), c, weights[2])


@kernel
def nearest_weights(a: Vector, b: Vector, c: Vector) -> Vector:
    """Barycentric weights of the point of a triangle nearest to the origin.

    The triangle may be degenerate.
    """
    normal = cross(sub(b, a), sub(c, a))
    area = dot(normal, normal)
    if area > 1e-20:
        of_a, of_b = dot(cross(b, c), normal) / area, dot(cross(c, a), normal) / area
        if min(of_a, of_b, 1.0 - of_a - of_b) >= 0.0:
            return (of_a, of_b, 1.0 - of_a - of_b)
    ab, ab_m2 = _nearest_share(a, b)
    bc, bc_m2 = _nearest_share(b, c)
    ca, ca_m2 = _nearest_share(c, a)
    if ab_m2 <= min(bc_m2, ca_m2):
        return (1.0 - ab, ab, 0.0)
    return (0.0, 1.0 - bc, bc) if bc_m2 <= ca_m2 else (ca, 0.0, 1.0 - ca)


@kernel
def _nearest_share(start: Vector, end: Vector) -> tuple[float, float]:
    """The fraction along a segment that is nearest to the origin, and the squared distance."""
    span = sub(end, start)
    share = clamp(-dot(start, span) / max(dot(span, span), 1e-30), 0.0, 1.0)
    point = along(start, span, share)
    return share, dot(point, point)


@kernel
def hull_to_edge(hull: Hull, start: Vector, end: Vector) -> tuple[Vector, Vector]:
    """The nearest point of the hull's core, and the vector to it from the edge, by GJK.

    The core is the convex hull of the spheres' centres. The vector is zero if the edge passes
    through the core.
    """
    core_a = core_b = core_c = core = load(hull.spheres[0].centre)
    a = b = c = way = sub(core, start)
    for _ in range(MAX_ITERATIONS):
        corner = furthest_centre(hull, scale(way, -1.0))
        new = sub(corner, start if dot(start, way) > dot(end, way) else end)
        best_m2 = dot(way, way)
        if best_m2 - dot(way, new) <= 1e-9 * best_m2:
            return core, way
        # The new corner replaces whichever old one leaves the nearest triangle.
        replaced, best_weights = -1, (1.0, 0.0, 0.0)
        for index in range(3):
            x, y, z = new if index == 0 else a, new if index == 1 else b, new if index == 2 else c
            weights = nearest_weights(x, y, z)
            point = blend(weights, x, y, z)
            if dot(point, point) < best_m2:
                best_m2, replaced, best_weights = dot(point, point), index, weights
        if replaced < 0:
            return core, way if dot(way, new) > 0.0 else (0.0, 0.0, 0.0)
        if replaced == 0:
            a, core_a = new, corner
        elif replaced == 1:
            b, core_b = new, corner
        else:
            c, core_c = new, corner
        way, core = blend(best_weights, a, b, c), blend(best_weights, core_a, core_b, core_c)
    return core, way


@kernel
def furthest_centre(hull: Hull, direction: Vector) -> Vector:
    best = load(hull.spheres[0].centre)
    for sphere in hull.spheres:
        if dot(load(sphere.centre), direction) > dot(best, direction):
            best = load(sphere.centre)
    return best
