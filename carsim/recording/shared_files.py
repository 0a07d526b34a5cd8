"""What a library's runs share: a folder beside them, with one file for each hash."""

import os
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from carsim.errors import InputError
from carsim.files.reading import read_bytes
from carsim.files.writing import replacing
from carsim.meshes.archive import MAX_ARCHIVE_BYTES
from carsim.recording.chunks import MAX_CHUNK_BYTES

HASH_LENGTH = 32
JUST_STORED_S = 60
"""A file this new is kept, because the run that uses it may not list it yet."""


@dataclass(frozen=True)
class SharedFolder:
    folder: Path
    suffix: str
    max_bytes: int

    def add(self, digest: str, contents: Callable[[], bytes]) -> None:
        """Asks for the contents only if it lacks them. Raises OSError."""
        path = self._path(digest)
        with suppress(OSError):
            os.utime(path)
            return
        try:
            with replacing(path) as draft:
                draft.write_bytes(contents())
        except InputError as error:
            cause = error.__cause__
            raise cause if isinstance(cause, OSError) else OSError(str(error)) from None

    def has(self, digest: str) -> bool:
        return os.path.isfile(self._path(digest))  # noqa: PTH113  (never raises)

    def read(self, digest: str) -> bytes | None:
        with suppress(InputError):
            return read_bytes(self._path(digest), self.max_bytes)
        return None

    def discard(self, digest: str) -> None:
        """For a damaged file, so that the next run to need it stores it again."""
        with suppress(OSError):
            self._path(digest).unlink()

    def files(self) -> Iterator[tuple[Path, os.stat_result]]:
        with suppress(OSError):
            for path in self.folder.glob("[0-9a-f]" * HASH_LENGTH + self.suffix):
                with suppress(OSError):
                    yield path, path.stat()

    def _path(self, digest: str) -> Path:
        return self.folder / f"{digest}{self.suffix}"


class SharedFiles:
    def __init__(self, library_folder: Path) -> None:
        self.models = SharedFolder(library_folder / "models", ".zip", MAX_ARCHIVE_BYTES)
        self.gym_parts = SharedFolder(library_folder / "gyms", ".zst", MAX_CHUNK_BYTES)

    @property
    def size(self) -> int:
        return sum(status.st_size for _, status in self._files())

    def delete_unused(self, used: Collection[str]) -> int:
        """Returns how many bytes that frees."""
        freed = 0
        for path, status in self._files():
            if path.stem not in used and time.time() - status.st_mtime > JUST_STORED_S:
                with suppress(OSError):
                    path.unlink()
                    freed += status.st_size
        return freed

    def _files(self) -> list[tuple[Path, os.stat_result]]:
        return [*self.models.files(), *self.gym_parts.files()]
