"""Draws the props: one call for all crates, one for all cones, and so on."""

from collections.abc import Sequence

import moderngl
import numpy as np
from numpy.typing import NDArray

from carsim.render.gpu import Resources
from carsim.render.interpolation import Props
from carsim.render.prop_batches import INSTANCE, VERTEX_LAYOUT, Batch, batches_of
from carsim.render.space import Vector
from carsim.render.view import Sight, View
from carsim.sim.prop_state import placed_records
from carsim.world.gym import Prop

SMALLEST = 0.0015
"""A prop whose radius is under this share of half the picture's height is left out."""
_PLACING = ("in_place", "in_turn", "in_middle", "in_half_size")


class _BatchArrays:
    def __init__(self, resources: Resources, programs: Sequence[moderngl.Program], batch: Batch):
        self.numbers, self.closed = batch.numbers, batch.closed
        vertices, faces = resources.buffer(batch.vertices), resources.buffer(batch.faces)
        self.instances = resources.buffer(np.zeros(len(batch.numbers), INSTANCE).view(np.uint8))
        contents = (
            [
                (vertices, *VERTEX_LAYOUT),
                (self.instances, "3f 4f 3f 3f 4f/i", *_PLACING, "in_paint"),
            ],
            [(vertices, "3f 12x", "in_position"), (self.instances, "3f 4f 3f 3f 16x/i", *_PLACING)],
        )
        self.arrays = {
            program: resources.keep(resources.ctx.vertex_array(program, content, faces))
            for program, content in zip(programs, contents, strict=True)
        }


class PropRenderer:
    def __init__(self, resources: Resources, props: Sequence[Prop]) -> None:
        """`resources` lends its context and switches, and doesn't own this."""
        self._resources = resources = resources.child()
        shared = "sun_shadow", "cutaway", "prop_pose", "prop_patterns"
        self.program = resources.program("prop", *shared)
        self.caster = resources.program("prop_caster", "prop_pose")
        batches, self._instances = batches_of(props)
        programs = self.program, self.caster
        self._batches = [_BatchArrays(resources, programs, batch) for batch in batches]
        self._placed = placed_records(props)
        reach = np.abs(self._instances["middle"]) + self._instances["half_size"]
        self.radii_m = np.linalg.norm(reach, axis=1)
        self.positions = np.zeros((len(props), 3))
        self.revision = 0
        """Grows whenever one has moved."""

    def pose(self, props: Props | None) -> None:
        """Without records, or with those of another gym, they stand where the gym puts them."""
        if props is None or len(props) != len(self._placed):
            props = self._placed
        turns = props["orientation"].astype(np.float32)
        if (props["position"] != self.positions).any() or (turns != self._instances["turn"]).any():
            self.positions, self._instances["turn"] = props["position"].copy(), turns
            self.revision += 1

    def draw(self, view: View, sight: Sight) -> None:
        offsets = self.positions - view.eye
        inward = sight.inward / np.linalg.norm(sight.inward, axis=1, keepdims=True)
        ahead_m = offsets @ view.forward
        seen = (offsets @ inward.T).min(axis=1) > -self.radii_m
        seen &= self.radii_m > SMALLEST * np.tan(np.radians(view.fov_deg / 2)) * ahead_m
        self._render(self.program, seen, view.eye, ahead_m)

    def cast(self, which: NDArray[np.bool_], centre: Vector) -> None:
        """Draws depth alone, for the sun's shadows."""
        self._render(self.caster, which, centre, -self.positions[:, 2])

    def release(self) -> None:
        self._resources.release()

    def _render(
        self, program: moderngl.Program, which: NDArray[np.bool_], origin: Vector, order: Vector
    ) -> None:
        """Those that are low in `order` come first, so that what they hide is never shaded."""
        self._instances["place"] = self.positions - origin
        for batch in self._batches:
            if len(numbers := batch.numbers[which[batch.numbers]]):
                batch.instances.orphan()
                batch.instances.write(self._instances[numbers[order[numbers].argsort()]].tobytes())
                culling = moderngl.CULL_FACE if batch.closed and program is self.program else 0
                self._resources.ctx.enable_only(moderngl.DEPTH_TEST | culling)
                batch.arrays[program].render(instances=len(numbers))
