"""Reads a table of numbers as people and spreadsheets save it."""

import csv
import math
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

from carsim.errors import InputError

MAX_TITLE_LINES = 100

_SEPARATORS = (",", ";", "\t", "|")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.ASCII)
_MAY_BE_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
# A spreadsheet's error, such as #N/A or #DIV/0!, is a cell and not a comment.
_COMMENT = re.compile(r"\s*#(?![A-Z][A-Z0-9/]*[!?]|N/[AV]\b|NV\b|#+\s*[,;\t|])")
_SWITCHES = {"true": 1.0, "false": 0.0}

HeaderTest = Callable[[list[str]], bool]


class CsvFile:
    """The rows under the first line that names the column `key`. Lines above it are a title."""

    def __init__(
        self, path: Path, lines: Iterator[str], key: str, is_header: HeaderTest | None = None
    ) -> None:
        """`is_header` judges a line's column names instead, even those in a comment."""
        self._path = path
        header = find_header(lines, is_header or (lambda names: key in names), bool(is_header))
        if header is None and next(lines, None) is not None:
            raise InputError(
                f'{path}: no column is called "{key}" in the first {MAX_TITLE_LINES + 1} lines. '
                f"At most {MAX_TITLE_LINES} title lines may stand above the column names. "
                f'Delete the others, or add a line of names that starts with "{key},".'
            )
        if header is None:
            raise InputError(
                f'{path}: no column is called "{key}". '
                f'Name the columns in a line above the first row, starting with "{key},".'
            )
        self.line, self._separator, cells = header
        """The line that was read last, counted from 1."""
        self.headings = [cell.strip() for cell in _without_blank_end(cells)]
        self.names = [column_name(heading) for heading in self.headings]
        self._lines = lines
        self._comma_is_decimal = False
        self._doubts: dict[str, tuple[int, str]] = {}

    def place(self, line: int | None = None) -> str:
        return f"{self._path}, line {line or self.line}"

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.place()}: {problem}")

    def rows(self) -> Iterator[list[str]]:
        """Each row's cells, one for every column. Skips blank rows and comments."""
        reader = csv.reader(
            self._uncommented(), delimiter=self._separator, skipinitialspace=True, strict=True
        )
        width = len(self.names)
        try:
            for cells in reader:
                if not any(map(str.strip, cells)):
                    continue
                if len(cells) < width or any(map(str.strip, cells[width:])):
                    raise self._ragged(cells)
                yield cells
        except csv.Error as error:
            raise self.error(f"not valid CSV ({error}). Check its quotation marks.") from error
        self._settle_doubts()

    def number(self, cells: list[str], column: int) -> float:
        """The finite number in a cell. It may have a decimal comma or be a percentage."""
        cell = cells[column]
        try:
            value = float(cell) if "_" not in cell else math.nan
        except ValueError:
            value = self._spelled_number(cell)
        if not math.isfinite(value):
            name = self.names[column]
            if not cell.strip():
                raise self.error(f'"{name}" is empty. Write a number in every row, even 0.')
            raise self.error(
                f'"{name}" must be a finite number, not "{cell.strip():.40}". '
                "Write it as in -1200.5, with no unit and no thousands separator."
            )
        return value

    def watch_thousands(self, cell: str) -> None:
        """For a column whose numbers can be large: 1,200 may be 1.2 or 1200."""
        if match := _MAY_BE_THOUSANDS.fullmatch(cell.strip()):
            self._doubts.setdefault(match[1], (self.line, match[0]))

    def _spelled_number(self, cell: str) -> float:
        text = cell.strip().lower().replace("−", "-").removeprefix("'")
        digits = text.removesuffix("%").rstrip()
        if not _NUMBER.fullmatch(digits):
            return _SWITCHES.get(text, math.nan)
        if "," in digits and not _MAY_BE_THOUSANDS.fullmatch(digits):
            self._comma_is_decimal = True
        return float(digits.replace(",", ".")) / (100 if text.endswith("%") else 1)

    def _settle_doubts(self) -> None:
        """The rest of the file has shown which mark is decimal, or else nobody can tell."""
        if self._comma_is_decimal or ("," in self._doubts and self._separator == ";"):
            doubt = self._doubts.get(".")
        else:
            doubt = self._doubts.get(",")
        if doubt:
            line, cell = doubt
            raise InputError(
                f'{self.place(line)}: "{cell}" could be a decimal or a number of thousands. '
                "Use one decimal mark throughout, best a point, and no thousands separators."
            )

    def _uncommented(self) -> Iterator[str]:
        for line in self._lines:
            self.line += 1
            if not _COMMENT.match(line):
                yield line

    def _ragged(self, cells: list[str]) -> InputError:
        count, width = len(_without_blank_end(cells)), len(self.names)
        remedy = "Give every row a cell for each column."
        if count > width and self._separator == ",":
            remedy += " If a comma is a decimal mark, write a point."
        return self.error(f"the header has {width} columns, but this row has {count}. {remedy}")


def column_name(heading: str) -> str:
    """A heading as a name: `Air Pitch` is air_pitch and `Time (s)` is time_s."""
    return re.sub(r"[\s()\[\]\u200b\ufeff_-]+", "_", heading.lower()).strip("_")


def find_header(
    lines: Iterable[str], is_header: HeaderTest, in_comments: bool
) -> tuple[int, str, list[str]] | None:
    """Its line's number, its separator and its cells."""
    for number, line in enumerate(islice(lines, MAX_TITLE_LINES + 1), 1):
        if _COMMENT.match(line) and not in_comments:
            continue
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            if in_comments:
                cells = [cell.lstrip("# ").strip('"') for cell in cells]
            if is_header([column_name(cell) for cell in cells]):
                return number, separator, cells
    return None


def _without_blank_end(cells: list[str]) -> list[str]:
    while cells and not cells[-1].strip():
        cells = cells[:-1]
    return cells
