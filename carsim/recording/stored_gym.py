"""A gym as bytes: its description in JSON, then its meshes, course and textures as plain arrays."""

import math
from dataclasses import MISSING, dataclass, fields
from pathlib import Path
from typing import Annotated, Any, get_type_hints

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, FiniteFloat

from carsim.meshes.parts import MAX_TRIANGLES
from carsim.recording.messages import Count, checked, encode, parse
from carsim.recording.stored_appearance import StoredLooks, pack_looks, with_looks
from carsim.recording.stored_arrays import ArrayReader, plain, within
from carsim.world.course import TrackCourse
from carsim.world.gym import Gym, Mesh, Piece, Prop
from carsim.world.props import MAX_FRICTION, MAX_MASS_KG, MAX_PROPS, MAX_SIZE_M, MIN_MASS_KG
from carsim.world.rules_file import read_road, read_rules
from carsim.world.schema import MAX_COORDINATE_M
from carsim.world.solids import is_solid
from carsim.world.surfaces import BUILT_IN_SURFACES, RESERVED_SURFACES, ROUGHNESS_CLASSES
from carsim.world.track.knots import MAX_LENGTH_M

_APART = ("pieces", "props", "mesh", "hull", "where", "files", "course")
_FARTHEST_M = 1e9
_LARGEST_FACTOR = 100.0


@dataclass(frozen=True)
class StoredCourse:
    points: Annotated[int, Field(ge=2)]
    """How many."""
    closed: bool
    gates_m: Annotated[tuple[FiniteFloat, ...], Field(min_length=1, max_length=100)]


def pack_gym(gym: Gym) -> bytes:
    table, arrays = gym_contents(gym)
    return b"".join((description(table), *(array.tobytes() for array in arrays)))


def gym_contents(gym: Gym) -> tuple[dict[str, object], list[NDArray[Any]]]:
    """Its description, and the arrays that follow it."""
    table = _described(gym)
    table["pieces"] = [_described(piece) | {"counts": _counts(piece.mesh)} for piece in gym.pieces]
    shared = dict.fromkeys(mesh for prop in gym.props for mesh in (prop.mesh, prop.hull))
    numbers = {mesh: number for number, mesh in enumerate(shared)}
    table["prop_meshes"] = [_counts(mesh) for mesh in shared]
    table["props"] = [
        _described(prop) | {"meshes": (numbers[prop.mesh], numbers[prop.hull])}
        for prop in gym.props
    ]
    meshes, arrays = [*(piece.mesh for piece in gym.pieces), *shared], []
    for mesh in meshes:
        arrays += [
            plain(mesh.vertices, "<f8"),
            plain(mesh.normals, "<f8"),
            plain(mesh.faces, "<i4"),
        ]
    if course := gym.course:
        table["course"] = StoredCourse(len(course.points), course.closed, course.gates_m)
        arrays += [plain(each, "<f8") for each in (course.points, course.normals, course.widths_m)]
        arrays.append(plain(course.gaps, "u1"))
    table["looks"], more = pack_looks(meshes)
    return table, arrays + more


def description(table: dict[str, object]) -> bytes:
    text = encode(table)
    return len(text).to_bytes(4, "little") + text


def read_description(data: bytes) -> tuple[dict[str, Any], int]:
    """With the offset of the arrays. Raises ValueError."""
    offset = 4 + int.from_bytes(data[:4], "little")
    return checked(dict[str, Any], parse(data[4:offset])), offset


def read_gym(data: bytes) -> Gym:
    """Raises ValueError unless the simulation can safely use it."""
    table, offset = read_description(data)
    reader = ArrayReader(data, offset)
    entries = checked(list[dict[str, Any]], table.get("pieces"))
    counts = [entry.get("counts") for entry in entries]
    counts += checked(list[Any], table.get("prop_meshes", []))
    meshes = [
        Mesh(reader.take("<f8", n, 3), reader.take("<f8", n, 3), reader.take("<i4", faces, 3))
        for n, faces in checked(list[tuple[Count, Count]], counts)
    ]
    course = _read_course(table["course"], reader) if table.get("course") else None
    meshes = with_looks(meshes, checked(StoredLooks, table.get("looks", {})), reader)
    types = get_type_hints(Piece)
    pieces = tuple(
        Piece(mesh=mesh, **_values(Piece, types, entry))
        for mesh, entry in zip(meshes, entries, strict=False)
    )
    props = _read_props(table.get("props", []), meshes[len(pieces) :])
    values = _values(Gym, get_type_hints(Gym), table)
    gym = Gym(pieces=pieces, props=props, course=course, **values)
    # The same ranges as in a gym's file: outside them the road's generator may never end.
    read_rules(vars(gym.rules), Path(gym.name))
    read_road(gym.road and vars(gym.road), Path(gym.name))
    if not (_is_usable(gym) and _is_in_range(gym)):
        raise ValueError("the gym refers to something that it doesn't have, or is out of range")
    return gym


