"""Caches large levels after building them, in the user's cache folder. It is safe to delete.

An entry is valid only while its source files, and the code that built it, are unchanged. It holds
only arrays and JSON, so reading it cannot run code.
"""

import hashlib
import json
import os
import secrets
import zlib
from contextlib import suppress
from dataclasses import asdict, fields
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from carsim.errors import InputError
from carsim.files.folders import cache_folder
from carsim.files.reading import read_bytes
from carsim.meshes.parts import Material, TextureImage
from carsim.meshes.sources import MAX_MESH_BYTES, MeshSources, checksum
from carsim.world.built import Section
from carsim.world.gym import Appearance, Mesh, Spawn
from carsim.world.level.contents import Level, LevelGuesses, LevelOptions

MIN_BYTES = 1_000_000
"""A level with fewer bytes in its arrays is not cached, since building it is just as quick."""
MAX_BYTES = 2_000_000_000
"""Above this total, the least recently used entries are deleted."""

_SHAPE, _LOOK = ("vertices", "normals", "faces"), ("normals", "uvs", "colors")


def cached_level(path: Path, options: LevelOptions) -> Level | None:
    entry = _entry(path, options)
    try:
        with entry.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            head = json.loads(arrays["head"].tobytes())
            if head["code"] != _code() or any(_sum(Path(k)) != v for k, v in head["files"].items()):
                return None
            level = _level(head, arrays)
    except MemoryError:
        raise
    except Exception:  # the entry is missing or damaged
        return None
    with suppress(OSError):
        entry.touch()
    return level


def keep_level(level: Level, sources: MeshSources, options: LevelOptions) -> None:
    """Stores a level. A full disk or a read-only folder is not an error."""
    head, arrays = _stored(level)
    if sum(array.nbytes for array in arrays.values()) < MIN_BYTES:
        return
    head["code"] = _code()
    head["files"] = {str(file.absolute()): sources.checksums.get(file) for file in level.files}
    arrays["head"] = np.frombuffer(json.dumps(head).encode(), np.uint8)
    entry = _entry(sources.path, options)
    draft = entry.with_name(f"draft-{secrets.token_hex(6)}.npz")
    with suppress(OSError):
        try:
            entry.parent.mkdir(parents=True, exist_ok=True)
            np.savez(draft, **arrays)
            draft.replace(entry)
        finally:
            draft.unlink(missing_ok=True)
        _make_room(entry.parent)


def _entry(path: Path, options: LevelOptions) -> Path:
    key = ascii((os.path.realpath(path.parent), path.name, options))
    return cache_folder() / "levels" / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.npz"


@cache
def _code() -> int:
    world = Path(__file__).parents[1]
    folders = (world, world / "level", world.parent / "meshes")
    return zlib.crc32(
        b"".join(f.read_bytes() for each in folders for f in sorted(each.glob("*.py")))
    )


def _sum(path: Path) -> str | None:
    try:
        return checksum(read_bytes(path, MAX_MESH_BYTES))
    except InputError:
        return None


def _make_room(folder: Path) -> None:
    total = 0
    for status, file in sorted(
        ((f.stat(), f) for f in folder.iterdir()), key=lambda e: -e[0].st_mtime
    ):
        total += status.st_size
        if total > MAX_BYTES:
            file.unlink()


def _stored(level: Level) -> tuple[dict[str, Any], dict[str, Any]]:
    """Arrays of one kind are joined, since a level may have thousands of sections."""
    lists: dict[str, list[Any]] = {}
    materials: dict[Material, int] = {}
    sections = []
    for section in level.sections:
        look = section.mesh.appearance or Appearance()
        own = {name: getattr(section.mesh, name) for name in _SHAPE}
        own |= {f"drawn_{n}": rows for n in _LOOK if (rows := getattr(look, n)) is not None}
        for name, rows in own.items():
            lists.setdefault(name, []).append(rows)
        number = materials.setdefault(look.material, len(materials))
        counts = {name: len(rows) for name, rows in own.items()}
        sections.append((counts, number, section.surface, section.solid, section.visible))
    textures = list(dict.fromkeys(material.texture for material in materials if material.texture))
    head = {
        "sections": sections,
        "textures": [(texture.smooth, texture.repeat) for texture in textures],
        "materials": [
            {field.name: getattr(material, field.name) for field in fields(material)}
            | {"texture": material.texture and textures.index(material.texture)}
            for material in materials
        ],
        "hashes": level.hashes,
        "warnings": level.warnings,
        "guesses": level.guesses and asdict(level.guesses),
    }
    arrays = {k: rows[0] if len(rows) == 1 else np.concatenate(rows) for k, rows in lists.items()}
    return head, arrays | {f"texture_{n}": each.pixels for n, each in enumerate(textures)}


def _level(head: dict[str, Any], stored: Any) -> Level:
    arrays = dict(stored)
    textures = [TextureImage(arrays[f"texture_{n}"], *v) for n, v in enumerate(head["textures"])]
    materials = []
    for keys in head["materials"]:
        texture = None if keys["texture"] is None else textures[keys["texture"]]
        color = keys["color"] and tuple(keys["color"])
        materials.append(Material(**keys | {"texture": texture, "color": color}))
    sections = []
    for counts, number, surface, solid, visible in head["sections"]:
        own = {}
        for name, count in counts.items():
            own[name], arrays[name] = arrays[name][:count], arrays[name][count:]
        look = Appearance(materials[number], *(own.get(f"drawn_{name}") for name in _LOOK))
        mesh = Mesh(own["vertices"], own["normals"], own["faces"], look)
        sections.append(Section(mesh, surface, solid=solid, visible=visible))
    if guesses := head["guesses"]:
        spawn = guesses["spawn"]
        spawn = spawn and Spawn(spawn["name"], tuple(spawn["position"]), spawn["yaw_deg"])
        guesses = LevelGuesses(**guesses | {"spawn": spawn, "size_m": tuple(guesses["size_m"])})
    files = tuple(map(Path, head["files"]))
    return Level(tuple(sections), files, tuple(head["hashes"]), tuple(head["warnings"]), guesses)
