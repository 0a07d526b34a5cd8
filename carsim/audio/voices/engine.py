"""The engine: a pack's loops, pitched to the RPM and cross-faded, with shifts, limiter and crackle.

Every layer is read at the same crank position, so their orders keep their phases and cannot beat.
"""

import math
from collections.abc import Sequence

import numpy as np

from carsim.audio import dsp
from carsim.audio.cue import Cue
from carsim.audio.curves import Points, value_at
from carsim.audio.packs.loop import CYCLE_S_AT_1_RPM
from carsim.audio.packs.pack import Layer, Pack
from carsim.audio.samples import BLOCK, BLOCK_S, Signal, amplitude
from carsim.audio.voices.kit import Kit
from carsim.audio.voices.parts import Shots, Wander, is_quiet, pitch_at
from carsim.audio.wavetable import octave_shares
from carsim.easing import smoothstep

LEVEL_DB = -25.0
"""RMS where the pack's curves are at 0 dB."""
BY_SPEED: Points = ((38.0, 1.0), (44.0, 0.92), (56.0, 0.61), (62.0, 0.56))
"""The engine gets quieter at the highest speeds, to make room for the wind."""
WAVER = 0.012
"""The RMS change of the crank's speed, when the effect is at 1."""
WAVERS = ((0.9, 0.9), (4.5, 0.6))
"""Frequency in Hz and share, for a slow drift and for the scatter between cycles."""
SHIFT_DB = -4.0
SHIFT_GAIN = 0.1
BACKFIRE_GAIN = 0.3
LIMITER_HZ = 13.0
LIMITER_HOLD_S = 0.15
LIMITER_DB = -5.0
CRACKLE_HZ = 22.0
CRACKLE_S = 1.0
"""How long the exhaust crackles after the throttle closes."""


def layer_gains(pack: Pack, rpm: float, load: float) -> dict[int, float]:
    """The amplitude of each layer that sounds, by its index."""
    curves, weights = pack.file.curves, pack.crossfade.weights(rpm, load)
    gain = amplitude(LEVEL_DB) * curves.gain("rpm_db", rpm) * curves.gain("load_db", load)
    gain *= smoothstep(rpm, 50.0, 300.0) / _rms_of(weights, pack.likeness)
    return {index: gain * weight for index, weight in weights.items()}


class Waver:
    """Varies the crank's lead over a steady crank, so that the mean speed stays exact."""

    SLOPE_RMS = 1.75
    """The RMS slope of a Wander that takes one turn a second."""

    def __init__(self, random: np.random.Generator) -> None:
        self._wanders = [Wander(random) for _ in WAVERS]
        self._lead_s = self._lead_after(0.0)

    def step(self, amount: float, rate: float) -> float:
        """The factor of the speed in the next block."""
        if not amount:
            return 1.0
        pace = max(rate, 0.25)
        before_s, self._lead_s = self._lead_s, self._lead_after(pace)
        return 1.0 + amount * WAVER * (self._lead_s - before_s) / (pace * BLOCK_S)

    def _lead_after(self, pace: float) -> float:
        parts = zip(self._wanders, WAVERS, strict=True)
        return (
            sum(each.step(hz * pace) * share / hz for each, (hz, share) in parts) / self.SLOPE_RMS
        )


