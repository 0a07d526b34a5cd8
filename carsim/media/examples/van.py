"""A model of a van, with named wheels."""

from collections.abc import Iterator

import numpy as np

from carsim.media.examples.scene import ExamplePart
from carsim.world.gym import Mesh, Point
from carsim.world.meshes import faceted, joined, moved, turned
from carsim.world.shapes import box
from carsim.world.solids import barrel, convex_hull

WHEEL_RADIUS_M = 0.38
HUBS = {
    "front_left": (1.35, 0.82),
    "front_right": (1.35, -0.82),
    "rear_left": (-1.25, 0.82),
    "rear_right": (-1.25, -0.82),
}
TEAL, CREAM, GLASS, BLACK = (20, 160, 170), (245, 238, 215), (35, 55, 80), (38, 38, 42)
STEEL, YELLOW, RED = (190, 195, 200), (255, 235, 150), (220, 40, 35)


def van_parts() -> Iterator[ExamplePart]:
    body = _slab(1.7, (-2.05, 0.35), (2.05, 0.35), (2.1, 0.9), (1.45, 1.15), (-2.05, 1.15))
    cabin = _slab(1.6, (-2.02, 1.15), (1.4, 1.15), (0.95, 1.7), (-1.92, 1.7))
    roof = _slab(1.66, (-1.98, 1.7), (1.02, 1.7), (0.8, 1.84), (-1.85, 1.84))
    pillars = [_pair((0.16, 0.06, 0.55), (x_m, 0.8, 1.425)) for x_m in (-1.9, -0.85, 0.2)]
    bumpers = [moved(box(0.16, 1.74, 0.16), (x_m, 0, 0.43)) for x_m in (2.1, -2.08)]
    yield ExamplePart("body", "Paint", TEAL, body)
    yield ExamplePart("windows", "Glass", GLASS, cabin)
    yield ExamplePart("roof", "Roof", CREAM, joined([roof, *pillars]))
    yield ExamplePart("bumpers", "Steel", STEEL, joined(bumpers))
    yield ExamplePart("headlights", "Lamp", YELLOW, _pair((0.08, 0.3, 0.16), (2.08, 0.58, 0.76)))
    yield ExamplePart("tail_lights", "RedLamp", RED, _pair((0.06, 0.16, 0.3), (-2.05, 0.7, 0.88)))
    for name, hub in HUBS.items():
        tire = turned(barrel(WHEEL_RADIUS_M, 0.28), (90, 0, 0))
        spokes = joined([box(0.46, 0.3, 0.1), box(0.1, 0.3, 0.46)])
        yield ExamplePart(f"wheel_{name}", "Rubber", BLACK, moved(tire, (*hub, WHEEL_RADIUS_M)))
        yield ExamplePart(f"spokes_{name}", "Steel", STEEL, moved(spokes, (*hub, WHEEL_RADIUS_M)))


def _slab(width_m: float, *outline: tuple[float, float]) -> Mesh:
    """The outline is seen from the side, as x and z."""
    corners = [(x, side * width_m / 2, z) for side in (-1, 1) for x, z in outline]
    return convex_hull(faceted(np.array([[corners[0], corners[1], each] for each in corners[2:]])))


def _pair(size: Point, left: Point) -> Mesh:
    x, y, z = left
    return joined([moved(box(*size), (x, side * y, z)) for side in (-1, 1)])
