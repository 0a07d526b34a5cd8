"""Tires: squeal while they slide on a hard road, and the noise of rolling."""

import math

import numpy as np

from carsim.audio import dsp
from carsim.audio.cue import Cue
from carsim.audio.samples import BLOCK, Signal
from carsim.audio.voices.parts import Noise, Wander, is_quiet, pitch_at
from carsim.audio.wavetable import table
from carsim.easing import smoothstep

SQUEAL_RMS = 0.04
SQUEAL_HARMONICS = (0.0, 1.0, 0.42, 0.26, 0.09, 0.05, 0.02)
"""Tread blocks stick and let go, which makes a rounded sawtooth."""


def sliding(slip_mps: float) -> float:
    """How loud a slide is: 0 while gripping, and nearing 1 in a fast one."""
    return smoothstep(slip_mps, 0.3, 1.5) * (1.0 - math.exp(-slip_mps / 6.0))


class Tires:
    def __init__(self, random: np.random.Generator) -> None:
        self._left = _Squeal(random, 790.0, (1.0, 0.45))
        self._right = _Squeal(random, 905.0, (0.45, 1.0))
        self._scrub = Noise(random, 2)
        self._spray = Noise(random, 2)

    def add(self, out: Signal, cue: Cue, level: float) -> None:
        self._left.add(out, cue.left_slip_mps, cue.rate, level)
        self._right.add(out, cue.right_slip_mps, cue.rate, level)
        slip_mps = (cue.left_slip_mps + cue.right_slip_mps) / 2
        hard, loose = level * sliding(slip_mps), level * sliding(cue.dirt_slip_mps)
        self._scrub.add(
            out,
            cue.rate,
            (950.0 + 8.0 * min(slip_mps, 30.0), 2.5, 0.022 * hard),
            (480.0, 0.6, 0.014 * hard + 0.05 * loose),
        )
        self._spray.add(
            out,
            cue.rate,
            (1300.0, 0.9, 0.028 * loose),
            (3600.0, 0.9, 0.016 * loose),
            grains_hz=250.0 + 50.0 * cue.dirt_slip_mps,
        )


class _Squeal:
    """One side's tires. The pitch rises with the sliding speed, and is never steady."""

    def __init__(self, random: np.random.Generator, hz: float, pan: tuple[float, float]) -> None:
        self._random = random
        self._hz = hz
        spectrum = np.outer(SQUEAL_HARMONICS, pan).astype(np.complex128) * (-1j / math.sqrt(2))
        self._table = table(spectrum, 1, 2 * len(spectrum))
        self._state = np.array([hz, hz, 0.0])
        self._phases = np.zeros(BLOCK)
        self._gain = np.zeros(2)
        self._wander = Wander(random)

    def add(self, out: Signal, slip_mps: float, rate: float, level: float) -> None:
        gain = level * SQUEAL_RMS * sliding(slip_mps)
        if is_quiet(self._gain, gain):
            return
        wander = self._wander.step(5.0 * rate)
        chatter, judder = self._random.uniform(-1, 1, 2).tolist()
        hz = self._hz * (0.85 + 0.35 * sliding(slip_mps) + 0.04 * wander + 0.08 * chatter)
        dsp.turn(self._phases, self._state, hz * pitch_at(rate))
        gain *= (1.0 + 0.3 * wander) * (1.0 + 0.8 * judder)
        dsp.add_loop(out, self._table, 1.0, self._phases, self._gain, gain)


class Rolling:
    """Asphalt hums and hisses, dirt crunches, and a bumpy road booms and thuds."""

    def __init__(self, random: np.random.Generator) -> None:
        self._roar = Noise(random, 3)
        self._gravel = Noise(random, 1)
        self._thuds = Noise(random, 2)

    def add(self, out: Signal, cue: Cue, level: float) -> None:
        speed_mps = min(cue.speed_mps, 60.0)
        gain = cue.weight * level * smoothstep(speed_mps, 0.1, 2.0) * (speed_mps / 30.0) ** 0.7
        asphalt, dirt, bumpy = gain * cue.asphalt, gain * cue.dirt, gain * cue.bumpy
        ice, pitch = gain * cue.ice, cue.pitch
        self._roar.add(
            out,
            cue.rate,
            (75.0 + speed_mps, 0.9, 0.014 * asphalt + 0.016 * dirt + 0.03 * bumpy),
            (300.0, 0.7, 0.004 * asphalt + 0.022 * dirt + 0.008 * bumpy + 0.007 * ice),
            (750.0 + 5.0 * speed_mps, 1.1, 0.009 * asphalt + 0.003 * bumpy),
            pitch=pitch,
        )
        gravel = (2100.0, 0.6, 0.011 * dirt)
        self._gravel.add(out, cue.rate, gravel, grains_hz=40.0 + 14.0 * speed_mps, pitch=pitch)
        thuds = (58.0, 2.0, 0.028 * bumpy), (170.0, 2.5, 0.014 * bumpy)
        self._thuds.add(out, cue.rate, *thuds, grains_hz=4.0 + 0.7 * speed_mps, pitch=pitch)
