"""The tones of a race: its countdown, its start, and the end of each lap."""

from operator import attrgetter

import numpy as np

from carsim.audio.cue import SIGNALS, Cue
from carsim.audio.samples import Signal
from carsim.audio.voices import takes as made
from carsim.audio.voices.parts import Shots

MAKERS = (made.count_tone, made.start_tone, made.lap_tone, made.best_lap_tone, made.voided_lap_tone)
"""In the order of SIGNALS."""
TONE_GAIN = 0.22

_counters = attrgetter(*SIGNALS)


class RaceTones:
    """It keeps its own counters, since a countdown begins just as the car is placed."""

    def __init__(self, random: np.random.Generator) -> None:
        self._shots = Shots(random)
        self._tones = [made.takes(maker, 1) for maker in MAKERS]
        self._last: tuple[float, ...] | None = None

    def add(self, out: Signal, cue: Cue, level: float) -> None:
        last, self._last = self._last, _counters(cue)
        if last is not None and last != self._last:
            for tone, before, now in zip(self._tones, last, self._last, strict=True):
                if now > before:
                    self._shots.play(tone, TONE_GAIN, 1.0, 0.0)
        self._shots.add(out, level)
