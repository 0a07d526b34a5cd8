"""Reads text and TOML as people really save them."""

import codecs
import io
import re
import stat
import tomllib
import unicodedata
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from carsim.errors import InputError

MAX_TOML_BYTES = 4_000_000
MAX_LINE_CHARACTERS = 100_000
MAX_KEY_PARTS = 40
"""tomllib's time and memory grow with the square of their number."""
BACKSLASH_REMEDY = 'Write a path with / in place of \\, which starts an escape between " marks.'

_LONG_KEY = re.compile(rf"(?:\.[^.,=#\n]++){{{MAX_KEY_PARTS}}}")
_SNIFFED_BYTES = 1 << 16
_OFFICE_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, max_bytes: int) -> bytes:
    """The contents of a regular file that is no larger than `max_bytes`."""
    with opened(path, max_bytes) as file:
        return file.read()


def read_lines(path: Path, max_bytes: int) -> Generator[str, None, None]:
    """The lines of a text file as `read_text` would give them, without holding it in memory."""
    with opened(path, max_bytes) as file:
        yield from _lines(file, file.peek(_SNIFFED_BYTES), path)


def decoded_lines(data: bytes, path: Path) -> Iterator[str]:
    """As `read_lines`, from contents that were read before."""
    return _lines(io.BytesIO(data), data[:_SNIFFED_BYTES], path)


def _lines(file: BinaryIO, start: bytes, path: Path) -> Iterator[str]:
    with io.TextIOWrapper(file, _encoding(start), errors="replace") as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS + 1), ""), 1):
            if "\0" in line:
                raise _not_text(start, path)
            if len(line) > MAX_LINE_CHARACTERS:
                raise InputError(
                    f"{path}, line {number}: longer than {MAX_LINE_CHARACTERS} characters. "
                    "Check that this is the right file."
                )
            yield line.lstrip("\ufeff").rstrip("\x1a")


def read_text(path: Path, max_bytes: int) -> str:
    """A text file in UTF-8, UTF-16 or Windows-1252, with plain line ends and no byte order mark."""
    return decoded_text(read_bytes(path, max_bytes), path)


def decoded_text(data: bytes, path: Path) -> str:
    """As `read_text`, from contents that were read before."""
    try:
        # With a line end after it, a last byte cannot pass for the start of a UTF-8 character.
        text = data.decode(_encoding(data + b"\n"))
    except UnicodeDecodeError as error:
        raise _not_text(data, path) from error
    if "\0" in text:
        raise _not_text(data, path)
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a")


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file as plain data, with every key in lower case."""
    return parsed_toml(read_text(path, MAX_TOML_BYTES), path)


def parsed_toml(text: str, path: Path) -> dict[str, Any]:
    """As `read_toml`, from text that was read before."""
    if found := _LONG_KEY.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise InputError(
            f"{path}, line {line}: a key of more than {MAX_KEY_PARTS} parts. "
            "Check that this is the right file."
        )
    try:
        table: dict[str, Any] = _lower_keys(tomllib.loads(text), path)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}. {_remedy(text, error)}") from error
    return table


def _remedy(text: str, error: Exception) -> str:
    """Some faults cannot be seen in an editor, or come along when text is copied from a page."""
    place = re.search(r"at line (\d+), column (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1] if place else text.rpartition("\n")[2]
    rest = line[int(place[2]) - 1 :] if place else ""
    if text.startswith("{\\rtf"):
        return "It was saved as rich text. Save it as plain text."
    if re.search(r'=\s*"[^"]*\\', line):
        return BACKSLASH_REMEDY
    if re.search("twice|overwrite", str(error)):
        return "Keep one of the two. A table that repeats takes double brackets, as in [[piece]]."
    if rest.startswith("```"):
        return "Delete the lines with ```."
    if not rest[:1].isascii():
        character = unicodedata.name(rest[0], "unnamed character").lower()
        return f"There is a {character} there. Type it again as a plain space, quote or letter."
    return (
        "Write `key = value`, with text in straight quotes, a point in decimals, "
        "and true or false in lower case."
    )


@contextmanager
def opened(path: Path, max_bytes: int) -> Iterator["io.BufferedReader[io.FileIO]"]:
    """A regular file that is no larger than `max_bytes`."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path}: this is not a file. Give the path of a file.")
        if status.st_size > max_bytes:
            raise InputError(
                f"{path}: the file has {status.st_size / 1e6:.1f} MB, "
                f"and the limit is {max_bytes / 1e6:g} MB. Use a smaller file."
            )
        with io.BufferedReader(io.FileIO(path), _SNIFFED_BYTES) as file:
            yield file
    except OSError as error:
        raise InputError(f"{path}: cannot read it ({error.strerror}). Check the path.") from error


def _encoding(data: bytes) -> str:
    """The encoding of a file that begins with `data`, which may end within a character."""
    for mark, name in _MARKS:
        if data.startswith(mark):
            return name
    if b"\0" in data[:2]:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        codecs.getincrementaldecoder("utf-8")().decode(data)
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def _not_text(start: bytes, path: Path) -> InputError:
    if start.startswith(_OFFICE_MARKS):
        return InputError(
            f"{path}: this is a workbook, a document or an archive, not a text file. "
            "Export it as CSV or plain text, or unpack it."
        )
    return InputError(f"{path}: this is not a text file. Save it as UTF-8 text.")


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
