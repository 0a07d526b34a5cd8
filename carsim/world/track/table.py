"""The keys of a piece with type = "track", and the knots that they describe."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from carsim.errors import InputError
from carsim.world.built import Built
from carsim.world.meshes import Points
from carsim.world.piece_table import PieceTable, named_path
from carsim.world.schema import MAX_COORDINATE_M, FileName, Name, Paint, one_of, shown
from carsim.world.track.building import TrackStyle, built_track
from carsim.world.track.centre_line_file import CentreLine, read_centre_line
from carsim.world.track.knots import MAX_GRADE, MAX_POINTS, Knots, check
from carsim.world.track.ribbon import ribbon_through
from carsim.world.track.stretches import MAX_STRETCHES, Sides, StretchTable
from carsim.world.track.trees import MAX_TREES

DEFAULT_WIDTH_M = 12.0
FAR_FROM_ORIGIN_M = 50_000
"""A file whose first point is further out has map coordinates, and is moved to the origin."""


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= 1e12


def _points(value: object) -> tuple[tuple[float, ...], ...]:
    if not isinstance(value, list) or len(value) > MAX_POINTS:
        raise ValueError(f"must be a list of up to {MAX_POINTS:,} points, as in [[0, 0], [50, 0]]")
    for number, point in enumerate(value, 1):
        if not (isinstance(point, list) and len(point) in (2, 3) and all(map(_is_number, point))):
            raise ValueError(f"point {number} must be [x, y] or [x, y, z], not {shown(point)}")
    return tuple(tuple(map(float, (*point, 0)[:3])) for point in value)


def _one_or_each(value: object) -> float | tuple[float, ...]:
    if isinstance(value, list):
        for number, each in enumerate(value, 1):
            if not _is_number(each):
                raise ValueError(f"point {number}'s value must be a number, not {shown(each)}")
        return tuple(map(float, value))
    if not (isinstance(value, int | float) and _is_number(value)):
        raise ValueError("must be a number, or a list with one for each point")
    return float(value)


def _point_numbers(value: object) -> tuple[object, ...]:
    return tuple(value) if isinstance(value, list) else (value,)


PerPoint = Annotated[float | tuple[float, ...], BeforeValidator(_one_or_each)]


class TrackTable(PieceTable):
    points: Annotated[tuple[tuple[float, ...], ...], BeforeValidator(_points)] | None = None
    file: FileName | None = None
    up: Annotated[str, one_of("y", "z")] | None = None
    scale: Annotated[float, Field(ge=1e-6, le=1e6)] = 1.0
    smooth_m: Annotated[float, Field(ge=0, le=1000)] | None = None
    closed: bool | None = None
    width_m: PerPoint | None = None
    bank_deg: PerPoint | None = None
    roll_deg: PerPoint | None = None
    gaps: Annotated[tuple[int, ...], BeforeValidator(_point_numbers)] = ()
    kerbs: Sides = "both"
    walls: Sides = "none"
    wall_height_m: Annotated[float, Field(ge=0.05, le=50)] | None = None
    wall_color: Annotated[Paint | None, Field(exclude=True)] = None
    """Colours don't affect driving, so the gym's hash leaves this out."""
    verge_m: Annotated[float, Field(ge=0, le=100)] | None = None
    verge: Name = "grass"
    markings: Annotated[bool, Field(exclude=True)] = True
    land: Name | None = None
    hills_m: Annotated[float, Field(ge=0, le=200)] = 0.0
    trees: Annotated[int, Field(ge=0, le=MAX_TREES)] = 0
    stretch: object = None
    """Checked entry by entry, so that an error can say which one is wrong."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.points is None and self.file is None:
            raise ValueError('"points" is missing. Add it, or name a centre line with "file".')
        if self.points is not None and self.file is not None:
            raise ValueError('"points" and "file" both give its centre line. Keep one.')
        if (self.trees or self.hills_m) and not self.land:
            raise ValueError('"trees" and "hills_m" need ground. Add land = "grass".')
        return self

    def build(self, folder: Path) -> Built:
        stretches = self._stretches()
        style = TrackStyle(**{name: getattr(self, name) for name in TrackStyle._fields})
        line = self._centre_line(folder)
        knots, notes = self._knots(line, folder)
        built = built_track(ribbon_through(knots), style, stretches)
        return replace(built, warnings=line.warnings, findings=(_measures(knots), *notes))

    def guesses(self, folder: Path) -> list[str]:
        """Sentences that say how a centre line's file was interpreted."""
        knots, notes = self._knots(self._centre_line(folder), folder)
        return [_measures(knots), *notes]

    def _stretches(self) -> list[StretchTable]:
        entries = [self.stretch] if isinstance(self.stretch, dict) else self.stretch or []
        if not isinstance(entries, list) or not all(isinstance(each, dict) for each in entries):
            raise InputError(
                f'"stretch" is {shown(entries)}, but must be a table. '
                "Start each with the line [[piece.stretch]], and put its keys below."
            )
        if len(entries) > MAX_STRETCHES:
            raise InputError(f"it has more than {MAX_STRETCHES:,} stretches. Use fewer.")
        return [StretchTable.read(each, f"stretch {n}") for n, each in enumerate(entries, 1)]

    def _centre_line(self, folder: Path) -> CentreLine:
        if self.file:
            return read_centre_line(named_path(self.file, folder))
        return CentreLine(dict(zip("xyz", np.reshape(self.points or (), (-1, 3)).T, strict=True)))

    def _knots(self, line: CentreLine, folder: Path) -> tuple[Knots, list[str]]:
        """The knots, and a note for each guess."""
        path, columns = named_path(self.file, folder) if self.file else None, line.columns
        notes: list[str] = []
        points = self._placed(columns, notes)
        left_m, right_m = self._sides_m(columns, len(points), notes)
        bank_rad, roll_rad = (
            np.radians(self._each(f"{name}_deg", len(points), columns.get(name, 0.0)))
            for name in ("bank", "roll")
        )
        gaps = tuple(number - 1 for number in self.gaps)
        knots = Knots(points, left_m, right_m, bank_rad, roll_rad, False, gaps, path, line.lines)
        if self.closed or (self.closed is None and _looks_closed(knots)):
            knots = knots.as_loop()
        check(knots)
        if np.abs(points).max() > MAX_COORDINATE_M:
            farthest = knots.name(np.abs(points).max(axis=1).argmax())
            raise InputError(f"{farthest} is over {MAX_COORDINATE_M:,} m from the origin. Move it.")
        self._check_gaps(knots)
        smooth_m = self.smooth_m
        if smooth_m is None and path and _is_dense(knots):
            smooth_m = knots.width_m / 4
            notes.append(f"Its points are close together, so it is smoothed over {smooth_m:.2g} m.")
        if smooth_m:
            knots = knots.smoothed(max(smooth_m, 0.001))
        return knots, notes

    def _placed(self, columns: dict[str, Points], notes: list[str]) -> Points:
        x = columns["x"]
        y, z = (columns.get(axis, np.zeros(len(x))) for axis in "yz")
        may_guess = self.file and not self.up
        if self.up == "y" or (may_guess and ("y" not in columns or _is_y_up(x, y, z))):
            y, z = -z, y
            notes += ["Its y is the height, as in glTF."] * (not self.up)
        points: Points = np.column_stack([x, y, z]) * self.scale
        if self.file and np.abs(points[0, :2]).max() > FAR_FROM_ORIGIN_M:
            notes.append("It is far from the origin, so its first point is moved there.")
            points[:, :2] -= points[0, :2].copy()
        return points

    def _sides_m(
        self, columns: dict[str, Points], count: int, notes: list[str]
    ) -> tuple[Points, Points]:
        if self.width_m is None and "left" in columns:
            return columns["left"] * self.scale, columns["right"] * self.scale
        if self.width_m is None and "width" not in columns:
            notes.append('It has no column "width", so the width is a guess.')
        usual_m = columns["width"] * self.scale if "width" in columns else DEFAULT_WIDTH_M
        half_m = self._each("width_m", count, usual_m) / 2
        return half_m, half_m

    def _each(self, key: str, count: int, otherwise: Points | float) -> Points:
        value = getattr(self, key)
        if isinstance(value, tuple) and len(value) != count:
            raise InputError(
                f'"{key}" has {len(value)} numbers, but there are {count} points. '
                "Give one for each point, or a single number without brackets."
            )
        each: Points = np.zeros(count) + (otherwise if value is None else value)
        return each

    def _check_gaps(self, knots: Knots) -> None:
        last = int(knots.linked.sum())
        for number in self.gaps:
            if not 1 <= number <= last:
                raise InputError(
                    f'"gaps" has {number}, but a gap must begin at a point from 1 to {last}.'
                )
        if len(set(self.gaps)) == last:
            raise InputError('"gaps" leaves no road at all. List fewer points.')


