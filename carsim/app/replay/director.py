"""Chooses the viewer's camera, and cuts from one trackside stand to the next."""

import numpy as np

from carsim.app.replay.reel import Reel
from carsim.render.camera import MODES
from carsim.render.space import Vector, axes
from carsim.render.trackside import choose_stand
from carsim.units import TICK_HZ

TRACKSIDE = "trackside"
CAMERAS = (MODES[0], TRACKSIDE, *MODES[1:])
SHOT_TICKS = 4 * TICK_HZ
_PATH_POINTS = 7


class Director:
    """A tick always gets the same stand, from wherever the viewer came to it."""

    def __init__(self) -> None:
        self.camera = CAMERAS[0]
        self._chosen: tuple[Reel, range, Vector] | None = None

    def next_camera(self) -> None:
        self.camera = CAMERAS[(CAMERAS.index(self.camera) + 1) % len(CAMERAS)]

    def stand(self, reel: Reel, tick: int) -> Vector | None:
        """None for any other camera."""
        if self.camera != TRACKSIDE:
            return None
        if self._chosen is None or self._chosen[0] is not reel or tick not in self._chosen[1]:
            unbroken = reel.unbroken(tick)
            number = (tick - unbroken.start) // SHOT_TICKS
            shot = unbroken[number * SHOT_TICKS :][:SHOT_TICKS]
            self._chosen = reel, shot, _stand(reel, shot, -1 if number % 2 else 1)
        return self._chosen[2]


def _stand(reel: Reel, shot: range, side: int) -> Vector:
    places = [reel.at(round(tick)) for tick in np.linspace(shot[0], shot[-1], _PATH_POINTS)]
    cars = [playback.cars_at(tick)[0] for playback, tick in places]
    playback, middle = places[_PATH_POINTS // 2]
    nose = axes(cars[_PATH_POINTS // 2]["orientation"])[0]
    path = np.array([car["position"] for car in cars])
    return choose_stand(path, nose, side, playback.world_at(middle).ray)
