"""The cameras of a video."""

from collections.abc import Callable
from functools import lru_cache

from carsim.media.clip import Clip
from carsim.play.shots import TRACKSIDE, Shot, shot_at
from carsim.render.camera import MODES, Camera, CameraSettings
from carsim.render.car_fit import fit_of
from carsim.render.space import Vector
from carsim.render.trackside import trackside_view
from carsim.render.view import View

CAMERAS = (*MODES, TRACKSIDE)

ClipCamera = Callable[[int, float], View]
"""Takes a tick and the seconds since the last call, and gives the view."""


def clip_camera(clip: Clip, name: str = CAMERAS[0]) -> ClipCamera:
    if name == TRACKSIDE:
        return _trackside(clip)
    return following(clip, Camera(name), CameraSettings())


def following(clip: Clip, camera: Camera, settings: CameraSettings) -> ClipCamera:
    playback = clip.playback

    def view(tick: int, elapsed_s: float) -> View:
        world = playback.world_at(tick)
        return camera.follow(playback.cars_at(tick)[0], elapsed_s, settings, world.ray, world.tune)

    return view


def _trackside(clip: Clip) -> ClipCamera:
    playback = clip.playback

    @lru_cache(1)
    def stand(shot: Shot) -> Vector:
        return shot.stand(lambda tick: (playback, tick))

    def view(tick: int, _elapsed_s: float) -> View:
        tick = max(tick, clip.first)
        whole = playback.run.teleports.unbroken(tick)
        shown = range(max(whole.start, clip.first), min(whole.stop, clip.last + 1))
        scale = fit_of(playback.run.tune_at(tick)).scale
        return trackside_view(stand(shot_at(tick, shown)), playback.cars_at(tick)[0], scale)

    return view
