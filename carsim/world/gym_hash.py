"""The hash that tells best scores and studies whether a gym has changed.

It covers the values in the gym's files, except those that equal their default. It does not cover
the geometry that is built from them. So the hash stays the same when carsim gains a key, a field or
a built-in surface. It is also the same on every platform, although generated vertices are rounded
differently.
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
    """Hashes a gym. `contents` is its parsed file, and `folder` holds that file.

    `known` has the hashes of meshes that are already hashed. In a built-in gym, props and scenery
    don't count. A new version of carsim can then add them without invalidating scores and studies.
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
    # Colours don't affect driving. Nor do names, except required ones, which others refer to.
    labels = {key for key, field in type(value).model_fields.items() if not field.is_required()}
    keys = value.model_dump(exclude_defaults=True, exclude=labels & {"color", *_LABELS})
    if "file" in keys:
        keys["file"] = hashes(keys["file"])
    return keys
