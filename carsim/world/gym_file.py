"""Reads a gym from its TOML file."""

import os
import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import Field

from carsim.errors import CarsimNote, CarsimWarning, InputError, located, one_warning, unknown
from carsim.files.folders import find_file, shipped_folder, stored_name, toml_files
from carsim.files.reading import MAX_TOML_BYTES, read_text, read_toml
from carsim.world.assembly import PlacedPieces, roughness_of, too_many
from carsim.world.bare import bare_piece, guesses_note
from carsim.world.gym import Gym, Piece, Point, Prop, Spawn
from carsim.world.gym_hash import gym_hash
from carsim.world.level.table import FlatMeshFile
from carsim.world.piece_table import MAX_PIECES, PieceTable
from carsim.world.pieces import PIECE_TYPES
from carsim.world.props import MAX_PROP_TRIANGLES, MAX_PROPS, PROP_TYPES, PropFiles, PropTable
from carsim.world.rules_file import RoadTable, RulesTable, read_road, read_rules
from carsim.world.schema import (
    ORIGIN,
    Angle,
    Name,
    Paint,
    Position,
    Roughness,
    Table,
    one_of,
    shown,
)
from carsim.world.surfaces import BUILT_IN_SURFACES, RESERVED_SURFACES, Surface

MAX_ENTRIES = {
    "piece": MAX_PIECES,
    "prop": MAX_PROPS,
    "spawn": 1000,
    "surface": 100,
    "waypoint": 10_000,
    "checkpoint": 10_000,
}

T = TypeVar("T", bound=Table)
Factor = Annotated[float, Field(ge=0, le=10)]


class GymTable(Table):
    name: Name | None = None
    description: Annotated[str, Field(max_length=1000)] = ""
    # These are checked entry by entry, so that an error can say which one is wrong.
    piece: object = None
    prop: object = None
    spawn: object = None
    surface: object = None
    waypoint: object = None
    checkpoint: object = None
    rules: object = None
    road: object = None


class SpawnTable(Table):
    name: Name | None = None
    position: Position = ORIGIN
    yaw_deg: Angle = 0.0


class SurfaceTable(Table):
    name: Name
    like: Annotated[str, one_of(*(surface.name for surface in BUILT_IN_SURFACES))] | None = None
    grip: Factor | None = None
    traction: Factor | None = None
    rolling: Annotated[float, Field(ge=0, le=100)] | None = None
    roughness: Roughness | None = None
    color: Paint | None = None
    boost: bool | None = None


class PointTable(Table):
    position: Position


def built_in_gyms() -> dict[str, Path]:
    """The built-in gyms' files, by name."""
    return toml_files(shipped_folder("gyms"))


def built_in_name(file: Path) -> str | None:
    """A name that always refers to this built-in file. None for a user's file."""
    file = file.resolve()
    names = (name for name, path in built_in_gyms().items() if path.resolve() == file)
    return next((stored_name("gym", name) for name in names), None)


def load_gym(gym: str | os.PathLike[str]) -> Gym:
    """Reads a built-in gym or a gym file, with its meshes.

    It also takes a mesh or a centre line.
    """
    path = find_file("gym", gym, built_in_gyms())
    bare = bare_piece(path)
    document = {"piece": [bare]} if bare else read_toml(path)
    if not document:
        raise InputError(f'{path}: the gym is empty. Add a [[piece]] with type = "plane".')
    if "base" in document:
        raise InputError(f'{path}: "base" belongs in a car file. If this is one, give it as --car.')
    head = GymTable.read(document, str(path))
    surfaces = _surfaces(head.surface, path)
    if bare:
        tables = [("", _typed(bare, PIECE_TYPES, str(path)))]
    else:
        tables = _typed_tables("piece", head.piece, PIECE_TYPES, path)
    props = _typed_tables("prop", head.prop, PROP_TYPES, path)
    assembly, files = _assembled(tables, surfaces, path), PropFiles(path.parent)
    built = Gym(
        name=head.name or path.stem,
        description=head.description,
        spawns=_spawns(head.spawn, path) or assembly.spawns or (Spawn("start"),),
        surfaces=assembly.surfaces,
        waypoints=_points("waypoint", head.waypoint, path) or assembly.waypoints,
        checkpoints=_points("checkpoint", head.checkpoint, path),
        rules=read_rules(head.rules, path),
        road=read_road(head.road, path),
        props=_props(props, files, path),
        pieces=tuple(assembly.pieces),
        course=assembly.course,
        files=_distinct(path, *assembly.files, *files.read),
    )
    contents = document | _checked_tables(document, path) | {"piece": [t for _, t in tables]}
    contents["prop"] = [table for _, table in props]
    digest = gym_hash(contents, path.parent, assembly.hashes, built_in=bool(built_in_name(path)))
    faults = [*assembly.warnings, *files.warnings]
    warning = one_warning(faults) if faults else ""
    guesses = guesses_note(path, assembly.findings) if bare else ""
    for text, category in ((warning, CarsimWarning), (guesses, CarsimNote)):
        if text:
            warnings.warn(text, category, stacklevel=1)
    return replace(built, digest=digest)


