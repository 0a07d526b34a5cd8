"""Ice: it grinds under the tires, and cracks under the car's weight."""

import numpy as np

from carsim.audio.cue import Cue
from carsim.audio.samples import Signal
from carsim.audio.voices.parts import Noise, Shots, Wander
from carsim.audio.voices.takes import ice_crack, takes
from carsim.audio.voices.tires import sliding
from carsim.easing import smoothstep

PARKED_CRACKS_HZ = 0.4
MOVING_CRACKS_HZ = 1.6


class Ice:
    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self._grind = Noise(random, 3)
        self._wander = Wander(random)
        self._shots = Shots(random)
        self._cracks = takes(ice_crack)

    def add(self, out: Signal, cue: Cue, last: Cue, level: float) -> None:
        moving = smoothstep(cue.speed_mps, 0.1, 25.0) ** 0.5
        gain = level * (0.35 * cue.ice * moving + sliding(cue.ice_slip_mps))
        wander = self._wander.step(7.0 * cue.rate) if gain else 0.0
        gain *= 1.0 + 0.35 * wander
        self._grind.add(
            out,
            cue.rate,
            (620.0 + 60.0 * wander, 2.0, 0.02 * gain),
            (2700.0 + 300.0 * wander, 2.5, 0.022 * gain),
            (6200.0, 1.2, 0.014 * gain),
            grains_hz=700.0 + 40.0 * cue.speed_mps + 120.0 * cue.ice_slip_mps,
        )
        cracks_hz = cue.ice * (PARKED_CRACKS_HZ + (MOVING_CRACKS_HZ - PARKED_CRACKS_HZ) * moving)
        if cue.ice and cue.jumps > last.jumps:
            self._shots.play(self._cracks, 0.4 * smoothstep(cue.landing_mps, 0.0, 6.0), cue.rate)
        elif self._shots.happens(cracks_hz * cue.rate):
            self._shots.play(self._cracks, 0.08 + 0.22 * self._random.random() ** 2, cue.rate, 0.7)
        self._shots.add(out, level)
