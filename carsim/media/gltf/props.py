"""A gym's props as glTF nodes, each with its origin at its centre of mass."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from carsim.errors import DeviceError
from carsim.media.gltf.baking import bake, unwrap
from carsim.media.gltf.document import Document, LitMaterial, opaque
from carsim.media.gltf.ground import shown_part
from carsim.meshes.parts import WHITE, MeshPart
from carsim.render.prop_batches import PATTERNS
from carsim.sim.prop_state import placed_records
from carsim.world.gym import Prop

TEXELS = 128
"""Along each side of a prop."""
MAX_PATTERNED = 48
"""Each size and colour needs a texture of its own. Any more get plain paint."""


def prop_node_name(number: int) -> str:
    return f"prop_{number}"


def add_props(document: Document, props: Sequence[Prop]) -> list[int]:
    shapes = {mesh: hash(mesh.vertices.tobytes()) for mesh in {prop.mesh for prop in props}}
    meshes: dict[object, int | None] = {}
    nodes = []
    for number, (prop, record) in enumerate(zip(props, placed_records(props), strict=True)):
        key = prop.kind, shapes[prop.mesh], prop.mesh.appearance, prop.color
        if key not in meshes:
            meshes[key] = document.mesh(prop.kind, [_painted(prop, len(meshes) < MAX_PATTERNED)])
        position, turn = record["position"], record["orientation"]
        name = prop_node_name(number)
        nodes.append(document.node(name, meshes[key], position=position, orientation=turn))
    return nodes


def _painted(prop: Prop, with_pattern: bool) -> MeshPart:
    part = shown_part(prop.mesh)
    if part.material.color:
        return part
    if with_pattern and prop.kind in PATTERNS[1:]:
        with suppress(DeviceError):  # without OpenGL, it has plain paint
            return _patterned(prop)
    return replace(part, material=LitMaterial(prop.kind, opaque(prop.color), roughness=0.6))


def _patterned(prop: Prop) -> MeshPart:
    mesh = prop.mesh
    corners, half_size = mesh.vertices[mesh.faces], np.ptp(mesh.vertices, axis=0) / 2
    places = (corners - prop.middle) / half_size
    kinds = np.full(len(corners), PATTERNS.index(prop.kind))
    atlas = unwrap(places, kinds, TEXELS / 2)
    uniforms = {"half_size": half_size, "color": np.array(prop.color)}
    texture, _ = bake(("prop_patterns", "prop_paint"), atlas, places, kinds, uniforms)
    return MeshPart(
        corners.reshape(-1, 3),
        np.arange(mesh.faces.size).reshape(-1, 3),
        mesh.normals[mesh.faces].reshape(-1, 3),
        atlas.uvs.reshape(-1, 2),
        material=LitMaterial(prop.kind, WHITE, texture, one_sided=True, roughness=0.6),
    )
