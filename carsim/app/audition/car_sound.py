"""The sound of the car that is being driven."""

from functools import partial
from pathlib import Path

import numpy as np

from carsim.app.audition.mixing import announce
from carsim.app.notices import Notices
from carsim.audio.cue import car_cue
from carsim.audio.live.sound import LiveSound
from carsim.audio.packs.pack_file import read_pack, tune_pack
from carsim.car.tune import Tune
from carsim.play.pacing import Pacer
from carsim.world.gym import Gym


class CarSound:
    """Plays the pack that the tune's `sound.pack` names, and follows when that changes."""

    def __init__(self, notices: Notices, *, muted: bool = False) -> None:
        self.live = LiveSound(read_pack(), partial(announce, notices), muted=muted)
        self._notices = notices
        self._named: tuple[object, tuple[Path, ...]] | None = None

    def play(self, car: np.void, gym: Gym, tune: Tune, pacer: Pacer) -> None:
        """Call it once a frame."""
        if self._named != (named := (tune.values["sound.pack"], tune.files)):
            self._named = named
            with self._notices.reporting("sound", "That sound pack won't load."):
                self.live.choose(tune_pack(tune))
                self._notices.problems.pop("sound", None)
        rate = 0.0 if pacer.paused else pacer.rate
        self.live.play(car_cue(car, gym.surfaces)._replace(rate=rate))

    def toggle_mute(self) -> None:
        self.live.toggle_mute()
        self._notices.tell("mute", "Sound off" if self.live.is_muted else "Sound on")
