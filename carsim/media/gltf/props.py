"""A gym's props as glTF nodes, each with its origin at its centre of mass."""

from collections.abc import Sequence
from dataclasses import replace

from carsim.media.gltf.document import Document, LitMaterial, opaque
from carsim.media.gltf.ground import shown_part
from carsim.meshes.parts import MeshPart
from carsim.sim.prop_state import placed_records
from carsim.world.gym import Mesh, Prop
from carsim.world.surfaces import Color


def prop_node_name(number: int) -> str:
    return f"prop_{number}"


def add_props(document: Document, props: Sequence[Prop]) -> list[int]:
    meshes: dict[tuple[Mesh, Color], int | None] = {}
    nodes = []
    for number, (prop, record) in enumerate(zip(props, placed_records(props), strict=True)):
        if (key := (prop.mesh, prop.color)) not in meshes:
            meshes[key] = document.mesh(prop.kind, [_painted(prop)])
        pose = {"position": record["position"], "orientation": record["orientation"]}
        nodes.append(document.node(prop_node_name(number), meshes[key], **pose))
    return nodes


def _painted(prop: Prop) -> MeshPart:
    part = shown_part(prop.mesh)
    if part.material.color:
        return part
    return replace(part, material=LitMaterial(prop.kind, opaque(prop.color), roughness=0.6))
