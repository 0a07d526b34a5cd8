"""Cars' models in recordings. A file holds its own, and the library's runs share theirs."""

import os
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from carsim.car.tune import MODEL
from carsim.errors import InputError
from carsim.files.reading import read_bytes
from carsim.files.writing import replacing
from carsim.meshes.archive import MAX_ARCHIVE_BYTES
from carsim.meshes.model_file import ModelFile, recorded_hash
from carsim.parameters import Value
from carsim.recording.container import Packer, message
from carsim.recording.messages import Setting, Topic

HASH_LENGTH = 32
JUST_STORED_S = 60
"""The run that needs a model this new may not have said so yet."""


def model_chunk(digest: str, archive: bytes, tick: int) -> bytes:
    return Packer(level=1).chunk(
        [message(Topic.MODEL, tick, digest.encode() + archive)], tick, tick
    )


def models_used(first: Mapping[str, Value], settings: Iterable[Setting]) -> dict[str, str]:
    """The place of each, by its hash. `first` is the header's tune."""
    tunes = (tune for s in settings for tune in (s.tune, *(own.tune for own in s.own_tunes)))
    places = dict.fromkeys(str(tune.get(MODEL, first.get(MODEL))) for tune in tunes)
    return {digest: place for place in places if (digest := recorded_hash(place))}


class SharedModels:
    """The folder `models` beside a library's runs, with one archive for each hash."""

    def __init__(self, library_folder: Path) -> None:
        self._folder = library_folder / "models"

    def add(self, digest: str, model: ModelFile) -> None:
        """Raises OSError."""
        path = self._path(digest)
        with suppress(OSError):
            os.utime(path)
            return
        try:
            with replacing(path) as draft:
                draft.write_bytes(model.packed())
        except InputError as error:
            cause = error.__cause__
            raise cause if isinstance(cause, OSError) else OSError(str(error)) from None

    def has(self, digest: str) -> bool:
        return os.path.isfile(self._path(digest))  # noqa: PTH113  (never raises)

    def read(self, digest: str) -> bytes | None:
        with suppress(InputError):
            return read_bytes(self._path(digest), MAX_ARCHIVE_BYTES)
        return None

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

    def _files(self) -> Iterator[tuple[Path, os.stat_result]]:
        with suppress(OSError):
            for path in self._folder.glob("[0-9a-f]" * HASH_LENGTH + ".zip"):
                with suppress(OSError):
                    yield path, path.stat()

    def _path(self, digest: str) -> Path:
        return self._folder / f"{digest}.zip"
