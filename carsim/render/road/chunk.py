"""One chunk of road on the GPU."""

from itertools import product

import moderngl
import numpy as np

from carsim.render.gpu import Resources
from carsim.render.road import paving, scenery, signs
from carsim.render.road.faces import triangles
from carsim.world.meshes import Points
from carsim.world.road.land import LEFT_VERGE, RIGHT_VERGE, land_of
from carsim.world.road.road import Road

TALLEST_M = 20.0


class ChunkResources:
    """What all chunks share."""

    def __init__(self, resources: Resources, caster: moderngl.Program) -> None:
        self.terrain = resources.program("terrain", "sun_shadow", "grain", "country")
        self.roadway = resources.program("roadway", "sun_shadow", "grain", "country")
        self.scenery = resources.program("scenery", "country")
        cutting = resources.keep(resources.child(CUTAWAY=True))
        self.cut_scenery = cutting.program("scenery", "country", "cutaway")
        """Slower in software, and so only for what stands near the line of sight to the car."""
        self.signs = resources.program("signs", "country")
        self.caster = caster
        self.indices = {
            key: resources.buffer(triangles(*key))
            for key in product(("terrain", "roadway"), (False, True))
        }


class Chunk:
    def __init__(self, shared: ChunkResources, road: Road, number: int) -> None:
        land = land_of(road, number)
        self.number = number
        self.origin = land.origin
        self.box = _box(land.points)
        """The middle and the half size of all of it, in the world's frame."""
        self.box[0] += land.origin
        self.core = _box(land.points[:, RIGHT_VERGE - 1 : LEFT_VERGE + 2])
        """The same for the road and the ground next to it."""
        self.core[0] += land.origin
        self._resources = resources = Resources(shared.caster.ctx)
        self.arrays: dict[str, moderngl.VertexArray] = {}
        """By part. A part with nothing in it is missing."""
        self.corners: dict[str, Points] = {}
        """For each part of the scenery, x and y of a corner of each face, from the origin."""

        layout: tuple[str, ...]
        for part, program, vertices, layout in (
            ("terrain", shared.terrain, paving.terrain_vertices(land), paving.TERRAIN_LAYOUT),
            ("roadway", shared.roadway, paving.roadway_vertices(land, road.surfaces),
             paving.ROADWAY_LAYOUT),
        ):  # fmt: skip
            buffer = resources.buffer(vertices)
            for name, coarse in ((part, False), (f"coarse {part}", True)):
                indices = shared.indices[part, coarse]
                self.arrays[name] = resources.array(program, buffer, *layout, indices=indices)

        trees, small_things = scenery.scenery_vertices(land)
        for part, program, vertices, layout in (
            ("trees", shared.scenery, trees, scenery.LAYOUT),
            ("small things", shared.scenery, small_things, scenery.LAYOUT),
            ("signs", shared.signs, signs.sign_vertices(land), signs.LAYOUT),
        ):
            if len(vertices):
                buffer = resources.buffer(vertices)
                self.arrays[part] = resources.array(program, buffer, *layout)
                if program is shared.scenery:
                    self.arrays[f"cut {part}"] = resources.array(
                        shared.cut_scenery, buffer, *layout
                    )
                    self.corners[part] = vertices[::3, :2].astype(float)
                depth = f"3f {4 * (vertices.shape[1] - 3)}x"
                self.arrays[f"shadow of {part}"] = resources.array(
                    shared.caster, buffer, depth, "in_position"
                )

    def is_near(self, part: str, middle: Points, radius_m: float) -> bool:
        """Whether some of this part of the scenery stands within a circle."""
        if part not in self.corners:
            return False
        x, y = (self.corners[part] - (middle - self.origin)[:2]).T
        return bool((x * x + y * y).min() < radius_m**2)

    def release(self) -> None:
        self._resources.release()


def _box(points: Points) -> Points:
    low, high = points.min(axis=(0, 1)) - TALLEST_M, points.max(axis=(0, 1)) + TALLEST_M
    return np.array([(low + high) / 2, (high - low) / 2])
