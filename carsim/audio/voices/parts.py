"""The parts of voices: noise bands, a slow wander, and players of loops and short sounds."""

import math
from array import array
from dataclasses import dataclass

import numpy as np

from carsim.audio import dsp
from carsim.audio.samples import BLOCK, BLOCK_S, SILENT, Signal
from carsim.audio.voices.looping import SoundLoop
from carsim.audio.voices.takes import Take, Takes

Band = tuple[float, float, float]
"""Centre in Hz, Q, and RMS."""

MAX_SHOTS = 32
WANDER_POINTS = 4096


def pitch_at(rate: float) -> float:
    """The pitch in slow motion. It falls less than the speed, or an engine would be a rumble."""
    return math.sqrt(max(rate, 0.25))


def is_quiet(gain: Signal, target: float) -> bool:
    """Whether a gliding gain is silent, and will stay silent."""
    return target < SILENT and gain[0] < SILENT and gain[1] < SILENT


class Noise:
    """Bands of fresh stereo noise."""

    def __init__(self, random: np.random.Generator, bands: tuple[Band, ...]) -> None:
        self._random, self._bands = random, np.array(bands, np.float64)
        self._states = np.zeros((len(bands), dsp.BAND_STATE))
        self._noise = np.zeros((BLOCK, 2))
        self.is_sounding = False

    def add(self, out: Signal, gain: float, pitch: float, grains_hz: float = 0.0) -> None:
        """With `grains_hz`, it adds that many clicks a second, like gravel, and no hiss."""
        if self.is_sounding or gain >= SILENT:
            noise = self._random.random(out=self._noise)
            self.is_sounding = dsp.add_noise(
                out, noise, grains_hz, self._bands, self._states, gain, pitch
            )


class Wander:
    """Perlin noise over time, in two octaves, within about -1..1."""

    def __init__(self, random: np.random.Generator) -> None:
        self._slopes = array("d", random.uniform(-1, 1, WANDER_POINTS).tobytes())
        self._place = 0.0

    def step(self, hz: float) -> float:
        """The value one block later, if it takes about `hz` turns a second."""
        self._place += hz * BLOCK_S
        return 2.0 * self._octave(self._place) + self._octave(self._place * math.e + 100.5)

    def _octave(self, place: float) -> float:
        cell = int(place)
        t = place - cell
        before = self._slopes[cell % WANDER_POINTS] * t
        after = self._slopes[(cell + 1) % WANDER_POINTS] * (t - 1.0)
        return before + t * t * t * (t * (6.0 * t - 15.0) + 10.0) * (after - before)


class LoopPlayer:
    """Plays one loop at a time, and fades from one to the next."""

    def __init__(self, random: np.random.Generator) -> None:
        self._time = np.array([1.0, 1.0, 100.0 * random.random()])
        self._times_s = np.zeros(BLOCK)
        self._gains: dict[SoundLoop, Signal] = {}

    @property
    def is_sounding(self) -> bool:
        return bool(self._gains)

    def add(self, out: Signal, loop: SoundLoop | None, gain: float, pitch: float) -> None:
        if not (loop or self._gains):
            return
        if loop and gain >= SILENT and loop not in self._gains:
            if not self._gains:
                self._time[:2] = pitch
            self._gains[loop] = np.zeros(2)
        if self._gains:
            dsp.turn(self._times_s, self._time, pitch)
        for playing, state in list(self._gains.items()):
            target = gain if playing is loop else 0.0
            if is_quiet(state, target):
                del self._gains[playing]
            else:
                dsp.add_loop(out, playing.table, playing.seconds, self._times_s, state, target)


@dataclass
class _Shot:
    sound: Take
    place: float
    step: float
    gains: tuple[float, float]


class Shots:
    """Plays short sounds to their end, up to MAX_SHOTS at once."""

    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self._playing: list[_Shot] = []
        self._turns: dict[str, int] = {}
        self._gain = np.zeros(2)

    def happens(self, hz: float) -> bool:
        """Whether a random event that happens `hz` times a second happens in this block."""
        return hz > 0.0 and self._random.random() < hz * BLOCK_S

    def play(
        self, takes: Takes, gain: float, rate: float, width: float = 0.3, pitch: float = 1.0
    ) -> None:
        """Starts the next take, panned at random within `width` of the centre."""
        pan, delay = self._random.random(2).tolist()
        aside = width * (2 * pan - 1)
        gains = gain * (1.0 - aside), gain * (1.0 + aside)
        self.start(takes, gains, pitch * pitch_at(min(rate, 1.0)), delay)

    def start(self, takes: Takes, gains: tuple[float, float], pitch: float, delay: float) -> None:
        """`gains` are left and right, and `delay` is a share of a block."""
        if max(gains) >= SILENT:
            turn = self._turns[takes.name] = self._turns.get(takes.name, -1) + 1
            sound = takes.sounds[turn % len(takes.sounds)]
            self._playing.append(_Shot(sound, -delay * BLOCK * pitch, pitch, gains))
            del self._playing[:-MAX_SHOTS]

    def add(self, out: Signal, level: float) -> None:
        if not self._playing:
            self._gain.fill(level)
            return
        block = np.zeros((BLOCK, 2))
        for shot in self._playing:
            dsp.add_shot(block, shot.sound, shot.place, shot.step, *shot.gains)
            shot.place += BLOCK * shot.step
        self._playing = [shot for shot in self._playing if shot.place < len(shot.sound)]
        dsp.add_faded(out, block, self._gain, level)