def pieces_as_first_released(gym: Gym) -> tuple[Piece, ...]:
    """The pieces as the first release built them, with each mesh as one flat-shaded piece.

    That release identified a best score's gym by these pieces.
    """
    if not gym.files or all(piece.mesh.appearance is None for piece in gym.pieces):
        return gym.pieces
    path = gym.files[0]
    types: dict[str, type[PieceTable]] = {**PIECE_TYPES, "mesh": FlatMeshFile}
    tables = _typed_tables("piece", read_toml(path).get("piece"), types, path)
    return tuple(_assembled(tables, gym.surfaces, path).pieces)


def _distinct(*files: Path) -> tuple[Path, ...]:
    # Path.resolve() raises on a loop of links.
    return tuple(dict.fromkeys(Path(os.path.realpath(file)) for file in files))


def _checked_tables(document: Mapping[str, Any], path: Path) -> dict[str, object]:
    """Parses the tables, so that the hash knows their defaults. Others are hashed as written."""
    listed = {**document, "surface": surface_entries(document.get("surface"))}
    lists: dict[str, type[Table]] = {
        "spawn": SpawnTable,
        "surface": SurfaceTable,
        "waypoint": PointTable,
        "checkpoint": PointTable,
    }
    checked: dict[str, object] = {
        kind: [table.read(entry, where) for where, entry in _entries(kind, listed.get(kind), path)]
        for kind, table in lists.items()
    }
    for kind, table in (("rules", RulesTable), ("road", RoadTable)):
        if kind in document:
            checked[kind] = table.read(document[kind], str(path))
    return checked


