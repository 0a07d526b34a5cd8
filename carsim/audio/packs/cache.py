"""Keeps synthesised loops, so that a pack is made only once."""

import hashlib
from contextlib import suppress
from pathlib import Path

import numpy as np

from carsim.audio.packs import synthesis
from carsim.audio.packs.loop import EngineLoop
from carsim.audio.packs.recipe import Recipe
from carsim.errors import InputError
from carsim.files.folders import cache_folder
from carsim.files.writing import replacing

MAX_KEPT = 200
"""The most loops to keep, at about 1 MB each. Every edit to a recipe makes new ones."""


def synthesised_loop(recipe: Recipe, cylinders: int, rpm: float) -> EngineLoop:
    """The loop for a recipe. A missing, damaged or read-only cache doesn't change the result."""
    made_from = f"{recipe!r} {cylinders} {rpm}".encode() + Path(synthesis.__file__).read_bytes()
    path = cache_folder() / "sounds" / f"{hashlib.sha256(made_from).hexdigest()[:24]}.npz"
    # NumPy and zipfile raise many kinds of error on a damaged file, which has a checksum.
    with suppress(Exception), path.open("rb") as file, np.load(file, allow_pickle=False) as kept:
        return EngineLoop(kept["sound"].astype(np.float64), int(kept["cycles"]))
    loop = synthesis.synthesise(recipe, cylinders, rpm)
    sound = loop.sound.astype(np.float32)
    with suppress(InputError, OSError):
        with replacing(path) as draft:
            np.savez(draft, sound=sound, cycles=loop.cycles)
        for old in sorted(path.parent.iterdir(), key=lambda p: p.stat().st_mtime)[:-MAX_KEPT]:
            old.unlink()
    return EngineLoop(sound.astype(np.float64), loop.cycles)
