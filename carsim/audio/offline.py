"""Sound without a device: a cue for each tick in, samples or a WAV file out."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from carsim.audio.cue import Cue, car_cue
from carsim.audio.desk import Desk
from carsim.audio.mixer import Mixer
from carsim.audio.packs.pack import Pack
from carsim.audio.samples import BLOCK, RATE_HZ, Signal
from carsim.errors import InputError
from carsim.files.writing import replacing
from carsim.units import TICK_HZ
from carsim.world.surfaces import BUILT_IN_SURFACES, Surface

MAX_WAV_S = 6 * 3600
"""A WAV file holds 4 GB."""


def car_cues(
    cars: Iterable[np.void], surfaces: tuple[Surface, ...] = BUILT_IN_SURFACES
) -> Iterator[Cue]:
    """The cues for one car's CAR records, one for each tick, in a gym with these surfaces."""
    return (car_cue(car, surfaces) for car in cars)


def blocks(
    cues: Iterable[Cue], pack: Pack, desk: Desk | None = None, seed: int = 0
) -> Iterator[Signal]:
    """A tick of stereo for each cue. The desk is by default as the pack's file sets it."""
    mixer, levels = Mixer(pack, seed), (desk or pack.file.desk()).levels()
    return (mixer.block(cue, levels) for cue in cues)


def render(cues: Iterable[Cue], pack: Pack, desk: Desk | None = None, seed: int = 0) -> Signal:
    """All the blocks as one array."""
    return np.concatenate([np.zeros((0, 2)), *blocks(cues, pack, desk, seed)])


def write_wav(path: Path, sound: Iterable[Signal]) -> None:
    """Writes blocks as they come, as 16-bit stereo, and fades the last one out."""
    import soundfile

    sound = iter(sound)
    with replacing(path) as draft:
        try:
            with soundfile.SoundFile(draft, "w", RATE_HZ, 2, "PCM_16", format="WAV") as file:
                held = np.zeros((0, 2))
                while second := list(islice(sound, TICK_HZ)):
                    file.write(held)
                    held = np.concatenate(second)
                    if file.frames + len(held) > MAX_WAV_S * RATE_HZ:
                        raise InputError(f"{path}: over {MAX_WAV_S} s won't fit. Render less.")
                end = held[-BLOCK:]
                end *= np.cos(np.linspace(0, np.pi / 2, len(end)))[:, None] ** 2
                file.write(held)
        except soundfile.SoundFileError as error:
            raise InputError(f"{path}: cannot write it ({error}). Choose another place.") from error
