"""Some of a gym's triangles on the GPU, and the choice of those that a picture needs."""

from collections.abc import Callable

import moderngl
import numpy as np

from carsim.render.clusters import SIZE, Clusters, Numbers, spatial_order
from carsim.render.gpu import Resources, set_uniform
from carsim.render.ground_mesh import Triangles
from carsim.render.ground_programs import GroundPrograms, Stage
from carsim.render.layers import layer_offset
from carsim.render.paints import TRAITS
from carsim.render.space import Matrix, Vector
from carsim.render.view import Sight

_POSITION = np.dtype([("position", "f4", 3)])

Prepare = Callable[[moderngl.Program], None]
"""Sets the uniforms that a program needs for this picture."""


class TriangleBlock:
    """Triangles around an origin of their own, which keeps their floats small."""

    def __init__(
        self, programs: GroundPrograms, triangles: Triangles, origin: Vector, floor_m: float
    ) -> None:
        self.origin = origin
        self._programs, self._coatings = programs, triangles.coatings
        self._resources = resources = Resources(programs.caster.ctx)
        positions = (triangles.positions - origin).astype(np.float32)
        self.radius_m = float(np.sqrt(np.einsum("ij,ij->i", positions, positions).max()))
        order = spatial_order(np.add(*triangles.boxes), triangles.calls)
        self._clusters = clusters = Clusters(
            positions, triangles.faces[order], triangles.calls[order]
        )
        self._contents = (
            (resources.buffer(positions), _POSITION, "/v"),
            (resources.buffer(triangles.traits.view(np.uint8)), TRAITS, "/v"),
        )
        self._chosen = resources.buffer(clusters.indices[:1])
        self._arrays: dict[moderngl.Program, moderngl.VertexArray] = {}
        self._opaque, self._blended, self._yielding, unlit = np.array(
            [(each.opaque, each.blended, each.yielding, each.unlit) for each in self._coatings]
        )[clusters.calls].T
        # What lies flat at the very bottom has nothing to shade, and what is unlit may be a sky.
        self._casting = (clusters.tops > floor_m - origin[2] + 0.01) & ~unlit

    def draw(self, sight: Sight, prepare: Prepare) -> int:
        """What is opaque, the nearest first. Returns how many triangles that took."""
        clusters, eye = self._clusters, sight.eye - self.origin
        seen = clusters.within(eye, sight.inward)
        seen = seen[self._opaque[seen]]
        seen = seen[np.argsort(clusters.gaps_m(seen, eye))]
        cut = self._yielding[seen]
        cut[cut] = clusters.gaps_m(seen[cut], sight.middle - self.origin) < sight.radius_m
        self._render(seen[cut], Stage.CUTAWAY, sight.eye, prepare)
        self._render(seen[~cut], Stage.OPAQUE, sight.eye, prepare)
        return SIZE * len(seen)

    def draw_veils(self, sight: Sight, prepare: Prepare) -> None:
        """What is translucent, the farthest first."""
        if self._blended.any():
            clusters, eye = self._clusters, sight.eye - self.origin
            seen = clusters.within(eye, sight.inward)
            seen = seen[self._blended[seen]]
            seen = seen[np.argsort(-clusters.gaps_m(seen, eye))]
            self._render(seen, Stage.VEIL, sight.eye, prepare)

    def cast(self, centre: Vector, to_map: Matrix) -> None:
        """What is inside the cube from -1 to 1 of the sun's map."""
        seen = self._clusters.within(centre - self.origin, np.vstack([to_map, -to_map]), 1.0)

        def prepare(program: moderngl.Program) -> None:
            set_uniform(program, "to_map", to_map.T)

        self._render(seen[self._casting[seen]], Stage.SHADOW, centre, prepare)

    def release(self) -> None:
        self._resources.release()

    def _render(self, chosen: Numbers, stage: Stage, centre: Vector, prepare: Prepare) -> None:
        """One call for each coating, within which the clusters keep their order."""
        if not len(chosen):
            return
        ctx, calls = self._resources.ctx, self._clusters.calls[chosen]
        order = np.argsort(calls, kind="stable")
        indices = self._clusters.indices[chosen[order]]
        self._chosen.orphan(indices.nbytes)
        self._chosen.write(indices)
        numbers, firsts, counts = np.unique(calls[order], return_index=True, return_counts=True)
        runs = np.column_stack([numbers, 3 * SIZE * firsts, 3 * SIZE * counts])
        if stage is Stage.VEIL:
            runs = runs[np.argsort(order[firsts + counts - 1])]
        switches = moderngl.DEPTH_TEST | (moderngl.BLEND if stage is Stage.VEIL else 0)
        ready = set()
        for number, first, count in runs.tolist():
            coating = self._coatings[number]
            program = self._programs.program(coating, stage)
            if program not in ready:
                prepare(program)
                set_uniform(program, "origin", self.origin - centre)
                ready.add(program)
            self._programs.bind(program, coating, stage)
            if stage is not Stage.SHADOW:
                ctx.polygon_offset = layer_offset(coating.layer)
                ctx.enable_only(switches | (moderngl.CULL_FACE if coating.closed else 0))
            self._array(program).render(vertices=count, first=first)

    def _array(self, program: moderngl.Program) -> moderngl.VertexArray:
        if program not in self._arrays:
            self._arrays[program] = self._resources.array_of(program, self._chosen, *self._contents)
        return self._arrays[program]
