"""Collision data of the moving bodies (solids): each car and each prop, in its own frame."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from carsim.collision.ground import Triangle, build_ground, join_grounds
from carsim.compiler import Records, kernel
from carsim.records import Array, Struct, Vector3
from carsim.vector import Axes, Vector, add, cross, dot, load, sub, to_local, to_world
from carsim.world.gym import Mesh, Piece, Prop
from carsim.world.meshes import doubled_areas, faceted, fan, grid_faces, points
from carsim.world.solids import inertia_per_kg

AIR_KGPM3 = 1.2
DRAG_COEFFICIENT = 0.8


class Solid(Struct):
    mass_kg: float
    inertia: Vector3  # kg·m²
    friction: float
    bounce: float
    drag_per_m: float  # deceleration over the square of speed
    rolls: bool
    leaps: bool  # it flies up when a car hits it
    box_centre: Vector3  # of the box around it
    box_half: Vector3
    radius_m: float  # of the ball around it, from the centre of mass
    first_node: int
    last_node: int  # one past its last node; `last_triangle` is likewise one past the end
    first_triangle: int
    last_triangle: int


class SolidSet(NamedTuple):
    records: Records
    nodes: Records
    triangles: Records
    hulls: tuple[Mesh, ...]


def build_solids(props: Sequence[Prop], models: Records) -> SolidSet:
    """The props, then the cars."""
    hulls = (*(prop.hull for prop in props), *map(car_outline, models["hull"]["spheres"]))
    numbers = {hull: number for number, hull in enumerate(dict.fromkeys(hulls))}
    trees = [build_ground([Piece("prop", hull)]) for hull in numbers]
    shapes: Records = np.zeros(len(trees), Solid.dtype)
    for name, part in (("node", 0), ("triangle", 1)):
        counts = [len(tree[part]) for tree in trees]
        shapes[f"last_{name}"] = np.cumsum(counts)
        shapes[f"first_{name}"] = shapes[f"last_{name}"] - counts
    for hull, shape in zip(numbers, shapes, strict=True):
        low, high = hull.vertices.min(axis=0), hull.vertices.max(axis=0)
        shape["box_centre"], shape["box_half"] = (high + low) / 2, (high - low) / 2
        shape["radius_m"] = np.linalg.norm(hull.vertices, axis=1).max()
        shape["inertia"] = inertia_per_kg(hull)
        # On average, a tumbling convex body shows a quarter of its surface to the wind.
        area_m2 = np.linalg.norm(doubled_areas(hull.vertices[hull.faces]), axis=1).sum() / 8
        shape["drag_per_m"] = 0.5 * AIR_KGPM3 * DRAG_COEFFICIENT * area_m2
    records = shapes[[numbers[hull] for hull in hulls]]
    loose, cars, tunes = records[: len(props)], records[len(props) :], models["tune"]
    for name in ("mass_kg", "friction", "bounce"):
        loose[name] = [getattr(prop, name) for prop in props]
    loose["rolls"] = [prop.kind != "box" for prop in props]
    loose["leaps"] = [prop.kind == "cone" for prop in props]
    cars["mass_kg"], cars["friction"] = tunes["body"]["mass_kg"], tunes["body"]["friction"]
    cars["inertia"], cars["bounce"] = models["inertia"], 1.0  # so the prop's own bounce counts
    records["inertia"] *= records["mass_kg"][:, None]
    records["drag_per_m"] /= records["mass_kg"]
    return SolidSet(records, *join_grounds(trees), hulls)


def car_outline(spheres: Records) -> Mesh:
    """The convex shape around a hull's spheres. Equal hulls get the same object."""
    return _outline(spheres.tobytes(), spheres.dtype)


@lru_cache(maxsize=256)
def _outline(data: bytes, dtype: np.dtype[np.void]) -> Mesh:
    """Four rings of eight corners: under the floor, below and above the bumpers, on the roof."""
    spheres, side = np.frombuffer(data, dtype), np.tan(np.pi / 8)
    x = np.array([1, side, -side, -1, -1, -side, side, 1, 1])
    y = np.array([side, 1, 1, side, -side, -1, -1, -side, side])
    out, up = np.array([[side], [1], [1], [side]]), np.array([[-1], [-side], [side], [1]])
    directions = points(out * x, out * y, up)
    # The end rings belong to the lowest and the highest spheres, and the others to the widest.
    chosen = (points(out**8 * x, out**8 * y, up**9) @ spheres["centre"].T).argmax(axis=-1)
    rings = spheres["centre"][chosen] + spheres["radius_m"][chosen, None] * directions
    sides = rings.reshape(-1, 3)[grid_faces(4, 9)[:, ::-1]]
    return faceted(np.concatenate([fan(rings[0, :0:-1]), sides, fan(rings[-1, :-1])]))


@kernel
def point_velocity(centre: Vector, velocity: Vector, spin: Vector, point: Vector) -> Vector:
    return add(velocity, cross(spin, sub(point, centre)))


@kernel
def box_gap_m(
    one: Solid, place: Vector, axes: Axes, other: Solid, other_place: Vector, other_axes: Axes
) -> float:
    """The gap between two solids' boxes, along their face normals. The true gap is no smaller."""
    offset = sub(
        add(place, to_world(axes, load(one.box_centre))),
        add(other_place, to_world(other_axes, load(other.box_centre))),
    )
    gap_m = -1e30
    for axis in axes + other_axes:
        reach_m = box_reach_m(one, axes, axis) + box_reach_m(other, other_axes, axis)
        gap_m = max(gap_m, abs(dot(offset, axis)) - reach_m)
    return gap_m


@kernel
def box_reach_m(solid: Solid, axes: Axes, direction: Vector) -> float:
    x, y, z = to_local(axes, direction)
    return dot((abs(x), abs(y), abs(z)), load(solid.box_half))


@kernel
def span_inside(
    solid: Solid, triangles: Array[Triangle], origin: Vector, direction: Vector, inset_m: float
) -> tuple[float, float]:
    """Where a line enters a solid and where it leaves, in the solid's frame.

    For a miss, it leaves before it enters.
    """
    enters, leaves = -1e30, 1e30
    for number in range(solid.first_triangle, solid.last_triangle):
        normal = load(triangles[number].normal)
        depth_m = dot(sub(load(triangles[number].a), origin), normal) - inset_m
        rate = dot(direction, normal)
        if rate > 1e-12:
            leaves = min(leaves, depth_m / rate)
        elif rate < -1e-12:
            enters = max(enters, depth_m / rate)
        elif depth_m < 0.0:
            return 1e30, -1e30
        if enters > leaves:
            break
    return enters, leaves
