"""Joins sounds into one loop without a seam, which plays each in turn."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from carsim.audio.samples import RATE_HZ

OVERLAP_S = 0.2
SHARPENING = np.array([-1, 12, -75, 344, -75, 12, -1], np.float32) / 216
"""Almost cancels the smoothing of a B-spline, which is (1, 4, 1) / 6."""

Sound = NDArray[np.float32]
"""(frames, 2)."""


@dataclass(frozen=True, eq=False)
class SoundLoop:
    table: Sound
    """What `dsp.add_loop` plays: a B-spline coefficient for each frame, and 3 more to wrap."""

    @classmethod
    def of(cls, sound: Sound) -> "SoundLoop":
        table = np.empty((len(sound) + 3, 2), np.float32)
        for side in range(2):
            table[:, side] = np.convolve(
                np.pad(sound[:, side], (4, 5), "wrap"), SHARPENING, "valid"
            )
        return cls(table)

    @property
    def seconds(self) -> float:
        return (len(self.table) - 3) / RATE_HZ

    @property
    def sound(self) -> Sound:
        table = self.table
        return np.asarray((table[:-3] + 4 * table[1:-2] + table[2:-1]) / 6, np.float32)


def joined(sounds: Sequence[Sound]) -> Sound:
    """The end of each fades into the start of the next, and the last one's into the first."""
    pairs = list(zip(sounds, (*sounds[1:], sounds[0]), strict=True))
    seams = [_seam(ending, starting) for ending, starting in pairs]
    parts = []
    for number, sound in enumerate(sounds):
        parts += [sound[len(seams[number - 1]) : len(sound) - len(seams[number])], seams[number]]
    return np.concatenate(parts)


def _seam(ending: Sound, starting: Sound) -> Sound:
    """A cross-fade whose length makes the two sounds most alike, so that a tone doesn't cancel."""
    most = max(min(round(OVERLAP_S * RATE_HZ), len(ending) // 3, len(starting) // 3), 1)
    tail, head = ending[-most:], starting[:most]
    spectra = np.fft.rfft(tail, 2 * most, axis=0) * np.fft.rfft(head, 2 * most, axis=0).conj()
    sums = np.fft.irfft(spectra.sum(axis=1), 2 * most)[: most // 2 + 1]
    frames = most - int(np.argmax(sums / (most - np.arange(len(sums)))))
    tail, head = ending[-frames:], starting[:frames]
    powers = float(np.linalg.norm(tail) * np.linalg.norm(head))
    likeness = max(float(np.sum(tail * head)) / max(powers, 1e-20), 0.0)
    new = np.sin((np.arange(frames) + 0.5) / frames * np.pi / 2)[:, None] ** 2
    old = 1.0 - new
    level = np.sqrt(old * old + new * new + 2 * likeness * old * new)
    return np.asarray((old * tail + new * head) / level, np.float32)
