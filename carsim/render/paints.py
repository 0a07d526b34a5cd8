"""Decides how a piece is drawn: with its own colour, its file's material or its surface's look."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from carsim.meshes.parts import Material, TextureImage
from carsim.render.palette import LOOKS
from carsim.render.textures import CHANNELS, place_of
from carsim.world.gym import Mesh, Piece
from carsim.world.meshes import doubled_areas
from carsim.world.surfaces import Color, Surface

CLOSED_KINDS = ("box", "loop")
YIELDING_KINDS = ("mesh", "track")
"""In these kinds, a part that is not solid may be a tree's crown and not just a marking."""
PAINTED_GRAIN, MATERIAL_GRAIN = 0.4, 0.35
"""How much of the surface's grain shows through. Without any, a driver could not judge speed."""
SHADOW_FROM = 0.5
"""A blended material with less alpha casts no shadow."""
OPAQUE_FROM = 0.9
"""In a blended material, parts with this much alpha are drawn as cut-outs, with no sorting."""

TRAITS = np.dtype(
    [("normal", "f4", 3), ("uv", "f4", 2), ("paint", "u1", 4), ("finish", "u1", 4),
     ("pattern", "u1", 4)]
)  # fmt: skip
"""Every vertex attribute except position, as ground.glsl and material.glsl read them."""


class Paint(NamedTuple):
    """The look of a piece that has no material."""

    color: Color
    like: str
    seams: float
    gloss: float
    painted: bool
    """A coat of paint on asphalt, which has tiles in place of slabs and less grain."""


class Coating(NamedTuple):
    """What the triangles of one draw call have in common."""

    page: int = 0
    """The page of the ground's textures."""
    closed: bool = False
    """The backs of the triangles are never seen."""
    material: bool = False
    texture: TextureImage | None = None
    cutoff: float = 0.0
    """The alpha cutoff: anything with less alpha is not opaque."""
    opaque: bool = True
    """Whether any of it may be opaque."""
    blended: bool = False
    """What is not opaque is blended in. Otherwise it is left out."""
    unlit: bool = False
    yielding: bool = False
    """The camera passes through it, so a hole opens where it would hide the car."""
    layer: int = 0

    @property
    def switches(self) -> dict[str, bool]:
        """The preprocessor switches of base_color.glsl and the shaders that use it."""
        return {
            "MATERIAL": self.material,
            "TEXTURED": self.texture is not None,
            "ALPHA": self.cutoff > 0,
            "BLENDED": self.blended,
            "UNLIT": self.unlit,
        }


def material_of(mesh: Mesh) -> Material | None:
    """None if the mesh's file gives it no colour of any kind."""
    look = mesh.appearance
    return look.material if look and look.material.color is not None else None


def shown_material(piece: Piece) -> Material | None:
    return material_of(piece.mesh) if piece.color is None else None


def paint_of(piece: Piece, surface: Surface) -> Paint:
    look = LOOKS[surface.like]
    seams = 0.0 if piece.kind == "track" else look.seams * (1.0 if piece.solid else 0.6)
    painted = piece.color is not None and surface.like == "asphalt"
    return Paint(
        piece.color or surface.color or look.color, surface.like, seams, look.gloss, painted
    )


def coating_of(piece: Piece, surface: Surface) -> Coating:
    page = place_of(surface.like)[0]
    if (material := shown_material(piece)) is None:
        yielding = not piece.solid and piece.kind in YIELDING_KINDS
        return Coating(page, piece.kind in CLOSED_KINDS, yielding=yielding)
    coating = material_coating(piece.mesh, material)
    return coating._replace(page=0 if material.texture else page, yielding=not piece.solid)


def material_coating(mesh: Mesh, material: Material) -> Coating:
    cutoff = OPAQUE_FROM if material.blended else material.alpha_cutoff
    least, most = _alpha_range(mesh, material) if cutoff else (1.0, 1.0)
    return Coating(
        closed=material.one_sided and not _is_sheet(mesh),
        material=True,
        texture=material.texture,
        cutoff=cutoff if least < cutoff else 0.0,
        opaque=most >= cutoff,
        blended=material.blended and least < cutoff,
        unlit=material.unlit,
    )


def _is_sheet(mesh: Mesh) -> bool:
    """Whether it is a lone wall or an upside-down floor, which must be visible from both sides."""
    across = doubled_areas(mesh.vertices[mesh.faces])
    x, y, z = across.sum(axis=0).tolist()
    return math.hypot(x, y, min(z, 0.0)) > 0.25 * float(np.linalg.norm(across, axis=1).sum())


def _alpha_range(mesh: Mesh, material: Material) -> tuple[float, float]:
    """The alpha range really in use. Exporters often enable alpha needlessly, and it is slow."""
    tint = tints_of(mesh)[..., 3]
    texels = material.texture.pixels[..., 3] if material.texture else np.array(255)
    return float(tint.min() * texels.min() / 255), float(tint.max() * texels.max() / 255)


def traits_of(piece: Piece, surface: Surface) -> NDArray[np.void]:
    """TRAITS for each of the piece's vertices."""
    mesh = piece.mesh
    traits = np.zeros(len(mesh.vertices), TRAITS)
    traits["normal"] = lit_normals(mesh)
    if shown_material(piece) is None:
        paint = paint_of(piece, surface)
        traits["paint"] = _bytes((*paint.color, paint.painted))
        traits["finish"] = _bytes((paint.seams, paint.gloss, 0, 0))
        grain = PAINTED_GRAIN if paint.painted else 1.0
    else:
        traits["paint"], traits["uv"] = _bytes(tints_of(mesh)), uvs_of(mesh)
        grain = MATERIAL_GRAIN
    traits["pattern"] = _bytes(grain * np.eye(CHANNELS)[place_of(surface.like)[1]])
    return traits


def lit_normals(mesh: Mesh) -> NDArray[np.floating]:
    look = mesh.appearance
    return mesh.normals if look is None or look.normals is None else look.normals


def uvs_of(mesh: Mesh) -> ArrayLike:
    look = mesh.appearance
    return 0.0 if look is None or look.uvs is None else look.uvs


def tints_of(mesh: Mesh) -> NDArray[np.float32]:
    """What multiplies the texture of a mesh that has a material: one row, or one to a vertex."""
    assert mesh.appearance is not None and mesh.appearance.material.color is not None
    return tints(mesh.appearance.material.color, mesh.appearance.colors)


def tints(color: ArrayLike, vertex_colors: ArrayLike | None) -> NDArray[np.float32]:
    """The product of linear colours, as sRGB and alpha."""
    product = np.multiply(color, 1.0 if vertex_colors is None else vertex_colors, dtype=np.float32)
    linear = np.clip(np.nan_to_num(product), 0, 1)
    encoded = np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    encoded[..., 3] = linear[..., 3]
    return np.asarray(encoded)


def _bytes(shares: ArrayLike) -> NDArray[np.uint8]:
    return (np.asarray(shares, np.float32) * 255 + 0.5).astype(np.uint8)