def _read_course(entry: object, reader: ArrayReader) -> TrackCourse:
    stored = checked(StoredCourse, entry)
    points, normals = (reader.take("<f8", stored.points, 3) for _ in range(2))
    widths_m, gaps = reader.take("<f8", stored.points), reader.take("u1", stored.points) != 0
    course = TrackCourse(points, normals, widths_m, gaps, stored.closed, stored.gates_m)
    if not (
        within(points, -MAX_COORDINATE_M, MAX_COORDINATE_M)
        and within(normals, -1.001, 1.001)
        and within(widths_m, 1e-3, 1e4)
        and within(course.along_m[-1], 1e-3, 10 * MAX_LENGTH_M)
        and within(np.diff([0.0, *course.gates_m, course.along_m[-1] + 0.001]), 0.0, math.inf)
    ):
        raise ValueError("the course is out of range")
    return course


def _read_props(entries: object, meshes: list[Mesh]) -> tuple[Prop, ...]:
    props: list[Prop] = []
    types = get_type_hints(Prop)
    for entry in checked(list[dict[str, Any]], entries):
        mesh, hull = checked(tuple[Count, Count], entry.get("meshes"))
        if max(mesh, hull) >= len(meshes) or len(props) == MAX_PROPS:
            raise ValueError("a prop has no mesh, or there are too many")
        props.append(Prop(mesh=meshes[mesh], hull=meshes[hull], **_values(Prop, types, entry)))
    if not (
        all(_is_sound(mesh) and within(mesh.vertices, -MAX_SIZE_M, MAX_SIZE_M) for mesh in meshes)
        and all(is_solid(hull) for hull in {prop.hull for prop in props})
        and within([(p.position, p.middle) for p in props], -MAX_COORDINATE_M, MAX_COORDINATE_M)
        and within([math.hypot(*prop.orientation) for prop in props], 0.999, 1.001)
        and within([prop.mass_kg for prop in props], MIN_MASS_KG, MAX_MASS_KG)
        and within([prop.friction for prop in props], 0.0, MAX_FRICTION)
        and within([(prop.bounce, *prop.color) for prop in props], 0.0, 1.0)
    ):
        raise ValueError("a prop is out of range")
    return tuple(props)


def _counts(mesh: Mesh) -> tuple[int, int]:
    return len(mesh.vertices), len(mesh.faces)


def _described(part: Gym | Piece | Prop) -> dict[str, object]:
    return {f.name: getattr(part, f.name) for f in fields(part) if f.name not in _APART}


def _values(kind: type, types: dict[str, Any], table: dict[str, Any]) -> dict[str, Any]:
    """A field that is newer than the file keeps its default."""
    return {
        field.name: checked(types[field.name], table.get(field.name))
        for field in fields(kind)
        if field.name not in _APART and (field.name in table or field.default is MISSING)
    }


def _is_usable(gym: Gym) -> bool:
    likes = {surface.name for surface in BUILT_IN_SURFACES}
    first = [surface.name for surface in RESERVED_SURFACES]
    classes = (None, *ROUGHNESS_CLASSES)
    return (
        bool(gym.spawns)
        and [surface.name for surface in gym.surfaces[: len(first)]] == first
        and all(s.like in likes and s.roughness in classes for s in gym.surfaces)
        and all(0 <= p.surface < len(gym.surfaces) and p.roughness in classes for p in gym.pieces)
        and sum(len(piece.mesh.faces) for piece in gym.pieces) <= 2 * MAX_TRIANGLES
        and all(_is_sound(piece.mesh) for piece in gym.pieces)
    )


def _is_in_range(gym: Gym) -> bool:
    """JSON has no word for infinity, but 1e999 reads as one."""
    points = [*(spawn.position for spawn in gym.spawns), *gym.waypoints, *gym.checkpoints]
    paints = [part.color for parts in (gym.surfaces, gym.pieces) for part in parts if part.color]
    factors = [(s.grip, s.traction, s.rolling) for s in gym.surfaces]
    return (
        within(points, -MAX_COORDINATE_M, MAX_COORDINATE_M)
        and within([spawn.yaw_deg for spawn in gym.spawns], -_FARTHEST_M, _FARTHEST_M)
        and within(paints, 0.0, 1.0)
        and within(factors, 0.0, _LARGEST_FACTOR)
    )


def _is_sound(mesh: Mesh) -> bool:
    return within(mesh.faces, 0, len(mesh.vertices) - 1) and all(
        within(each, -_FARTHEST_M, _FARTHEST_M) for each in (mesh.vertices, mesh.normals)
    )
