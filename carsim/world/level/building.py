"""Merges a mesh file's parts into one mesh for each combination of material and surface."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim.errors import InputError
from carsim.meshes.formats import UP_AXES
from carsim.meshes.parts import Material, MeshPart
from carsim.meshes.reading import file_hashes, no_triangles, read_parts
from carsim.meshes.sources import MeshSources
from carsim.world.built import Section
from carsim.world.gym import Appearance, Mesh, Spawn
from carsim.world.level.colors import (
    color_surfaces,
    ground_colors,
    guessed_colors,
    is_color,
    split_by_color,
)
from carsim.world.level.contents import Level, LevelGuesses, LevelOptions
from carsim.world.level.guesses import guessed_names, guessed_up, names_road, names_start
from carsim.world.level.patterns import NOT_SOLID, check_matched, hidden_of, listed, surfaces_of
from carsim.world.level.smoothing import smoothed
from carsim.world.level.start import MARKED_M, guessed_spawn
from carsim.world.meshes import Points, upright
from carsim.world.schema import MAX_COORDINATE_M


class _Kind(NamedTuple):
    material: Material
    surface: str | None
    visible: bool
    road: int
    """The rank from `names_road`, which is used to guess the spawn."""


def build_level(sources: MeshSources, options: LevelOptions) -> Level:
    path, parts = sources.path, _parts(sources, options)
    if not parts:
        raise no_triangles(path)
    up, materials = options.up or UP_AXES[path.suffix.lower()], options.materials
    hidden: list[str] = []
    colors: dict[str, float] = {}
    if materials is None:
        up = options.up or guessed_up(parts, up, options.scale)
        materials, hidden = guessed_names(parts)
        colors = ground_colors(parts, surfaces_of(parts, materials), up)
        materials = {name: each for name, each in materials.items() if not is_color(name)}
        materials |= guessed_colors(colors)
    try:
        check_matched("materials", filterfalse(is_color, options.materials or {}), parts)
        check_matched("hidden", options.hidden, parts)
        by_color = color_surfaces(materials, parts)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    groups: dict[_Kind, list[MeshPart]] = defaultdict(list)
    alike: dict[tuple[object, ...], Material] = {}
    surfaces, unseen = surfaces_of(parts, materials), hidden_of(parts, [*options.hidden, *hidden])
    for whole, named, is_hidden in zip(parts, surfaces, unseen, strict=True):
        material = alike.setdefault(tuple(vars(whole.material).values()), whole.material)
        for part, painted in split_by_color(whole, named, by_color):
            surface, road = (painted, 0) if painted else (named, names_road(part))
            if not (is_hidden and surface == NOT_SOLID):
                groups[_Kind(material, surface, not is_hidden, road)].append(part)
    if not groups or not (meshes := _meshes(groups, up, options.scale, path)):
        raise no_triangles(path)
    sections = tuple(
        Section(meshes[kind], solid=False)
        if kind.surface == NOT_SOLID
        else Section(meshes[kind], kind.surface, visible=kind.visible)
        for kind in _in_layers(meshes)
    )
    level = Level(sections, tuple(sources.stamps), file_hashes(sources), tuple(sources.warnings))
    if options.materials is not None:
        return level
    spawn, reason = _spawn(meshes, _hint(sources, parts, up, options.scale))
    low, high = _bounds(list(meshes.values()))
    others = [
        name for name in dict.fromkeys(p.material.name for p in parts) if name not in materials
    ]
    x, y, z = (high - low).tolist()
    guesses = LevelGuesses(
        up, materials, hidden, spawn, reason, (x, y, z), [*filter(None, others)], [*colors]
    )
    return replace(level, guesses=guesses)


def _parts(sources: MeshSources, options: LevelOptions) -> list[MeshPart]:
    """Reads the parts. If only the materials are faulty, it warns and reads the geometry alone."""
    try:
        return read_parts(sources)
    except InputError as error:
        if options.materials or options.hidden:
            raise
        parts = read_parts(sources, appearance=False)
        sources.warn(f"{error} It is drawn without its materials.")
        return parts


def _meshes(
    groups: dict[_Kind, list[MeshPart]], up: str, scale: float, path: Path
) -> dict[_Kind, Mesh]:
    """Smooths all groups together, since a curve may run from one into the next."""
    parts = [part for group in groups.values() for part in group]
    vertices = upright(np.concatenate([part.vertices for part in parts]), up)
    vertices *= scale
    if (reach_m := max(vertices.max(), -vertices.min())) > 1000 * MAX_COORDINATE_M:
        raise InputError(f'{path}: it reaches {reach_m:.3g} m from its origin. Lower "scale".')
    stored = upright(_column(parts, "normals", 3, 0.0), up)
    stored[~np.isfinite(stored)] = 0
    firsts = np.cumsum([0, *(len(part.vertices) for part in parts)])
    faces = np.concatenate(
        [p.faces + n for p, n in zip(parts, firsts, strict=False)], dtype=np.int32
    )
    counts = [sum(len(part.faces) for part in group) for group in groups.values()]
    alike: dict[tuple[object, ...], int] = {}
    numbers = np.array([alike.setdefault(kind[:3], len(alike)) for kind in groups], np.int32)
    whole = smoothed(vertices, stored, faces, np.repeat(numbers, counts))
    ends = np.cumsum(np.add.reduceat(whole.kept, np.cumsum([0, *counts[:-1]]), dtype=np.intp))
    meshes, first = {}, 0
    for (kind, group), own in zip(groups.items(), np.split(whole.faces, ends[:-1]), strict=True):
        if len(own):
            span = slice(own[0, 0], own.max() + 1)
            chosen, felt = whole.sources[span], whole.normals[span]
            look = _appearance(group, chosen - first, stored.take(chosen, axis=0), felt)
            meshes[kind] = Mesh(vertices.take(chosen, axis=0), felt, own - span.start, look)
        first += sum(len(part.vertices) for part in group)
    return meshes


def _appearance(
    parts: list[MeshPart], chosen: NDArray[np.int32], stored: NDArray[np.float32], felt: Points
) -> Appearance:
    material, normals, uvs, colors = parts[0].material, None, None, None
    if not (missing := np.einsum("ij,ij->i", stored, stored) < 0.5).all():
        normals = stored
        normals[missing] = felt[missing]
    if material.texture:
        uvs = _column(parts, "uvs", 2, 0.0).take(chosen, axis=0)
    if any(part.colors is not None for part in parts):
        colors = _column(parts, "colors", 4, 1.0).take(chosen, axis=0)
    return Appearance(material, normals, uvs, colors)


def _column(parts: list[MeshPart], name: str, width: int, usual: float) -> NDArray[np.float32]:
    """Joins one vertex attribute of all the parts. Parts without it get the value `usual`."""
    given = ((getattr(part, name), len(part.vertices)) for part in parts)
    rows = [np.broadcast_to(usual, (n, width)) if each is None else each for each, n in given]
    return np.concatenate(rows, dtype=np.float32)


def _in_layers(meshes: dict[_Kind, Mesh]) -> list[_Kind]:
    """Sorts the meshes by ground area. The largest is assumed to lie under the others."""
    return (
        sorted(meshes, key=lambda kind: -_ground_area(meshes[kind]))
        if len(meshes) > 1
        else [*meshes]
    )


def _ground_area(mesh: Mesh) -> float:
    stride = 1 + len(mesh.faces) // 5000
    a, b, c = mesh.vertices[mesh.faces[::stride]].transpose(1, 0, 2)
    return float(stride * np.abs(np.cross(b - a, c - a)[:, 2]).sum())


def _bounds(meshes: Sequence[Mesh]) -> tuple[Points, Points]:
    columns = [[mesh.vertices[:, axis] for mesh in meshes] for axis in range(3)]
    low = [min(column.min() for column in axis) for axis in columns]
    return np.array(low), np.array([max(column.max() for column in axis) for axis in columns])


def _hint(
    sources: MeshSources, parts: list[MeshPart], up: str, scale: float
) -> tuple[str, Points] | None:
    """The name and position of the first node whose name marks the start."""
    marks = sorted((mark for mark in sources.markers if names_start(mark[0])), key=lambda m: m[0])
    for part in () if marks else parts:
        if name := next(filter(names_start, (*part.names[-1:], part.material.name)), None):
            low, high = part.vertices.min(axis=0), part.vertices.max(axis=0)
            middle = (low + high) / 2
            middle["xyz".index(up)] = low["xyz".index(up)]
            marks.append((name, middle))
            break
    return (marks[0][0], upright(marks[0][1][None], up)[0] * scale) if marks else None


def _spawn(meshes: dict[_Kind, Mesh], hint: tuple[str, Points] | None) -> tuple[Spawn | None, str]:
    solid = {kind: mesh for kind, mesh in meshes.items() if kind.surface != NOT_SOLID}
    ranks = {kind: (kind.road, kind.surface in (None, "asphalt")) for kind in solid}
    best: tuple[Spawn | None, str] = (None, "")
    for least in sorted(set(ranks.values()), reverse=True):
        # Markings, pads and patches of dirt on a road are part of it.
        is_road = {
            k: rank >= least or k.surface == "boost" or k.road == 2 for k, rank in ranks.items()
        }
        roads = [solid[kind] for kind in solid if is_road[kind]]
        others = [solid[kind] for kind in solid if not is_road[kind]]
        if spawn := guessed_spawn(roads, others, hint[1] if hint else None):
            where = "on the road" if least[0] else "on open ground"
            if hint is None:
                return spawn, where
            if math.dist(spawn.position[:2], hint[1][:2]) < 2 * MARKED_M:
                return spawn, f"{where} by {listed([hint[0]], 1)}"
            best = best if best[0] else (spawn, where)  # The marker may be off the road.
    return best
