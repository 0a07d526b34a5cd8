"""A mesh file as a prop, whose materials are joined into one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from carsim.meshes.formats import UP_AXES
from carsim.meshes.parts import WHITE, Floats, Material, MeshPart, TextureImage
from carsim.meshes.reading import read_parts
from carsim.meshes.sources import KEPT_IMAGE_SIDE, MeshSources
from carsim.world.gym import Appearance, Mesh
from carsim.world.mesh_file import flat_mesh
from carsim.world.meshes import has_area, upright

_BLANK = TextureImage(np.full((1, 1, 4), 255, np.uint8))
_UNPAINTED = (0.48, 0.5, 0.57, 1.0)


def painted_mesh(sources: MeshSources, up: str | None, scale: float) -> Mesh:
    """The file as one mesh. It has no `appearance` if the file gives no colour."""
    parts = [part.with_normals() for part in read_parts(sources)]
    mesh = flat_mesh(parts, sources.path, up, scale)
    if not any(part.material.color for part in parts):
        return mesh
    parts, texture = _on_one_texture(parts)
    kept = np.concatenate([has_area(part.triangles * scale) for part in parts])

    def by_corner(rows: Sequence[Floats | None]) -> np.ndarray:
        given = (each[p.faces] for each, p in zip(rows, parts, strict=True) if each is not None)
        corners = np.concatenate(list(given), dtype=np.float32)[kept]
        return corners.reshape(-1, corners.shape[2])

    materials = [part.material for part in parts]
    cutoff = max(material.alpha_cutoff for material in materials)
    material = Material(materials[0].name, WHITE, texture, cutoff)
    normals = by_corner([part.normals for part in parts])
    look = Appearance(
        material,
        upright(normals, up or UP_AXES[sources.path.suffix.lower()]),
        by_corner([part.uvs for part in parts]) if texture else None,
        by_corner([_colors(part) for part in parts]),
    )
    return replace(mesh, appearance=look) if len(normals) == len(mesh.vertices) else mesh


def _colors(part: MeshPart) -> Floats:
    own = np.ones((len(part.vertices), 4)) if part.colors is None else part.colors
    return own * (part.material.color or _UNPAINTED)


def _on_one_texture(parts: list[MeshPart]) -> tuple[list[MeshPart], TextureImage | None]:
    """Packs several textures into one atlas. A repeating texture is then drawn only once."""
    textures = list(dict.fromkeys(part.material.texture for part in parts))
    if len(textures) == 1:
        return parts, textures[0]
    across = int(np.ceil(np.sqrt(len(textures))))
    largest = max(max(texture.pixels.shape[:2]) for texture in textures if texture)
    side = max(2, min(largest, KEPT_IMAGE_SIDE // across))
    atlas = np.zeros((across, side, across, side, 4), np.uint8)
    for number, texture in enumerate(textures):
        pixels = (texture or _BLANK).pixels
        rows, columns = (np.arange(side) * count // side for count in pixels.shape[:2])
        atlas[number // across, :, number % across] = pixels[rows[:, None], columns]
    moved = []
    for part in parts:
        row, column = divmod(textures.index(part.material.texture), across)
        uvs = np.full((len(part.vertices), 2), 0.5)
        if part.material.texture and part.uvs is not None:
            uvs = part.uvs - np.floor(part.uvs.min(axis=0) + 1e-3)
            uvs = (uvs / np.maximum(uvs.max(axis=0), 1)).clip(0.5 / side, 1 - 0.5 / side)
        moved.append(replace(part, uvs=(uvs + np.array([column, row])) / across))
    smooth = all(texture.smooth for texture in textures if texture)
    return moved, TextureImage(atlas.reshape(across * side, across * side, 4), smooth, repeat=False)
