"""Shows and plays one layer as it was recorded, and as the loop that was made of it."""

import math
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from carsim.audio.packs.pack import Pack
from carsim.audio.packs.recorded_samples import at_our_rate
from carsim.audio.packs.report import outline
from carsim.audio.packs.resampling import Sound
from carsim.audio.packs.sound_file import read_sound
from carsim.audio.samples import BLOCK, RATE_HZ, Signal, amplitude
from carsim.files.watching import Stamp, stamp

SHOWN_CYCLES = 2
WAVE_POINTS = 400
LEVEL_DB = -24.0
"""RMS. Both play equally loud, since the louder of two sounds seems the better."""


class CloseUp(NamedTuple):
    """Plain data, so that the sound process can send it as JSON."""

    name: str
    rpm: float
    seconds: float
    cycles: int
    outline: tuple[int, ...]
    seam: list[float]
    """The loop's last cycle and its first, at an RMS of 1."""
    original: list[float]
    """As long a piece of the recording, if there is one."""


def inspected(pack: Pack, name: str, rpm: float) -> tuple[CloseUp, dict[str, Sound]]:
    """With the "loop" and the "original" to play. Of a ramp, it takes the slice nearest `rpm`."""
    channel = [entry.name for entry in pack.file.layers].index(name)
    own = (
        layer.loop for layer, at in zip(pack.layers, pack.channels, strict=True) if at == channel
    )
    loop = min(own, key=lambda loop: abs(loop.rpm - rpm))
    sounds = {"loop": loop.sound.astype(np.float32)}
    frames, original = round(SHOWN_CYCLES * loop.frames / loop.cycles), []
    source, report = pack.file.layers[channel].source, pack.reports[channel]
    if isinstance(source, Path):
        start, end = (round((time_s - report.read_s[0]) * RATE_HZ) for time_s in report.used_s)
        seconds = report.read_s[1] - report.read_s[0]
        sounds["original"] = sound = _original(source, stamp(source), seconds, start, end)
        misses = np.abs(np.subtract(report.track_rpm or [loop.rpm], loop.rpm))
        middle = start + (end - start) * (int(np.argmin(misses)) + 0.5) / len(misses)
        original = _wave(sound, round(middle), frames)
    seam = _wave(sounds["loop"], 0, frames)
    shape = outline(sounds["loop"])
    return CloseUp(name, loop.rpm, loop.seconds, loop.cycles, shape, seam, original), sounds


@lru_cache(1)
def _original(path: Path, _stamp: Stamp, seconds: float, start: int, end: int) -> Sound:
    """At an RMS of 1 between two frames. It is kept, since each edit inspects it again."""
    clip = read_sound(path, seconds)
    sound = at_our_rate(clip.sound, clip.rate_hz)
    return sound / max(float(sound[start:end].std()), 1e-9)


def _wave(sound: Sound, middle: int, frames: int) -> list[float]:
    places = middle + np.linspace(-frames / 2, frames / 2, WAVE_POINTS).astype(int)
    return [round(value, 2) for value in sound[places % len(sound), 0].tolist()]


class Preview:
    """Plays a sound over and over in place of the mix, and fades in and out."""

    def __init__(self) -> None:
        self._wanted: Sound | None = None
        self._sound: Sound | None = None
        self._frame = 0
        self._gain = 0.0

    def play(self, sound: Sound | None) -> None:
        """From any thread. None gives the mix back."""
        self._wanted = sound

    def over(self, mix: Signal, level: float) -> Signal:
        wanted, old = self._wanted, self._sound
        if wanted is None and old is None:
            return mix
        gain = level * amplitude(LEVEL_DB)
        block = self._block(old, mix, self._gain)
        if wanted is not old or gain != self._gain:
            fade = np.sin(np.linspace(0, math.pi / 2, BLOCK))[:, None] ** 2
            self._frame *= old is not None
            block = block + fade * (self._block(wanted, mix, gain) - block)
        self._sound, self._gain = wanted, gain
        self._frame += BLOCK
        return np.clip(block, -1.0, 1.0)

    def _block(self, sound: Sound | None, mix: Signal, gain: float) -> Signal:
        if sound is None:
            return mix
        return np.asarray(gain * sound[(self._frame + np.arange(BLOCK)) % len(sound)], float)
