"""The files that one mesh is read from: on the disk, or as a recording stores them."""

import io
import os
import posixpath
import re
import warnings
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from carsim.errors import InputError
from carsim.files.reading import read_bytes
from carsim.files.watching import Stamp, stamp
from carsim.meshes.archive import member_name
from carsim.meshes.parts import Floats

MAX_MESH_BYTES = 500_000_000
MAX_IMAGE_SIDE = 8192
MAX_PIXELS = 2 * MAX_IMAGE_SIDE**2
"""In all the images of one mesh."""
KEPT_IMAGE_SIDE = 2048
"""A larger image is scaled down to this."""

_IMAGE_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TGA")
_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".webp", ".bmp", ".tga")
_BUFFER_SUFFIXES = (".bin", ".glbin", ".glbuf")
_ABSOLUTE = re.compile(r"[a-zA-Z]:/|/(?!/)")
_NETWORK = re.compile(r"[a-z][a-z0-9+.-]+://|[/\\]{2}", re.IGNORECASE)


class MeshSources:
    """Reads a mesh's file and the files that it refers to, and remembers them.

    With `stored`, the files come from that mapping and the disk is never touched. `kept` means that
    the files will be copied whole, as a car's are into a recording.
    """

    def __init__(
        self,
        path: Path,
        max_bytes: int = MAX_MESH_BYTES,
        stored: Mapping[str, bytes] | None = None,
        *,
        kept: bool = True,
    ) -> None:
        self.path = path
        self.contents: dict[str, bytes] = {}
        """What was read, by its path from the mesh's folder. The mesh's own file is the first."""
        self.stamps: dict[Path, Stamp] = {}
        """Every file that was looked for, found or not."""
        self.checksums: dict[Path, str] = {}
        """The checksums of the files that were found, at the time of reading."""
        self.warnings: list[str] = []
        self.markers: list[tuple[str, Floats]] = []
        """The name and position of each empty node."""
        self._max_bytes, self._stored, self._kept, self._pixels = max_bytes, stored, kept, 0

    def read(self, name: str) -> bytes:
        if member_name(name) in self.contents:
            return self.contents[member_name(name)]
        return self._keep(name, self._fetch(name))

    def buffer(self, name: str, size: object) -> bytes:
        """Reads a glTF buffer, but only from a file that seems to belong to the mesh.

        Any file could be read as vertices. So two of these must hold: it is a .bin file, it is in
        the mesh's folder, and it has the stated size.
        """
        self._check_local(name)
        is_bin, is_inside = name.lower().endswith(_BUFFER_SUFFIXES), self._is_inside(name)
        if self._kept and not is_bin:
            fits = False
        elif self._stored is not None or (is_bin and is_inside):
            fits = True
        else:
            found = stamp(self.path.parent / name)
            fits = (is_bin or is_inside) and found is not None and found[1] == size
        if not fits:
            raise InputError(
                f"{self.path}: its buffer {name!r:.200} is not a .bin file in its folder. "
                "Export it as one .glb file."
            )
        return self.read(name)

    def image(
        self, name: str, embedded: Callable[[], bytes] | None = None
    ) -> NDArray[np.uint8] | None:
        """An image's pixels. One that can't be read gives None and a warning."""
        before = set(self.contents)
        try:
            return self._decoded(embedded() if embedded else self._image_file(name), name)
        except InputError as error:
            for read in set(self.contents) - before:  # It must not get into a recording.
                del self.contents[read]
            self.warn(f"{error} A plain colour is drawn in place of that texture.")
            return None

    def read_loosely(self, name: str) -> bytes:
        """Reads an image or an MTL file, ignoring the letter case of its name, as Windows does."""
        self._check_local(name)
        if self._stored is None and member_name(name) not in self.contents:
            return self._keep(name, self._fetch(self._as_on_disk(name)))
        return self.read(name)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def _keep(self, name: str, data: bytes) -> bytes:
        if len(data) + sum(map(len, self.contents.values())) > self._max_bytes:
            raise InputError(
                f"{self.path}: with the files that it names, it has more than "
                f"{self._max_bytes / 1e6:g} MB. Simplify it, or use smaller textures."
            )
        self.contents[member_name(name)] = data
        return data

    def _image_file(self, name: str) -> bytes:
        self._check_local(name := local_name(name))
        suffix = posixpath.splitext(name)[1].lower()
        if not (suffix in _IMAGE_SUFFIXES or (not suffix and self._is_inside(name))):
            raise self._not_an_image(name)
        return self.read_loosely(name)

    def _not_an_image(self, name: str) -> InputError:
        return InputError(
            f"{self.path}: the image {name!r:.200} is damaged, or not PNG, JPEG or WebP. "
            "Save it as one of those."
        )

    def _check_local(self, name: str) -> None:
        if name != self.path.name and (_NETWORK.match(name) or "\0" in name):
            raise InputError(
                f"{self.path}: it names {name!r:.200}, which is not a file on this computer. "
                "Put that file beside the mesh, and export it again."
            )

    def _is_inside(self, name: str) -> bool:
        """Whether it lies in the mesh's folder or below, and is not hidden there."""
        if self._stored is not None:
            return True
        folder = Path(os.path.realpath(self.path.parent))
        path = Path(os.path.realpath(folder / name))
        return path.is_relative_to(folder) and not any(
            part.startswith(".") for part in path.relative_to(folder).parts
        )

    def _as_on_disk(self, name: str) -> str:
        folder, path = self.path.parent, self.path.parent / name
        if self.stamps.setdefault(path, stamp(path)):
            return name
        for part in member_name(name).split("/"):
            try:
                names = {each.name.casefold(): each.name for each in folder.iterdir()}
            except OSError:
                return name
            folder /= names.get(part.casefold(), part)
        return str(folder.relative_to(self.path.parent)) if stamp(folder) else name

    def _fetch(self, name: str) -> bytes:
        self._check_local(name)
        if self._stored is not None:
            if member_name(name) not in self._stored:
                raise InputError(f"{self.path}: {name!r:.200} is not stored with it.")
            return self._stored[member_name(name)]
        path = self.path.parent / name
        self.stamps.setdefault(path, stamp(path))
        data = read_bytes(path, self._max_bytes)
        self.checksums[path] = checksum(data)
        return data

    def _decoded(self, data: bytes, name: str) -> NDArray[np.uint8]:
        from PIL import Image  # Slow to import, and the built-in gyms don't need it.

        too_large = InputError(
            f"{self.path}: the image {name!r:.200} is too large. A side may have "
            f"{MAX_IMAGE_SIDE:,} pixels, and all images together {MAX_PIXELS:,}. Scale it down."
        )
        try:
            with warnings.catch_warnings(action="ignore"):
                image = Image.open(io.BytesIO(data), formats=_IMAGE_FORMATS)
                pixels = self._pixels + image.width * image.height
                if max(image.size) > MAX_IMAGE_SIDE or pixels > MAX_PIXELS:
                    raise too_large
                self._pixels = pixels
                if image.mode == "I;16":  # which `convert` would clip to white
                    rgba = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)).convert(
                        "RGBA"
                    )
                else:
                    rgba = image.convert("RGBA")
                rgba.thumbnail((KEPT_IMAGE_SIDE, KEPT_IMAGE_SIDE))
                return np.asarray(rgba)
        except (InputError, MemoryError):
            raise
        except Image.DecompressionBombError:
            raise too_large from None
        except Exception as error:  # Pillow can raise anything for a broken file
            raise self._not_an_image(name) from error


def checksum(data: bytes) -> str:
    """Quick, and good enough to tell that a file was changed."""
    return f"{len(data)}:{zlib.crc32(data)}"


def local_name(name: str) -> str:
    """Reduces an absolute path, which is from the artist's computer, to a name beside the mesh."""
    name = name.strip('"').replace("\\", "/")
    return posixpath.basename(name) if _ABSOLUTE.match(name) else name
