"""The base colours, textures and alpha of a glTF file's materials."""

import math
from functools import cache
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from carsim.meshes.gltf_data import GltfData, data_uri
from carsim.meshes.parts import WHITE, Floats, Material, TextureImage
from carsim.meshes.sources import MeshSources

_NEAREST, _CLAMP = 9728, 33071


class GltfMaterials:
    """Builds each material, and decodes each image, once and only if a part uses it."""

    def __init__(self, data: GltfData, sources: MeshSources) -> None:
        self._data, self._sources = data, sources
        self.material = cache(self._material)
        self._texture, self._pixels = cache(self._new_texture), cache(self._decode)

    def uv_attribute(self, number: int) -> str:
        use = self._base(number)[1]
        return f"TEXCOORD_{_transform(use).get('texCoord', use.get('texCoord', 0))}"

    def moved_uvs(self, number: int, uvs: Floats) -> Floats:
        """With the material's own transform of its texture applied."""
        if not (transform := _transform(self._base(number)[1])):
            return uvs
        cos, sin = math.cos(transform.get("rotation", 0)), math.sin(transform.get("rotation", 0))
        turned = (uvs * transform.get("scale", 1)) @ np.array([[cos, -sin], [sin, cos]])
        return np.asarray(turned + transform.get("offset", 0))

    def _base(self, number: int) -> tuple[Any, dict[str, Any]]:
        material = self._data.item("materials", number)
        if older := material.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness"):
            return older.get("diffuseFactor", WHITE), older.get("diffuseTexture", {})
        usual = material.get("pbrMetallicRoughness", {})
        return usual.get("baseColorFactor", WHITE), usual.get("baseColorTexture", {})

    def _material(self, number: int) -> Material:
        material, (factor, use) = self._data.item("materials", number), self._base(number)
        red, green, blue, alpha = (min(1.0, max(0.0, float(value))) for value in factor)
        mode = material.get("alphaMode")
        texture = self._texture(use["index"]) if use else None
        had_only_a_texture = use and not texture and (red, green, blue, alpha) == WHITE
        return Material(
            str(material.get("name", "")),
            None if had_only_a_texture else (red, green, blue, alpha),
            texture,
            float(material.get("alphaCutoff", 0.5)) if mode == "MASK" else 0.0,
            blended=mode == "BLEND",
            one_sided=not material.get("doubleSided"),
            unlit="KHR_materials_unlit" in material.get("extensions", {}),
        )

    def _new_texture(self, number: int) -> TextureImage | None:
        texture = self._data.item("textures", number)
        forms = (texture, *texture.get("extensions", {}).values())
        source = next((form["source"] for form in forms if "source" in form), None)
        if source is None or (pixels := self._pixels(source)) is None:
            return None
        sampler = self._data.item("samplers", texture["sampler"]) if "sampler" in texture else {}
        clamped = sampler.get("wrapS") == sampler.get("wrapT") == _CLAMP
        return TextureImage(pixels, sampler.get("magFilter") != _NEAREST, not clamped)

    def _decode(self, number: int) -> NDArray[np.uint8] | None:
        image = self._data.item("images", number)
        label, uri = str(image.get("name", number)), image.get("uri")
        if uri is None:
            return self._sources.image(label, lambda: bytes(self._data.view(image["bufferView"])))
        if uri.startswith("data:"):
            return self._sources.image(label, lambda: data_uri(uri))
        return self._sources.image(unquote(uri).replace("\\", "/"))


def _transform(use: dict[str, Any]) -> Any:
    return use.get("extensions", {}).get("KHR_texture_transform", {})
