"""Guesses a pack file for plain recordings, from their names and their sound."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

import tomlkit

from carsim.audio.mix_levels import MAX_LAYERS
from carsim.audio.packs.entries import MAX_SAMPLES
from carsim.audio.packs.file_names import NameClues, clues_in
from carsim.audio.packs.finding import sounds_in
from carsim.audio.packs.surveying import USUAL_CYLINDERS, Survey, survey
from carsim.errors import InputError


class GuessedSound(NamedTuple):
    path: Path
    clues: NameClues
    engine: Survey | None
    """None for a sample."""

    @property
    def kind(self) -> str:
        return "sample" if not self.engine else "layer" if len(self.engine.rpms) == 1 else "ramp"

    @property
    def finding(self) -> str:
        if self.engine is None:
            on = f" on {self.clues.surface}" if self.clues.surface else ""
            return f"{self.path.name}: {self.clues.voice}{on}"
        rpms = " to ".join(f"{rpm:.0f}" for rpm in self.engine.rpms)
        load = "any load" if self.clues.load == "both" else f"load {self.clues.load}"
        what = "a loop at" if self.kind == "layer" else "a sweep from"
        return f"{self.path.name}: {what} {rpms} rpm ({self._origin}), {load}"

    @property
    def _origin(self) -> str:
        if self.engine and self.engine.is_measured:
            return "measured"
        return "from its name" if self.clues.is_sure else "a guess: no engine note stands out"

    def lines(self, folder: Path | None) -> Iterator[str]:
        yield f"[[{self.kind}]]"
        if self.engine is None:
            yield _line("voice", self.clues.voice)
        yield _line("file", _path_from(folder, self.path))
        if self.engine:
            keys = ("rpm",) if self.kind == "layer" else ("from_rpm", "to_rpm")
            for key, rpm in zip(keys, self.engine.rpms, strict=True):
                yield _line(key, round(rpm), self._origin)
        if self.clues.load != "both":
            yield _line("load", self.clues.load)
        if self.clues.surface:
            yield _line("surface", self.clues.surface)


@dataclass(frozen=True)
class GuessedPack:
    sounds: tuple[GuessedSound, ...]
    cylinders: int | None
    """None if there are only samples."""
    cylinders_origin: str
    unused: tuple[Path, ...] = ()
    """Files of a folder that are left out, because of their names."""

    @property
    def findings(self) -> list[str]:
        lines = [sound.finding for sound in self.sounds]
        lines += [f"{path.name}: left out, as a pack has no such sound" for path in self.unused]
        if self.cylinders is None:
            return [*lines, "None of the files is an engine, so the default engine plays."]
        return [*lines, f"{self.cylinders} cylinders ({self.cylinders_origin})"]

    def gathered_in(self, folder: Path) -> tuple["GuessedPack", dict[Path, Path]]:
        """The pack with every sound inside `folder`, and the files to copy for that."""
        inside = {s.path for s in self.sounds if s.path.resolve().is_relative_to(folder.resolve())}
        taken = {path.name.lower() for path in inside}
        sounds, copies = [], {}
        for sound in self.sounds:
            path = sound.path
            if path not in inside:
                names = chain([path.name], (f"{path.stem}-{n}{path.suffix}" for n in count(2)))
                path = folder / next(name for name in names if name.lower() not in taken)
                taken.add(path.name.lower())
                copies[path] = sound.path
            sounds.append(sound._replace(path=path))
        return replace(self, sounds=tuple(sounds)), copies

    def text(self, folder: Path | None) -> str:
        """The whole pack file, with paths relative to `folder`.

        Without a folder they are absolute.
        """
        head = "# Guessed from the files' names and their sound. Correct what is wrong.\n"
        if self.cylinders:
            head += _line("cylinders", self.cylinders, self.cylinders_origin) + "\n"
        return f"{head}\n{self.tables(folder)}"

    def tables(self, folder: Path | None) -> str:
        return "\n".join("".join(f"{x}\n" for x in sound.lines(folder)) for sound in self.sounds)


def guessed_pack(paths: Sequence[Path], cylinders: int | None = None) -> GuessedPack:
    """Each path is a sound file or a folder of them."""
    clues: dict[Path, NameClues] = {}
    for path in paths:
        files, folder = (sounds_in(path), path) if path.is_dir() else ([path], path.parent)
        clues |= {file: clues_in(file, folder) for file in files}
    unused = tuple(file for file, each in clues.items() if each.is_unused and file not in paths)
    unused = unused if len(unused) < len(clues) else ()
    clues = {file: each for file, each in clues.items() if file not in unused}
    _check_counts(list(clues.values()), paths[0])
    named = Counter(each.cylinders for each in clues.values() if each.cylinders)
    origin = "as given" if cylinders else "from the names"
    cylinders = cylinders or next((number for number, _ in named.most_common(1)), None)
    sounds = [
        GuessedSound(file, each, None if each.voice else _survey(file, each, cylinders))
        for file, each in clues.items()
    ]
    engines = [sound.engine for sound in sounds if sound.engine]
    if cylinders is None:
        heard = Counter(engine.cylinders for engine in engines if engine.cylinders)
        cylinders = next((number for number, _ in heard.most_common(1)), USUAL_CYLINDERS)
        origin = "a guess"
    sounds.sort(key=lambda s: (s.kind, s.engine.rpms if s.engine else (), s.clues.voice or ""))
    return GuessedPack(tuple(sounds), cylinders if engines else None, origin, unused)


def _survey(path: Path, clues: NameClues, cylinders: int | None) -> Survey:
    if clues.is_sure and cylinders:
        return Survey(clues.rpms, False, cylinders)
    return survey(path, clues._replace(cylinders=clues.cylinders or cylinders))


def _check_counts(clues: list[NameClues], path: Path) -> None:
    """Checks the number of files before any of them is read."""
    if not clues:
        raise InputError(f"{path}: there are no WAV, FLAC, Ogg or MP3 files here.")
    samples = sum(each.voice is not None for each in clues)
    for found, most, what in (
        (len(clues) - samples, MAX_LAYERS, "recordings of an engine"),
        (samples, MAX_SAMPLES, "samples"),
    ):
        if found > most:
            raise InputError(
                f"{path}: there are {found} {what}, and a pack may have {most}. "
                "Put those that you want in a folder of their own."
            )


def _line(key: str, value: object, comment: str = "") -> str:
    line = f"{key} = {tomlkit.item(value).as_string()}"
    return f"{line:<27} # {comment}" if comment else line


def _path_from(folder: Path | None, path: Path) -> str:
    """A relative path if the file is near the folder, so that the two can move together."""
    path = path.parent.resolve() / path.name
    if folder and path.is_relative_to(folder.resolve().parent):
        path = Path(os.path.relpath(path, folder.resolve()))
    if any(sign < " " or "\ud800" <= sign <= "\udfff" for sign in str(path)):
        raise InputError(f"{str(path)!a}: a pack file cannot hold this name. Rename the file.")
    return path.as_posix()
