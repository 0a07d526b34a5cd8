"""A model of a park: an oval road with a jump, a dirt corner and a frozen pond."""

import math
from collections.abc import Iterator

import numpy as np

from carsim.media.examples.scene import ExamplePart
from carsim.world.gym import Mesh
from carsim.world.meshes import joined, moved, turned
from carsim.world.shapes import box, cone, hill, plane, ramp, ring
from carsim.world.solids import barrel

STRAIGHT_M, BEND_M, WIDTH_M = 200.0, 45.0, 14.0
RAMP_AT_M = 60.0
TREES = 90


def level_parts() -> Iterator[ExamplePart]:
    middle = STRAIGHT_M / 2, BEND_M
    hills = [moved(hill(150, 110, 9), (x, y, 0)) for x, y in ((360, 120), (130, 220), (330, -110))]
    field = joined([moved(plane(900, 700), (*middle, -0.03)), *hills])
    straights = [moved(plane(STRAIGHT_M, WIDTH_M), (middle[0], y, 0)) for y in (0, 2 * BEND_M)]
    bend = ring(BEND_M, WIDTH_M, 180)
    road = joined([*straights, moved(bend, (STRAIGHT_M, BEND_M, 0))])
    dirt = moved(turned(bend, (0, 0, 180)), (0, BEND_M, 0))
    dashes = [
        moved(plane(3, 0.25), (x, y, 0.01))
        for x in range(4, int(STRAIGHT_M), 8)
        for y in (0, 2 * BEND_M)
    ]
    jump = moved(ramp(12, 8, 2.2, 0, 0, 0), (RAMP_AT_M, 0, 0))
    yield ExamplePart("Field", "Grass", (104, 160, 72), field)
    yield ExamplePart("Oval", "Road", (88, 90, 98), road)
    yield ExamplePart("Lines", "LineDecal", (240, 240, 232), joined(dashes))
    yield ExamplePart("Corner", "Dirt", (160, 118, 76), dirt)
    yield ExamplePart("Jump", "Ramp", (240, 140, 40), jump)
    yield ExamplePart("Spawn", "Road", (88, 90, 98), moved(plane(1, 1), (8, 0, 0)))
    # No name says that it is frozen. The tutorial has its reader correct that guess.
    yield ExamplePart("Pond", "Pond", (176, 222, 240), moved(barrel(28, 0.04), (*middle, -0.02)))
    yield ExamplePart(
        "Trunks", "Bark", (105, 75, 50), _on_trees(moved(box(0.6, 0.6, 2), (0, 0, 1)))
    )
    yield ExamplePart("Crowns", "Leaves", (44, 112, 62), _on_trees(moved(cone(2.6, 7), (0, 0, 2))))


def _on_trees(part: Mesh) -> Mesh:
    """They stand around the oval, clear of the road."""
    random, copies = np.random.default_rng(0), []
    for angle in np.linspace(0, math.tau, TREES, endpoint=False):
        out_m = BEND_M + random.uniform(16, 40)
        x = STRAIGHT_M / 2 * (1 + np.clip(1.5 * math.cos(angle), -1, 1))
        way = np.array([math.cos(angle) ** 5, math.sin(angle)])
        copies.append(moved(part, (*((x, BEND_M) + out_m * way / np.linalg.norm(way)), 0)))
    return joined(copies)
