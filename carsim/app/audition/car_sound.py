"""The sound of the car that is being driven."""

from functools import partial

from carsim.app.audition.mixing import announce, draw_mixing
from carsim.app.cockpit import Cockpit
from carsim.app.notices import Notices
from carsim.audio.cue import car_cue
from carsim.audio.live.sound import LiveSound
from carsim.audio.packs.pack_file import PackFile, tune_pack


class CarSound:
    """Begins with `pack`, and changes to the tune's own whenever `sound.pack` changes."""

    def __init__(
        self, cockpit: Cockpit, notices: Notices, pack: PackFile | None, muted: bool
    ) -> None:
        tune = cockpit.sim.tune
        self.live = LiveSound(pack or tune_pack(tune), partial(announce, notices), muted=muted)
        self._cockpit, self._notices = cockpit, notices
        self._named = tune.values["sound.pack"]

    def play(self) -> None:
        """Call it once a frame."""
        cockpit, sim = self._cockpit, self._cockpit.sim
        if self._named != (named := sim.tune.values["sound.pack"]):
            self._named = named
            with self._notices.reporting("sound", "That sound pack won't load."):
                self.live.choose(tune_pack(sim.tune))
                self._notices.problems.pop("sound", None)
        cue = car_cue(cockpit.car, sim.gym.surfaces)
        if cockpit.pacer.paused:
            self.live.play(cue._replace(rate=0.0))
        elif cockpit.halted:  # a run has ended: the engine dies, but its crash rings out
            self.live.play(cue.events())
        else:
            self.live.play(cue._replace(rate=cockpit.pacer.rate))

    def draw_desk(self) -> None:
        draw_mixing(self.live, self._notices)

    def toggle_mute(self) -> None:
        self.live.toggle_mute()
        self._notices.tell("mute", "Sound off" if self.live.is_muted else "Sound on")
