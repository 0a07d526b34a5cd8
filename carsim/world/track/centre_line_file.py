"""Reads a track's points from a CSV file."""

import math
import re
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from carsim.errors import InputError
from carsim.files.csv_file import MAX_TITLE_LINES, CsvFile, find_header
from carsim.files.reading import read_lines
from carsim.world.meshes import Points
from carsim.world.track.knots import MAX_POINTS

MAX_CENTRE_LINE_BYTES = 30_000_000
EARTH_RADIUS_M, EARTH_ECCENTRICITY_SQUARED = 6_378_137.0, 0.00669438

_METRES = {"": 1.0, "m": 1.0, "metres": 1.0, "meters": 1.0, "km": 1e3, "cm": 0.01, "mm": 0.001}
_METRES |= {"ft": 0.3048, "feet": 0.3048}
_DEGREES = {"": 1.0, "deg": 1.0, "degrees": 1.0, "°": 1.0, "rad": math.degrees(1)}
_PLACES = ("pos", "position", "loc", "location", "point", "center", "centre", "coord", "world")


def _axis(axis: str) -> str:
    """Its spellings in game engines and plotting programs: `Position.x`, `PosX`, `X Coord`."""
    forms = (f"{word}_{axis} {word}.{axis} {word}{axis} {axis}_{word}" for word in _PLACES)
    return f"{axis} {axis}_ref {' '.join(forms)}"


_SPELLINGS = {
    "x": (f"{_axis('x')} east easting", _METRES),
    "y": (f"{_axis('y')} north northing", _METRES),
    "z": (f"{_axis('z')} height elevation ele altitude alt", _METRES),
    "width": ("width w track_width road_width", _METRES),
    "left": ("w_tr_left width_left left_width w_left left", _METRES),
    "right": ("w_tr_right width_right right_width w_right right", _METRES),
    "bank": ("bank banking bank_angle", _DEGREES),
    "roll": ("roll", _DEGREES),
    "latitude": ("latitude lat", _DEGREES),
    "longitude": ("longitude lon long lng", _DEGREES),
}
_COLUMNS = {
    f"{spelling}_{unit}".rstrip("_"): (meaning, factor)
    for meaning, (spellings, units) in _SPELLINGS.items()
    for spelling in spellings.split()
    for unit, factor in units.items()
} | {"banking_rad": ("roll", _DEGREES["rad"])}  # racing-line data signs it as a roll
_NUMBERS_ONLY = re.compile(r"[\s\"]*[-+−]?[.,]?\d[-+−\d\s.,;|\"eE]*")
_SPACED_NUMBERS = re.compile(r" *[-+.\d][-+.\deE]*( +[-+.\d][-+.\deE]*)+\s*")


class CentreLine(NamedTuple):
    columns: dict[str, Points]
    """In metres and degrees, by the keys of `_SPELLINGS`. There is an x, and a y or a z."""
    lines: tuple[int, ...] = ()
    """The line number of each row."""
    warnings: tuple[str, ...] = ()


def read_centre_line(path: Path) -> CentreLine:
    with closing(read_lines(path, MAX_CENTRE_LINE_BYTES)) as lines:
        top = list(islice(lines, MAX_TITLE_LINES + 1))
        rest: Iterator[str] = lines
        numbers_only = list(filter(_NUMBERS_ONLY.fullmatch, top))
        if numbers_only and all(map(_SPACED_NUMBERS.fullmatch, numbers_only)):
            top, rest = list(map(_tabbed, top)), map(_tabbed, lines)
        top, is_added = _with_header(top, path)
        table = CsvFile(path, chain(top, rest), "x", _is_header)
        table.line -= is_added
        used, warnings = _used_columns(table), _warnings(table)
        rows: list[list[float]] = []
        numbers = []
        for cells in table.rows():
            if len(rows) == MAX_POINTS:
                raise table.error(f"there are more than {MAX_POINTS:,} points. Use fewer.")
            rows.append([table.number(cells, column) for column in used.values()])
            numbers.append(table.line)
            for column in used.values():
                table.watch_thousands(cells[column])
    if not rows:
        raise table.error("there are no rows under the header. Add a row for each point.")
    factors = [_COLUMNS[table.names[column]][1] for column in used.values()]
    values = np.array(rows)
    for row, column in np.argwhere(np.abs(values) > 1e12)[:1]:
        raise InputError(f"{table.place(numbers[row])}: {values[row, column]:g} is too large.")
    columns = dict(zip(used, (values * factors).T, strict=True))
    if "latitude" in columns:
        columns["x"], columns["y"] = _flattened(columns.pop("latitude"), columns.pop("longitude"))
    return CentreLine(columns, tuple(numbers), warnings)


