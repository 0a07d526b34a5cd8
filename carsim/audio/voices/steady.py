"""A continuous sound: one timbre, with a gain and a pitch that follow the cue.

Because it is that simple, a pack's loop can replace it, and a game engine can play it.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from carsim.audio import dsp
from carsim.audio.cue import Cue
from carsim.audio.curves import Points, value_at
from carsim.audio.samples import BLOCK, SILENT, Signal
from carsim.audio.voices.kit import Key, Kit
from carsim.audio.voices.looping import SoundLoop
from carsim.audio.voices.parts import Band, LoopPlayer, Noise, Wander, pitch_at


class Grains(NamedTuple):
    """Noise that is made of clicks, as of gravel."""

    bands: tuple[Band, ...]
    hz: float
    hz_per_mps: float = 0.0
    """Extra clicks per second for each m/s of the car's speed."""


class Flutter(NamedTuple):
    """How the built-in sound wanders by itself."""

    hz: float = 0.0
    gain: float = 0.0
    pitch: float = 0.0


@dataclass(frozen=True, eq=False)
class Steady:
    name: str
    bus: str
    keys: tuple[Key, ...]
    """The samples that replace it, best first."""
    gains: Mapping[str, Points | str]
    """Gain curves by cue field. A string names a curve of the pack. The first is silent at 0."""
    pitches: Mapping[str, Points] = field(default_factory=dict)
    hiss: tuple[Band, ...] = ()
    grains: Grains | None = None
    made: tuple[Callable[[], SoundLoop], float] | None = None
    """A built-in loop, and its RMS."""
    flutter: Flutter = field(default_factory=Flutter)
    effect: str | None = None
    """The key of [effects] that is its level."""
    sized: bool = False
    """It follows the car's size."""
    sample_pitch: float = 0.5
    """A sample's pitch is the pitch to this power, since pitching distorts a recording more."""

    @cached_property
    def rms(self) -> float:
        bands = (*self.hiss, *(self.grains.bands if self.grains else ()))
        return math.hypot(*(gain for _, _, gain in bands), self.made[1] if self.made else 0.0)

    def gain(self, cue: Cue, kit: Kit) -> float:
        gain = kit.effects[self.effect] if self.effect else 1.0
        for name, curve in self.gains.items():
            if not gain:
                return 0.0
            x = getattr(cue, name)
            gain *= kit.curves.gain(curve, x) if isinstance(curve, str) else value_at(curve, x)
        return gain * cue.weight if self.sized else gain

    def pitch(self, cue: Cue) -> float:
        pitch = cue.pitch if self.sized else 1.0
        for name, points in self.pitches.items():
            pitch *= value_at(points, getattr(cue, name))
        return pitch


class SteadyVoice:
    def __init__(self, steady: Steady, random: np.random.Generator) -> None:
        self.steady = steady
        self._trigger = next(iter(steady.gains))
        self._hiss = Noise(random, steady.hiss)
        self._grains = Noise(random, steady.grains.bands if steady.grains else ())
        self._made = steady.made[0]() if steady.made else None
        self._player, self._wander = LoopPlayer(random), Wander(random)
        self._sides = np.ones((2, 2))
        self._is_sounding = False

    def add(
        self, out: Signal, cue: Cue, kit: Kit, level: float, leftward: float | None = None
    ) -> None:
        if not (self._is_sounding or getattr(cue, self._trigger)):
            return
        gain = level * self.steady.gain(cue, kit)
        if not self._is_sounding and gain < SILENT:
            return
        if leftward is None:
            self.add_at(out, cue, kit.loop(self.steady.keys), gain, self.steady.pitch(cue))
            return
        sound = np.zeros((BLOCK, 2))
        self.add_at(sound, cue, kit.loop(self.steady.keys), gain, self.steady.pitch(cue))
        left, right = math.sqrt(1.0 + leftward), math.sqrt(1.0 - leftward)
        dsp.add_panned(out, sound, 1.0, self._sides, left, right)

    def add_at(
        self, out: Signal, cue: Cue, own: SoundLoop | None, gain: float, pitch: float
    ) -> None:
        """Plays the pack's own loop, or without one the built-in sound."""
        steady, rate, slowed = self.steady, cue.rate, pitch_at(cue.rate)
        if own:
            played = pitch**steady.sample_pitch * slowed
            self._player.add(out, own, gain * steady.rms, played)
            gain = 0.0
        else:
            if steady.flutter.hz:
                wander = self._wander.step(steady.flutter.hz * rate)
                gain *= math.exp(steady.flutter.gain * wander)
                pitch *= 1.0 + steady.flutter.pitch * wander
            made_rms = steady.made[1] if steady.made else 0.0
            self._player.add(out, self._made, gain * made_rms, pitch * slowed)
        if steady.hiss:
            self._hiss.add(out, gain, pitch * slowed)
        if grains := steady.grains:
            grains_hz = grains.hz + grains.hz_per_mps * cue.speed_mps
            self._grains.add(out, gain, pitch * slowed, grains_hz * max(rate, 0.25))
        self._is_sounding = (
            self._hiss.is_sounding or self._grains.is_sounding or self._player.is_sounding
        )
