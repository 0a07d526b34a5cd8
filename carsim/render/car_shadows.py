"""The cars' shadows. Each costs only the pixels around it, so every car can have one."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import moderngl
import numpy as np

from carsim.render.car_fit import MAX_MODELS, CarFit
from carsim.render.car_outline import OUTLINE_UNIT, CarOutline
from carsim.render.gpu import Resources, set_uniform
from carsim.render.interpolation import Cars
from carsim.render.palette import SUN
from carsim.render.scene_buffer import SceneBuffer
from carsim.render.space import Matrix, Vector, axes, cross, unit
from carsim.render.sun_map import SUN_AXES
from carsim.world.shapes import box

CABIN_CENTRE = np.array([-0.3, 0.0, 0.5])
HALF_SIZES = np.array([[2.02, 0.88, 0.33], [0.75, 0.58, 0.28]])
"""Half sizes of the two boxes that cast the coupé's shadow: its body and its cabin."""
MARGINS_M = np.array([0.3, 0.47, 0.1])
"""Around the car, for the soft edges of its shadows."""
RIDE_M = 0.48
"""The ride height that the shader's patch of shade under a car is designed for."""
REACH_M = 80.0


class _Caster(NamedTuple):
    """A car's measures, as its shadow needs them."""

    half_sizes: Matrix
    cabin: Vector
    margined: Vector
    underside: Vector
    """Stretches the patch of shade under it."""
    lowest_m: float
    highest_m: float
    """The ground that it stands on is between these two depths below it."""
    middle_m: float
    """The height above the ground of the point that casts the middle of its shadow."""


class CarShadows:
    def __init__(self, resources: Resources, outline: CarOutline | None) -> None:
        self._ctx, self._outline = resources.ctx, outline
        self.program = resources.program("car_shadow", "sun_shadow")
        if outline:
            self.program["outline"] = OUTLINE_UNIT
        cube = box(2, 2, 2)
        corners = resources.buffer(cube.vertices[cube.faces].astype(np.float32))
        self._volume = resources.array(self.program, corners, "3f", "in_corner")

    def draw(
        self, cars: Cars, fits: Sequence[CarFit], eye: Vector, scene_buffer: SceneBuffer
    ) -> None:
        """Darkens what has been drawn into the scene buffer so far."""
        ctx, program = self._ctx, self.program
        ctx.blend_func = moderngl.DST_COLOR, moderngl.ZERO
        ctx.cull_face = "front"  # Back faces are visible even from inside the volume.
        scene_buffer.depth.use(0)
        for car, fit in zip(cars, fits, strict=True):
            frame, caster, grounded = axes(car["orientation"]), _caster(fit), car["grounded"] == 4
            centre = car["position"] - eye + fit.origin @ frame
            if grounded and centre @ frame[2] > caster.lowest_m:
                continue  # The eye is behind the car's ground, as outside a loop.
            if self._outline:
                set_uniform(program, "strips", self._outline.draw(car, fit, centre + eye).T)
            else:
                self._fit_boxes(frame, caster, fit.scale)
            set_uniform(program, "volume", _volume(centre, frame, caster, grounded))
            set_uniform(program, "pose", [*(frame / caster.underside[:, None]), centre])
            set_uniform(program, "per_m", 1 / fit.scale)
            scene_buffer.flat.use()
            ctx.enable_only(moderngl.BLEND | moderngl.CULL_FACE)
            self._volume.render()
        ctx.cull_face = "back"

    def _fit_boxes(self, frame: Matrix, caster: _Caster, scale: float) -> None:
        strips = np.array([unit(cross(SUN, edge), frame[i - 1]) for i, edge in enumerate(frame)])
        strips /= scale
        local = frame @ strips.T
        body, cabin = caster.half_sizes @ np.abs(local)
        set_uniform(self.program, "strips", strips)
        set_uniform(self.program, "boxes", [body, caster.cabin @ local, cabin])


@lru_cache(MAX_MODELS)
def _caster(fit: CarFit) -> _Caster:
    half_sizes = HALF_SIZES * fit.proportions
    half_sizes[0] = np.maximum(
        half_sizes[0], (0.94 * fit.half[0], 0.94 * fit.half[1], 0.68 * fit.ride_m)
    )
    hanging_m = float((fit.radii + fit.travels - fit.mounts[:, 2]).max())
    return _Caster(
        half_sizes, CABIN_CENTRE * fit.proportions, fit.half + MARGINS_M * fit.scale,
        np.append(fit.proportions[:2], fit.ride_m / RIDE_M), hanging_m + 0.36 * fit.scale,
        0.3 * float(fit.radii.min()), 0.4 * (fit.roof_m + fit.ride_m),
    )  # fmt: skip


def _volume(centre: Vector, frame: Matrix, caster: _Caster, grounded: bool) -> list[Vector]:
    """Three half edges and the middle of a box that holds all the ground the car may darken."""
    sun = frame @ SUN
    if grounded and sun[2] > 0.3:
        half_cast = sun / sun[2] * (-caster.middle_m, -caster.middle_m, 0)
        half = caster.margined + np.abs(half_cast)
        half[2] = (caster.lowest_m - caster.highest_m) / 2
        below = (caster.highest_m + half[2]) * frame[2]
        return [*(frame * half[:, None]), centre + half_cast @ frame - below]
    half = caster.margined @ np.abs(frame @ SUN_AXES.T) + (0, 0, REACH_M / 2)
    right_handed = SUN_AXES * [[-1], [1], [1]]
    return [*(right_handed * half[:, None]), centre - SUN * (REACH_M / 2)]
