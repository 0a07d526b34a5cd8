"""Reads the parts of a glTF or GLB file's scene.

trimesh is not used: it silently misreads quantised positions and instances, and renames nodes.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carsim.errors import InputError
from carsim.meshes.compression import DRACO, MESHOPT
from carsim.meshes.gltf_data import GltfData, gltf_tree
from carsim.meshes.gltf_materials import GltfMaterials
from carsim.meshes.parts import (
    UNPAINTED,
    WHITE,
    Floats,
    Indices,
    MeshPart,
    check_objects,
    check_triangles,
    renumbered,
    unit_rows,
)
from carsim.meshes.sources import MeshSources

MAX_DEPTH = 1000
MAX_INSTANCES_APART = 64
"""More instances than this are merged into one part."""

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_INSTANCES = "EXT_mesh_gpu_instancing"
_UNDERSTOOD = (DRACO, *MESHOPT, _INSTANCES, "KHR_mesh_quantization")
_NOT_GEOMETRY = ("material", "texture", "light", "animation", "audio", "xmp", "techniques")
_AT_REST = {"TRANSLATION": (0, 0, 0), "ROTATION": (0, 0, 0, 1), "SCALE": (1, 1, 1)}


def gltf_parts(sources: MeshSources, *, appearance: bool) -> list[MeshPart]:
    path = sources.path
    tree = gltf_tree(sources.read(path.name), path)
    _check_extensions(tree, path)
    data = GltfData(sources)
    check_objects(len(data.tree.get("nodes", ())), path)
    uses = []
    for nodes, matrix in _walk(data):
        if "mesh" in (node := data.item("nodes", nodes[-1])):
            uses.append((nodes, matrix))
        elif "name" in node and not node.get("children") and np.isfinite(matrix).all():
            sources.markers.append((str(node["name"]), matrix[:3, 3]))
    _check_size(data, [data.item("nodes", nodes[-1]) for nodes, _ in uses], path)
    materials = GltfMaterials(data, sources) if appearance else None

    @cache
    def mesh_parts(number: int) -> list[MeshPart]:
        return [_part(data, primitive, materials) for primitive in _surfaces(data, number)]

    parts: list[MeshPart] = []
    triangles, name = 0, cache(partial(_name, data))
    for nodes, matrix in uses:
        node = data.item("nodes", nodes[-1])
        names = tuple(map(name, nodes))
        placings, own = matrix @ _instances(data, node), mesh_parts(node["mesh"])
        triangles += len(placings) * sum(len(part.faces) for part in own)
        check_triangles(triangles, path)  # Draco may hold more than it declares.
        if len(placings) > MAX_INSTANCES_APART:
            placed = [part.repeated(placings) for part in own]
        else:
            placed = [part.placed(at[:3, :3], at[:3, 3]) for at in placings for part in own]
        parts += [replace(part, names=names, nodes=nodes) for part in placed]
    return parts


def _check_extensions(tree: dict[str, Any], path: Path) -> None:
    for name in tree.get("extensionsRequired", []):
        if name not in _UNDERSTOOD and not any(word in name.lower() for word in _NOT_GEOMETRY):
            raise InputError(
                f"{path}: it needs the extension {name!r:.80}, which carsim cannot read. "
                "Export it without that, as plain triangles or with Draco or meshopt."
            )


def _walk(data: GltfData) -> Iterator[tuple[tuple[int, ...], Floats]]:
    """Yields each node of the scene as its path from the root, with its matrix.

    The last node comes first. Keep this order: recordings on mesh gyms depend on the triangles'
    order.
    """
    nodes = data.tree.get("nodes", [])
    if data.tree.get("scenes"):
        roots = data.item("scenes", data.tree.get("scene", 0)).get("nodes", [])
    else:
        children = {child for node in nodes for child in node.get("children", [])}
        roots = [number for number in range(len(nodes)) if number not in children]
    stack: list[tuple[tuple[int, ...], Floats]] = [((root,), np.eye(4)) for root in roots]
    seen = set()
    while stack:
        chain, outer = stack.pop()
        if len(chain) > MAX_DEPTH:
            raise ValueError(f"its nodes are more than {MAX_DEPTH} deep")
        if chain[-1] not in seen:
            seen.add(chain[-1])
            node = data.item("nodes", chain[-1])
            matrix = outer @ np.reshape(node.get("matrix", np.eye(4)), (4, 4)).T
            matrix = matrix @ _matrix(*(node.get(k.lower(), rest) for k, rest in _AT_REST.items()))
            yield chain, matrix
            stack += [((*chain, child), matrix) for child in node.get("children", [])]


def _matrix(translation: Any, rotation: Any, scale: Any) -> Floats:
    x, y, z, w = np.asarray(rotation, dtype=np.float64) / (np.linalg.norm(rotation) or 1)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * np.reshape(scale, 3)
    matrix[:3, 3] = translation
    return matrix


def _instance_accessors(node: dict[str, Any]) -> dict[str, int]:
    attributes = node.get("extensions", {}).get(_INSTANCES, {}).get("attributes", {})
    return {name: attributes[name] for name in _AT_REST if name in attributes}


def _instances(data: GltfData, node: dict[str, Any]) -> Floats:
    """A 4 by 4 matrix for each instance of a node."""
    given = {name: data.floats(number) for name, number in _instance_accessors(node).items()}
    if not given:
        return np.eye(4)[None]
    (count,) = set(map(len, given.values()))
    moves, turns, scales = (given.get(k, np.tile(rest, (count, 1))) for k, rest in _AT_REST.items())
    x, y, z, w = unit_rows(turns).T
    cross = np.stack([0 * x, -z, y, z, 0 * x, -x, -y, x, 0 * x], axis=1).reshape(-1, 3, 3)
    matrices = np.tile(np.eye(4), (count, 1, 1))
    matrices[:, :3, :3] += 2 * w[:, None, None] * cross + 2 * cross @ cross
    matrices[:, :3, :3] *= scales.reshape(count, 1, 3)
    matrices[:, :3, 3] = moves
    return matrices


def _name(data: GltfData, number: int) -> str:
    node = data.item("nodes", number)
    mesh = data.item("meshes", node["mesh"]) if "mesh" in node else {}
    return str(node.get("name") or mesh.get("name", ""))


def _surfaces(data: GltfData, mesh: int) -> list[dict[str, Any]]:
    """A mesh's primitives, except points and lines."""
    primitives = data.item("meshes", mesh)["primitives"]
    placed = (each for each in primitives if "POSITION" in each["attributes"])
    return [each for each in placed if each.get("mode", _TRIANGLES) >= _TRIANGLES]


