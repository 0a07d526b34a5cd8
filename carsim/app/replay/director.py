"""Chooses the viewer's camera, and cuts from one trackside stand to the next."""

from carsim.play.reel import Reel
from carsim.play.shots import TRACKSIDE, Shot, shot_at
from carsim.render.camera import MODES
from carsim.render.space import Vector

CAMERAS = (MODES[0], TRACKSIDE, *MODES[1:])


class Director:
    """A tick always gets the same stand, from wherever the viewer came to it."""

    def __init__(self) -> None:
        self.camera = CAMERAS[0]
        self._chosen: tuple[Reel, Shot, Vector] | None = None

    def next_camera(self) -> None:
        self.camera = CAMERAS[(CAMERAS.index(self.camera) + 1) % len(CAMERAS)]

    def stand(self, reel: Reel, tick: int) -> Vector | None:
        """None for any other camera."""
        if self.camera != TRACKSIDE:
            return None
        shot = shot_at(tick, reel.leaps.unbroken(tick))
        if self._chosen is None or self._chosen[:2] != (reel, shot):
            self._chosen = reel, shot, shot.stand(reel.at)
        return self._chosen[2]
