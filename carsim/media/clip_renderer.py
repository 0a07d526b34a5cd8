"""Draws clips without a window."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Self

from carsim.media.cameras import ClipCamera
from carsim.media.caption import Caption
from carsim.media.clip import Clip
from carsim.play.speed_units import KMH, SpeedUnit
from carsim.render.gpu import is_software
from carsim.render.offscreen import Offscreen
from carsim.render.picture import Pixels
from carsim.render.quality import HIGH, MEDIUM
from carsim.render.scene import Scene
from carsim.units import TICK_HZ, TICK_S

LEAD_IN_TICKS = 3 * TICK_HZ
"""Played but not drawn before a clip, so that it opens with smoke, marks and a settled camera."""
SMOOTHED_PIXELS = 480 * 270
"""Even in software, a picture this small is worth drawing at twice the size."""


class ClipRenderer:
    """Use it in a `with` block. Raises DeviceError without OpenGL."""

    def __init__(self, size: tuple[int, int], speed_unit: SpeedUnit = KMH) -> None:
        self._caption = Caption(size, speed_unit)
        self._offscreen = Offscreen(*size)
        quality = HIGH
        if is_software(self._offscreen.ctx):
            resolution = 1.0 if size[0] * size[1] > SMOOTHED_PIXELS else 2.0
            quality = replace(MEDIUM, resolution=resolution, fxaa=False, soft_light=False)
        self._scene = Scene(self._offscreen.ctx, quality)

    def pictures(self, clip: Clip, step: int, camera: ClipCamera) -> Iterator[Pixels]:
        """Yields a picture for every `step` ticks, from the clip's first."""
        playback, scene, shown = clip.playback, self._scene, None
        lead_in = min(clip.first, LEAD_IN_TICKS) // step * step
        before = clip.first - lead_in
        for tick in replace(clip, first=before).ticks(lead_in + clip.length, step):
            cars, world = playback.cars_at(tick), playback.snapshot_at(tick)
            if shown != (world.gym, world.seed):
                shown = world.gym, world.seed
                scene.load(*shown)
            elapsed_s, before = (tick - before) * TICK_S, tick
            view = camera(tick, elapsed_s)
            scene.track(cars, world.tune_set)
            if tick >= clip.first:
                scene.pose_props(playback.props_at(tick))
                ghosts = [clip.ghost(tick)] if clip.ghost else []
                scene.draw(self._offscreen.framebuffer, view, cars, world.tune_set, ghosts=ghosts)
                yield self._caption.over(self._offscreen.pixels(), cars[0], clip.title)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._scene.release()
        self._offscreen.release()
