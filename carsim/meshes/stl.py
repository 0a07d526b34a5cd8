"""Reads the triangles of an STL file, binary or text."""

import io
import re
from pathlib import Path

import numpy as np

from carsim.errors import InputError
from carsim.files.reading import decoded_text
from carsim.meshes.parts import MeshPart, check_objects, check_triangles


def stl_parts(data: bytes, path: Path) -> list[MeshPart]:
    count = int.from_bytes(data[80:84], "little")
    size = 84 + 50 * count
    if size <= len(data) < size + 50:  # binary, which some programs pad
        check_triangles(count, path)
        return _solids(data[:size], path)
    check_triangles(data.count(b"endfacet"), path)
    try:
        text = decoded_text(data, path).lower().rstrip()
    except InputError:
        raise ValueError("its size doesn't match its header") from None
    # trimesh would leave out a last solid that has no end, and look for numbers in a name.
    if text.rfind("endsolid") <= text.rfind("endfacet"):
        raise ValueError('it has no "endsolid" line at its end')
    text = re.sub(r"solid[ \t].*", "solid", text)
    if re.search(r"\d,\d", text):
        raise InputError(f"{path}: its numbers have decimal commas. Replace them with points.")
    check_objects(text.count("endsolid"), path)
    return _solids(text.encode(), path)


def _solids(data: bytes, path: Path) -> list[MeshPart]:
    import trimesh  # Slow to import, and only this format needs it.

    scene = trimesh.load_scene(io.BytesIO(data), "stl", process=False)
    solids = [scene.geometry[scene.graph[node][1]] for node in scene.graph.nodes_geometry]
    solids = [solid for solid in solids if isinstance(solid, trimesh.Trimesh)]
    check_triangles(sum(len(solid.faces) for solid in solids), path)
    return [MeshPart(np.asarray(solid.vertices), np.asarray(solid.faces)) for solid in solids]
