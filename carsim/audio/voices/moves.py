"""The arcade moves: the roar of boost, a burst's whoosh, a jump's spring and a drift's chimes."""

import numpy as np

from carsim.audio.cue import Cue
from carsim.audio.samples import Signal
from carsim.audio.voices.parts import Noise, Shots, Wander
from carsim.audio.voices.takes import chime, spring_kick, takes, whoosh

NEW_BURST_S = 0.3
"""A burst's time grows by more than this when one begins, and by less in a frame of rewinding."""
CHIME_PITCHES = (1.0, 1.26, 1.5)
"""By the drift's level: a major chord."""


class Moves:
    def __init__(self, random: np.random.Generator) -> None:
        self._roar, self._crackle = Noise(random, 3), Noise(random, 1)
        self._wander = Wander(random)
        self._flares, self._shots = Shots(random), Shots(random)
        self._whooshes, self._kicks, self._chimes = takes(whoosh), takes(spring_kick), takes(chime)

    def add(self, out: Signal, cue: Cue, last: Cue, engine: float, impact: float) -> None:
        """Flames are on the engine's bus, and the rest is on the impacts'."""
        if cue.burst_s > last.burst_s + NEW_BURST_S:
            self._flares.play(self._whooshes, 0.45, cue.rate, 0.1)
        elif cue.boosting and not last.boosting:
            self._flares.play(self._whooshes, 0.25, cue.rate, 0.1, pitch=1.5)
        if cue.hops > last.hops:
            self._shots.play(self._kicks, 0.35 * cue.weight, cue.rate, 0.1, cue.pitch**0.5)
        if cue.drift_level > last.drift_level:
            pitch = CHIME_PITCHES[max(round(cue.drift_level), 1) - 1]
            self._shots.play(self._chimes, 0.25, cue.rate, 0.0, pitch)
        self._flares.add(out, engine)
        self._shots.add(out, impact)

        gain = engine * max(cue.boosting, 0.55 * min(2.0 * cue.burst_s, 1.0))
        flutter = 1.0 + 0.3 * self._wander.step(17.0 * cue.rate) if gain else 1.0
        self._roar.add(
            out,
            cue.rate,
            (130.0, 0.8, 0.05 * gain * flutter),
            (620.0 + 6.0 * cue.speed_mps, 0.7, 0.045 * gain),
            (2600.0, 0.8, 0.022 * gain),
            pitch=cue.pitch**0.5,
        )
        self._crackle.add(out, cue.rate, (1500.0, 0.7, 0.014 * gain), grains_hz=160.0)
