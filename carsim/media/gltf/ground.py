"""A gym's pieces as glTF: what is seen, and what is solid."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from carsim.media.gltf.document import LitMaterial, opaque
from carsim.meshes.parts import Floats, MeshPart, TextureImage
from carsim.render.boost_pads import marked
from carsim.render.layers import layers_of
from carsim.render.paints import PAINTED_GRAIN, Paint, paint_of
from carsim.render.textures import grain_of
from carsim.vector import UP
from carsim.world.gym import Mesh, Piece
from carsim.world.meshes import joined, split_long_edges
from carsim.world.surfaces import Surface

LAYER_M = 0.004
"""A piece that lies in the plane of another is drawn this far above it."""
SOLID_LAYER_M = 0.001
"""And it collides this far above it, so that an engine's ray finds the later piece."""
MAX_LAYER = 8
TILE_M = 16.0
LONGEST_EDGE_M = 200.0
"""Near the start. Engines work in 32 bits, which is too coarse for a triangle of kilometres."""
_HEADROOM = 1.15
"""A texture can only darken.

So it is stored this much darker, and the colour this much brighter.
"""
_ACROSS = np.array([(1, 2), (0, 2), (0, 1)])


def seen_parts(
    pieces: Sequence[Piece], surfaces: Sequence[Surface], focus: Floats
) -> list[MeshPart]:
    """One part for each of our looks, and for each piece that has its own."""
    pieces = marked([piece for piece in pieces if piece.visible], surfaces)
    looks: dict[tuple[str, Paint], list[Mesh]] = {}
    parts = []
    for piece, lift in zip(pieces, _lifts(pieces, LAYER_M), strict=True):
        part = shown_part(piece.mesh)
        part = replace(part, vertices=part.vertices + lift)
        if part.material.color and not piece.color:
            parts.append(part)
        else:
            mesh = Mesh(part.vertices, np.asarray(part.normals), piece.mesh.faces)
            surface = surfaces[piece.surface]
            looks.setdefault((surface.name, paint_of(piece, surface)), []).append(mesh)
    return parts + [
        _projected(split_far_from(joined(meshes), focus), _material(*look))
        for look, meshes in looks.items()
    ]


def solid_parts(pieces: Sequence[Piece], focus: Floats) -> dict[int, MeshPart]:
    """By surface."""
    pieces = [replace(piece, color=None) for piece in pieces if piece.solid]
    meshes: dict[int, list[Mesh]] = {}
    for piece, lift in zip(pieces, _lifts(pieces, SOLID_LAYER_M), strict=True):
        lifted = piece.mesh.vertices + lift
        meshes.setdefault(piece.surface, []).append(replace(piece.mesh, vertices=lifted))
    return {
        surface: part_of(split_far_from(joined(each), focus))
        for surface, each in sorted(meshes.items())
    }


def part_of(mesh: Mesh) -> MeshPart:
    return MeshPart(mesh.vertices, mesh.faces.astype(np.intp), mesh.normals)


def shown_part(mesh: Mesh) -> MeshPart:
    """The mesh as a part, with its file's material if it has one."""
    part, look = part_of(mesh), mesh.appearance
    if look is None:
        return part
    normals, uvs, colors = (
        None if rows is None else rows.astype(float)
        for rows in (look.normals, look.uvs, look.colors)
    )
    normals = mesh.normals if normals is None else normals
    return MeshPart(part.vertices, part.faces, normals, uvs, colors, look.material)


def split_far_from(mesh: Mesh, focus: Floats) -> Mesh:
    """The mesh with smaller triangles near the focus."""
    rows = np.hstack([mesh.vertices, mesh.normals])
    rows, faces, _ = split_long_edges(rows, mesh.faces, focus, LONGEST_EDGE_M, growth=0.5)
    return Mesh(rows[:, :3], rows[:, 3:], faces.astype(np.int32))


def _lifts(pieces: Sequence[Piece], layer_m: float) -> Iterator[Floats]:
    """Each vertex's layer offset. A level's offsets are vertical, so that no corner comes apart."""
    for piece, layers in zip(pieces, layers_of(pieces), strict=True):
        mesh = piece.mesh
        of_vertex = np.zeros((len(mesh.vertices), 1))
        for layer in np.unique(layers):
            of_vertex[mesh.faces[layers == layer]] = min(layer, MAX_LAYER)
        yield layer_m * of_vertex * (np.array(UP) if mesh.appearance else mesh.normals)


def _projected(mesh: Mesh, material: LitMaterial) -> MeshPart:
    """The texture is laid along the axis that each triangle faces most, as ground.glsl lays it."""
    facing = (np.abs(mesh.normals[mesh.faces].sum(axis=1)) * (1, 1.01, 1.2)).argmax(axis=1)
    keys, faces = np.unique(3 * mesh.faces.astype(np.intp) + facing[:, None], return_inverse=True)
    vertices, normals = mesh.vertices[keys // 3], mesh.normals[keys // 3]
    uvs = np.take_along_axis(vertices, _ACROSS[keys % 3], axis=1) / TILE_M
    return MeshPart(vertices, faces.reshape(-1, 3), normals, uvs, material=material)


def _material(name: str, paint: Paint) -> LitMaterial:
    color = np.array(paint.color)
    return LitMaterial(
        name,
        opaque(color * min(_HEADROOM, 1 / max(color.max(), 0.01))),
        _texture(paint.like, paint.painted, has_seams=paint.seams > 0),
        roughness=0.95 - 0.7 * paint.gloss,
        lossy=True,
    )


@cache
def _texture(like: str, painted: bool, has_seams: bool) -> TextureImage:
    """The grain, and slabs in two tones with joints between them."""
    grain = np.tile(grain_of(like) / 255 - 0.5, (2, 2))
    cells = (np.arange(len(grain)) + 0.5) * TILE_M / len(grain) / (2.0 if painted else 8.0)
    side, joint = np.where(cells % 2 < 1, 1, -1), np.abs(cells - cells.round()) < 0.008
    slabs = 0.04 * np.outer(side, side) + (joint | joint[:, None]) * (-0.22 if painted else 0.2)
    tone = 1 + 2 * (PAINTED_GRAIN if painted else 1.0) * grain + has_seams * slabs
    gray = np.clip(255 * tone / _HEADROOM, 0, 255).astype(np.uint8)
    return TextureImage(np.dstack([gray, gray, gray, np.full_like(gray, 255)]))
