"""A gym as bytes: its description in JSON, then its built meshes as plain arrays."""

from dataclasses import MISSING, fields
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np
from numpy.typing import ArrayLike

from carsim.recording.messages import Count, checked, encode, parse
from carsim.world.gym import Gym, Mesh, Piece
from carsim.world.meshes import MAX_TRIANGLES
from carsim.world.rules_file import read_road, read_rules
from carsim.world.schema import MAX_COORDINATE_M
from carsim.world.surfaces import BUILT_IN_SURFACES, RESERVED_SURFACES, ROUGHNESS_CLASSES

_APART = ("pieces", "mesh", "files")
_FARTHEST_M = 1e9
_LARGEST_FACTOR = 100.0


def pack_gym(gym: Gym) -> bytes:
    pieces, arrays = [], []
    for piece in gym.pieces:
        mesh = piece.mesh
        pieces.append(_described(piece) | {"counts": (len(mesh.vertices), len(mesh.faces))})
        arrays += [np.asarray(part, "<f8").tobytes() for part in (mesh.vertices, mesh.normals)]
        arrays.append(np.asarray(mesh.faces, "<i4").tobytes())
    text = encode(_described(gym) | {"pieces": pieces})
    return b"".join((len(text).to_bytes(4, "little"), text, *arrays))


def read_gym(data: bytes) -> Gym:
    """Raises ValueError unless the simulation can safely use it."""
    offset = 4 + int.from_bytes(data[:4], "little")
    table = checked(dict[str, Any], parse(data[4:offset]))
    pieces, piece_types = [], get_type_hints(Piece)
    for entry in checked(list[dict[str, Any]], table.get("pieces")):
        vertices, faces = checked(tuple[Count, Count], entry.get("counts"))
        if offset + 48 * vertices + 12 * faces > len(data):
            raise ValueError("a mesh is cut short")
        arrays = []
        for kind, count in (("<f8", vertices), ("<f8", vertices), ("<i4", faces)):
            arrays.append(np.frombuffer(data, kind, 3 * count, offset).reshape(count, 3).copy())
            offset += arrays[-1].nbytes
        pieces.append(Piece(mesh=Mesh(*arrays), **_values(Piece, piece_types, entry)))
    gym = Gym(pieces=tuple(pieces), **_values(Gym, get_type_hints(Gym), table))
    # The same ranges as in a gym's file: outside them the road's generator may never end.
    read_rules(vars(gym.rules), Path(gym.name))
    read_road(gym.road and vars(gym.road), Path(gym.name))
    if not (_is_usable(gym) and _is_in_range(gym)):
        raise ValueError("the gym refers to something that it doesn't have, or is out of range")
    return gym


def _described(part: Gym | Piece) -> dict[str, object]:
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
        _within(points, -MAX_COORDINATE_M, MAX_COORDINATE_M)
        and _within([spawn.yaw_deg for spawn in gym.spawns], -_FARTHEST_M, _FARTHEST_M)
        and _within(paints, 0.0, 1.0)
        and _within(factors, 0.0, _LARGEST_FACTOR)
    )


def _within(values: ArrayLike, low: float, high: float) -> bool:
    return bool(np.all(np.clip(values, low, high) == np.asarray(values)))


def _is_sound(mesh: Mesh) -> bool:
    indexed = ((mesh.faces >= 0) & (mesh.faces < len(mesh.vertices))).all()
    return bool(indexed and (np.abs([mesh.vertices, mesh.normals]) < _FARTHEST_M).all())
