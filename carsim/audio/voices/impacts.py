"""Impacts: landings, bump stops, the bodywork's crashes, and its scraping."""

import math

import numpy as np

from carsim.audio.cue import Cue
from carsim.audio.samples import BLOCK_S, Signal
from carsim.audio.voices.catalogue import SCRAPE
from carsim.audio.voices.kit import Kit
from carsim.audio.voices.parts import Shots
from carsim.audio.voices.steady import SteadyVoice

LANDING_GAIN = 0.65
KNOCK_GAIN = 0.9
SOFTEST_MPS = 0.8
REST_S = 0.09
"""The least time between two knocks, unless the second is much harder.

One impact lasts for several ticks, and should be heard once.
"""


def force(speed_mps: float) -> float:
    """How loud a blow is, from 0 to 1."""
    return 1.0 - math.exp(-speed_mps / 5.0)


class Impacts:
    def __init__(self, random: np.random.Generator) -> None:
        self._shots = Shots(random)
        self._scrape = SteadyVoice(SCRAPE, random)
        self._rest_s = self._knock_mps = 0.0

    def add(self, out: Signal, cue: Cue, last: Cue, kit: Kit, level: float) -> None:
        if cue.jumps > last.jumps:
            gain = LANDING_GAIN * force(cue.landing_mps) * cue.weight
            self._shots.play(kit.shots["landing"], gain, cue.rate, 0.1, cue.pitch)
        self._knock(cue, last, kit)
        self._shots.add(out, level)
        self._scrape.add(out, cue, kit, level)

    def _knock(self, cue: Cue, last: Cue, kit: Kit) -> None:
        self._rest_s = max(self._rest_s - BLOCK_S * cue.rate, 0.0)
        bottomed = cue.bottom_outs > last.bottom_outs
        absorbed_mps = max(cue.impacts_mps - last.impacts_mps, 1.5 * bottomed)
        if absorbed_mps < (2 * self._knock_mps if self._rest_s else SOFTEST_MPS):
            return
        self._rest_s, self._knock_mps = REST_S, absorbed_mps
        crashed = not bottomed and (cue.scraping or absorbed_mps > 4)
        takes = kit.shots["impact" if crashed else "bump_stop"]
        gain = KNOCK_GAIN * force(absorbed_mps) * cue.weight
        self._shots.play(takes, gain, cue.rate, pitch=cue.pitch)
