"""Tires that slide: squeal on a hard road, on the side that slides, and spray on loose ground."""

import numpy as np

from carsim.audio.cue import Cue
from carsim.audio.samples import Signal
from carsim.audio.voices.catalogue import SPRAYS, SQUEALS
from carsim.audio.voices.kit import Kit
from carsim.audio.voices.steady import SteadyVoice

WIDTH = 0.65


class Tires:
    def __init__(self, random: np.random.Generator) -> None:
        self._squeals = [SteadyVoice(steady, random) for steady in SQUEALS]
        self._sprays = [SteadyVoice(steady, random) for steady in SPRAYS]

    def add(self, out: Signal, cue: Cue, kit: Kit, level: float) -> None:
        both_mps = max(cue.left_slip_mps + cue.right_slip_mps, 0.1)
        leftward = WIDTH * (cue.left_slip_mps - cue.right_slip_mps) / both_mps
        for voice in self._squeals:
            voice.add(out, cue, kit, level, leftward)
        for voice in self._sprays:
            voice.add(out, cue, kit, level)
