"""The engine: a pack's loops, pitched to the RPM and cross-faded, with shifts, limiter and crackle.

Every layer is read at the same crank position, so their orders keep their phases and cannot beat.
"""

import math
from collections.abc import Sequence

import numpy as np

from carsim.audio import dsp
from carsim.audio.cue import Cue
from carsim.audio.packs.loop import CYCLE_S_AT_1_RPM
from carsim.audio.packs.pack import Layer, Pack
from carsim.audio.samples import BLOCK, BLOCK_S, Signal, amplitude
from carsim.audio.voices.parts import Shots, is_quiet, pitch_at
from carsim.audio.voices.takes import exhaust_pop, gear_clunk, takes
from carsim.audio.wavetable import octave_shares
from carsim.easing import smoothstep

LEVEL_DB = -25.0
"""RMS at 1000 rpm and full load."""
OCTAVE_DB = 1.6
OFF_LOAD_DB = -5.0
WIND_DB = -5.0
"""How far it gives way to the wind at the highest speeds."""
SHIFT_DB = -4.0
LIMITER_HZ = 13.0
LIMITER_HOLD_S = 0.15
LIMITER_DB = -5.0
CRACKLE_HZ = 22.0
CRACKLE_S = 1.0
"""How long the fuel lasts that a closed throttle leaves in a hot pipe."""


class Engine:
    def __init__(self, pack: Pack, random: np.random.Generator) -> None:
        self.pack = pack
        self._random = random
        self._crank = np.zeros(3)
        self._phases = np.zeros(BLOCK)
        self._gains: dict[tuple[Layer, int], Signal] = {}
        """For each table that sounds. Those of an earlier pack stay until they have faded."""
        self._shots = Shots(random)
        self._pops, self._clunks = takes(exhaust_pop), takes(gear_clunk)
        self._limiter_s = self._stutter = self._fuel = 0.0

    def add(self, out: Signal, cue: Cue, last: Cue, level: float, layers: Sequence[float]) -> None:
        """`layers` has the level of the effects, and then of each layer."""
        pitch = pitch_at(cue.rate)
        hz = cue.rpm * pitch / CYCLE_S_AT_1_RPM
        if not self._gains:
            self._crank[:2] = hz
        dsp.turn(self._phases, self._crank, hz)
        played_rpm = max(float(self._crank[1]) * CYCLE_S_AT_1_RPM, 1.0)
        rpm = played_rpm / pitch

        load, dip_db = self._interruptions(cue, last)
        level_db = LEVEL_DB + OCTAVE_DB * math.log2(rpm / 1000) + OFF_LOAD_DB * (1 - load) + dip_db
        level_db += WIND_DB * smoothstep(cue.speed_mps, 38.0, 62.0)
        gain = level * amplitude(level_db) * smoothstep(rpm, 50.0, 300.0)

        targets: dict[tuple[Layer, int], float] = {}
        pack = self.pack  # another thread may change it
        weights = pack.crossfade.weights(rpm, load)
        gain /= _rms_of(weights, pack.likeness)
        for index, weight in weights.items():
            layer = pack.layers[index]
            ratio = played_rpm / pack.crossfade.rpms[index]
            for octave, share in octave_shares(ratio, len(layer.tables)):
                targets[layer, octave] = gain * weight * share * layers[1 + index]
        self._play(out, targets)
        self._crackle(cue, rpm)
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

    def _interruptions(self, cue: Cue, last: Cue) -> tuple[float, float]:
        """The load to play and a dip in dB, after shifts and the limiter."""
        if cue.gear != last.gear:
            self._shots.play(self._clunks, 0.1, cue.rate)
            if cue.gear > last.gear:
                self._shots.play(self._pops, 0.3 * self._fuel, cue.rate)
        # The limiter keeps its own time here: a frame rate would alias with the real one's cuts.
        elapsed_s = BLOCK_S * cue.rate
        self._limiter_s = LIMITER_HOLD_S if cue.limiting else max(self._limiter_s - elapsed_s, 0.0)
        if cue.shifting:
            return 0.0, SHIFT_DB
        if not self._limiter_s:
            self._stutter = 0.0
            return cue.load, 0.0
        if self._stutter < LIMITER_HZ * elapsed_s:
            self._shots.play(self._pops, self._random.uniform(0.06, 0.16), cue.rate)
        self._stutter = (self._stutter + LIMITER_HZ * elapsed_s) % 1.0
        return (0.0, LIMITER_DB) if self._stutter < 0.45 else (1.0, 0.0)

    def _crackle(self, cue: Cue, rpm: float) -> None:
        elapsed_s, hot = BLOCK_S * cue.rate, smoothstep(rpm, 2200.0, 5000.0)
        if cue.load > 0.15:
            self._fuel += (hot * cue.load - self._fuel) * elapsed_s / 0.25
        elif not (cue.shifting or self._limiter_s):
            self._fuel -= self._fuel * elapsed_s / CRACKLE_S
            if self._shots.happens(CRACKLE_HZ * (self._fuel - 0.05) * hot * cue.rate):
                self._shots.play(self._pops, 0.1 + 0.3 * self._random.random() ** 2, cue.rate)


def _rms_of(weights: dict[int, float], likeness: list[list[float]]) -> float:
    """Layers that are alike add up in full, and others only in power."""
    pairs = weights.items()
    return math.sqrt(max(sum(a * b * likeness[i][j] for i, a in pairs for j, b in pairs), 0.1))
