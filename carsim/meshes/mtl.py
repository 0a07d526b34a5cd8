"""Reads the colours, textures and alpha of an OBJ file's materials."""

import posixpath
import re
from collections.abc import Iterable
from functools import cache

from carsim.errors import InputError
from carsim.files.reading import decoded_text
from carsim.meshes.parts import Material, TextureImage
from carsim.meshes.sources import MeshSources

MAX_LIBRARIES = 100

_OPTIONS = re.compile(r"(?:-(?:[ost]|mm)(?:\s+[-+.\d]+){1,3}\s+|-[a-z]+\s+\S+\s+)*", re.IGNORECASE)
_ABSOLUTE = re.compile(r"[a-zA-Z]:/|/(?!/)")


def mtl_materials(
    sources: MeshSources, libraries: Iterable[str], used: Iterable[str]
) -> dict[str, Material]:
    """The materials that are used, by name. One that no library has is left unpainted."""
    tables: dict[str, tuple[str, dict[str, str]]] = {}
    files = [name for line in libraries for name in re.split(r"(?i)(?<=\.mtl)\s+", line)]
    for name in list(dict.fromkeys(map(_local, files)))[:MAX_LIBRARIES]:
        try:
            if not name.lower().endswith(".mtl"):
                raise InputError(f"{sources.path}: {name!r:.200} is not an .mtl file. Rename it.")
            text = decoded_text(sources.read(name), sources.path.parent / name)
        except InputError as error:
            sources.warn(f"{error} Plain colours are drawn in place of those materials.")
        else:
            tables |= {
                key: (posixpath.dirname(name), table) for key, table in _tables(text).items()
            }

    @cache
    def texture(name: str) -> TextureImage | None:
        pixels = sources.image(name)
        return None if pixels is None else TextureImage(pixels)

    materials = {}
    for name in used:
        if name.lower() not in tables:
            materials[name] = Material(name)
            continue
        folder, table = tables[name.lower()]
        file = _local(_OPTIONS.sub("", table.get("map_kd", ""), count=1))
        image = texture(posixpath.join(folder, file)) if file else None
        try:
            materials[name] = _material(name, table, image)
        except ValueError:
            materials[name] = Material(name)
            sources.warn(
                f"{sources.path}: the material {name!r:.80} has a bad `Kd` or `d`, and is drawn "
                "plain. Write them as in `Kd 0.8 0.1 0.1` and `d 1`."
            )
    return materials


def _local(name: str) -> str:
    """A full path is one on the artist's computer. The file is looked for beside the mesh."""
    name = name.strip('"').replace("\\", "/")
    return posixpath.basename(name) if _ABSOLUTE.match(name) else name


def _tables(text: str) -> dict[str, dict[str, str]]:
    tables: dict[str, dict[str, str]] = {}
    table: dict[str, str] = {}
    for line in text.splitlines():
        keyword, *words = re.split(r"(?:^|\s)#", line)[0].split() or [""]
        if keyword.lower() == "newmtl":
            table = tables[" ".join(words).partition("#")[0].lower()] = {}
        else:
            table[keyword.lower()] = " ".join(words)
    return tables


def _material(name: str, table: dict[str, str], texture: TextureImage | None) -> Material:
    def numbers(key: str, default: str) -> list[float]:
        return [min(1.0, max(0.0, float(word))) for word in table.get(key, default).split()]

    # As in Blender, a texture takes the place of the colour: programs write any `Kd` beside one.
    diffuse = [1.0] if texture else numbers("kd", "0.8")
    red, green, blue = diffuse * 3 if len(diffuse) == 1 else diffuse
    (alpha,) = numbers("d", "1")
    cut_out = texture is not None and "map_d" in table
    return Material(name, (red, green, blue, alpha), texture, 0.5 * cut_out, blended=alpha < 1)