class Engine:
    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self._crank = np.zeros(3)
        self._phases = np.zeros(BLOCK)
        self._gains: dict[tuple[Layer, int], Signal] = {}
        """The gain of each audible table. Those of an earlier pack stay until they have faded."""
        self._shots, self._waver = Shots(random), Waver(random)
        self._limiter_s = self._stutter = self._fuel = 0.0

    def add(
        self, out: Signal, cue: Cue, last: Cue, kit: Kit, level: float, layers: Sequence[float]
    ) -> None:
        """`layers` has the level of the effects, and then of each of the pack's channels."""
        pack, pitch = kit.pack, pitch_at(cue.rate)
        hz = cue.rpm * pitch * self._waver.step(kit.effects["waver"], cue.rate) / CYCLE_S_AT_1_RPM
        if not self._gains:
            self._crank[:2] = hz
        dsp.turn(self._phases, self._crank, hz)
        played_rpm = max(float(self._crank[1]) * CYCLE_S_AT_1_RPM, 1.0)
        rpm = played_rpm / pitch

        load, dip_db = self._interruptions(cue, last, kit)
        gain = level * amplitude(dip_db) * value_at(BY_SPEED, cue.speed_mps)
        targets: dict[tuple[Layer, int], float] = {}
        for index, weight in layer_gains(pack, rpm, load).items():
            layer, heard = pack.layers[index], gain * weight * layers[1 + pack.channels[index]]
            ratio = played_rpm / pack.crossfade.rpms[index]
            for octave, share in octave_shares(ratio, len(layer.tables)):
                targets[layer, octave] = targets.get((layer, octave), 0.0) + heard * share
        self._play(out, targets)
        self._crackle(cue, rpm, kit)
        self._shots.add(out, level * layers[0])

    def _play(self, out: Signal, targets: dict[tuple[Layer, int], float]) -> None:
        for key in targets:
            if key not in self._gains:
                self._gains[key] = np.zeros(2)
        for key, gain in list(self._gains.items()):
            (layer, octave), target = key, targets.get(key, 0.0)
            if is_quiet(gain, target):
                del self._gains[key]
            else:
                cycles = float(layer.loop.cycles)
                dsp.add_loop(out, layer.tables[octave], cycles, self._phases, gain, target)

    def _interruptions(self, cue: Cue, last: Cue, kit: Kit) -> tuple[float, float]:
        """The load to play and a dip in dB, after shifts and the limiter."""
        if cue.gear != last.gear:
            self._shots.play(kit.shots["shift"], SHIFT_GAIN, cue.rate)
            if cue.gear > last.gear:
                self._backfire(self._fuel, cue, kit)
        # Time the limiter's cuts here. Sampling the real ones once a frame would cause aliasing.
        elapsed_s = BLOCK_S * cue.rate
        self._limiter_s = LIMITER_HOLD_S if cue.limiting else max(self._limiter_s - elapsed_s, 0.0)
        if cue.shifting:
            return 0.0, SHIFT_DB
        if not self._limiter_s:
            self._stutter = 0.0
            return cue.load, 0.0
        if self._stutter < LIMITER_HZ * elapsed_s:
            self._backfire(self._random.uniform(0.2, 0.53), cue, kit)
        self._stutter = (self._stutter + LIMITER_HZ * elapsed_s) % 1.0
        return (0.0, LIMITER_DB) if self._stutter < 0.45 else (1.0, 0.0)

    def _crackle(self, cue: Cue, rpm: float, kit: Kit) -> None:
        elapsed_s, hot = BLOCK_S * cue.rate, smoothstep(rpm, 2200.0, 5000.0)
        if cue.load > 0.15:
            self._fuel += (hot * cue.load - self._fuel) * elapsed_s / 0.25
        elif not (cue.shifting or self._limiter_s):
            self._fuel -= self._fuel * elapsed_s / CRACKLE_S
            if self._shots.happens(CRACKLE_HZ * (self._fuel - 0.05) * hot * cue.rate):
                self._backfire(0.33 + self._random.random() ** 2, cue, kit)

    def _backfire(self, strength: float, cue: Cue, kit: Kit) -> None:
        gain = BACKFIRE_GAIN * strength * kit.effects["backfire"]
        self._shots.play(kit.shots["backfire"], gain, cue.rate)


def _rms_of(weights: dict[int, float], likeness: list[list[float]]) -> float:
    """The RMS of a mix. Correlated layers add in amplitude, and others only in power."""
    pairs = weights.items()
    return math.sqrt(max(sum(a * b * likeness[i][j] for i, a in pairs for j, b in pairs), 0.1))