def _is_header(names: list[str]) -> bool:
    meanings = {_COLUMNS[name][0] for name in names if name in _COLUMNS}
    return any(pair <= meanings for pair in ({"x", "y"}, {"x", "z"}, {"latitude", "longitude"}))


def _tabbed(line: str) -> str:
    """Converts space-separated columns, as NumPy saves them, to tab-separated ones."""
    return re.sub(r"(?<=[^\s#]) +(?=[^\s(\[])", "\t", line)


def _with_header(top: list[str], path: Path) -> tuple[list[str], bool]:
    """Adds a header if there is none. Two or three columns of numbers are read as x, y and z."""
    first = next((line for line in top if line.strip(" \t\n,;") and line[0] != "#"), "")
    if not _NUMBERS_ONLY.fullmatch(first) or find_header(top, _is_header, in_comments=True):
        return top, False
    separator = next((each for each in ";\t|," if each in first), ",")
    count = len(re.findall(rf'"[^"]*"|[^{separator}\s][^{separator}]*', first))
    if count not in (2, 3):
        raise InputError(
            f"{path}: its columns have no names. Add a first line such as x,y,z,width "
            "or x_m,y_m,w_tr_right_m,w_tr_left_m."
        )
    return [separator.join("xyz"[:count]) + "\n", *top], True


def _used_columns(table: CsvFile) -> dict[str, int]:
    used: dict[str, int] = {}
    for column, name in enumerate(table.names):
        if name in _COLUMNS and used.setdefault(meaning := _COLUMNS[name][0], column) != column:
            first, second = table.headings[used[meaning]], table.headings[column]
            raise table.error(f'"{first}" and "{second}" both give the {meaning}. Keep one.')
    # With x and z alone, the points are from a game engine in which y is up.
    is_flat = "z" in used and "z" in table.names[used["z"]]
    has_metres = "x" in used and ("y" in used or is_flat)
    if not has_metres and not {"latitude", "longitude"} <= used.keys():
        raise table.error('no column is called "y". Name the columns as in x,y,z,width.')
    unused = ("latitude", "longitude") if has_metres else ("x", "y")
    used = {meaning: column for meaning, column in used.items() if meaning not in unused}
    if ("left" in used) != ("right" in used):
        raise table.error(
            "it gives the width on one side only. Add the other, as in w_tr_right_m,w_tr_left_m."
        )
    return used


def _warnings(table: CsvFile) -> tuple[str, ...]:
    ignored = [
        f'"{heading:.40}"'
        for heading, name in zip(table.headings, table.names, strict=True)
        if name and name not in _COLUMNS
    ]
    known = "A centre line's columns are x, y, z, width (or w_tr_left and w_tr_right) and bank_deg."
    return (f"{table.place()}: ignoring {', '.join(ignored[:10])}. {known}",) if ignored else ()


def _flattened(latitude_deg: Points, longitude_deg: Points) -> tuple[Points, Points]:
    """Metres east and north of the first point."""
    latitude, longitude = np.radians(latitude_deg), np.unwrap(np.radians(longitude_deg))
    squeeze = 1 - EARTH_ECCENTRICITY_SQUARED * np.sin(latitude[0]) ** 2
    east_m = EARTH_RADIUS_M / np.sqrt(squeeze) * np.cos(latitude[0])
    north_m = EARTH_RADIUS_M * (1 - EARTH_ECCENTRICITY_SQUARED) / squeeze**1.5
    return east_m * (longitude - longitude[0]), north_m * (latitude - latitude[0])
