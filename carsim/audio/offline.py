"""Sound without a device: a cue for each tick in, samples or a WAV file out."""

import wave
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from carsim.audio.cue import Cue
from carsim.audio.mix_levels import MixLevels
from carsim.audio.mixer import Mixer
from carsim.audio.packs.pack import Pack
from carsim.audio.samples import RATE_HZ, Signal
from carsim.files.writing import replacing

MAX_WAV_S = 6 * 3600
"""A WAV file holds at most 4 GB."""


def blocks(
    cues: Iterable[Cue], pack: Pack, mix_levels: MixLevels | None = None, seed: int = 0
) -> Iterator[Signal]:
    """A tick of stereo for each cue. By default the levels are those of the pack's file."""
    mixer, levels = Mixer(pack, seed), (mix_levels or pack.file.mix_levels()).levels()
    return (mixer.block(cue, levels) for cue in cues)


def render(
    cues: Iterable[Cue], pack: Pack, mix_levels: MixLevels | None = None, seed: int = 0
) -> Signal:
    """All the blocks as one array."""
    return np.concatenate([np.zeros((0, 2)), *blocks(cues, pack, mix_levels, seed)])


def faded_out(sound: Iterable[Signal]) -> Iterator[Signal]:
    """The same blocks, with the last one fading to silence so that the end doesn't click."""
    held = None
    for block in sound:
        if held is not None:
            yield held
        held = block
    if held is not None:
        yield held * np.cos(np.linspace(0, np.pi / 2, len(held)))[:, None] ** 2


def write_wav(path: Path, sound: Iterable[Signal]) -> None:
    """Writes up to MAX_WAV_S of blocks as they come, as 16-bit stereo."""
    # Don't use soundfile: it reports a full disk as "System error".
    with replacing(path) as draft, draft.open("wb") as stream, wave.open(stream, "wb") as file:
        file.setparams((2, 2, RATE_HZ, 0, "NONE", ""))
        for block in sound:
            file.writeframesraw(np.rint(block * 32767).astype(np.int16).tobytes())
