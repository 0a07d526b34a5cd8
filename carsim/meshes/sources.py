"""The files that one mesh is read from: on the disk, or as a recording stores them."""

import io
import re
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from carsim.errors import InputError
from carsim.files.reading import read_bytes
from carsim.files.watching import Stamp, stamp
from carsim.meshes.archive import member_name

MAX_MESH_BYTES = 200_000_000
MAX_IMAGE_SIDE = 8192
MAX_PIXELS = 2 * MAX_IMAGE_SIDE**2
"""In all the images of one mesh."""
KEPT_IMAGE_SIDE = 2048
"""A larger image is scaled down to this."""

_IMAGE_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TGA")
_NETWORK = re.compile(r"[a-z][a-z0-9+.-]+://|[/\\]{2}", re.IGNORECASE)


class MeshSources:
    """Reads a mesh's own file and those that it names, and remembers them.

    With `stored`, the files come from there, by the same names, and the disk is never touched.
    """

    def __init__(
        self, path: Path, max_bytes: int = MAX_MESH_BYTES, stored: Mapping[str, bytes] | None = None
    ) -> None:
        self.path = path
        self.contents: dict[str, bytes] = {}
        """What was read, by its path from the mesh's folder. The mesh's own file is the first."""
        self.stamps: dict[Path, Stamp] = {}
        """Every file that was looked for, found or not."""
        self.warnings: list[str] = []
        self._max_bytes, self._stored, self._pixels = max_bytes, stored, 0

    def read(self, name: str) -> bytes:
        spelled, name = name, member_name(name)
        if name not in self.contents:
            data = self._fetch(spelled)
            if len(data) + sum(map(len, self.contents.values())) > self._max_bytes:
                raise InputError(
                    f"{self.path}: with the files that it names, it has more than "
                    f"{self._max_bytes / 1e6:g} MB. Simplify it, or use smaller textures."
                )
            self.contents[name] = data
        return self.contents[name]

    def image(
        self, name: str, embedded: Callable[[], bytes] | None = None
    ) -> NDArray[np.uint8] | None:
        """An image's pixels. One that can't be read gives None and a warning."""
        known = member_name(name) in self.contents
        try:
            return self._decoded(embedded() if embedded else self.read(name), name)
        except InputError as error:
            if not known:  # whatever file it is, it must not get into a recording
                self.contents.pop(member_name(name), None)
            self.warn(f"{error} A plain colour is drawn in place of that texture.")
            return None

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def _fetch(self, name: str) -> bytes:
        if name != self.path.name and (_NETWORK.match(name) or "\0" in name):
            raise InputError(
                f"{self.path}: it names {name!r:.200}, which is not a file on this computer. "
                "Put that file beside the mesh, and export it again."
            )
        if self._stored is not None:
            if member_name(name) not in self._stored:
                raise InputError(f"{self.path}: {name!r:.200} is not stored with it.")
            return self._stored[member_name(name)]
        path = self.path.parent / name
        self.stamps.setdefault(path, stamp(path))
        return read_bytes(path, self._max_bytes)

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
        except Exception as error:  # Pillow raises whatever a broken file happens to cause
            raise InputError(
                f"{self.path}: the image {name!r:.200} is damaged, or not PNG, JPEG or WebP. "
                "Save it as one of those."
            ) from error
