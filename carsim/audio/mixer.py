"""The mixer. Its output depends only on its own state and the cue, both live and offline."""

from itertools import zip_longest

import numpy as np

from carsim.audio import dsp
from carsim.audio.cue import Cue
from carsim.audio.knocks import KnockSums
from carsim.audio.mix_levels import BUSES, Levels
from carsim.audio.packs.pack import Pack
from carsim.audio.rivals import VOICES, RivalCues
from carsim.audio.samples import BLOCK, Signal
from carsim.audio.voices.catalogue import ROLLING
from carsim.audio.voices.drivetrain import TurboAndGears
from carsim.audio.voices.engine import Engine
from carsim.audio.voices.ice import Ice
from carsim.audio.voices.impacts import Impacts
from carsim.audio.voices.kit import Kit
from carsim.audio.voices.moves import Moves
from carsim.audio.voices.parts import is_quiet
from carsim.audio.voices.props import PropKnocks
from carsim.audio.voices.rival import RivalVoice
from carsim.audio.voices.signals import RaceTones
from carsim.audio.voices.steady import SteadyVoice
from carsim.audio.voices.tires import Tires
from carsim.audio.voices.wind import Wind

GAIN = 1.06
"""Brings a drive to about -18 LUFS."""


class Mixer:
    def __init__(self, pack: Pack, seed: int = 0) -> None:
        # Each voice has its own random numbers, so that muting one changes no other.
        engine, tires, rolling, ice, wind, impacts = np.random.default_rng(seed).spawn(len(BUSES))
        self._kit = Kit(pack)
        self._engine, self._drivetrain = Engine(engine), TurboAndGears(*engine.spawn(1))
        self._rivals = [RivalVoice(random) for random in engine.spawn(VOICES)]
        self._tires = Tires(tires)
        self._rolling = [SteadyVoice(steady, rolling) for steady in ROLLING]
        self._ice = Ice(ice)
        self._wind = Wind(wind)
        self._impacts = Impacts(impacts)
        self._props = PropKnocks(*impacts.spawn(1))
        self._moves = Moves(*impacts.spawn(1))
        self._tones = RaceTones(*impacts.spawn(1))
        self._last: Cue | None = None
        self._rate = 1.0
        self._fade = np.zeros(2)
        self._line = np.zeros((dsp.LOOK_AHEAD + BLOCK, 2))
        self._cuts = np.zeros(dsp.LOOK_AHEAD - 4 + BLOCK)
        self._limiter = np.zeros(2)
        dsp.compile_all()

    def use(self, pack: Pack) -> None:
        """Fades over to another pack."""
        self._kit = Kit(pack, self._kit)

    def block(
        self, cue: Cue, levels: Levels, rivals: RivalCues = (), knocks: KnockSums | None = None
    ) -> Signal:
        """The next BLOCK frames of stereo. `levels` comes from a MixLevels."""
        self._props.hear(knocks, bool(cue.rate))
        cue = cue.bounded()
        last, self._last = self._last, cue
        if last is None or last.placements != cue.placements or not cue.rate:
            last = cue
        fade = GAIN if cue.rate else 0.0
        self._rate = cue.rate or self._rate  # a pause keeps the pitch while it fades out

        self._line[: dsp.LOOK_AHEAD] = self._line[BLOCK:]
        fresh = self._line[dsp.LOOK_AHEAD :]
        fresh.fill(0.0)
        if not is_quiet(self._fade, fade):
            cue = cue if cue.rate else cue._replace(rate=self._rate)
            dsp.add_faded(fresh, self._voices(cue, last, levels, rivals), self._fade, fade)
        out = np.empty((BLOCK, 2))
        dsp.limit(out, self._line, self._cuts, self._limiter)
        return out

    def _voices(self, cue: Cue, last: Cue, levels: Levels, rivals: RivalCues) -> Signal:
        engine, tire, rolling, ice, wind, impact, *layers = levels
        mix = np.zeros((BLOCK, 2))
        kit, effects = self._kit, engine * layers[0]  # another thread may change the kit
        self._engine.add(mix, cue, last, kit, engine, layers)
        self._drivetrain.add(mix, cue, kit, effects)
        for rival, row in zip_longest(self._rivals, rivals):
            rival.add(mix, row or (), kit, cue.rate, levels)
        self._tires.add(mix, cue, kit, tire)
        for voice in self._rolling:
            voice.add(mix, cue, kit, rolling)
        self._ice.add(mix, cue, last, kit, ice)
        self._wind.add(mix, cue, kit, wind)
        self._impacts.add(mix, cue, last, kit, impact)
        self._props.add(mix, cue.rate, impact)
        self._moves.add(mix, cue, last, kit, effects, impact)
        self._tones.add(mix, cue, impact)
        return mix
