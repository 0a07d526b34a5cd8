"""Named, coloured meshes as a GLB file, as a modelling program would export them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import trimesh
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

from carsim.vector import Axes
from carsim.world.gym import Mesh

CAR_AXES: Axes = (0, 0, 1), (1, 0, 0), (0, 1, 0)
LEVEL_AXES: Axes = (1, 0, 0), (0, 0, -1), (0, 1, 0)
"""Where x, y and z point in the file. glTF has y up, and the nose of a car along z."""


class ExamplePart(NamedTuple):
    node: str
    material: str
    srgb: tuple[int, int, int]
    mesh: Mesh
    """With x forward and z up."""


def glb(parts: Iterable[ExamplePart], to_gltf: Axes) -> bytes:
    scene = trimesh.Scene()
    for part in parts:
        linear = (np.array([*part.srgb, 255]) / 255) ** 2.2
        paint = PBRMaterial(part.material, baseColorFactor=linear, metallicFactor=0.0)
        mesh = trimesh.Trimesh(
            part.mesh.vertices @ np.array(to_gltf),
            part.mesh.faces,
            vertex_normals=part.mesh.normals @ np.array(to_gltf),
            visual=TextureVisuals(material=paint),
            process=False,
        )
        scene.add_geometry(mesh, node_name=part.node, geom_name=part.node)
    return bytes(trimesh.exchange.gltf.export_glb(scene, include_normals=True))
