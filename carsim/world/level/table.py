"""The keys of a piece that is a mesh file."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field

from carsim.world.built import Built, Section
from carsim.world.level.contents import LevelOptions
from carsim.world.level.loading import read_level
from carsim.world.level.notes import findings
from carsim.world.level.patterns import NOT_SOLID
from carsim.world.mesh_file import FromFile, read_mesh
from carsim.world.piece_table import PieceTable

GUESS = "guess"
MAX_PATTERNS = 50_000


def _surface_map(value: object) -> object:
    if isinstance(value, str) and value.strip().lower() == GUESS:
        return GUESS
    if not isinstance(value, dict) or not all(isinstance(each, str) for each in value.values()):
        raise ValueError(
            f'must be "{GUESS}", or names and surfaces in quotes, as in '
            f'{{ "Grass*" = "grass", "Leaves.001" = "{NOT_SOLID}" }}'
        )
    if len(value) > MAX_PATTERNS:
        raise ValueError(f"must have at most {MAX_PATTERNS:,} names")
    if not all(each.strip() for each in (*value, *value.values())):
        raise ValueError("must not have an empty name or surface")
    return {name: surface.strip().lower() for name, surface in value.items()}


def _names(value: object) -> tuple[str, ...]:
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(n, str) and n.strip() for n in names):
        raise ValueError('must be names in quotes, as in ["UCX_*", "Fence collider"]')
    return tuple(names)


class MeshFile(PieceTable, FromFile):
    materials: Annotated[dict[str, str] | str | None, BeforeValidator(_surface_map)] = None
    hidden: Annotated[tuple[str, ...], BeforeValidator(_names), Field(max_length=MAX_PATTERNS)] = ()

    def named_surfaces(self) -> list[str]:
        given = self.materials.values() if isinstance(self.materials, dict) else ()
        return [self.surface, *(name for name in given if name != NOT_SOLID)]

    def build(self, folder: Path) -> Built:
        path = self.path(folder)
        materials = None if isinstance(self.materials, str) else self.materials or {}
        level = read_level(path, LevelOptions(self.up, self.scale, materials, self.hidden))
        sections = tuple(replace(section, color=self.color) for section in level.sections)
        built = Built(
            sections, files=level.files, warnings=level.warnings, hashes={path: level.hashes}
        )
        if (guesses := level.guesses) is None:
            return built
        spawns = (guesses.spawn,) if guesses.spawn else ()
        return replace(built, spawns=spawns, findings=tuple(findings(guesses, path.suffix)))


class FlatMeshFile(MeshFile):
    def build(self, folder: Path) -> Built:
        return Built((Section(read_mesh(self.path(folder), self.up, self.scale)),))
