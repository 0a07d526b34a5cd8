"""The sound of the car that is being driven or replayed."""

from functools import partial

from carsim.app.audition.mixing import announce, draw_mixing
from carsim.app.notices import Notices
from carsim.app.shown import Stage
from carsim.audio.cue import car_cue
from carsim.audio.live.sound import LiveSound
from carsim.audio.packs.pack_file import PackFile, tune_pack
from carsim.audio.rivals import rival_cues
from carsim.car.tune import load_tune


class CarSound:
    """Begins with `pack`, and changes to the tune's own whenever `sound.pack` changes."""

    def __init__(self, stage: Stage, notices: Notices, pack: PackFile | None, muted: bool) -> None:
        tune = stage.shown.world.tune
        with notices.reporting("sound", "This car's sound pack won't load. The default plays."):
            pack = pack or tune_pack(tune)  # a recorded tune has no folder to look for one in
        pack = pack or tune_pack(load_tune())
        self.live = LiveSound(pack, partial(announce, notices), muted=muted)
        self._stage, self._notices = stage, notices
        self._named = tune.values["sound.pack"]

    def play(self) -> None:
        """Call it once a frame."""
        shown = self._stage.shown
        sim = shown.world
        if self._named != (named := sim.tune.values["sound.pack"]):
            self._named = named
            with self._notices.reporting("sound", "That sound pack won't load."):
                self.live.choose(tune_pack(sim.tune))
                self._notices.problems.pop("sound", None)
        cue = car_cue(shown.cars[0], sim.gym.surfaces)
        if shown.paused:
            self.live.play(cue._replace(rate=0.0))
        elif shown.ended:  # a run has ended: the engine dies, but its crash rings out
            self.live.play(cue.events())
        else:
            self.live.play(cue._replace(rate=shown.rate), rival_cues(shown.cars))

    def draw_desk(self) -> None:
        draw_mixing(self.live, self._notices)

    def toggle_mute(self) -> None:
        self.live.toggle_mute()
        self._notices.tell("mute", "Sound off" if self.live.is_muted else "Sound on")
