"""How near a track comes to itself: where it folds, where it bridges, and the room beside it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from carsim.errors import InputError
from carsim.world.meshes import Points
from carsim.world.track.curves import Indices, Mask
from carsim.world.track.ribbon import Ribbon

HEADROOM_M = 3.0
"""Between a road and a bridge over it."""
MAX_PAIRS = 20_000_000
_BATCH = 500_000
_DETOUR = 1.5
"""Two places are on different parts of the road if the way by road is this many times longer."""


@dataclass(frozen=True, eq=False)
class TrackClearance:
    """Rows are the left side and the right, and columns are the ribbon's samples."""

    verge_m: Points
    """How far a verge may extend from the edge."""
    slope_m: Points
    """The same for an embankment, which must also stay clear of a road far below."""
    bridge: Mask
    """For each sample, whether another part of the road is under it."""


def clearance_of(ribbon: Ribbon, verge_m: float, slope_m: float) -> TrackClearance:
    """Reduces the wanted widths to what fits. Raises InputError if the road overlaps itself."""
    _check_bends(ribbon)
    width_m, size = ribbon.knots.width_m, ribbon.size
    samples = ribbon.spaced(min(4 / width_m, 20_000 / ribbon.length_m))
    middle, left = ribbon.middle[samples], ribbon.left[samples]
    level_m = ribbon.half_m[samples] * np.hypot(*left[:, :2].T)
    paved = np.flatnonzero(~ribbon.gap[samples])
    room_m = np.full((2, 2, len(samples)), verge_m + slope_m)
    bridge = np.zeros(len(samples))
    reach_m = 2 * (level_m.max() + verge_m) + slope_m
    for one, other in _near_pairs(middle[paved], reach_m):
        one, other = paved[one], paved[other]
        way = middle[other] - middle[one]
        by_road_m = np.abs(ribbon.along_m[samples[one]] - ribbon.along_m[samples[other]])
        if ribbon.closed:
            by_road_m = np.minimum(by_road_m, ribbon.length_m - by_road_m)
        apart = by_road_m > _DETOUR * np.linalg.norm(way, axis=1) + width_m / 2
        one, other, way = one[apart], other[apart], way[apart]
        between_m = np.hypot(*way[:, :2].T) - level_m[one] - level_m[other]
        stacked = np.abs(way[:, 2]) >= HEADROOM_M * size
        _check_overlaps(ribbon, samples[one], samples[other], np.where(stacked, 0.0, between_m))
        side = ((way[:, :2] * left[one, :2]).sum(axis=1) < 0).astype(np.intp)
        np.minimum.at(room_m[0], (side[~stacked], one[~stacked]), between_m[~stacked] / 2)
        below = way[:, 2] < 0
        np.minimum.at(room_m[1], (side[below], one[below]), between_m[below] - verge_m)
        bridge[one[stacked & below & (between_m < 2 * verge_m + size)]] = 1.0

    def spread(values: Points) -> Points:
        return np.interp(ribbon.along_m, ribbon.along_m[samples], values)

    # On the inside of a bend, nothing may reach the bend's centre.
    inward = np.maximum(np.outer([1, -1], ribbon.curvature), 1e-9)
    inside_m = np.maximum(0.9 / inward - ribbon.half_m, 0.0)
    verges_m, slopes_m = (
        np.array([_eased(ribbon, np.minimum(spread(room[s]), inside_m[s])) for s in (0, 1)])
        for room in room_m
    )
    return TrackClearance(np.minimum(verges_m, verge_m), slopes_m, spread(bridge) > 0)


def _eased(ribbon: Ribbon, room_m: Points) -> Points:
    """Smooths the room, only ever downward, until a wall can follow it."""
    laps = (-1, 0, 1) if ribbon.closed else (0,)
    rise_m = 0.15 * np.concatenate([ribbon.along_m + lap * ribbon.length_m for lap in laps])
    room_m = np.tile(np.maximum(room_m, 0.0), len(laps))
    onward = np.minimum.accumulate(room_m - rise_m) + rise_m
    back = np.minimum.accumulate((room_m + rise_m)[::-1])[::-1] - rise_m
    eased: Points = np.maximum(np.minimum(onward, back), 0).reshape(len(laps), -1)[len(laps) // 2]
    return eased


def _check_bends(ribbon: Ribbon) -> None:
    fold = np.abs(ribbon.curvature) * ribbon.half_m * np.hypot(*ribbon.left[:, :2].T)
    if fold.max() < 1.0:
        return
    first = int(np.argmax(fold >= 1.0))
    near = slice(first, int(ribbon.sample_at(ribbon.along_m[first] + ribbon.knots.width_m)) + 1)
    worst = first + int(fold[near].argmax())
    raise InputError(
        f"the road folds over itself at {ribbon.knots.name(ribbon.index[worst])}: it bends with a "
        f"radius of {1 / abs(ribbon.curvature[worst]):.2g} m there, which is less than half of its "
        f"width of {2 * ribbon.half_m[worst]:.3g} m. Spread the points out, narrow the road, "
        'or raise "smooth_m".'
    )


def _check_overlaps(ribbon: Ribbon, one: Indices, other: Indices, between_m: Points) -> None:
    overlaps = np.flatnonzero(between_m < -0.02 * ribbon.knots.width_m)
    if not ribbon.closed:
        # The two ends may meet, since the road stops short at each.
        ends_m = ribbon.length_m - np.abs(ribbon.along_m[one] - ribbon.along_m[other])[overlaps]
        overlaps = overlaps[ends_m > 2 * ribbon.half_m.max()]
    if len(overlaps):
        worst = overlaps[between_m[overlaps].argmin()]
        first, second = map(ribbon.knots.name, sorted(ribbon.index[[one[worst], other[worst]]]))
        raise InputError(
            f"the road folds over itself: near {second} it runs into the part near {first}. "
            f"Move them apart, or make a bridge by raising one {HEADROOM_M * ribbon.size:.2g} m "
            "or more above the other."
        )


def _near_pairs(places: Points, reach_m: float) -> Iterator[tuple[Indices, Indices]]:
    """Batches with every pair within horizontal reach, in both orders, and some extra pairs."""
    cells = ((places[:, :2] - places[:, :2].min(axis=0)) // reach_m).astype(np.intp)
    stride = cells[:, 1].max() + 3
    keys = cells[:, 0] * stride + cells[:, 1]
    order = np.argsort(keys, kind="stable")
    around = np.add.outer(np.array([0, -1, 1]) * stride, [0, -1, 1]).reshape(-1, 1) + keys
    firsts = np.searchsorted(keys[order], around)
    all_counts = np.searchsorted(keys[order], around, "right") - firsts
    if all_counts.sum() > MAX_PAIRS:
        raise InputError("its points wind over the same ground too often. Spread them out.")
    for first, counts in zip(firsts, all_counts, strict=True):
        for some in np.array_split(np.arange(len(keys)), counts.sum() // _BATCH + 1):
            one, starts = some.repeat(counts[some]), counts[some].cumsum() - counts[some]
            yield one, order[np.arange(len(one)) + (first[some] - starts).repeat(counts[some])]
