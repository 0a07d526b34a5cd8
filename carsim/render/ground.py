"""A gym's pieces on the GPU."""

from collections.abc import Iterator, Sequence

import moderngl
import numpy as np

from carsim.render import textures
from carsim.render.clusters import Clusters
from carsim.render.gpu import Resources, is_software, set_uniform
from carsim.render.ground_mesh import (
    LAYOUT,
    LONGEST_EDGE_M,
    Triangles,
    split_around,
    triangles_of,
    vertices_of,
)
from carsim.render.space import Vector, length
from carsim.render.view import FAR_M
from carsim.world.gym import Piece
from carsim.world.meshes import Points
from carsim.world.surfaces import Surface

CELL_M = 4000.0
"""Triangles share an origin with the others in their cell, which keeps their floats small."""
CULLED_ABOVE = 1000
"""Triangles in a block. Fewer are drawn sooner than they are tested."""
TEXTURE_PERIOD_M = 256.0
"""Every pattern in ground.glsl and grain.glsl repeats within this."""


def layer_offset(layer: int) -> tuple[float, float]:
    """The polygon offset that lets a layer win over those below: a fraction of a pixel's depth."""
    return -0.04 * layer, -3.0 * layer


def name_textures(program: moderngl.Program) -> None:
    """Sets the uniforms of grain.glsl, for the textures that `GroundRenderer.draw` binds."""
    program["grain"] = 0
    if "patches" in program:
        program["patches"] = 1


class TriangleBlock:
    """Triangles on the GPU, around an origin of their own."""

    def __init__(
        self,
        programs: Sequence[moderngl.Program],
        triangles: Triangles,
        origin: Vector,
        floor_m: float,
    ) -> None:
        self.origin = origin
        self._resources = resources = Resources(programs[0].ctx)
        # Top layers come first, so that what they hide is never shaded.
        triangles = triangles.picked(np.argsort(-triangles.passes, kind="stable"))
        vertices = vertices_of(triangles, origin)
        self.radius_m = float(np.linalg.norm(vertices["position"], axis=2).max())
        buffer = resources.buffer(vertices.view(np.uint8))
        passes, counts = np.unique(triangles.passes, return_counts=True)
        self._passes, self._counts = passes[::-1].tolist(), counts[::-1].tolist()
        self._clusters = self._seen = None
        if len(vertices) > CULLED_ABOVE and is_software(resources.ctx):
            self._clusters = Clusters(vertices["position"], self._counts)
            self._seen = resources.buffer(self._clusters.indices)
        self._lit = resources.array(programs[0], buffer, *LAYOUT, indices=self._seen)
        self._caster = None
        # What lies flat at the very bottom has nothing to shade.
        heights = triangles.corners[..., 2]
        if len(raised := np.flatnonzero(heights.max(axis=1) > floor_m + 0.01)):
            indices = resources.buffer((3 * raised[:, None] + (0, 1, 2)).astype(np.int32))
            self._caster = resources.array(
                programs[1], buffer, "3f 24x", "in_position", indices=indices
            )

    def draw(self, eye: Vector, inward: Points) -> None:
        set_uniform(self._lit.program, "origin", self.origin - eye)
        ctx, counts, first = self._resources.ctx, self._counts, 0
        if self._clusters and self._seen:
            indices, counts = self._clusters.seen(eye - self.origin, inward)
            if not len(indices):
                return
            self._seen.orphan()
            self._seen.write(indices)
        for number, count in zip(self._passes, counts, strict=True):
            layer, closed = divmod(number, 2)
            ctx.polygon_offset = layer_offset(layer)
            ctx.enable_only(moderngl.DEPTH_TEST | (moderngl.CULL_FACE if closed else 0))
            self._lit.render(vertices=3 * count, first=3 * first)
            first += count

    def cast(self, centre: Vector) -> None:
        if self._caster:
            set_uniform(self._caster.program, "origin", self.origin - centre)
            self._caster.render()

    def release(self) -> None:
        self._resources.release()


class GroundBatch:
    """All the pieces' triangles. Very large ones are split afresh as the camera travels."""

    def __init__(self, programs: Sequence[moderngl.Program], triangles: Triangles) -> None:
        self._programs = programs
        self._floor_m = float(triangles.corners[..., 2].min(initial=0.0))
        large = triangles.edges_m().max(axis=1) > LONGEST_EDGE_M
        self._large, small = triangles.picked(large), triangles.picked(~large)
        self.split: TriangleBlock | None = None
        self.blocks = []
        cells = np.round(small.corners[:, 0, :3] / CELL_M) @ (1, 2**12, 2**24)
        for cell in np.unique(cells):
            part = small.picked(cells == cell)
            origin = part.corners[:, 0, :3].mean(axis=0).round()
            self.blocks.append(TriangleBlock(programs, part, origin, self._floor_m))

    def approach(self, eye: Vector) -> None:
        stale = self.split is None or length(eye - self.split.origin) > LONGEST_EDGE_M
        if stale and len(self._large.corners):
            if self.split:
                self.split.release()
            triangles = split_around(self._large, eye)
            self.split = TriangleBlock(self._programs, triangles, eye.round(), self._floor_m)

    def __iter__(self) -> Iterator[TriangleBlock]:
        return filter(None, (*self.blocks, self.split))

    def release(self) -> None:
        for block in self:
            block.release()


class GroundRenderer:
    def __init__(self, resources: Resources, fine_textures: bool) -> None:
        self.program = resources.program("ground", "sun_shadow", "grain")
        self.caster = resources.program("caster")
        self._grain = resources.texture(textures.ground_grain(0))
        self._patches = resources.texture(textures.ground_patches(0))
        if not fine_textures:
            self._grain.filter = moderngl.NEAREST_MIPMAP_NEAREST, moderngl.NEAREST
        name_textures(self.program)
        self._batch: GroundBatch | None = None
        self.revision = 0
        """Grows with every change of the pieces."""

    def show(self, pieces: Sequence[Piece], surfaces: Sequence[Surface]) -> None:
        """Of two coplanar pieces, the later wins."""
        self.release()
        if pieces := [piece for piece in pieces if len(piece.mesh.faces)]:
            self._batch = GroundBatch((self.program, self.caster), triangles_of(pieces, surfaces))

    def draw(self, eye: Vector, inward: Points) -> None:
        """Takes `View.inward`. Leaves its textures in use."""
        self._grain.use(0)
        self._patches.use(1)
        set_uniform(self.program, "eye_in_pattern", eye % TEXTURE_PERIOD_M)
        for block in self._near(eye, FAR_M):
            block.draw(eye, inward)

    def cast(self, centre: Vector, reach_m: float) -> None:
        """Draws depth alone, for the sun's shadows."""
        for block in self._near(centre, reach_m):
            block.cast(centre)

    def approach(self, eye: Vector) -> None:
        """Call it before drawing from a new place."""
        if self._batch:
            self._batch.approach(eye)

    def release(self) -> None:
        if self._batch:
            self._batch.release()
        self._batch, self.revision = None, self.revision + 1

    def _near(self, point: Vector, reach_m: float) -> Iterator[TriangleBlock]:
        for block in self._batch or ():
            if length(block.origin - point) < block.radius_m + reach_m:
                yield block
