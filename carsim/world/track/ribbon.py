"""A track's true surface, sampled so densely that all other geometry is taken from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from carsim.world.meshes import Points, points
from carsim.world.track.curves import (
    Indices,
    Mask,
    blurred,
    cubic,
    knot_spans,
    spline_slopes,
    steady_slopes,
    widened,
)
from carsim.world.track.knots import Knots

SAMPLE_M = 0.2
MAX_SAMPLES = 300_000
FULL_SIZE_M = 8.0
"""On a narrower track, kerbs, lines and tolerances shrink in proportion."""
STRAIGHT_RADIUS_M = 400.0
"""A bend of a larger radius counts as straight, and is banked like the nearest tighter bend."""
_OVERSHOOT_M = 0.02


@dataclass(frozen=True, eq=False)
class Ribbon:
    """Each array has a row for each sample. A closed ribbon's last sample repeats its first.

    The road's cross-section is a straight line, so a place is a sample and an offset to the left.
    """

    knots: Knots
    index: Points
    """The position among the knots: 2.5 is half way from the third to the fourth."""
    along_m: Points
    middle: Points
    """(n, 3)."""
    half_m: Points
    ahead: Points
    """(n, 3): the change of `middle` per metre along the road."""
    left: Points
    """(n, 3), of unit length, in the road's surface."""
    curvature: Points
    """1/m, seen from above. Positive is left."""
    gap: Mask
    """Whether there is no road from this sample to the next."""

    @property
    def closed(self) -> bool:
        return self.knots.closed

    @property
    def length_m(self) -> float:
        return float(self.along_m[-1])

    @cached_property
    def size(self) -> float:
        return size_of(self.knots)

    @cached_property
    def turn(self) -> Points:
        """(n, 3): the change of `left` per metre along the road."""
        return self.rate(self.left)

    @cached_property
    def gap_ends(self) -> list[tuple[int, int]]:
        """The sample at each end of each gap."""
        changes = np.flatnonzero(np.diff(self.gap[:-1], prepend=False, append=False)).tolist()
        return list(zip(changes[::2], changes[1::2], strict=True))

    def place(self, samples: Indices, left_m: ArrayLike, lift_m: ArrayLike = 0.0) -> Points:
        across = self.left[samples] * np.asarray(left_m)[..., None]
        places: Points = self.middle[samples] + across + points(0, 0, lift_m)
        return places

    def normal(self, samples: Indices, left_m: ArrayLike = 0.0) -> Points:
        ahead = self.ahead[samples] + self.turn[samples] * np.asarray(left_m)[..., None]
        normals = np.cross(ahead, self.left[samples])
        unit: Points = normals / np.linalg.norm(normals, axis=-1, keepdims=True)
        return unit

    def rate(self, values: Points) -> Points:
        return _rate(values, self.along_m, self.closed)

    def widened(self, values: Points, reach_m: float) -> Points:
        return widened(values, self.along_m, reach_m, self.closed)

    def sample_at(self, along_m: ArrayLike) -> Indices:
        """The sample nearest to each distance."""
        places = np.interp(np.asarray(along_m), self.along_m, np.arange(len(self.along_m)))
        samples: Indices = np.rint(places).astype(np.intp)
        return samples

    def spaced(self, density: ArrayLike, marks: ArrayLike = ()) -> Indices:
        """Chooses samples: both ends, the marks, and at least `density` per metre between them."""
        per_m = np.broadcast_to(density, self.along_m.shape)
        total = np.append(0.0, (np.diff(self.along_m) * (per_m[1:] + per_m[:-1]) / 2).cumsum())
        fixed = np.union1d(np.asarray(marks, np.intp), [0, len(total) - 1])
        counts = np.append(0, np.ceil(np.diff(total[fixed])).cumsum())
        wanted = np.interp(np.arange(counts[-1] + 1), counts, total[fixed])
        return np.unique(np.rint(np.interp(wanted, total, np.arange(len(total))))).astype(np.intp)


def size_of(knots: Knots) -> float:
    return min(knots.width_m / FULL_SIZE_M, 1.0)