def _check_size(data: GltfData, nodes: list[dict[str, Any]], path: Path) -> None:
    """Checks the limits before building anything. A small file can reuse its data many times."""
    objects = triangles = 0
    for node in nodes:
        counts = (data.item("accessors", n)["count"] for n in _instance_accessors(node).values())
        times = max([1, *counts])
        check_triangles(times, path)
        for primitive in _surfaces(data, node["mesh"]):
            position = primitive["attributes"]["POSITION"]
            corners = max(0, data.item("accessors", primitive.get("indices", position))["count"])
            plain = primitive.get("mode", _TRIANGLES) == _TRIANGLES
            triangles += times * max(0, corners // 3 if plain else corners - 2)
            objects += times if times <= MAX_INSTANCES_APART else 1
            check_objects(objects, path)
            check_triangles(triangles, path)


def _part(data: GltfData, primitive: dict[str, Any], materials: GltfMaterials | None) -> MeshPart:
    attributes = primitive["attributes"]
    unpacked: dict[str, NDArray[Any]] = {}
    if DRACO in primitive.get("extensions", {}):
        unpacked, indices = data.draco(primitive["extensions"][DRACO])
        faces = _faces(indices, _TRIANGLES)
    else:
        position = data.item("accessors", attributes["POSITION"])
        if "bufferView" not in position and "sparse" not in position:
            raise ValueError("its positions have no data")
        given = primitive.get("indices")
        indices = (
            np.arange(len(data.array(attributes["POSITION"])))
            if given is None
            else data.array(given)
        )
        faces = _faces(indices, primitive.get("mode", _TRIANGLES))
    # Primitives may share one long list of vertices, of which each uses a few.
    used, corners = renumbered(faces)

    def values(name: str, *widths: int) -> Floats:
        rows = unpacked[name] if name in unpacked else data.array(attributes[name])
        if rows.shape[1] not in widths or (used[:1] < 0).any():
            raise ValueError(f"its {name} is not of the right type")
        uses_all = 0 < len(rows) == len(used) == used[-1] + 1
        return data.floats(attributes[name], rows if uses_all else rows.take(used, axis=0))

    part = MeshPart(values("POSITION", 3), corners)
    if materials is None:
        return part
    number = primitive.get("material")
    material = UNPAINTED if number is None else materials.material(number)
    uv_name = "TEXCOORD_0" if number is None else materials.uv_attribute(number)
    uvs = colors = None
    if uv_name in attributes:
        uvs = _finite(values(uv_name, 2))
        uvs = uvs if number is None else materials.moved_uvs(number, uvs)
    elif material.texture:
        material = replace(material, texture=None)
    if "COLOR_0" in attributes:
        colors = np.ones((len(used), 4))
        stored = _finite(values("COLOR_0", 3, 4))
        colors[:, : stored.shape[1]] = stored.clip(0, 1)
        material = material if material.color else replace(material, color=WHITE)
    normals = values("NORMAL", 3) if "NORMAL" in attributes else None
    return replace(part, normals=normals, uvs=uvs, colors=colors, material=material)


def _finite(values: Floats) -> Floats:
    return (
        values if np.abs(values).max(initial=0) < 1e30 else np.nan_to_num(values).clip(-1e30, 1e30)
    )


def _faces(indices: NDArray[Any], mode: int) -> Indices:
    corners = indices.astype(np.intp).ravel()
    if mode == _TRIANGLES:
        return corners.reshape(-1, 3)
    faces = np.column_stack([corners[:-2], corners[1:-1], corners[2:]])
    if mode == _STRIP:
        faces[1::2] = faces[1::2, ::-1]
    elif mode == _FAN:
        faces[:, 0] = corners[:1]
    else:
        raise ValueError(f"a primitive has the mode {mode}")
    return faces
