"""Writes every voice of a pack as sound files, with a pack file that plays them."""

import os
from pathlib import Path

import numpy as np
import tomlkit

from carsim.audio.baking import BakedSound, bake
from carsim.audio.cue import MAX_RPM
from carsim.audio.curves import CURVES
from carsim.audio.mix_levels import BUSES, MASTER, MAX_GAIN_DB, MAX_LAYERS, MIN_GAIN_DB, MixLevels
from carsim.audio.packs.entries import MAX_SAMPLES
from carsim.audio.packs.finding import PACK_FILE
from carsim.audio.packs.pack import Pack
from carsim.audio.packs.saving import write_files
from carsim.audio.packs.tables import MIN_LAYER_RPM
from carsim.audio.voices.sampled import VOICES
from carsim.errors import InputError


def export_pack(pack: Pack, folder: Path, mix_levels: MixLevels | None = None) -> list[Path]:
    """Writes the sounds that the mix levels don't mute, and returns the paths.

    It never overwrites.
    """
    baked = bake(pack, mix_levels)
    files = baked.files() | {PACK_FILE: _pack_text(pack, baked.sounds).encode()}
    for name in files:
        if os.path.lexists(folder / name):
            raise InputError(f"{folder / name}: it is already there. Export to a new folder.")
    write_files({folder / name: contents for name, contents in files.items()})
    return [folder / name for name in files]


def _pack_text(pack: Pack, sounds: tuple[BakedSound, ...]) -> str:
    file = pack.file
    layers = [_layer(pack, each.file, each.layer) for each in sounds if each.layer is not None]
    if len(layers) > MAX_LAYERS:
        layers = _thinned(layers, {entry.name for entry in file.layers})
    samples = [_sample(each) for each in sounds if each.voice in VOICES]
    document = {
        "cylinders": file.cylinders,
        "mix": {f"{bus}_db": file.gains_db[bus] for bus in (MASTER, *BUSES)},
        "effects": file.effects.model_dump(),
        "curves": {name: [list(point) for point in file.curves.points(name)] for name in CURVES},
        "layer": layers,
        "sample": samples[:MAX_SAMPLES],
    }
    return tomlkit.dumps({key: value for key, value in document.items() if value})


def _layer(pack: Pack, file: str, index: int) -> dict[str, object]:
    entry = pack.file.layers[pack.channels[index]]
    return {
        "name": pack.layer_names[index],
        "file": file,
        "rpm": round(min(max(pack.layers[index].loop.rpm, MIN_LAYER_RPM), MAX_RPM), 2),
        "exact": True,
        "load": entry.load,
        "gain_db": pack.file.gains_db[entry.name],
    } | ({"stack": entry.stack + 1} if entry.stack else {})


def _thinned(layers: list[dict[str, object]], loops: set[str]) -> list[dict[str, object]]:
    """All the loops, and as many of the ramps' slices as a pack has room for."""
    slices = [layer for layer in layers if layer["name"] not in loops]
    room = MAX_LAYERS - (len(layers) - len(slices))
    kept = [slices[index] for index in np.linspace(0, len(slices) - 1, room).round().astype(int)]
    return [layer for layer in layers if layer["name"] in loops or layer in kept]


def _sample(sound: BakedSound) -> dict[str, object]:
    gain_db = round(min(max(sound.gain_db, MIN_GAIN_DB), MAX_GAIN_DB), 1) + 0.0
    surface = {"surface": sound.surface} if sound.surface else {}
    return {"voice": sound.voice, "file": sound.file, **surface, "gain_db": gain_db}
