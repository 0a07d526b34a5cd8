"""Builds one .glb file. It takes carsim's axes, and writes glTF's: y up, the nose along +z."""

import io
import json
import struct
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from carsim.meshes.parts import WHITE, Floats, Material, MeshPart, TextureImage, unit_rows

Json = dict[str, Any]

_COMPONENTS = {np.dtype("<u2"): 5123, np.dtype("<u4"): 5125, np.dtype("<f4"): 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}
_UNLIT = "KHR_materials_unlit"
_VERTICES, _INDICES = 34962, 34963
_NEAREST, _LINEAR, _TRILINEAR, _CLAMP, _REPEAT = 9728, 9729, 9987, 33071, 10497


@dataclass(frozen=True, eq=False)
class LitMaterial(Material):
    """A material with what carsim's own shaders would otherwise add."""

    roughness: float = 0.8
    metallic: float = 0.0
    glow: TextureImage | None = None
    glow_color: tuple[float, ...] | None = None
    """Linear, for a glow without a texture."""
    lossy: bool = False
    """Its texture is noise, which may be stored as a JPEG."""

    @classmethod
    def of(cls, material: Material) -> "LitMaterial":
        if isinstance(material, cls):
            return material
        return cls(**{field.name: getattr(material, field.name) for field in fields(material)})


def y_up(values: ArrayLike) -> Floats:
    """Converts vectors or quaternions, along the last axis, to glTF's axes."""
    array = np.asarray(values, np.float64)
    return array[..., [1, 2, 0, 3][: array.shape[-1]]]


def linear(srgb: ArrayLike) -> Floats:
    color = np.clip(np.asarray(srgb, np.float64), 0.0, 1.0)
    return np.where(color < 0.04045, color / 12.92, ((color + 0.055) / 1.055) ** 2.4)


def opaque(srgb: ArrayLike) -> tuple[float, float, float, float]:
    """A material's colour."""
    red, green, blue = linear(srgb).tolist()
    return red, green, blue, 1.0


