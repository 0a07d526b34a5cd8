"""Reads the colours, textures and alpha of an OBJ file's materials."""

import posixpath
import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim.errors import InputError
from carsim.files.reading import decoded_text
from carsim.meshes.names import comparable
from carsim.meshes.parts import Floats, Material, TextureImage
from carsim.meshes.sources import MeshSources, local_name

MAX_LIBRARIES = 100

_NO_MATERIAL = ("", "none", "(null)", "default")
"""What modelling programs write after `usemtl` for faces that have no material."""
_MAPS = ("map_kd", "map_d")
_OPTIONS = re.compile(r"(?:-(?:[ost]|mm)(?:\s+[-+.\d]+){1,3}\s+|-[a-z]+\s+\S+\s+)*", re.IGNORECASE)
_NUMBER = r"\s+([-+]?(?:\d{1,9}\.?\d*|\.\d+))(?!\S)"


class MtlMaterial(NamedTuple):
    material: Material
    scale: tuple[float, float] = (1.0, 1.0)
    offset: tuple[float, float] = (0.0, 0.0)
    """The options `-s` and `-o` of its texture. Blender writes a Mapping node as these."""

    def mapped(self, uvs: Floats) -> Floats:
        """Applies both. They count v from the image's bottom, and `uvs` count it from the top."""
        (across, up), (right, above) = self.scale, self.offset
        return uvs * (across, up) + (right, 1 - up - above)


def mtl_materials(
    sources: MeshSources, libraries: Iterable[str], used: Iterable[str]
) -> dict[str, MtlMaterial]:
    """The materials that are used, by name. One that no library has is left unpainted."""
    tables: dict[str, tuple[str, dict[str, str]]] = {}
    files = [name for line in libraries for name in re.split(r"(?i)(?<=\.mtl)\s+", line)]
    all_read = bool(files)
    for name in list(dict.fromkeys(map(local_name, files)))[:MAX_LIBRARIES]:
        try:
            if not name.lower().endswith(".mtl"):
                raise InputError(f"{sources.path}: {name!r:.200} is not an .mtl file. Rename it.")
            text = decoded_text(sources.read_loosely(name), sources.path.parent / name)
        except InputError as error:
            sources.warn(f"{error} Plain colours are drawn in place of those materials.")
            all_read = False
        else:
            tables |= {
                key: (posixpath.dirname(name), table) for key, table in _tables(text).items()
            }

    image = cache(sources.image)

    @cache
    def texture(colors: str, alpha: str) -> TextureImage | None:
        pixels = image(colors) if colors else None
        if pixels is not None and alpha not in ("", colors) and (mask := image(alpha)) is not None:
            pixels = _masked(pixels, mask)
        return None if pixels is None else TextureImage(pixels)

    materials = {}
    for name in used:
        if (known := comparable(name)) not in tables:
            materials[name] = MtlMaterial(Material(name))
            if all_read and known not in _NO_MATERIAL:
                sources.warn(
                    f"{sources.path}: its MTL file has no material {name!r:.80}, so that is drawn "
                    "plain. Export the OBJ and the MTL again, together."
                )
            continue
        folder, table = tables[known]
        maps = (local_name(_OPTIONS.sub("", table.get(key, ""), count=1)) for key in _MAPS)
        drawn = texture(*(file and posixpath.join(folder, file) for file in maps))
        scale, offset = (_pair(table.get("map_kd", ""), *each) for each in (("s", 1.0), ("o", 0.0)))
        try:
            materials[name] = MtlMaterial(_material(name, table, drawn), scale, offset)
        except ValueError:
            materials[name] = MtlMaterial(Material(name))
            sources.warn(
                f"{sources.path}: the material {name!r:.80} has a bad `Kd` or `d`, and is drawn "
                "plain. Write them as in `Kd 0.8 0.1 0.1` and `d 1`."
            )
    return materials


def _tables(text: str) -> dict[str, dict[str, str]]:
    tables: dict[str, dict[str, str]] = {}
    table: dict[str, str] = {}
    for line in text.splitlines():
        keyword, *words = re.split(r"(?:^|\s)#", line)[0].split() or [""]
        if keyword.lower() == "newmtl":
            table = tables[comparable(" ".join(words).partition("#")[0])] = {}
        else:
            table[keyword.lower()] = " ".join(words)
    return tables


def _pair(statement: str, option: str, usual: float) -> tuple[float, float]:
    """The u and v of a texture's option, such as `-s 4 2 1`."""
    found = re.search(rf"(?i)(?<!\S)-{option}{_NUMBER}(?:{_NUMBER})?", statement)
    return (float(found[1]), float(found[2] or usual)) if found else (usual, usual)


def _material(name: str, table: dict[str, str], texture: TextureImage | None) -> Material:
    def numbers(key: str, default: str) -> list[float]:
        return [min(1.0, max(0.0, float(word))) for word in table.get(key, default).split()]

    # As in Blender, a texture replaces the colour. Exporters write arbitrary `Kd` values with one.
    diffuse = [1.0] if texture else numbers("kd", "0.8")
    red, green, blue = diffuse * 3 if len(diffuse) == 1 else diffuse
    (alpha,) = numbers("d", "1")
    # Many programs leave the alpha in the texture, and write no `map_d`.
    cut_out = texture is not None and ("map_d" in table or _has_holes(texture))
    return Material(name, (red, green, blue, alpha), texture, 0.5 * cut_out, blended=alpha < 1)


def _has_holes(texture: TextureImage) -> bool:
    alpha = texture.pixels[..., 3]
    return bool(alpha.min() == 0 and alpha.max() == 255)


def _masked(pixels: NDArray[np.uint8], mask: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """With the alpha of another image, or its brightness if it has none."""
    alpha = mask[..., 3 if mask[..., 3].min() < 255 else 0]
    rows, columns = (np.arange(n) * m // n for n, m in zip(pixels.shape, alpha.shape, strict=False))
    return np.dstack([pixels[..., :3], alpha[rows[:, None], columns]])
