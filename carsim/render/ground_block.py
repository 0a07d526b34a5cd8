"""Some of a gym's triangles on the GPU, and the choice of those that a picture needs."""

from collections.abc import Callable
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from carsim.render.clusters import SIZE, Clusters, Numbers, spatial_order
from carsim.render.gpu import Resources, is_software, set_uniform
from carsim.render.ground_mesh import Triangles
from carsim.render.ground_programs import GroundPrograms, Stage
from carsim.render.layers import layer_offset
from carsim.render.paints import TRAITS
from carsim.render.sieve import SieveRule, showing
from carsim.render.space import Matrix, Vector
from carsim.render.view import Sight

SIFTED_ABOVE = 25_000
"""Only blocks with more triangles than this use the sieve, and only in software rendering.

For a smaller block, drawing is as fast as sifting.
"""
SORTED_VEILS = 32
"""The number of nearest translucent clusters that are depth-sorted. The rest share draw calls."""
_POSITION = np.dtype([("position", "f4", 3)])

Prepare = Callable[[moderngl.Program], None]
"""Sets the uniforms that a program needs for this picture."""


class _Choice(NamedTuple):
    clusters: Numbers
    shown: NDArray[np.bool_] | None
    """Which triangles of each cluster to draw. None means all."""


class TriangleBlock:
    """Triangles around an origin of their own, which keeps their floats small."""

    def __init__(
        self, programs: GroundPrograms, triangles: Triangles, origin: Vector, floor_m: float
    ) -> None:
        self.origin = origin
        self._programs, self._coatings = programs, triangles.coatings
        self._resources = resources = Resources(programs.caster.ctx)
        self._sifts = len(triangles.faces) > SIFTED_ABOVE and is_software(resources.ctx)
        positions = np.subtract(
            triangles.positions, origin, out=np.empty_like(triangles.positions, "f4")
        )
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
        self._rules = np.array(
            [(c.closed, not c.cutoff, *np.negative(layer_offset(c.layer))) for c in self._coatings],
            SieveRule.dtype,
        )
        # No shadows from flat ground at the very bottom, or from unlit parts, which may be a sky.
        self._casting = (clusters.tops > floor_m - origin[2] + 0.01) & ~unlit

    def draw(self, sight: Sight, prepare: Prepare) -> int:
        """Draws the opaque triangles, and returns how many."""
        seen = self._nearest_first(sight, self._opaque)
        if not len(seen):
            return 0
        cut = self._yielding[seen]
        if cut.any():
            cut[cut] = self._clusters.gaps_m(seen[cut], sight.middle - self.origin) < sight.radius_m
        whole = self._by_call(seen[~cut], self._showing(seen[~cut], sight))
        drawn = self._render(whole, Stage.OPAQUE, sight.eye, prepare)
        return drawn + self._render(self._by_call(seen[cut]), Stage.CUTAWAY, sight.eye, prepare)

    def draw_veils(self, sight: Sight, prepare: Prepare) -> None:
        """Draws the translucent triangles, from back to front."""
        if self._blended.any():
            seen = self._nearest_first(sight, self._blended)[::-1]
            far, near = seen[:-SORTED_VEILS], seen[-SORTED_VEILS:]
            for choice in (self._by_call(far), _Choice(near, None)):
                self._render(choice, Stage.VEIL, sight.eye, prepare)

    def cast(self, centre: Vector, to_map: Matrix) -> None:
        """Draws shadow depth for what is inside the sun map's cube from -1 to 1."""
        seen = self._clusters.within(centre - self.origin, np.vstack([to_map, -to_map]), 1.0)

        def prepare(program: moderngl.Program) -> None:
            set_uniform(program, "to_map", to_map.T)

        self._render(_Choice(seen[self._casting[seen]], None), Stage.SHADOW, centre, prepare)

    def release(self) -> None:
        self._resources.release()

    def _nearest_first(self, sight: Sight, wanted: NDArray[np.bool_]) -> Numbers:
        eye = sight.eye - self.origin
        seen = self._clusters.within(eye, sight.inward)
        seen = seen[wanted[seen]]
        return seen[np.argsort(self._clusters.gaps_m(seen, eye))]

    def _showing(self, chosen: Numbers, sight: Sight) -> NDArray[np.bool_] | None:
        if not self._sifts:
            return None
        rules = self._rules[self._clusters.calls[chosen]]
        return showing(self._clusters.corners, chosen, rules, self.origin, sight)

    def _by_call(self, chosen: Numbers, shown: NDArray[np.bool_] | None = None) -> _Choice:
        """Sorts clusters by draw call. Within a call they keep their order."""
        order = np.argsort(self._clusters.calls[chosen], kind="stable")
        if shown is None:
            return _Choice(chosen[order], None)
        order = order[shown[order].any(axis=1)]
        return _Choice(chosen[order], shown[order])

    def _render(self, choice: _Choice, stage: Stage, centre: Vector, prepare: Prepare) -> int:
        """One call for each run of clusters with one coating. Returns the number of triangles."""
        if not len(choice.clusters):
            return 0
        ctx, calls = self._resources.ctx, self._clusters.calls[choice.clusters]
        faces = self._clusters.indices[choice.clusters].reshape(-1, 3)
        counts = np.full(len(calls), SIZE)
        if choice.shown is not None:
            faces, counts = faces.compress(choice.shown.ravel(), axis=0), choice.shown.sum(axis=1)
        self._chosen.orphan(faces.nbytes)
        self._chosen.write(faces)
        starts = np.flatnonzero(np.diff(calls, prepend=-1))
        counts = 3 * np.add.reduceat(counts, starts)
        runs = np.column_stack([calls[starts], np.cumsum(counts) - counts, counts])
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
        return len(faces)

    def _array(self, program: moderngl.Program) -> moderngl.VertexArray:
        if program not in self._arrays:
            self._arrays[program] = self._resources.array_of(program, self._chosen, *self._contents)
        return self._arrays[program]
