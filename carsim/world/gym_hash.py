"""The hash by which best scores and studies know that a gym is still the same.

It covers what the gym's files say, less every value that equals its default. It does not cover
what is built from them. So a new key, field or built-in surface leaves it as it is, and so does
the rounding of generated vertices, which differs between platforms.
"""

import hashlib
import json
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from carsim.meshes.reading import Hashes, file_hashes
from carsim.meshes.sources import MeshSources
from carsim.world.piece_table import named_path
from carsim.world.schema import Table

_LABELS = ("name", "description")


def gym_hash(
    contents: Mapping[str, Any], folder: Path, known: Mapping[Path, Hashes], *, built_in: bool
) -> str:
    """`contents` is the gym's file, with its tables checked. `folder` holds that file.
    `known` has the hashes of the meshes that are already hashed.

    A built-in gym may gain props and scenery from one version of carsim to the next. They don't
    count there, so that its scores and studies carry on.
    """
    counted = {key: value for key, value in contents.items() if key not in _LABELS}
    if built_in:
        counted["prop"] = []
        counted["piece"] = [piece for piece in counted["piece"] if piece.solid]

    @cache
    def hashes(file: str) -> Hashes:
        path = named_path(file, folder)
        return known.get(path) or file_hashes(MeshSources(path, kept=False))

    plain = {key: _plain(value, hashes) for key, value in counted.items() if value != []}
    if not plain.get("rules"):  # an empty [road] makes a road, but an empty [rules] says nothing
        plain.pop("rules", None)
    return hashlib.sha256(json.dumps(plain, sort_keys=True, default=str).encode()).hexdigest()[:16]


def _plain(value: object, hashes: Callable[[str], Hashes]) -> object:
    if isinstance(value, list):
        return [_plain(each, hashes) for each in value]
    if not isinstance(value, Table):
        return value
    # Paint changes no drive. Nor does a name, unless it is required: then others refer to it.
    labels = {key for key, field in type(value).model_fields.items() if not field.is_required()}
    keys = value.model_dump(exclude_defaults=True, exclude=labels & {"color", *_LABELS})
    if "file" in keys:
        keys["file"] = hashes(keys["file"])
    return keys
