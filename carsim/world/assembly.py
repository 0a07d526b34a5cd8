"""Builds a gym file's pieces, and moves them to world space."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from carsim.errors import InputError, located, unknown
from carsim.meshes.parts import MAX_TRIANGLES, Material, TextureImage
from carsim.meshes.reading import Hashes
from carsim.world.built import Built, Section
from carsim.world.course import TrackCourse
from carsim.world.gym import Mesh, Piece, Point, Spawn
from carsim.world.meshes import Points, moved, rotation_matrix, turned
from carsim.world.piece_table import PieceTable
from carsim.world.schema import MAX_COORDINATE_M, SMOOTH
from carsim.world.surfaces import BUILT_IN_SURFACES, Surface

MAX_SECTIONS = 50_000

_PLACING = {"name", "position", "rotation_deg", "repeat", "step"}


@dataclass
class PlacedPieces:
    """Collects the pieces, and what they add to the gym, as they are built."""

    surfaces: tuple[Surface, ...]
    pieces: list[Piece] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    spawns: tuple[Spawn, ...] = ()
    """The spawns of the first track, or else of the first piece that has any."""
    waypoints: tuple[Point, ...] = ()
    course: TrackCourse | None = None
    warnings: list[str] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    hashes: dict[Path, Hashes] = field(default_factory=dict)
    triangles: int = 0
    _built: dict[str, Built] = field(default_factory=dict)
    _textures: dict[tuple[object, ...], TextureImage] = field(default_factory=dict)
    _materials: dict[tuple[object, ...], Material] = field(default_factory=dict)

    def add(self, table: PieceTable, folder: Path, where: str) -> None:
        for name in dict.fromkeys(table.named_surfaces()):
            self._surface_index(name, where)
        built = self._build(table, folder, where)
        self.triangles += table.repeat * sum(len(each.mesh.faces) for each in built.sections)
        if self.triangles > MAX_TRIANGLES:
            raise too_many(where, "triangles", MAX_TRIANGLES)
        if not any(len(section.mesh.faces) for section in built.sections):
            raise InputError(located(where, "it is too small to have any area. Make it larger."))
        if len(self.pieces) + table.repeat * len(built.sections) > MAX_SECTIONS:
            raise too_many(where, "pieces, counting each material of a mesh", MAX_SECTIONS)
        for section in built.sections:
            index = self._surface_index(section.surface or table.surface, where)
            roughness = roughness_of(table.roughness, self.surfaces[index])
            solid, color = table.solid and section.solid, section.color
            if len(section.mesh.faces) and (solid or section.visible):
                self.pieces += [
                    Piece(table.type, mesh, index, roughness, color, solid, section.visible)
                    for mesh in _copies(section.mesh, table, where)
                ]
        if self.course is None and (built.course or not self.spawns):
            self.spawns = tuple(_placed_spawn(each, table) for each in built.spawns)
            self.waypoints = tuple(_placed(each, table) for each in built.waypoints)
            self.course = built.course and _placed_course(built.course, table)

    def _build(self, table: PieceTable, folder: Path, where: str) -> Built:
        """Builds a piece, with a cache: a tiled level uses each of a few files many times."""
        key = table.model_dump_json(exclude=_PLACING)
        if key not in self._built:
            try:
                built = table.build(folder)
            except InputError as error:
                raise InputError(located(where, str(error))) from error
            shared = {
                m: self._shared(m) for m in dict.fromkeys(map(_material_of, built.sections)) if m
            }
            sections = tuple(_made_of(each, shared) for each in built.sections)
            self._built[key] = replace(built, sections=sections)
            self.files += built.files
            self.hashes |= built.hashes
            self.warnings += built.warnings
            self.findings += built.findings
        return self._built[key]

    def _shared(self, material: Material) -> Material:
        """Shares equal materials and textures between files, so that the gym holds each once."""
        if texture := material.texture:
            pixels = texture.pixels
            like = (pixels[::16, ::16].tobytes(), pixels.shape, texture.smooth, texture.repeat)
            known = self._textures.setdefault(like, texture)
            if known is not texture and np.array_equal(known.pixels, pixels):
                material = replace(material, texture=known)
        return self._materials.setdefault(tuple(vars(material).values()), material)

    def _surface_index(self, name: str, where: str) -> int:
        """A surface's index. A built-in one is added on first use, unless the gym has that name."""
        names = [surface.name for surface in self.surfaces]
        if name.lower() in names:
            return names.index(name.lower())
        built_in = {surface.name: surface for surface in BUILT_IN_SURFACES}
        if name.lower() not in built_in:
            raise unknown("surface", name, [*names, *built_in], where)
        self.surfaces += (built_in[name.lower()],)
        return len(names)


def roughness_of(given: str | None, surface: Surface) -> str | None:
    return None if given == SMOOTH else given or surface.roughness


def too_many(where: str, things: str, limit: int) -> InputError:
    return InputError(located(where, f"the gym has more than {limit:,} {things}. Use fewer."))


def _material_of(section: Section) -> Material | None:
    return section.mesh.appearance.material if section.mesh.appearance else None


def _made_of(section: Section, materials: dict[Material, Material]) -> Section:
    if (look := section.mesh.appearance) is None:
        return section
    look = replace(look, material=materials[look.material])
    return replace(section, mesh=replace(section.mesh, appearance=look))


def _copies(shape: Mesh, table: PieceTable, where: str) -> list[Mesh]:
    """The piece in world space, once for each repeat."""
    shape = turned(shape, table.rotation_deg)
    offsets = np.arange(table.repeat)[:, None] * table.step + table.position
    copies = [moved(shape, offset) for offset in offsets]
    reach_m = max(_reach_m(mesh.vertices) for mesh in copies[:: max(1, len(copies) - 1)])
    if reach_m > MAX_COORDINATE_M:
        raise InputError(
            f"{where or 'The gym'}: it reaches {reach_m:,.0f} m from the origin, and the limit is "
            f"{MAX_COORDINATE_M:,} m. Make it smaller, or move it."
        )
    return copies


def _reach_m(vertices: Points) -> float:
    return float(max(vertices.max(), -vertices.min()))


def _placed(point: Point, table: PieceTable) -> Point:
    x, y, z = (rotation_matrix(table.rotation_deg) @ point + table.position).tolist()
    return x, y, z


def _placed_spawn(spawn: Spawn, table: PieceTable) -> Spawn:
    yaw_deg = spawn.yaw_deg + table.rotation_deg[2]
    return replace(spawn, position=_placed(spawn.position, table), yaw_deg=yaw_deg)


def _placed_course(course: TrackCourse, table: PieceTable) -> TrackCourse:
    turn = rotation_matrix(table.rotation_deg).T
    points = course.points @ turn + table.position
    return replace(course, points=points, normals=course.normals @ turn)
