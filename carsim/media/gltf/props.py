"""A gym's props as glTF nodes, each with its origin at its centre of mass."""

from collections.abc import Sequence
from dataclasses import replace

from carsim.media.gltf.document import Document, LitMaterial, opaque
from carsim.media.gltf.ground import part_of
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
            material = LitMaterial(prop.kind, opaque(prop.color), roughness=0.6)
            meshes[key] = document.mesh(prop.kind, [replace(part_of(prop.mesh), material=material)])
        pose = {"position": record["position"], "orientation": record["orientation"]}
        nodes.append(document.node(prop_node_name(number), meshes[key], **pose))
    return nodes
