"""What changes from one part of a track to the next: its surface, walls, kerbs and patches."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field, model_validator

from carsim.errors import InputError
from carsim.world.schema import Coordinate, Length, LengthOrZero, Name, Table, one_of
from carsim.world.track.curves import Indices, Mask
from carsim.world.track.ribbon import Ribbon

KERB_RADIUS_M = 130.0
"""Tighter bends have kerbs."""
MAX_STRETCHES = 1000

_SIDES = {"both": (True, True), "left": (True, False), "right": (False, True)}


def _side_word(value: object) -> object:
    if not isinstance(value, bool | str):
        raise ValueError('must be true, false, "left" or "right"')
    return value if isinstance(value, str) else "both" if value else "none"


Sides = Annotated[str, one_of(*_SIDES, "none"), BeforeValidator(_side_word)]
PointNumber = Annotated[float, Field(ge=1)]


class StretchTable(Table):
    """[[piece.stretch]]."""

    from_point: PointNumber | None = None
    from_m: LengthOrZero | None = None
    to_point: PointNumber | None = None
    to_m: LengthOrZero | None = None
    length_m: Length | None = None
    surface: Name | None = None
    width_m: Length | None = None
    left_m: Coordinate = 0.0
    walls: Sides | None = None
    kerbs: Sides | None = None
    trees: bool = True

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if (self.from_point is None) == (self.from_m is None):
            raise ValueError('say where it begins, with one of "from_point" and "from_m".')
        if sum(end is not None for end in (self.to_point, self.to_m, self.length_m)) != 1:
            raise ValueError('say where it ends, with one of "to_point", "to_m" and "length_m".')
        if self.left_m and not self.width_m:
            raise ValueError('"left_m" moves a patch, which needs a "width_m". Add it.')
        if not self.surface and (self.width_m or (self.trees and not (self.walls or self.kerbs))):
            raise ValueError('"surface" is missing. Add it.')
        return self


@dataclass(frozen=True)
class Patch:
    """A patch of another surface, from one sample to a later one."""

    first: int
    last: int
    surface: str
    edges_m: tuple[float, float] | None
    """How far left of the middle its right and left edges are. None is the whole road."""


@dataclass(frozen=True, eq=False)
class Stretches:
    patches: tuple[Patch, ...]
    """A later one covers an earlier one."""
    walls: Mask
    """(2, samples): on the left and on the right, from each sample to the next."""
    kerbs: Mask
    wooded: Mask
    """For each sample, whether trees may stand beside it."""

    def marks(self, ribbon: Ribbon) -> Indices:
        """The samples at which something begins or ends."""
        flags: NDArray[np.bool_] = np.vstack([self.walls, self.kerbs, ribbon.gap])
        ends = [end for p in self.patches for end in (p.first, (p.first + p.last) // 2, p.last)]
        return np.union1d(np.flatnonzero(np.diff(flags).any(axis=0)) + 1, np.array(ends, np.intp))


def stretches_of(
    ribbon: Ribbon, tables: Sequence[StretchTable], walls: str, kerbs: str
) -> Stretches:
    """`walls` and `kerbs` are the track's own keys."""
    sharp = np.abs(ribbon.curvature) > 1 / (KERB_RADIUS_M * ribbon.size)
    in_bends = ribbon.widened(sharp.astype(float), 8 * ribbon.size) > 0
    walled, kerbed = _on_sides(walls) | np.zeros_like(in_bends), _on_sides(kerbs) & in_bends
    patches, wooded = [], np.ones_like(in_bends)
    for number, table in enumerate(tables, 1):
        try:
            spans = _spans(ribbon, table)
        except InputError as error:
            raise InputError(f"stretch {number}: {error}") from None
        for first, last in spans:
            wooded[first : last + 1] &= table.trees
            for flags, sides in ((walled, table.walls), (kerbed, table.kerbs)):
                if sides:
                    flags[:, first:last] = _on_sides(sides)
            if table.surface:
                half_m = (table.width_m or 0) / 2
                edges_m = (table.left_m - half_m, table.left_m + half_m) if half_m else None
                patches.append(Patch(first, last, table.surface.lower(), edges_m))
    return Stretches(tuple(patches), walled & ~ribbon.gap, kerbed & ~ribbon.gap, wooded)


def _on_sides(word: str) -> Mask:
    return np.array(_SIDES.get(word, (False, False)))[:, None]


def _spans(ribbon: Ribbon, table: StretchTable) -> list[tuple[int, int]]:
    """A stretch's first and last sample.

    It is split in two if it crosses a closed track's start.
    """
    from_m = _along_m(ribbon, "from", table.from_point, table.from_m)
    if table.length_m:
        to_m = from_m + min(table.length_m, ribbon.length_m)
    else:
        to_m = _along_m(ribbon, "to", table.to_point, table.to_m)
        to_m += ribbon.length_m * (ribbon.closed and to_m < from_m)
    laps_m = (0.0, ribbon.length_m) if ribbon.closed else (0.0,)
    spans = [ribbon.sample_at([from_m - lap_m, to_m - lap_m]).tolist() for lap_m in laps_m]
    spans = [(first, last) for first, last in spans if first < last]
    if not spans:
        raise InputError(
            f"it runs from {from_m:.5g} m to {to_m:.5g} m along the road, and so covers none of "
            "it. Make it end after it begins."
        )
    half_m = max(ribbon.half_m[first : last + 1].max() for first, last in spans)
    if table.width_m and abs(table.left_m) - table.width_m / 2 >= half_m:
        raise InputError(
            f'"left_m" is {table.left_m:g}, which is off the road: its edges are {half_m:.3g} m '
            "from its middle. Move the patch in."
        )
    return spans


def _along_m(ribbon: Ribbon, end: str, point: float | None, metres: float | None) -> float:
    if point is not None:
        if point - 1 > ribbon.index[-1] + 1e-9:
            count = len(ribbon.knots.points)
            raise InputError(f'"{end}_point" is {point:g}, but the track has {count} points.')
        return float(np.interp(point - 1, ribbon.index, ribbon.along_m))
    if (metres or 0.0) > ribbon.length_m + 1:
        raise InputError(f'"{end}_m" is {metres:g}, but the track is {ribbon.length_m:.0f} m long.')
    return min(metres or 0.0, ribbon.length_m)
