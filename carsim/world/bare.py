"""A mesh or a centre line that is used directly as a gym, with no gym file."""

import re
from pathlib import Path
from typing import Any

from carsim.files.reading import MAX_TOML_BYTES, read_text
from carsim.meshes.formats import UP_AXES
from carsim.world.level.table import GUESS

CENTRE_LINE_SUFFIXES = (".csv", ".tsv", ".txt")
_OTHER_MODELS = (".fbx", ".blend", ".dae", ".3ds", ".ply", ".usd", ".usdz", ".skp", ".kn5", ".zip")


def bare_piece(path: Path) -> dict[str, Any] | None:
    """The piece table that a mesh or a centre line stands for. None for a gym file."""
    file, suffix = f"./{path.name}", path.suffix.lower()
    if suffix in UP_AXES or suffix in _OTHER_MODELS:  # the reader explains unsupported formats
        return {"type": "mesh", "file": file, "materials": GUESS}
    if suffix in CENTRE_LINE_SUFFIXES and not (suffix == ".txt" and _is_toml(path)):
        return {"type": "track", "file": file, "land": "grass", "trees": 300}
    return None


def guesses_note(path: Path, findings: list[str]) -> str:
    remedy = "`carsim import gym` writes these guesses to a file that you can correct."
    return " ".join([f"{path.name}:", *findings, remedy])


def _is_toml(path: Path) -> bool:
    """Notepad saves park.toml as park.toml.txt."""
    return re.search(r"(?m)^\s*(\[|\w+\s*=)", read_text(path, MAX_TOML_BYTES)) is not None
