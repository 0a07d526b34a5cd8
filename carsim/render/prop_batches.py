"""Sorts a gym's props into batches, each of which is one mesh drawn many times."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim.render.paints import (
    Coating,
    lit_normals,
    material_coating,
    material_of,
    tints_of,
    uvs_of,
)
from carsim.world.gym import Mesh, Prop
from carsim.world.meshes import Points

PATTERNS = ("mesh", "box", "cone", "barrel", "ball")
"""In the order of prop_patterns.glsl. Any other kind has no pattern, like a mesh."""
VERTEX = np.dtype([("position", "f4", 3), ("normal", "f4", 3), ("uv", "f4", 2), ("paint", "f4", 4)])
INSTANCE = np.dtype(
    [
        ("place", "f4", 3),
        ("turn", "f4", 4),
        ("middle", "f4", 3),
        ("half_size", "f4", 3),
        ("coat", "f4", 4),
    ]
)


class Batch(NamedTuple):
    vertices: NDArray[np.void]
    """VERTEX, stretched to fill the cube from -1 to 1."""
    faces: NDArray[np.int32]
    numbers: NDArray[np.intp]
    """The indices of its props in the gym."""
    coating: Coating


def batches_of(props: Sequence[Prop]) -> tuple[list[Batch], NDArray[np.void]]:
    """The batches, and an INSTANCE for each prop, without its pose. All crates share one batch."""
    instances = np.zeros(len(props), INSTANCE)
    boxes = {mesh: _box(mesh) for mesh in {prop.mesh for prop in props}}
    members: dict[str | Mesh, list[int]] = {}
    for number, prop in enumerate(props):
        pattern = PATTERNS.index(prop.kind) if prop.kind in PATTERNS else 0
        instances[number] = 0, 0, *boxes[prop.mesh], (*prop.color, pattern)
        members.setdefault(prop.kind if pattern else prop.mesh, []).append(number)
    batches = []
    for key, numbers in members.items():
        mesh = props[numbers[0]].mesh
        middle, half_size = boxes[mesh]
        vertices, coating = np.zeros(len(mesh.vertices), VERTEX), Coating(closed=key is not mesh)
        vertices["position"] = (mesh.vertices - middle) / half_size
        vertices["normal"] = lit_normals(mesh) * half_size
        if material := material_of(mesh):
            vertices["uv"], vertices["paint"] = uvs_of(mesh), tints_of(mesh)
            coating = material_coating(mesh, material)
        batches.append(Batch(vertices, mesh.faces.astype(np.int32), np.array(numbers), coating))
    return batches, instances


def _box(mesh: Mesh) -> tuple[Points, Points]:
    low, high = mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)
    return (low + high) / 2, np.maximum((high - low) / 2, 1e-6)
