"""The materials, textures and vertex data of a stored gym's meshes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, FiniteFloat

from carsim.meshes.parts import Material, TextureImage
from carsim.meshes.sources import MAX_IMAGE_SIDE
from carsim.recording.messages import Count
from carsim.recording.stored_arrays import ArrayReader, plain
from carsim.world.gym import Appearance, Mesh

Side = Annotated[int, Field(ge=1, le=MAX_IMAGE_SIDE)]

_WIDTHS = {"normals": 3, "uvs": 2, "colors": 4}


@dataclass(frozen=True)
class StoredTexture:
    height: Side
    width: Side
    smooth: bool = True
    repeat: bool = True


@dataclass(frozen=True)
class StoredMaterial:
    """A `Material`, with its texture's number."""

    name: str = ""
    color: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None = None
    texture: Count | None = None
    alpha_cutoff: FiniteFloat = 0.0
    blended: bool = False
    one_sided: bool = False
    unlit: bool = False


@dataclass(frozen=True)
class StoredAppearance:
    material: Count
    vertices: Count
    normals: bool = False
    uvs: bool = False
    colors: bool = False
    meshes: list[Count] = field(default_factory=list)
    """The numbers of those that have it, counting the pieces' and then the props'."""


@dataclass(frozen=True)
class StoredLooks:
    textures: list[StoredTexture] = field(default_factory=list)
    materials: list[StoredMaterial] = field(default_factory=list)
    appearances: list[StoredAppearance] = field(default_factory=list)


def pack_looks(meshes: Sequence[Mesh]) -> tuple[StoredLooks, list[NDArray[Any]]]:
    """Whatever several meshes share is stored once."""
    users: dict[Appearance, list[int]] = {}
    for number, mesh in enumerate(meshes):
        if mesh.appearance:
            users.setdefault(mesh.appearance, []).append(number)
    materials = {each: n for n, each in enumerate(dict.fromkeys(a.material for a in users))}
    images = dict.fromkeys(material.texture for material in materials if material.texture)
    textures: dict[TextureImage | None, int] = {each: n for n, each in enumerate(images)}
    looks, arrays = StoredLooks(), []
    for image in images:
        height, width, _ = image.pixels.shape
        looks.textures.append(StoredTexture(height, width, image.smooth, image.repeat))
        arrays.append(_differences(image.pixels))
    for material in materials:
        values = {each.name: getattr(material, each.name) for each in fields(StoredMaterial)}
        values["texture"] = textures.get(material.texture)
        looks.materials.append(StoredMaterial(**values))
    for look, numbers in users.items():
        has = {name: getattr(look, name) is not None for name in _WIDTHS}
        count = len(meshes[numbers[0]].vertices)
        stored = StoredAppearance(materials[look.material], count, meshes=numbers, **has)
        looks.appearances.append(stored)
        arrays += [plain(getattr(look, name), "<f4") for name in _WIDTHS if has[name]]
    return looks, arrays


def with_looks(meshes: Sequence[Mesh], looks: StoredLooks, reader: ArrayReader) -> list[Mesh]:
    """Raises ValueError."""
    textures: dict[int | None, TextureImage | None] = {None: None}
    for number, image in enumerate(looks.textures):
        steps = reader.take("u1", 4, image.height, image.width)
        pixels = np.stack(list(steps.cumsum(axis=2, dtype=np.uint8)), axis=-1)
        textures[number] = TextureImage(pixels, image.smooth, image.repeat)
    dressed = list(meshes)
    try:
        materials = [
            replace(Material(**vars(each)), texture=textures[each.texture])
            for each in looks.materials
        ]
        for stored in looks.appearances:
            arrays = {
                name: np.nan_to_num(reader.take("<f4", stored.vertices, width), copy=False)
                for name, width in _WIDTHS.items()
                if getattr(stored, name)
            }
            look = Appearance(materials[stored.material], **arrays)
            fits = all(len(meshes[number].vertices) == stored.vertices for number in stored.meshes)
            if not fits or (look.material.texture and not stored.uvs):
                raise ValueError("a mesh's appearance doesn't fit it")
            for number in stored.meshes:
                dressed[number] = replace(meshes[number], appearance=look)
    except LookupError:
        raise ValueError("a material, texture or mesh is missing") from None
    return dressed


def _differences(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Channel by channel, each pixel minus the one to its left. These compress far better."""
    steps = np.moveaxis(pixels, -1, 0).copy()
    steps[..., 1:] -= steps[..., :-1].copy()
    return steps