def ribbon_through(knots: Knots) -> Ribbon:
    linked, closed = knots.linked, knots.closed
    segments, shares = _samples(knots)
    spans = knot_spans(knots.steps, linked)
    (x, dx), (y, dy) = (
        cubic(values, spline_slopes(values, spans, linked), spans, segments, shares)
        for values in knots.points.T[:2]
    )
    heading = np.arctan2(dy, dx)
    level_m = np.append(0.0, np.maximum(np.hypot(np.diff(x), np.diff(y)), 1e-9).cumsum())

    # All other values are interpolated by horizontal distance.
    starts_m = np.append(level_m[shares == 0], level_m[-1])
    runs_m = np.append(np.diff(starts_m), 1.0)[: len(linked)]
    shares = (level_m - starts_m[segments]) / runs_m[segments]
    paved = linked & ~np.isin(np.arange(len(linked)), knots.gaps)

    def varied(values: Points, tied: Mask = linked, slack: float = 0.0) -> tuple[Points, Points]:
        return cubic(values, steady_slopes(values, runs_m, tied, slack), runs_m, segments, shares)

    z, grade = varied(knots.points[:, 2], paved, _OVERSHOOT_M * size_of(knots))
    left_m, right_m = varied(knots.left_m)[0], varied(knots.right_m)[0]
    turns = np.angle(np.exp(1j * np.diff(heading))) / np.diff(level_m)
    ends = turns[[-1, 0]] if closed else turns[[0, -1]]
    curvature = (np.append(ends[0], turns) + np.append(turns, ends[1])) / 2
    roll = varied(knots.roll_rad)[0]
    if knots.bank_rad.any():
        roll -= varied(knots.bank_rad)[0] * _bend_side(curvature, level_m, knots)

    cos, sin = np.cos(heading), np.sin(heading)
    left = points(-sin * np.cos(roll), cos * np.cos(roll), np.sin(roll))
    line = points(x, y, z)
    along_m = np.append(0.0, np.hypot(np.diff(level_m), np.diff(z)).cumsum())
    aside = left * (left_m - right_m)[:, None] / 2
    ahead = points(cos, sin, grade) / np.hypot(1, grade)[:, None] + _rate(aside, along_m, closed)
    return Ribbon(
        knots=knots,
        index=segments + shares,
        along_m=along_m,
        middle=line + aside,
        half_m=(left_m + right_m) / 2,
        ahead=ahead,
        left=left,
        curvature=curvature,
        gap=~paved[segments],
    )


def _samples(knots: Knots) -> tuple[Indices, Points]:
    """Each sample's segment, and its fraction along that segment. Every knot is a sample."""
    lengths_m = np.linalg.norm(knots.steps[knots.linked], axis=1)
    step_m = max(SAMPLE_M * size_of(knots), lengths_m.sum() / MAX_SAMPLES)
    counts = np.ceil(lengths_m / step_m).astype(np.intp)
    segments = np.arange(len(counts)).repeat(counts)
    shares = (np.arange(len(segments)) - (counts.cumsum() - counts)[segments]) / counts[segments]
    return np.append(segments, segments[-1]), np.append(shares, 1.0)


def _bend_side(curvature: Points, along_m: Points, knots: Knots) -> Points:
    """1 in and near a left bend, and -1 for a right bend. It blends over a few road widths."""
    curvature = blurred(curvature, along_m, knots.width_m, knots.closed)
    least = min(1 / (STRAIGHT_RADIUS_M * size_of(knots)), 0.5 * np.abs(curvature).max())
    bends = np.abs(curvature) > max(least, 1e-6)
    if not bends.any():
        return np.ones(len(curvature))
    period = along_m[-1] if knots.closed else None
    sides = np.interp(along_m, along_m[bends], np.sign(curvature[bends]), period=period)
    return blurred(np.sign(sides), along_m, 2 * knots.width_m, knots.closed)


def _rate(values: Points, along_m: Points, closed: bool) -> Points:
    """The derivative of (n, 3) values per metre along the road."""
    rates: Points = np.gradient(values, along_m, axis=0)
    if closed:
        rates[[0, -1]] = rates[[0, -1]].mean(axis=0)
    return rates
