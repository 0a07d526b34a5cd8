"""Named runs of bytes, one after another. A reader skips the names that it doesn't know."""

import struct
from collections.abc import Mapping

_HEAD = struct.Struct("<BI")
"""The lengths of the name and of the data."""


def pack_sections(sections: Mapping[str, bytes | memoryview]) -> list[bytes | memoryview]:
    """The parts to join."""
    parts: list[bytes | memoryview] = []
    for name, data in sections.items():
        size = data.nbytes if isinstance(data, memoryview) else len(data)
        parts += _HEAD.pack(len(name), size), name.encode("ascii"), data
    return parts


def read_sections(data: memoryview) -> dict[str, memoryview]:
    """Raises ValueError unless they fill the data exactly."""
    sections, offset = {}, 0
    while offset < len(data):
        if offset + _HEAD.size > len(data):
            raise ValueError("a section is cut short")
        name_size, size = _HEAD.unpack_from(data, offset)
        start = offset + _HEAD.size + name_size
        if start + size > len(data):
            raise ValueError("a section is cut short")
        sections[str(data[start - name_size : start], "ascii")] = data[start : start + size]
        offset = start + size
    return sections
