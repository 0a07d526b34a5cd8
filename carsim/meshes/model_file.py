"""A car's model file, read when it is first needed. Importing this is quick."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from carsim.errors import InputError

if TYPE_CHECKING:
    from carsim.meshes.car_mesh import CarMesh

MAX_MODEL_BYTES = 50_000_000
"""With the buffers, materials and images that it names. Recordings hold it."""


@dataclass(frozen=True)
class LoadedModel:
    mesh: "CarMesh | None"
    error: str = ""
    """Why there is no mesh."""
    contents: Mapping[str, bytes] = field(default_factory=dict)
    """The files that the mesh was made from, by their paths from its folder. Its own is first."""
    paths: tuple[Path, ...] = ()
    """The files whose saving would change it."""


@dataclass(frozen=True, eq=False)
class ModelFile:
    path: Path
    reverse: bool = False
    stored: Mapping[str, bytes] | None = None
    """A recording's copy of its files. With it, `path` is only a name and is never opened."""

    @cached_property
    def loaded(self) -> LoadedModel:
        from carsim.meshes.car_parts import read_car_mesh
        from carsim.meshes.sources import MeshSources

        sources = MeshSources(self.path, MAX_MODEL_BYTES, self.stored)
        try:
            mesh = read_car_mesh(sources, reverse=self.reverse)
        except InputError as error:
            return LoadedModel(None, str(error), paths=tuple(sources.paths))
        return LoadedModel(mesh, "", sources.contents, tuple(sources.paths))

    @property
    def warning(self) -> str:
        """One message for whatever is wrong with it, or nothing."""
        if (mesh := self.loaded.mesh) is None:
            return f"{self.loaded.error} The built-in body is drawn in its place."
        more = f" ({len(mesh.warnings) - 1} more like it.)" if len(mesh.warnings) > 1 else ""
        return "".join(mesh.warnings[:1]) + more

    def __getstate__(self) -> dict[str, Any]:
        """A sweep's workers are sent tunes, and never draw them."""
        return {name: value for name, value in vars(self).items() if name != "loaded"}
