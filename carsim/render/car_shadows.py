"""The cars' shadows. Each costs only the pixels around it, so every car can have one."""

import moderngl
import numpy as np

from carsim.render.car_outline import OUTLINE_UNIT, TO_OUTLINE, CarOutline
from carsim.render.gpu import Resources, set_uniform
from carsim.render.interpolation import Cars
from carsim.render.palette import SUN
from carsim.render.scene_buffer import SceneBuffer
from carsim.render.space import Matrix, Vector, axes, cross, unit
from carsim.render.sun_map import SUN_AXES
from carsim.sim.tunes import TuneSet
from carsim.world.shapes import box

CENTRES = np.array([[0.0, 0.0, 0.0], [-0.3, 0.0, 0.5]])
HALF_SIZES = np.array([[2.02, 0.88, 0.33], [0.75, 0.58, 0.28]])
"""Of the body and the cabin, as the boxes that cast the shadow."""
MARGINED_HALF_SIZE = np.array([2.4, 1.4, 1.0])
"""Of a box that holds the car and the soft edges of its shadows."""
REACH_M = 80.0
BEHIND_THE_FLOOR_M = 1.0
"""From this far under a car one sees the back of what it stands on, such as a loop's outside."""


class CarShadows:
    def __init__(self, resources: Resources, outline: CarOutline | None) -> None:
        self._ctx, self._outline = resources.ctx, outline
        self.program = resources.program("car_shadow", "sun_shadow")
        if outline:
            self.program["outline"] = OUTLINE_UNIT
            set_uniform(self.program, "strips", TO_OUTLINE.T)
        cube = box(2, 2, 2)
        corners = resources.buffer(cube.vertices[cube.faces].astype(np.float32))
        self._volume = resources.array(self.program, corners, "3f", "in_corner")

    def draw(self, cars: Cars, tunes: TuneSet, eye: Vector, scene_buffer: SceneBuffer) -> None:
        """Darkens what the canvas holds so far."""
        ctx = self._ctx
        ctx.blend_func = moderngl.DST_COLOR, moderngl.ZERO
        ctx.cull_face = "front"  # The far side is in view even from within the volume.
        scene_buffer.depth.use(0)
        for number, car in enumerate(cars):
            frame, centre = axes(car["orientation"]), car["position"] - eye
            if car["grounded"] == 4 and centre @ frame[2] > BEHIND_THE_FLOOR_M:
                continue
            if self._outline:
                self._outline.draw(car, tunes.of(number))
            else:
                self._fit_boxes(frame)
            set_uniform(self.program, "volume", _volume(centre, frame, car["grounded"] == 4))
            set_uniform(self.program, "pose", [*frame, centre])
            scene_buffer.flat.use()
            ctx.enable_only(moderngl.BLEND | moderngl.CULL_FACE)
            self._volume.render()
        ctx.cull_face = "back"

    def _fit_boxes(self, frame: Matrix) -> None:
        strips = np.array([unit(cross(SUN, edge), frame[i - 1]) for i, edge in enumerate(frame)])
        local = frame @ strips.T
        body, cabin = HALF_SIZES @ np.abs(local)
        set_uniform(self.program, "strips", strips)
        set_uniform(self.program, "boxes", [body, CENTRES[1] @ local, cabin])


def _volume(centre: Vector, frame: Matrix, grounded: bool) -> list[Vector]:
    """Three half edges and the middle of a box that holds all the ground the car may darken."""
    sun = frame @ SUN
    if grounded and sun[2] > 0.3:
        half_cast = sun / sun[2] * (-0.55, -0.55, 0)
        half = MARGINED_HALF_SIZE * (1, 1, 0.45) + np.abs(half_cast)
        return [*(frame * half[:, None]), centre + half_cast @ frame - 0.55 * frame[2]]
    half = MARGINED_HALF_SIZE @ np.abs(frame @ SUN_AXES.T) + (0, 0, REACH_M / 2)
    right_handed = SUN_AXES * [[-1], [1], [1]]
    return [*(right_handed * half[:, None]), centre - SUN * (REACH_M / 2)]
