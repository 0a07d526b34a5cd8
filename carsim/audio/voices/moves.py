"""The arcade moves: the roar of boost, a burst's whoosh, a jump's spring and a drift's chimes."""

import numpy as np

from carsim.audio.cue import Cue
from carsim.audio.samples import Signal
from carsim.audio.voices.catalogue import BOOST
from carsim.audio.voices.kit import Kit
from carsim.audio.voices.parts import Shots
from carsim.audio.voices.steady import SteadyVoice
from carsim.audio.voices.takes import chime, takes, whoosh

NEW_BURST_S = 0.3
"""A new burst raises the time left by more than this. One frame of rewinding raises it less."""
BURST_GAIN = 0.45
JUMP_GAIN = 0.35
CHIME_GAIN = 0.25
CHIME_PITCHES = (1.0, 1.26, 1.5)
"""By the drift's level: a major chord."""


class Moves:
    def __init__(self, random: np.random.Generator) -> None:
        self._roar = SteadyVoice(BOOST, random)
        self._flares, self._shots = Shots(random), Shots(random)
        self._whooshes, self._chimes = takes(whoosh), takes(chime)

    def add(self, out: Signal, cue: Cue, last: Cue, kit: Kit, engine: float, impact: float) -> None:
        """Flames are on the engine's bus, and the rest is on the impacts'."""
        bursts, lit = cue.burst_s > last.burst_s + NEW_BURST_S, cue.boosting and not last.boosting
        if (bursts or lit) and not kit.loop(BOOST.keys):
            gain, pitch = (BURST_GAIN, 1.0) if bursts else (0.25, 1.5)
            self._flares.play(self._whooshes, gain, cue.rate, 0.1, pitch)
        if cue.hops > last.hops:
            gain = JUMP_GAIN * cue.weight
            self._shots.play(kit.shots["jump"], gain, cue.rate, 0.1, cue.pitch**0.5)
        if cue.drift_level > last.drift_level:
            pitch = CHIME_PITCHES[max(round(cue.drift_level), 1) - 1]
            self._shots.play(self._chimes, CHIME_GAIN, cue.rate, 0.0, pitch)
        self._flares.add(out, engine)
        self._shots.add(out, impact)
        if cue.burst_s:
            cue = cue._replace(boosting=max(cue.boosting, 0.55 * min(2.0 * cue.burst_s, 1.0)))
        self._roar.add(out, cue, kit, engine)
