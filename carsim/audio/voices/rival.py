"""Another car's engine, somewhere to the left or right."""

from collections.abc import Sequence

import numpy as np

from carsim.audio import dsp
from carsim.audio.cue import Cue
from carsim.audio.packs.pack import Pack
from carsim.audio.rivals import RivalCue
from carsim.audio.samples import BLOCK, Signal
from carsim.audio.voices.engine import Engine
from carsim.audio.voices.parts import is_quiet

_SIDES = np.eye(2)


class RivalEngine:
    def __init__(self, pack: Pack, random: np.random.Generator) -> None:
        self.engine = Engine(pack, random)
        self._gains = np.zeros((2, 2))

    def add(
        self, out: Signal, rival: RivalCue, rate: float, level: float, layers: Sequence[float]
    ) -> None:
        left, right = self._gains
        if is_quiet(left, rival.left) and is_quiet(right, rival.right):
            return
        sound, cue = np.zeros((BLOCK, 2)), Cue(rpm=rival.rpm, load=rival.load, rate=rate).bounded()
        self.engine.add(sound, cue, cue, level, layers)
        mono = 0.5 * (sound[:, :1] + sound[:, 1:])
        dsp.add_faded(out, mono * _SIDES[0], left, rival.left)
        dsp.add_faded(out, mono * _SIDES[1], right, rival.right)
