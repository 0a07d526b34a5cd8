"""Impacts: landings, bump stops, the bodywork's crashes, and its scraping."""

import math

import numpy as np

from carsim.audio.cue import Cue
from carsim.audio.samples import BLOCK_S, Signal
from carsim.audio.voices.parts import Noise, Shots, Wander
from carsim.audio.voices.takes import bump_stop, crash, landing, takes
from carsim.easing import smoothstep

SOFTEST_MPS = 0.8
REST_S = 0.09
"""Between two knocks, unless the second is much harder: one blow lasts for several ticks."""


class Impacts:
    def __init__(self, random: np.random.Generator) -> None:
        self._shots = Shots(random)
        self._landings, self._stops, self._crashes = takes(landing), takes(bump_stop), takes(crash)
        self._scrape = Noise(random, 3)
        self._wander = Wander(random)
        self._rest_s = self._knock_mps = 0.0

    def add(self, out: Signal, cue: Cue, last: Cue, level: float) -> None:
        if cue.jumps > last.jumps:
            self._shots.play(
                self._landings, 0.55 * _force(cue.landing_mps), cue.rate, 0.1, cue.pitch
            )
        self._knock(cue, last)
        level *= cue.weight
        self._shots.add(out, level)

        gain = level * cue.scraping * smoothstep(cue.speed_mps, 0.3, 20.0) ** 0.5
        wander = self._wander.step(11.0 * cue.rate) if gain else 0.0
        self._scrape.add(
            out,
            cue.rate,
            (330.0, 1.0, 0.04 * gain),
            (1450.0 + 130.0 * wander, 7.0, 0.035 * gain * (1.0 + 0.5 * wander)),
            (3400.0 - 250.0 * wander, 3.0, 0.022 * gain),
            grains_hz=400.0 + 40.0 * cue.speed_mps,
            pitch=cue.pitch,
        )

    def _knock(self, cue: Cue, last: Cue) -> None:
        self._rest_s = max(self._rest_s - BLOCK_S * cue.rate, 0.0)
        bottomed = cue.bottom_outs > last.bottom_outs
        absorbed_mps = max(cue.impacts_mps - last.impacts_mps, 1.5 * bottomed)
        if absorbed_mps < (2 * self._knock_mps if self._rest_s else SOFTEST_MPS):
            return
        self._rest_s, self._knock_mps = REST_S, absorbed_mps
        sounds = (
            self._stops if bottomed or not (cue.scraping or absorbed_mps > 4) else self._crashes
        )
        self._shots.play(sounds, 0.65 * _force(absorbed_mps), cue.rate, pitch=cue.pitch)


def _force(speed_mps: float) -> float:
    return 1.0 - math.exp(-speed_mps / 5.0)
