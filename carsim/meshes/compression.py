"""Decodes glTF's Draco and meshopt geometry, after checking that its size is within limits."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carsim.errors import InputError
from carsim.meshes.parts import check_triangles, check_vertices

DRACO = "KHR_draco_mesh_compression"
MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")

_HAS_METADATA, _EDGEBREAKER = 0x8000, 1


def meshopt_keys(owner: dict[str, Any]) -> dict[str, Any]:
    """The meshopt extension of a buffer or a buffer view. Empty if it has none."""
    extensions = owner.get("extensions", {})
    return next((extensions[name] for name in MESHOPT if name in extensions), {})


def unpack_meshopt(data: memoryview, keys: dict[str, Any], path: Path) -> memoryview:
    try:
        from meshopt import decode_gltf_buffer  # Few files need it.
    except ImportError:
        raise InputError(
            f"{path}: it is compressed with meshopt. Run `pip install meshopt` to read it."
        ) from None
    count, size = keys["count"], keys["byteStride"]
    rows = decode_gltf_buffer(bytes(data), count, size, keys["mode"], keys.get("filter"))
    return memoryview(rows.reshape(-1).view(np.uint8))


def unpack_draco(
    data: bytes, attributes: dict[str, int], path: Path
) -> tuple[dict[str, NDArray[Any]], NDArray[Any]]:
    """The rows of each attribute, and the indices."""
    import DracoPy  # Few files need it.

    triangles, vertices = draco_counts(data)
    check_triangles(triangles, path)
    check_vertices(vertices, path)
    mesh = DracoPy.decode(data)
    rows = {name: mesh.get_attribute_by_unique_id(n)["data"] for name, n in attributes.items()}
    return rows, np.asarray(mesh.faces)


def draco_counts(data: bytes) -> tuple[int, int]:
    """The triangle and vertex counts in Draco's own header. They may differ from the glTF's."""
    stream = io.BytesIO(data)
    if stream.read(8) != b"DRACO\x02\x02\x01":
        raise ValueError("a part is not a mesh in Draco 2.2")
    method, flags = stream.read(1)[0], int.from_bytes(stream.read(2), "little")
    if flags & _HAS_METADATA:
        for _ in range(_varint(stream)):
            _varint(stream)
            _skip_metadata(stream)
        _skip_metadata(stream)
    if method == _EDGEBREAKER:
        stream.read(1)
        vertices = _varint(stream)
        return _varint(stream), vertices
    return _varint(stream), _varint(stream)


def _skip_metadata(stream: io.BytesIO) -> None:
    for _ in range(_varint(stream)):
        stream.read(stream.read(1)[0])
        stream.read(_varint(stream))
    for _ in range(_varint(stream)):
        stream.read(stream.read(1)[0])
        _skip_metadata(stream)


def _varint(stream: io.BytesIO) -> int:
    value = 0
    for shift in range(0, 35, 7):
        byte = stream.read(1)[0]
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value
    raise ValueError("a count in Draco is too long")
