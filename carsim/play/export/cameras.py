"""The cameras of a video."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from carsim.play.export.clip import Clip, unbroken
from carsim.render.camera import MODES, Camera, CameraSettings
from carsim.render.space import Vector, axes
from carsim.render.trackside import choose_stand, trackside_view
from carsim.render.view import View
from carsim.units import TICK_HZ

TRACKSIDE = "trackside"
CAMERAS = (*MODES, TRACKSIDE)
SHOT_TICKS = 4 * TICK_HZ
_PATH_POINTS = 7

Lens = Callable[[int, float], View]
"""Gives the view at a tick, so many seconds after the last that it gave."""


def lens(clip: Clip, name: str = CAMERAS[0]) -> Lens:
    if name == TRACKSIDE:
        return _trackside(clip)
    return following(clip, Camera(name), CameraSettings())


def following(clip: Clip, camera: Camera, settings: CameraSettings) -> Lens:
    playback = clip.playback
    return lambda tick, elapsed_s: camera.follow(
        playback.cars_at(tick)[0], elapsed_s, settings, playback.world_at(tick).ray
    )


def _trackside(clip: Clip) -> Lens:
    """Cuts from stand to stand, in shots of equal length between the car's leaps."""
    playback = clip.playback

    @lru_cache(1)
    def stand(first: int, last: int, side: int) -> Vector:
        ticks = np.linspace(first, last, _PATH_POINTS).round().astype(int).tolist()
        cars, middle = [playback.cars_at(tick)[0] for tick in ticks], _PATH_POINTS // 2
        path, nose = np.array([car["position"] for car in cars]), axes(cars[middle]["orientation"])
        return choose_stand(path, nose[0], side, playback.world_at(ticks[middle]).ray)

    def view(tick: int, _elapsed_s: float) -> View:
        tick = max(tick, clip.first)
        whole = unbroken(playback.run, tick)
        ticks = range(max(whole.start, clip.first), min(whole.stop, clip.last + 1))
        length = -(-len(ticks) // max(round(len(ticks) / SHOT_TICKS), 1))
        number = (tick - ticks.start) // length
        shot = ticks[number * length :][:length]
        eye = stand(shot[0], shot[-1], -1 if number % 2 else 1)
        return trackside_view(eye, playback.cars_at(tick)[0])

    return view
