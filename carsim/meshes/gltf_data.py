"""A glTF file's tree, and the arrays in its buffers."""

import base64
import json
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from carsim.errors import InputError
from carsim.files.reading import decoded_text
from carsim.meshes.compression import meshopt_keys, unpack_draco, unpack_meshopt
from carsim.meshes.parts import Floats, check_vertices
from carsim.meshes.sources import MeshSources

MAX_UNPACKED_BYTES = 500_000_000
"""The limit for all meshopt buffer views together."""

_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}


def gltf_tree(data: bytes, path: Path) -> Any:
    if data.startswith(b"glTF"):
        return json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    return json.loads(decoded_text(data, path))


def buffer_names(tree: dict[str, Any]) -> list[str]:
    """The other files that hold its geometry."""
    buffers = (each for each in tree.get("buffers", []) if not meshopt_keys(each).get("fallback"))
    uris = dict.fromkeys(buffer.get("uri", "data:") for buffer in buffers)
    return [unquote(uri) for uri in uris if not uri.startswith("data:")]


def data_uri(uri: str) -> bytes:
    return base64.b64decode(uri.partition(",")[2])


class GltfData:
    """Reads a glTF's data. A broken file can raise any exception, which the caller explains."""

    def __init__(self, sources: MeshSources) -> None:
        data = sources.read(sources.path.name)
        self.tree: dict[str, Any] = gltf_tree(data, sources.path)
        _check_unpacked_size(self.tree, sources.path)
        self._unpacked: dict[int, memoryview] = {}
        self._buffers = [
            memoryview(_buffer(buffer, data, sources)) for buffer in self.tree.get("buffers", [])
        ]
        self._path = sources.path

    def item(self, kind: str, number: int) -> Any:
        if not 0 <= number < len(self.tree.get(kind, ())):
            raise ValueError(f'"{kind}" has no entry {number}')
        return self.tree[kind][number]

    def view(self, number: int) -> memoryview:
        view = self.item("bufferViews", number)
        if not (packed := meshopt_keys(view)):
            return self._bytes(view)
        if number not in self._unpacked:
            self._unpacked[number] = unpack_meshopt(self._bytes(packed), packed, self._path)
        return self._unpacked[number]

    def array(self, number: int) -> NDArray[Any]:
        """An accessor's rows, as they are stored."""
        accessor = self.item("accessors", number)
        kind, count = _TYPES[accessor["componentType"]], accessor["count"]
        width = _WIDTHS[accessor["type"]]
        check_vertices(count, self._path)
        if "bufferView" in accessor:
            rows = self._rows(accessor, kind, count, width)
        else:
            rows = np.zeros((count, width), kind)
        if sparse := accessor.get("sparse"):
            places, rows = sparse["indices"], rows.copy()
            chosen = self._rows(places, _TYPES[places["componentType"]], sparse["count"], 1)
            rows[chosen[:, 0]] = self._rows(sparse["values"], kind, sparse["count"], width)
        return rows

    def floats(self, number: int, unpacked: NDArray[Any] | None = None) -> Floats:
        """An accessor's values. `unpacked` has its rows if they were compressed."""
        rows = self.array(number) if unpacked is None else unpacked
        values = rows.astype(np.float64)
        if self.item("accessors", number).get("normalized") and rows.dtype.kind != "f":
            return np.maximum(values / np.iinfo(rows.dtype).max, -1.0)
        return values

    def draco(self, extension: dict[str, Any]) -> tuple[dict[str, NDArray[Any]], NDArray[Any]]:
        """The rows of each attribute, and the indices."""
        data = bytes(self.view(extension["bufferView"]))
        return unpack_draco(data, extension["attributes"], self._path)

    def _bytes(self, place: dict[str, Any]) -> memoryview:
        start, length = place.get("byteOffset", 0), place["byteLength"]
        data: memoryview = self._buffers[place["buffer"]][start : start + length]
        if len(data) != length:
            raise ValueError("a buffer is too short")
        return data

    def _rows(self, place: dict[str, Any], kind: str, count: int, width: int) -> NDArray[Any]:
        size = np.dtype(kind).itemsize
        stride = self.item("bufferViews", place["bufferView"]).get("byteStride") or size * width
        data, start = self.view(place["bufferView"]), place.get("byteOffset", 0)
        if min(start, stride, count) < 0 or start + (count - 1) * stride + size * width > len(data):
            raise ValueError("an accessor does not fit in its buffer")
        return np.ndarray((count, width), kind, data, start, (stride, size))


def _check_unpacked_size(tree: dict[str, Any], path: Path) -> None:
    views = filter(None, map(meshopt_keys, tree.get("bufferViews", [])))
    if (
        sum(abs(int(view["count"]) * int(view["byteStride"])) for view in views)
        > MAX_UNPACKED_BYTES
    ):
        raise InputError(
            f"{path}: its geometry unpacks to more than {MAX_UNPACKED_BYTES / 1e6:g} MB. "
            "Simplify it."
        )


def _buffer(buffer: dict[str, Any], data: bytes, sources: MeshSources) -> bytes | memoryview:
    if meshopt_keys(buffer).get("fallback"):  # For programs that can't unpack meshopt
        return b""
    if uri := buffer.get("uri"):
        if uri.startswith("data:"):
            return data_uri(uri)
        return sources.buffer(unquote(uri), buffer.get("byteLength"))
    start = 20 + int.from_bytes(data[12:16], "little")
    length = int.from_bytes(data[start : start + 4], "little")
    chunk = memoryview(data)[start + 8 : start + 8 + length]
    if not data.startswith(b"glTF") or len(chunk) != length:
        raise ValueError("its binary part is not all there")
    return chunk
