"""Draws a gym's pieces."""

from collections.abc import Iterator, Sequence

import moderngl
import numpy as np

from carsim.render.gpu import Resources, set_uniform
from carsim.render.ground_block import Prepare, TriangleBlock
from carsim.render.ground_mesh import LONGEST_EDGE_M, Triangles, split_around, triangles_of
from carsim.render.ground_programs import GroundPrograms
from carsim.render.paints import Coating
from carsim.render.space import Matrix, Vector, length
from carsim.render.view import FAR_M, Sight
from carsim.world.gym import Piece
from carsim.world.surfaces import Surface

CELL_M = 4000.0
"""Triangles in one cell of this size share an origin."""
TEXTURE_PERIOD_M = 256.0
"""Every pattern in ground.glsl and grain.glsl repeats within this."""


class GroundBatch:
    """All the pieces' triangles. Very large ones are split again as the camera moves."""

    def __init__(self, programs: GroundPrograms, triangles: Triangles) -> None:
        self._programs = programs
        low, high = triangles.boxes
        self._floor_m = float(low[2].min())
        large = ((high - low) ** 2).sum(axis=0) > LONGEST_EDGE_M**2
        self._large = triangles.picked(large)
        self.split: TriangleBlock | None = None
        self.blocks = []
        cells = (1, 2**12, 2**24) @ np.round(low / CELL_M)
        for cell in np.unique(cells[~large]):
            part = triangles.picked((cells == cell) & ~large)
            origin = part.positions.mean(axis=0).round()
            self.blocks.append(TriangleBlock(programs, part, origin, self._floor_m))

    def approach(self, eye: Vector) -> None:
        stale = self.split is None or length(eye - self.split.origin) > LONGEST_EDGE_M
        if stale and len(self._large.faces):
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
        self.programs = GroundPrograms(resources, fine_textures)
        self._batch: GroundBatch | None = None
        self.revision = 0
        """Grows with every change of the pieces."""
        self.drawn = 0
        """Triangles in the last picture."""

    def show(self, pieces: Sequence[Piece], surfaces: Sequence[Surface]) -> None:
        """Of two coplanar pieces, the later wins."""
        self.release()
        coatings: Sequence[Coating] = ()
        if pieces := [piece for piece in pieces if piece.visible and len(piece.mesh.faces)]:
            triangles = triangles_of(pieces, surfaces)
            self._batch = GroundBatch(self.programs, triangles)
            coatings = triangles.coatings
        self.programs.images.hold(coatings)

    def draw(self, sight: Sight, light: Prepare) -> None:
        """`light` sets a program's uniforms of sun_shadow.glsl."""
        prepare = _preparing(sight.eye, light)
        self.drawn = sum(block.draw(sight, prepare) for block in self._near(sight.eye, FAR_M))

    def draw_veils(self, sight: Sight, light: Prepare) -> None:
        """Blends in what is translucent, with the blend function that is set."""
        for block in self._near(sight.eye, FAR_M):
            block.draw_veils(sight, _preparing(sight.eye, light))

    def cast(self, centre: Vector, reach_m: float, to_map: Matrix) -> None:
        """Draws only depth, for the sun's shadows."""
        for block in self._near(centre, reach_m):
            block.cast(centre, to_map)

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


def _preparing(eye: Vector, light: Prepare) -> Prepare:
    def prepare(program: moderngl.Program) -> None:
        if "sun_map" in program:
            light(program)
        if "eye_in_pattern" in program:
            set_uniform(program, "eye_in_pattern", eye % TEXTURE_PERIOD_M)

    return prepare
