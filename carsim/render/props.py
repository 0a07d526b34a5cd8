"""Draws the props: one call for all crates, one for all cones, and so on."""

from collections.abc import Callable, Iterator, Sequence

import moderngl
import numpy as np
from numpy.typing import NDArray

from carsim.render.gpu import Resources, set_uniform
from carsim.render.images import Images
from carsim.render.interpolation import Props
from carsim.render.prop_batches import INSTANCE, VERTEX, Batch, batches_of
from carsim.render.space import Matrix, Vector
from carsim.render.view import Sight, View
from carsim.sim.prop_state import placed_records
from carsim.world.gym import Prop

SMALLEST = 0.0015
"""A prop whose radius is under this share of half the picture's height is left out."""
_SHARED = ("sun_shadow", "cutaway", "prop_pose", "prop_patterns", "base_color")


class _BatchArrays:
    def __init__(self, resources: Resources, batch: Batch) -> None:
        self.numbers, self.coating = batch.numbers, batch.coating
        self.instances = resources.buffer(np.zeros(len(batch.numbers), INSTANCE).view(np.uint8))
        vertices = resources.buffer(batch.vertices.view(np.uint8))
        contents = (vertices, VERTEX, "/v"), (self.instances, INSTANCE, "/i")
        faces, switches = resources.buffer(batch.faces), batch.coating.switches
        self.lit, self.caster = (
            resources.array_of(resources.variant(parts, switches), faces, *contents)
            for parts in (("prop", *_SHARED), ("prop_caster", "prop_pose", "base_color"))
        )


class PropRenderer:
    def __init__(self, resources: Resources, props: Sequence[Prop]) -> None:
        """Only the context and the switches of `resources` are used. It doesn't own this object."""
        self._resources = resources = resources.child()
        self._images = resources.keep(Images(resources.ctx))
        batches, self._instances = batches_of(props)
        self._batches = [_BatchArrays(resources, batch) for batch in batches]
        self._images.hold(batch.coating for batch in batches)
        self._placed = placed_records(props)
        reach = np.abs(self._instances["middle"]) + self._instances["half_size"]
        self.radii_m = np.linalg.norm(reach, axis=1)
        self.positions = np.zeros((len(props), 3))
        self.revision = 0
        """Grows whenever one has moved."""

    def pose(self, props: Props | None) -> None:
        """Without this gym's records, the props are drawn where the gym puts them."""
        if props is None or len(props) != len(self._placed):
            props = self._placed
        turns = props["orientation"].astype(np.float32)
        if (props["position"] != self.positions).any() or (turns != self._instances["turn"]).any():
            self.positions, self._instances["turn"] = props["position"].copy(), turns
            self.revision += 1

    def draw(self, view: View, sight: Sight, light: Callable[[moderngl.Program], None]) -> None:
        """`light` sets a program's uniforms of sun_shadow.glsl."""
        offsets = self.positions - view.eye
        inward = sight.inward / np.linalg.norm(sight.inward, axis=1, keepdims=True)
        ahead_m = offsets @ view.forward
        seen = (offsets @ inward.T).min(axis=1) > -self.radii_m
        seen &= self.radii_m > SMALLEST * np.tan(np.radians(view.fov_deg / 2)) * ahead_m
        for program in {batch.lit.program for batch in self._batches}:
            if "sun_map" in program:
                light(program)
        for batch, count in self._filled(seen, view.eye, ahead_m):
            culling = moderngl.CULL_FACE if batch.coating.closed else 0
            self._resources.ctx.enable_only(moderngl.DEPTH_TEST | culling)
            self._images.bind(batch.lit.program, batch.coating, for_shadow=False)
            batch.lit.render(instances=count)

    def cast(self, which: NDArray[np.bool_], centre: Vector, to_map: Matrix) -> None:
        """Draws only depth, for the sun's shadows."""
        self._resources.ctx.enable_only(moderngl.DEPTH_TEST)
        for batch, count in self._filled(which, centre, -self.positions[:, 2]):
            set_uniform(batch.caster.program, "to_map", to_map.T)
            self._images.bind(batch.caster.program, batch.coating, for_shadow=True)
            batch.caster.render(instances=count)

    def release(self) -> None:
        self._resources.release()

    def _filled(
        self, which: NDArray[np.bool_], origin: Vector, order: Vector
    ) -> Iterator[tuple[_BatchArrays, int]]:
        """Batches and their counts.

        Props low in `order` come first, so what they hide isn't shaded.
        """
        self._instances["place"] = self.positions - origin
        for batch in self._batches:
            if len(numbers := batch.numbers[which[batch.numbers]]):
                batch.instances.orphan()
                batch.instances.write(self._instances[numbers[order[numbers].argsort()]].tobytes())
                yield batch, len(numbers)