def _entries(kind: str, value: object, path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each [[kind]] table, with its location for error messages."""
    entries = [] if value is None else [value] if isinstance(value, dict) else value
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise InputError(
            f'{path}: "{kind}" is {shown(value)}, but must be a table. '
            f"Start each {kind} with the line [[{kind}]], and put its keys below."
        )
    if len(entries) > MAX_ENTRIES[kind]:
        raise too_many(str(path), f"{kind}s", MAX_ENTRIES[kind])
    lines = _header_lines(kind, path) if entries else []
    for number, entry in enumerate(entries, 1):
        line = f", line {lines[number - 1]}" if len(lines) == len(entries) else ""
        label = entry.get("name", entry.get("type"))
        called = f" ({label[:60]})" if isinstance(label, str) and label else ""
        yield f"{path}{line}: {kind} {number}{called}", entry


def _header_lines(kind: str, path: Path) -> list[int]:
    """The numbers of the lines that say [[kind]]. tomllib keeps no positions."""
    header = re.compile(rf"\s*\[\[\s*{kind}\s*]]", re.IGNORECASE)
    lines = read_text(path, MAX_TOML_BYTES).split("\n")
    return [number for number, line in enumerate(lines, 1) if header.match(line)]


def _spawns(value: object, path: Path) -> tuple[Spawn, ...]:
    spawns: dict[str, Spawn] = {}
    for where, entry in _entries("spawn", value, path):
        table = SpawnTable.read(entry, where)
        name = table.name or (f"spawn-{len(spawns) + 1}" if spawns else "start")
        if name.lower() in spawns:
            raise InputError(f'{where}: another spawn is called "{name}". Rename one of them.')
        spawns[name.lower()] = Spawn(name, table.position, table.yaw_deg, given=True)
    return tuple(spawns.values())


def surface_entries(value: Any) -> Any:
    """The file's surfaces as [[surface]] tables, even if they are written as [surface.mud]."""
    if isinstance(value, dict) and value and all(isinstance(v, dict) for v in value.values()):
        return [{"name": name, **entry} for name, entry in value.items()]
    return [value] if isinstance(value, dict) else value


def _surfaces(value: object, path: Path) -> tuple[Surface, ...]:
    built_in = {surface.name: surface for surface in BUILT_IN_SURFACES}
    reserved = {surface.name: surface for surface in RESERVED_SURFACES}
    own: dict[str, Surface] = {}
    for where, entry in _entries("surface", surface_entries(value), path):
        table = SurfaceTable.read(entry, where)
        name = table.name.lower()
        if name in own:
            raise InputError(f'{where}: another surface is called "{name}". Rename one of them.')
        base = built_in[table.like] if table.like else reserved.get(name, RESERVED_SURFACES[0])
        changes = table.model_dump(exclude={"name", "like", "roughness"}, exclude_none=True)
        roughness = roughness_of(table.roughness, base)
        own[name] = replace(base, name=name, roughness=roughness, **changes)
    return tuple((reserved | own).values())


def _points(kind: str, value: object, path: Path) -> tuple[Point, ...]:
    entries = _entries(kind, value, path)
    return tuple(PointTable.read(entry, where).position for where, entry in entries)


def _typed_tables(
    kind: str, value: object, types: Mapping[str, type[T]], path: Path
) -> list[tuple[str, T]]:
    return [(where, _typed(entry, types, where)) for where, entry in _entries(kind, value, path)]


def _typed(entry: Mapping[str, object], types: Mapping[str, type[T]], where: str) -> T:
    kind = entry.get("type")
    if not isinstance(kind, str):
        fault = "is missing" if kind is None else f"is {shown(kind)}, but must be text in quotes"
        raise InputError(f'{where}: "type" {fault}. Choose from: {", ".join(types)}.')
    name = kind.strip().lower()
    if name not in types:
        raise unknown("type", kind[:60], types, where)
    return types[name].read({**entry, "type": name}, where)


def _assembled(
    tables: list[tuple[str, PieceTable]], surfaces: tuple[Surface, ...], path: Path
) -> PlacedPieces:
    if sum(table.repeat for _, table in tables) > MAX_PIECES:
        raise too_many(str(path), "pieces, counting repeats", MAX_PIECES)
    assembly = PlacedPieces(surfaces)
    for where, table in tables:
        try:
            assembly.add(table, path.parent, where)
        except InputError as error:
            if str(path) in str(error):
                raise
            raise InputError(located(str(path), str(error))) from error  # a bare mesh has no place
    return assembly


def _props(tables: list[tuple[str, PropTable]], files: PropFiles, path: Path) -> tuple[Prop, ...]:
    if sum(table.repeat for _, table in tables) > MAX_PROPS:
        raise too_many(str(path), "props, counting repeats", MAX_PROPS)
    props: list[Prop] = []
    known: dict[tuple[object, ...], Prop] = {}
    triangles = 0
    for where, table in tables:
        try:
            copies = table.copies(files, where)
        except InputError as error:
            raise InputError(f"{where}: {error}") from error
        mesh = copies[0].mesh
        like = known.setdefault((table.type, mesh.vertices.tobytes(), mesh.appearance), copies[0])
        props += [replace(prop, mesh=like.mesh, hull=like.hull) for prop in copies]
        triangles += len(like.mesh.faces) * table.repeat
        if triangles > MAX_PROP_TRIANGLES:
            raise too_many(where, "triangles in its props", MAX_PROP_TRIANGLES)
    return tuple(props)