def _measures(knots: Knots) -> str:
    length_m = np.linalg.norm(knots.steps[knots.linked], axis=1).sum()
    widths_m = knots.left_m + knots.right_m
    width = " to ".join(dict.fromkeys(f"{end(widths_m):.3g}" for end in (np.min, np.max)))
    kind = "A closed" if knots.closed else "An open"
    return f"{kind} track of {len(knots.points):,} points, {length_m:,.0f} m long, {width} m wide."


def _looks_closed(knots: Knots) -> bool:
    """Whether a file's ends are about as close together as its other neighbouring points."""
    if knots.ends_at_start or not knots.file or len(knots.points) < 4:
        return knots.ends_at_start
    steps = knots.steps
    lengths_m = np.linalg.norm(steps, axis=1)
    leads_on = steps[-1] @ (
        steps[-2] / max(lengths_m[-2], 1e-9) + steps[0] / max(lengths_m[0], 1e-9)
    )
    near = lengths_m[-1] <= max(1.5 * lengths_m[:-1].max(), knots.width_m)
    return bool(near and leads_on > -1e-9)


def _is_dense(knots: Knots) -> bool:
    """Whether the points are so close together that rounding errors would be felt as bumps."""
    return bool(np.median(np.linalg.norm(knots.steps, axis=1)) < knots.width_m / 4)


def _is_y_up(x: Points, y: Points, z: Points) -> bool:
    dx, dy, dz = np.abs(np.diff([x, y, z]))
    too_steep = (dz > MAX_GRADE * np.hypot(dx, dy)).mean() > 0.1 if len(dx) else False
    return bool(too_steep and (dy <= MAX_GRADE * np.hypot(dx, dz)).all())
