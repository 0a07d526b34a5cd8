"""The sound of the car that is being driven or replayed."""

import math
from functools import partial

from carsim.app.audition.mixing import announce, draw_mixing
from carsim.app.audition.volume import PlayerSound
from carsim.audio.cue import Cue, car_cue
from carsim.audio.knocks import KnockListener
from carsim.audio.packs.pack_file import PackFile, tune_pack
from carsim.audio.rivals import rival_cues
from carsim.car.tune import load_tune
from carsim.play.frame_state import FrameSource
from carsim.play.notices import Notices

REV_S = 2.2
_REV_RPM = (1000.0, 6200.0)


class CarSound:
    """Begins with `pack`, and changes to the tune's own whenever `sound.pack` changes."""

    def __init__(
        self, source: FrameSource, notices: Notices, pack: PackFile | None, muted: bool
    ) -> None:
        tune = source.frame_state.world.tune
        with notices.reporting("sound", "This car's sound pack won't load. The default plays."):
            pack = pack or tune_pack(tune)  # a recorded tune has no folder to look for one in
        pack = pack or tune_pack(load_tune())
        self.live = PlayerSound(pack, partial(announce, notices), muted=muted)
        self._source, self._notices = source, notices
        self._named = tune.values["sound.pack"]
        self._revving_s = 0.0
        self._listener = KnockListener()

    def try_out(self, pack: PackFile) -> None:
        """Changes packs. While time stands still, the new one is revved once."""
        self.live.choose(pack)
        self._revving_s = REV_S

    def reopen(self) -> None:
        """After `live.close()`: goes on with the same pack and mix."""
        closed = self.live
        self.live = PlayerSound(closed.pack, partial(announce, self._notices))
        self.live.follow_on(closed)

    def play(self, volume: float, elapsed_s: float) -> None:
        """Call it once a frame."""
        self.live.volume = volume
        frame_state = self._source.frame_state
        sim = frame_state.world
        if self._named != (named := sim.tune.values["sound.pack"]):
            self._named = named
            with self._notices.reporting("sound", "That sound pack won't load."):
                self.live.choose(tune_pack(sim.tune))
                self._notices.problems.pop("sound", None)
        self.live.knock(self._listener.hear(sim.gym.props, frame_state.props, frame_state.cars[0]))
        cue = car_cue(frame_state.cars[0], sim.gym.surfaces, sim.tune)
        cue = cue.with_signals(frame_state.signals)
        self._revving_s = (
            max(self._revving_s - elapsed_s * self.live.is_settled, 0) * frame_state.paused
        )
        if self._revving_s:
            self.live.play(_revved(cue, 1.0 - self._revving_s / REV_S))
        elif frame_state.paused:
            self.live.play(cue._replace(rate=0.0))
        elif frame_state.ended:  # a run has ended: the engine dies, but its crash rings out
            self.live.play(cue.events())
        else:
            self.live.play(
                cue._replace(rate=frame_state.rate), rival_cues(frame_state.cars, sim.gym.surfaces)
            )

    def draw_mix_levels(self) -> None:
        draw_mixing(self.live, self._notices)

    def toggle_mute(self) -> None:
        self.live.toggle_mute()
        self._notices.tell("mute", "Sound off" if self.live.is_muted else "Sound on")


def _revved(cue: Cue, share: float) -> Cue:
    """The cue of a stopped car, `share` of the way through one rev of its engine."""
    low, high = _REV_RPM
    rpm = low + (high - low) * math.sin(math.pi * share) ** 2
    return cue.events()._replace(rpm=rpm, load=float(share < 0.5))
