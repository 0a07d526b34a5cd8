"""Smooth curves through knots.

Segment i runs from knot i to the next, and the last segment runs back to the first knot. `linked`
says which segments are part of the curve. A gap is not, and neither is the last segment of an open
curve.
"""

import numpy as np
from numpy.typing import NDArray

from carsim.world.meshes import Points

Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

_SWEEPS = 56
"""Iterations of the spline solver. Each halves the error."""
_BULGE = 4 / 27
"""How far a slope of 1 at one end lifts a cubic of length 1."""


def spline_slopes(values: Points, spans: Points, linked: Mask) -> Points:
    """The slopes at the knots of a cubic spline, whose curvature never jumps.

    With d a segment's mean slope and h its span, a knot's slope m is the one for which the
    (2 m + m_neighbour - 3 d) / h of its two segments add up to 0.
    """
    chords = (np.roll(values, -1) - values) / spans
    after, before = linked / spans, np.roll(linked / spans, 1)
    pull = 3 * (after * chords + before * np.roll(chords, 1))
    weight, slopes = np.maximum(2 * (after + before), 1e-300), np.zeros(len(values))
    for _ in range(_SWEEPS):
        slopes = (pull - after * np.roll(slopes, -1) - before * np.roll(slopes, 1)) / weight
    return slopes


def steady_slopes(values: Points, spans: Points, linked: Mask, slack: float = 0.0) -> Points:
    """Like `spline_slopes`, but limited so that the curve overshoots no knot by more than `slack`.

    The curve is flat between equal values. At each end it is a parabola, which is steepest there.
    """
    slopes = spline_slopes(values, spans, linked)
    after = (np.roll(values, -1) - values) / spans
    before, follows = np.roll(after, 1), np.roll(linked, 1)
    most = 3 * np.minimum(np.abs(before), np.abs(after)) * (before * after > 0) * np.sign(after)
    held = _between_zero_and(slopes, most)
    overshoot = np.abs(slopes - held) * np.maximum(spans, np.roll(spans, 1)) * _BULGE
    slopes = np.where((overshoot > slack) | (before * after == 0), held, slopes)
    first, last = linked & ~follows, follows & ~linked
    leaving = np.where(np.roll(last, -1), after, 2 * after - np.roll(slopes, -1))
    arriving = np.where(np.roll(first, 1), before, 2 * before - np.roll(slopes, 1))
    slopes = np.where(first, _between_zero_and(leaving, 3 * after), slopes)
    return np.where(last, _between_zero_and(arriving, 3 * before), slopes)


def cubic(
    values: Points, slopes: Points, spans: Points, segments: Indices, shares: Points
) -> tuple[Points, Points]:
    """The value and the slope at a share of the way along each of these segments."""
    following, span = (segments + 1) % len(values), spans[segments]
    chord = (values[following] - values[segments]) / span
    first, last = slopes[segments], slopes[following]
    second, third = 3 * chord - 2 * first - last, first + last - 2 * chord
    return (
        values[segments] + span * shares * (first + shares * (second + shares * third)),
        first + shares * (2 * second + 3 * shares * third),
    )


def knot_spans(steps: Points, linked: Mask) -> Points:
    """Each segment's length, stretched next to a sharp turn (Foley-Nielson parameterisation).

    Plain lengths would make a long straight swing wide before a short corner.
    """
    way = steps[:, 0] + 1j * steps[:, 1]
    lengths = np.maximum(np.abs(way), 1e-9)
    turns = np.minimum(np.abs(np.angle(way * np.roll(way, 1).conj())), np.pi / 2)
    # Where the points follow a curve closely, plain lengths are the better guide.
    turns *= np.minimum(turns / (np.pi / 4), 1) ** 2 * (linked & np.roll(linked, 1))
    before, after = np.roll(lengths, 1), np.roll(lengths, -1)
    extra = turns * before / (before + lengths) + np.roll(turns, -1) * after / (after + lengths)
    spans: Points = lengths * (1 + 1.5 * extra)
    return spans


def blurred(values: Points, along_m: Points, reach_m: float, closed: bool) -> Points:
    """A Gaussian blur with the standard deviation `reach_m`.

    A closed line's last value repeats its first. An open line keeps its ends, and its slope there.
    """
    length_m = along_m[-1]
    reach_m = min(reach_m, length_m / 5)
    count = int(min(np.ceil(8 * length_m / reach_m), 1e6))
    even_m = np.linspace(0.0, length_m, count + 1)
    half = int(np.ceil(4 * reach_m * count / length_m))
    weights = np.exp(-0.5 * (np.arange(-half, half + 1) * length_m / count / reach_m) ** 2)
    even = np.interp(even_m, along_m, values)
    if closed:
        padded = np.pad(even[:-1], (half, half + 1), "wrap")
    else:
        padded = np.pad(even, half, "reflect", reflect_type="odd")
    smooth = np.convolve(padded, weights / weights.sum(), "valid")
    # Interpolate with a cubic, so that there are no corners between the even samples.
    spans = np.full(count + 1, length_m / count)
    slopes = np.gradient(smooth, spans[0])
    if closed:
        slopes[[0, -1]] = slopes[[0, -1]].mean()
    places = along_m / spans[0]
    segments = np.minimum(places.astype(np.intp), count - 1)
    return cubic(smooth, slopes, spans, segments, places - segments)[0]


def widened(values: Points, along_m: Points, reach_m: float, closed: bool) -> Points:
    """The greatest value within `reach_m`, or a little further."""
    cells = (along_m * (4 / reach_m)).astype(np.intp)
    peaks = np.full(cells[-1] + 1, -np.inf)
    np.maximum.at(peaks, cells, values)
    padded = np.pad(peaks, 5, "wrap" if closed else "edge")
    most: Points = np.lib.stride_tricks.sliding_window_view(padded, 11).max(axis=1)[cells]
    return most


def _between_zero_and(values: Points, limits: Points) -> Points:
    return np.clip(values, np.minimum(limits, 0), np.maximum(limits, 0))
