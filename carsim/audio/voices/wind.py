"""Wind: fresh noise that gets louder and higher with speed, in gusts."""

import numpy as np

from carsim.audio.cue import Cue
from carsim.audio.samples import Signal
from carsim.audio.voices.parts import Noise, Wander
from carsim.easing import smoothstep

FULL_MPS = 60.0
FULL_RMS = 0.075
GUST_HZ = 0.45


class Wind:
    def __init__(self, random: np.random.Generator) -> None:
        self._noise = Noise(random, 3)
        self._gusts = Wander(random)

    def add(self, out: Signal, cue: Cue, level: float) -> None:
        gust = self._gusts.step(GUST_HZ * cue.rate)
        share = min(cue.speed_mps / FULL_MPS, 1.25) * (1.0 + 0.2 * gust)
        gain = level * FULL_RMS * share**2 * smoothstep(cue.speed_mps, 1.0, 6.0)
        self._noise.add(
            out,
            cue.rate,
            (60.0 + 70.0 * share, 0.5, 0.6 * gain),  # buffeting
            (200.0 + 520.0 * share, 0.4, 0.75 * gain),  # the rush
            (700.0 + 1300.0 * share, 5.0, 0.14 * share * gain),  # eddies off the mirrors
        )
