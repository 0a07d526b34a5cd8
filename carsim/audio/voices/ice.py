"""Ice: it grinds under the tires, and cracks under the car's weight."""

import numpy as np

from carsim.audio.cue import Cue
from carsim.audio.samples import Signal
from carsim.audio.voices.catalogue import ICE
from carsim.audio.voices.kit import Kit
from carsim.audio.voices.parts import Shots
from carsim.audio.voices.steady import SteadyVoice
from carsim.easing import smoothstep

PARKED_CRACKS_HZ = 0.4
MOVING_CRACKS_HZ = 1.0
CRACK_GAINS = (0.04, 0.12)


class Ice:
    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self._grinds = [SteadyVoice(steady, random) for steady in ICE]
        self._shots = Shots(random)

    def add(self, out: Signal, cue: Cue, last: Cue, kit: Kit, level: float) -> None:
        for voice in self._grinds:
            voice.add(out, cue, kit, level)
        if cue.ice:
            self._crack(cue, last, kit)
        self._shots.add(out, level)

    def _crack(self, cue: Cue, last: Cue, kit: Kit) -> None:
        moving = smoothstep(cue.speed_mps, 0.1, 25.0) ** 0.5
        cracks_hz = cue.ice * (PARKED_CRACKS_HZ + (MOVING_CRACKS_HZ - PARKED_CRACKS_HZ) * moving)
        cracks, (soft, loud) = kit.shots["crack"], CRACK_GAINS
        if cue.jumps > last.jumps:
            self._shots.play(cracks, 0.4 * smoothstep(cue.landing_mps, 0.0, 6.0), cue.rate)
        elif self._shots.happens(cracks_hz * cue.rate):
            self._shots.play(
                cracks, soft + (loud - soft) * self._random.random() ** 2, cue.rate, 0.7
            )
