"""Chooses a replay's camera, and cuts from one trackside position to the next."""

from carsim.play.replay.source import ReplaySource
from carsim.play.shots import TRACKSIDE, Shot, shot_at
from carsim.render.camera import MODES
from carsim.render.space import Vector

CAMERAS = (MODES[0], TRACKSIDE, *MODES[1:])


class CameraSelector:
    """A tick always gets the same camera position, however the viewer reached that tick."""

    def __init__(self) -> None:
        self.camera = CAMERAS[0]
        self._chosen: tuple[ReplaySource, Shot, Vector] | None = None

    def next_camera(self) -> None:
        self.camera = CAMERAS[(CAMERAS.index(self.camera) + 1) % len(CAMERAS)]

    def stand(self, source: ReplaySource, tick: int) -> Vector | None:
        """The trackside camera's position. None for any other camera."""
        if self.camera != TRACKSIDE:
            return None
        shot = shot_at(tick, source.teleports.unbroken(tick))
        if self._chosen is None or self._chosen[:2] != (source, shot):
            self._chosen = source, shot, shot.stand(source.at)
        return self._chosen[2]
