"""The knocks of props. Many at once are one louder knock, and a long clatter is turned down."""

import math

import numpy as np

from carsim.audio.knocks import KINDS, SUMS_SHAPE, KnockSums
from carsim.audio.samples import BLOCK_S, Signal
from carsim.audio.voices.parts import Shots, pitch_at
from carsim.audio.voices.takes import ball_bounce, barrel_clang, cone_tap, crate_knock, takes

MAKERS = {"box": crate_knock, "barrel": barrel_clang, "cone": cone_tap, "ball": ball_bounce}
PITCHES = (1.35, 1.0, 0.7)
"""From light to heavy."""
GAIN = 0.72
MOST_POWER = 0.7
"""Of one knock, however many props are in it."""
REST_S = (0.025, 0.07)
"""The least time between knocks of one kind and weight. It varies, to avoid a drum roll."""
MEMORY_S = 0.25
"""How long a knock makes the next ones quieter."""


class PropKnocks:
    def __init__(self, random: np.random.Generator) -> None:
        self._random, self._shots = random, Shots(random)
        self._takes = [takes(MAKERS[kind]) for kind in KINDS]
        self._sums: KnockSums | None = None
        self._waiting = np.zeros(SUMS_SHAPE)
        self._rested_at_s = np.zeros(SUMS_SHAPE[:2])
        self._time_s = self._recent = 0.0

    def hear(self, sums: KnockSums | None, running: bool) -> None:
        """Call it for each block. The first sums, and any in a pause, play no knocks."""
        if sums is not None:
            last, self._sums = self._sums, sums.copy()
            if last is not None and running:
                self._waiting += np.fmin(np.fmax(self._sums - last, 0.0), 100.0)

    def add(self, out: Signal, rate: float, level: float) -> None:
        self._time_s += BLOCK_S * rate
        self._recent *= math.exp(-BLOCK_S / MEMORY_S)
        if self._waiting.any():
            due = self._waiting.sum(axis=2) * (self._rested_at_s <= self._time_s)
            kind, weight = divmod(int(due.argmax()), len(PITCHES))
            if due[kind, weight]:
                self._play(kind, weight, rate)
        self._shots.add(out, level)

    def _play(self, kind: int, weight: int, rate: float) -> None:
        powers = self._waiting[kind, weight]
        powers /= max(powers.max() / MOST_POWER, 1.0) * (1.0 + 2.0 * self._recent)
        self._recent += float(powers.max())
        left, right = (GAIN * np.sqrt(powers)).tolist()
        powers.fill(0.0)
        self._rested_at_s[kind, weight] = self._time_s + self._random.uniform(*REST_S)
        pitch = PITCHES[weight] * pitch_at(min(rate, 1.0))
        self._shots.start(self._takes[kind], (left, right), pitch, 0.0)
