"""Cuts a run into shots for the trackside camera, in the viewer and in a video alike."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from carsim.play.playback import Playback
from carsim.render.car_fit import fit_of
from carsim.render.space import Vector, axes
from carsim.render.trackside import choose_stand
from carsim.units import TICK_HZ

TRACKSIDE = "trackside"
SHOT_TICKS = 4 * TICK_HZ
_PATH_POINTS = 7


class Shot(NamedTuple):
    ticks: range
    side: int
    """The side on which the camera prefers to stand: 1 is left."""

    def stand(self, at: Callable[[int], tuple[Playback, int]]) -> Vector:
        """`at` gives the run that is shown at one of its ticks, and the tick in that run."""
        ticks = np.linspace(self.ticks[0], self.ticks[-1], _PATH_POINTS)
        places, middle = [at(round(tick)) for tick in ticks], _PATH_POINTS // 2
        cars = [playback.cars_at(tick)[0] for playback, tick in places]
        path, nose = np.array([car["position"] for car in cars]), axes(cars[middle]["orientation"])
        playback, tick = places[middle]
        world = playback.world_at(tick)
        return choose_stand(path, nose[0], self.side, world.ray, fit_of(world.tune).scale)


def shot_at(tick: int, unbroken: range) -> Shot:
    """The ticks between two teleports are cut into shots of equal length, from alternate sides."""
    length = -(-len(unbroken) // max(round(len(unbroken) / SHOT_TICKS), 1))
    number = (tick - unbroken.start) // length
    return Shot(unbroken[number * length :][:length], -1 if number % 2 else 1)
