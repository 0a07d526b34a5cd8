"""What a target needs to know to make its files."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from carsim.audio.baking import baked_files
from carsim.audio.packs.pack import load_pack
from carsim.audio.packs.pack_file import PackFile
from carsim.car.size import STANDARD
from carsim.car.tune import MODEL, Tune
from carsim.world.gym import Gym

ADAPTERS = Path(__file__).resolve().parent / "adapters"
TUNE_FILE = "tune.json"


@dataclass(frozen=True)
class ExportJob:
    tune: Tune
    gym: Gym
    pack: PackFile
    seed: int = 0
    notes: list[str] = field(default_factory=list)
    """Notes for the user. A target adds a sentence for each thing that it had to leave out."""


def adapter_files(target: str) -> dict[str, bytes]:
    """A target's hand-written files, by their paths in the export."""
    folder = ADAPTERS / target
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def sound_files(job: ExportJob) -> dict[str, bytes]:
    """The pack's loops and one-shots, and sound.json with their gain and pitch curves."""
    pack = load_pack(job.pack)
    job.notes.extend(pack.warnings)
    files = baked_files(pack, size=job.tune.number("body.length_m") / STANDARD.length_m)
    return {f"sound/{name}": data for name, data in files.items()}


def tune_json(tune: Tune) -> bytes:
    """Every parameter by its dotted key, one per line. Local file paths are left out."""
    values = {**tune.values, MODEL: "", "sound.pack": Path(str(tune.values["sound.pack"])).name}
    values["sound.pack"] = values["sound.pack"] or "pack"
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in values.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()
