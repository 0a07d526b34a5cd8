"""Reads and writes a study's file, which is JSON."""

import json
import os
from collections.abc import Callable
from pathlib import Path

from pydantic import ValidationError

from carsim.errors import InputError
from carsim.files.reading import read_text
from carsim.files.writing import write_text
from carsim.lab.locks import locked_for_all
from carsim.lab.study.record import FORMAT, VERSION, Study

MAX_BYTES = 100_000_000
LOCK_WAIT_S = 20

_REMEDY = "Undo the edit, or go back to a copy. The file was not changed."


def read_study(path: Path) -> Study:
    text = read_text(path, MAX_BYTES)
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        if FORMAT not in text[:1000]:
            raise _no_study(path) from error
        raise InputError(f"{path}: this study is damaged: {error}. {_REMEDY}") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise _no_study(path)
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise InputError(
            f"{path}: this study has version {version}, and this carsim reads {VERSION}. "
            "Update carsim."
        )
    try:
        return Study.model_validate(document)
    except ValidationError as error:
        raise InputError(f"{path}: this study is damaged: {fault_of(error)}. {_REMEDY}") from error


def create_study(path: Path, study: Study) -> None:
    """Never overwrites a file, which may hold hours of people's driving."""
    with locked_for_all(path, LOCK_WAIT_S):
        if os.path.lexists(path):
            raise InputError(f"{path}: it exists already. Choose another name, or delete it.")
        _write(path, study)


def update_study(path: Path, change: Callable[[Study], Study]) -> Study:
    """Changes the study as it is on disk now, so that several players can share one file."""
    with locked_for_all(path, LOCK_WAIT_S):
        study = change(read_study(path))
        _write(path, study)
        return study


def fault_of(error: ValidationError) -> str:
    first = error.errors()[0]
    place = ".".join(f"{part!s:.60}" for part in first["loc"])
    cause = first["msg"].removeprefix("Value error, ").rstrip(".")
    return f"{place}: {cause[:1].lower()}{cause[1:]}".removeprefix(": ")


def _write(path: Path, study: Study) -> None:
    write_text(path, study.model_dump_json(indent=1) + "\n")


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(table := dict(pairs)) < len(pairs):
        keys = [key for key, _ in pairs]
        repeated = next(key for key, kept in zip(keys, [*table, None], strict=False) if key != kept)
        raise ValueError(f'"{repeated:.60}" is there twice')
    return table


def _no_study(path: Path) -> InputError:
    return InputError(f"{path}: this is not a study. Make one with `carsim study new`.")
