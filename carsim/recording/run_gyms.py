"""The gyms of an open run, put together from the file and from what its library shares."""

from collections.abc import Sequence
from contextlib import suppress

from carsim.errors import InputError
from carsim.files.folders import BUILT_IN_PREFIX
from carsim.recording.chunks import MAX_FILE_BYTES, ChunkFile
from carsim.recording.contents import Contents
from carsim.recording.gym_parts import shared_part
from carsim.recording.messages import Topic
from carsim.recording.shared_files import HASH_LENGTH, SharedFolder
from carsim.recording.stored_gym import read_description, read_gym
from carsim.world.gym import Gym
from carsim.world.gym_file import built_in_gyms, load_gym

_KEPT = 4


class RunGyms:
    def __init__(self, file: ChunkFile, contents: Contents, shared: Sequence[SharedFolder]) -> None:
        self._file, self._contents, self._shared = file, contents, shared
        self._gyms: dict[int, Gym] = {}
        self.parts_elsewhere = [d for d in contents.parts_used if d not in contents.gym_parts]
        """The hashes of the parts that it uses and doesn't hold, as in the library."""
        missing = {d for d in self.parts_elsewhere if not any(each.has(d) for each in shared)}
        self._incomplete = {n for n, parts in contents.parts_of.items() if missing & set(parts)}

    @property
    def problems(self) -> list[str]:
        if {setting.gym for _, setting in self._contents.settings} - self._contents.gyms.keys():
            return ["damaged: it lacks a gym, so the car plays without its ground."]
        if all(map(self._built_in, self._incomplete)):
            return []
        return [
            "it lacks its level, so the car plays without its ground. "
            "`carsim runs --copy` copies a run with its level."
        ]

    def numbered(self, number: int) -> Gym:
        """The same object from call to call, until several others have been asked for."""
        if number not in self._gyms:
            if len(self._gyms) == _KEPT:
                del self._gyms[next(iter(self._gyms))]
            self._gyms[number] = self._read(number)
        return self._gyms[number]

    def part(self, digest: str) -> bytes | None:
        if digest in self._contents.gym_parts:
            with suppress(ValueError, KeyError):
                messages = self._file.messages(self._contents.gym_parts[digest])
                return dict(messages)[Topic.GYM_PART][HASH_LENGTH:]
        parts = (shared_part(folder, digest) for folder in self._shared)
        return next((part for part in parts if part is not None), None)

    def _read(self, number: int) -> Gym:
        if number not in self._contents.gyms or number in self._incomplete:
            return self._built_in(number) or Gym(self._contents.header.gym, ())
        try:
            data, size = [self._message(number)], 0
            for digest in self._contents.parts_of[number]:
                part = self.part(digest)
                if part is None or (size := size + len(part)) > MAX_FILE_BYTES:
                    raise ValueError("a part is damaged")
                data.append(part)
            return read_gym(b"".join(data))
        except (ValueError, KeyError):
            raise InputError(f"{self._file.path}: damaged: its gym cannot be used.") from None

    def _built_in(self, number: int) -> Gym | None:
        """A built-in gym can be built again, if its parts were left behind in a library."""
        with suppress(ValueError, KeyError, TypeError):
            table, _ = read_description(self._message(number))
            if table["name"] in built_in_gyms():
                gym = load_gym(BUILT_IN_PREFIX + table["name"])
                return gym if gym.digest == table["digest"] else None
        return None

    def _message(self, number: int) -> bytes:
        return dict(self._file.messages(self._contents.gyms[number]))[Topic.GYM][4:]