class Document:
    """Each method returns the index of what it added."""

    def __init__(self) -> None:
        self._lists: dict[str, list[Json]] = {}
        self._binary = bytearray()
        self._materials: dict[Material, int] = {}
        self._textures: dict[TextureImage, int] = {}
        self._samplers: list[Json] = []
        self._channels: list[Json] = []

    def mesh(self, name: str, parts: Iterable[MeshPart]) -> int | None:
        """None if there is no triangle."""
        primitives = [self._primitive(part) for part in parts if len(part.faces)]
        return self._add("meshes", name=name, primitives=primitives) if primitives else None

    def node(
        self,
        name: str,
        mesh: int | None = None,
        *,
        children: Sequence[int] = (),
        position: ArrayLike | None = None,
        orientation: ArrayLike | None = None,
        camera: int | None = None,
        extras: Mapping[str, object] | None = None,
    ) -> int:
        return self._add(
            "nodes",
            name=name,
            mesh=mesh,
            camera=camera,
            children=list(children) or None,
            translation=None if position is None else y_up(position).tolist(),
            rotation=None if orientation is None else y_up(orientation).tolist(),
            extras=extras,
        )

    def camera(self, fov_rad: float, near_m: float, far_m: float) -> int:
        lens = {"yfov": fov_rad, "aspectRatio": 16 / 9, "znear": near_m, "zfar": far_m}
        return self._add("cameras", type="perspective", perspective=lens)

    def times(self, seconds: ArrayLike) -> int:
        """The times of keyframes, which must rise."""
        return self._accessor(np.asarray(seconds, "<f4")[:, None], bounded=True)

    def animate(self, node: int, path: str, times: int, values: ArrayLike) -> None:
        """`path` is "translation", "rotation", or "scale", which changes in steps."""
        keys = _rotations(values) if path == "rotation" else y_up(values)
        target = {"node": node, "path": path}
        self._channels.append({"sampler": len(self._samplers), "target": target})
        way = "STEP" if path == "scale" else "LINEAR"
        output = self._accessor(keys.astype("<f4"))
        self._samplers.append({"input": times, "output": output, "interpolation": way})

    def show_only(self, node: int, seconds: Sequence[float], shown: Sequence[bool]) -> None:
        """Shows or hides a node from each time on, by scaling it to 0. glTF has no other way."""
        self._lists["nodes"][node]["scale"] = [float(shown[0])] * 3
        self.animate(node, "scale", self.times(seconds), np.outer(shown, (1.0, 1.0, 1.0)))

    def glb(self, name: str, roots: Sequence[int]) -> bytes:
        scene = {"name": name, "nodes": list(roots)} if roots else {"name": name}
        head: Json = {"asset": {"version": "2.0", "generator": "carsim"}, "scene": 0}
        head |= {"scenes": [scene], **self._lists}
        if self._channels:
            head["animations"] = [
                {"name": "run", "samplers": self._samplers, "channels": self._channels}
            ]
        if any(material.unlit for material in self._materials):
            head["extensionsUsed"] = [_UNLIT]
        if self._binary:
            head["buffers"] = [{"byteLength": len(self._binary)}]
        text = json.dumps(head, separators=(",", ":"), allow_nan=False).encode()
        chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", bytes(self._binary))]
        body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks if data)
        return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body

    def _add(self, kind: str, **members: object) -> int:
        entries = self._lists.setdefault(kind, [])
        entries.append({key: value for key, value in members.items() if value is not None})
        return len(entries) - 1

    def _view(self, data: bytes, target: int | None = None) -> int:
        offset = len(self._binary)
        self._binary += data + bytes(-len(data) % 4)
        return self._add(
            "bufferViews", buffer=0, byteOffset=offset, byteLength=len(data), target=target
        )

    def _accessor(
        self, rows: NDArray[Any], target: int | None = None, *, bounded: bool = False
    ) -> int:
        return self._add(
            "accessors",
            bufferView=self._view(rows.tobytes(), target),
            componentType=_COMPONENTS[rows.dtype],
            count=len(rows),
            type=_TYPES[rows.shape[1]],
            min=rows.min(axis=0).tolist() if bounded else None,
            max=rows.max(axis=0).tolist() if bounded else None,
        )

    def _primitive(self, part: MeshPart) -> Json:
        columns = {"POSITION": y_up(part.vertices)}
        if part.normals is not None:
            normals = columns["NORMAL"] = unit_rows(y_up(np.nan_to_num(part.normals)))
            normals[~normals.any(axis=1)] = 0.0, 1.0, 0.0
        if part.material.texture and part.uvs is not None:
            columns["TEXCOORD_0"] = np.nan_to_num(part.uvs, posinf=0.0, neginf=0.0)
        if part.colors is not None:
            columns["COLOR_0"] = np.nan_to_num(part.colors).clip(0.0, 1.0)
        indices = part.faces.reshape(-1, 1).astype("<u2" if len(part.vertices) < 65535 else "<u4")
        return {
            "attributes": {
                name: self._accessor(rows.astype("<f4"), _VERTICES, bounded=name == "POSITION")
                for name, rows in columns.items()
            },
            "indices": self._accessor(indices, _INDICES),
            "material": self._material(part.material),
        }

    def _material(self, given: Material) -> int:
        if given not in self._materials:
            material = LitMaterial.of(given)
            surface: Json = {
                "baseColorFactor": np.clip(material.color or WHITE, 0.0, 1.0).tolist(),
                "metallicFactor": material.metallic,
                "roughnessFactor": material.roughness,
            }
            if material.texture:
                surface["baseColorTexture"] = self._texture(material.texture, material.lossy)
            is_cut = material.alpha_cutoff > 0 and not material.blended
            self._materials[given] = self._add(
                "materials",
                name=material.name or None,
                pbrMetallicRoughness=surface,
                emissiveTexture=material.glow and self._texture(material.glow),
                emissiveFactor=WHITE[:3] if material.glow else material.glow_color,
                alphaMode="BLEND" if material.blended else "MASK" if is_cut else None,
                alphaCutoff=material.alpha_cutoff if is_cut else None,
                doubleSided=not material.one_sided,
                extensions={_UNLIT: {}} if material.unlit else None,
            )
        return self._materials[given]

    def _texture(self, image: TextureImage, lossy: bool = False) -> Json:
        if image not in self._textures:
            wrap = _REPEAT if image.repeat else _CLAMP
            near, far = (_LINEAR, _TRILINEAR) if image.smooth else (_NEAREST, _NEAREST)
            sampler = self._add("samplers", magFilter=near, minFilter=far, wrapS=wrap, wrapT=wrap)
            kind = "jpeg" if lossy else "png"
            view = self._view(_encoded(image, kind))
            source = self._add("images", bufferView=view, mimeType=f"image/{kind}")
            self._textures[image] = self._add("textures", sampler=sampler, source=source)
        return {"index": self._textures[image]}


def _rotations(orientations: ArrayLike) -> Floats:
    """Quaternions with consistent signs, so that no interpolation turns the long way round."""
    turns = unit_rows(y_up(orientations))
    flips = np.cumsum((turns[1:] * turns[:-1]).sum(axis=1) < 0) % 2
    turns[1:] *= 1 - 2 * flips[:, None]
    return turns


def _encoded(image: TextureImage, kind: str) -> bytes:
    from PIL import Image  # Slow to import.

    has_alpha = kind == "png" and image.pixels[..., 3].min() < 255
    picture = Image.fromarray(image.pixels if has_alpha else image.pixels[..., :3])
    picture.save(file := io.BytesIO(), kind, quality=85, compress_level=3)
    return file.getvalue()
