"""Reads text and TOML as people really save them."""

import codecs
import stat
import tomllib
from pathlib import Path
from typing import Any

from carsim.errors import InputError

MAX_TOML_BYTES = 4_000_000

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, max_bytes: int) -> bytes:
    """The contents of a regular file that is no larger than `max_bytes`."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path}: this is not a file. Give the path of a file.")
        if status.st_size > max_bytes:
            raise InputError(
                f"{path}: the file has {status.st_size / 1e6:.1f} MB, "
                f"and the limit is {max_bytes / 1e6:g} MB. Use a smaller file."
            )
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot read it ({error.strerror}). Check the path.") from error


def read_text(path: Path, max_bytes: int) -> str:
    """A text file in UTF-8, UTF-16 or Windows-1252, with plain line ends and no byte order mark."""
    text = _decode(read_bytes(path, max_bytes))
    if text is None or "\0" in text:
        raise InputError(f"{path}: this is not a text file. Save it as UTF-8 text.")
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a")


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file as plain data, with every key in lower case."""
    text = read_text(path, MAX_TOML_BYTES)
    try:
        table: dict[str, Any] = _lower_keys(tomllib.loads(text), path)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path}: not valid TOML: {error}. Write `key = value`, with text in straight quotes, "
            "a point in decimals, and true or false in lower case."
        ) from error
    return table


def _decode(data: bytes) -> str | None:
    encodings = [name for mark, name in _MARKS if data.startswith(mark)]
    if not encodings and b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return None


def _lower_keys(value: Any, path: Path) -> Any:
    if isinstance(value, list):
        return [_lower_keys(item, path) for item in value]
    if not isinstance(value, dict):
        return value
    table = {}
    for key, item in value.items():
        if (lowered := key.strip().lower()) in table:
            raise InputError(f'{path}: "{key}" is there twice, in different letter case. Keep one.')
        table[lowered] = _lower_keys(item, path)
    return table
