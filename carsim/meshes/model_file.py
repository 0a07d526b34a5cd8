"""A car's model file, read when it is first needed. Importing this is quick."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from carsim.errors import InputError, one_warning
from carsim.files.reading import BACKSLASH_REMEDY, read_bytes
from carsim.files.watching import Stamp, stamp
from carsim.meshes.formats import MODEL_SUFFIXES

if TYPE_CHECKING:
    from carsim.meshes.car_mesh import CarMesh

_RECORDED = re.compile(r"recorded:([0-9a-f]{32})/(.{1,255})", re.DOTALL)


@dataclass(frozen=True)
class LoadedModel:
    mesh: "CarMesh | None"
    error: str = ""
    """Why there is no mesh."""
    contents: Mapping[str, bytes] = field(default_factory=dict)
    """The files that the mesh was made from, by their paths from its folder. Its own is first."""
    stamps: Mapping[Path, Stamp] = field(default_factory=dict)
    """The files that it depends on, with their stamps at the time of reading."""


@dataclass(frozen=True, eq=False)
class ModelFile:
    place: str
    """A full path. For a model in a recording it is `recorded:HASH/NAME`, which is never opened."""
    reverse: bool = False
    archive: bytes | None = field(default=None, repr=False)
    """The recording's copy."""

    @cached_property
    def loaded(self) -> LoadedModel:
        """The model, read on first use. Later changes to its files don't affect it."""
        if recorded := _RECORDED.fullmatch(self.place):
            if self.archive is None:
                return LoadedModel(None, f"{recorded[2]!r}: the recording lacks this model.")
            return _load(Path("recording"), self.reverse, self.archive)
        return _cached(Path(self.place), self.reverse).current()

    @property
    def warning(self) -> str:
        """One message for whatever is wrong with the model, or an empty string."""
        if (mesh := self.loaded.mesh) is None:
            return f"{self.loaded.error} The built-in body is drawn in its place."
        return one_warning(mesh.warnings) if mesh.warnings else ""

    @property
    def recorded_place(self) -> str:
        """The model's name in a recording. Empty for a model that can't be drawn."""
        if recorded_hash(self.place):
            return self.place if self.archive else ""
        mesh, name = self.loaded.mesh, next(iter(self.loaded.contents), "")
        return f"recorded:{mesh.content_hash[:32]}/{name[-255:]}" if mesh else ""

    def packed(self) -> bytes:
        from carsim.meshes.archive import packed

        return self.archive or packed(self.loaded.contents)

    def again(self) -> Self:
        """A copy that reads the same files again."""
        return replace(self)

    def __getstate__(self) -> dict[str, Any]:
        """Leaves the triangles out when a tune is sent to another process."""
        return {name: value for name, value in vars(self).items() if name != "loaded"}


def is_model(path: Path) -> bool:
    return path.suffix.lower() in MODEL_SUFFIXES


def recorded_hash(place: object) -> str:
    """The hash in the place of a recorded model, or an empty string for any other place."""
    found = _RECORDED.fullmatch(str(place))
    return found[1] if found else ""


def full_place(text: str, folder: Path) -> str:
    """Makes a path absolute. `text` is relative to `folder`."""
    if not text.strip() or recorded_hash(text):
        return text.strip() and text
    path = folder / os.path.expanduser(text.strip().replace("\\", "/"))  # noqa: PTH111
    if min(text.strip()) < " ":
        return os.path.abspath(path)  # noqa: PTH100  (never raises)
    return os.path.join(os.path.realpath(path.parent), path.name)  # noqa: PTH118


class _CachedModel:
    """Caches a model, since a car is reloaded after each change and its model seldom differs."""

    def __init__(self, path: Path, reverse: bool) -> None:
        self._path, self._reverse = path, reverse
        self._last: LoadedModel | None = None

    def current(self) -> LoadedModel:
        last = self._last
        if last is None or any(stamp(path) != then for path, then in last.stamps.items()):
            last = self._last = _load(self._path, self._reverse)
        return last


_cached = lru_cache(maxsize=8)(_CachedModel)


def _load(path: Path, reverse: bool, archive: bytes | None = None) -> LoadedModel:
    from carsim.meshes.archive import MAX_ARCHIVE_BYTES, MAX_MODEL_BYTES, unpacked
    from carsim.meshes.car_parts import read_car_mesh
    from carsim.meshes.sources import MeshSources

    if min(str(path)) < " ":
        return LoadedModel(None, f"No model file at {str(path)!r:.200}. {BACKSLASH_REMEDY}")
    sources = MeshSources(path, MAX_MODEL_BYTES)
    stamps = {} if archive else {path: stamp(path)}
    try:
        if archive or path.suffix.lower() == ".zip":
            stored = unpacked(archive or read_bytes(path, MAX_ARCHIVE_BYTES), path)
            sources = MeshSources(path / next(iter(stored)), MAX_MODEL_BYTES, stored)
        mesh = read_car_mesh(sources, reverse=reverse)
    except InputError as error:
        return LoadedModel(None, str(error), stamps=sources.stamps | stamps)
    return LoadedModel(mesh, "", sources.contents, sources.stamps | stamps)
