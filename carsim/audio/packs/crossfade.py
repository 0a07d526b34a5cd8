"""How much of each layer sounds at an RPM and a load."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from types import MappingProxyType

from carsim.audio.curves import CURVES, Points, value_at
from carsim.easing import smoothstep

LOADS = MappingProxyType({"off": 0.0, "mid": 0.5, "on": 1.0, "both": None})
FAR_OCTAVES = (0.15, 0.6)
"""A middle-load layer fades out when it is this much further from the RPM than the others."""
SAME_RPM = 1.15
"""A stacked layer plays together with the first stack's layers within this ratio of its RPM."""

Weights = dict[int, float]


def stack_numbers(rpms: Sequence[float], loads: Sequence[str | float | None]) -> list[int]:
    """For each layer, how many earlier ones have its RPM and its load."""
    seen: Counter[tuple[float, float | None]] = Counter()
    numbers = []
    for place in zip(rpms, map(_as_number, loads), strict=True):
        numbers.append(seen[place])
        seen[place] += 1
    return numbers


class Crossfade:
    """Layers with the same key in `stacks` fade into each other. Different stacks play together.

    The first stack always plays. Any other plays only over the RPMs and loads that it has layers
    for. A load of None or "both" means any load.
    """

    def __init__(
        self,
        rpms: Sequence[float],
        loads: Sequence[str | float | None],
        curve: Points = (),
        stacks: Sequence[Hashable] | None = None,
    ) -> None:
        self.rpms = tuple(rpms)
        self.loads = tuple(map(_as_number, loads))
        keys = stack_numbers(rpms, loads) if stacks is None else stacks
        by_rpm = sorted(range(len(rpms)), key=self.rpms.__getitem__)
        members = [[i for i in by_rpm if keys[i] == key] for key in dict.fromkeys(keys)]
        curve = curve or CURVES["crossfade"].default
        self._first = _Stack(members[0], self.rpms, self.loads, curve)
        self._others = [
            (_Stack(layers, self.rpms, self.loads, curve), self._beside(layers, members[0]))
            for layers in members[1:]
        ]

    def weights(self, rpm: float, load: float) -> Weights:
        """The weight of each audible layer, by index. A whole stack's weights add up to 1."""
        first = self._first.weights(rpm, load)
        weights = dict(first)
        for stack, beside in self._others:
            if share := sum(weight for index, weight in first.items() if index in beside):
                weights |= {i: share * weight for i, weight in stack.weights(rpm, load).items()}
        return weights

    def _beside(self, layers: list[int], first: list[int]) -> set[int]:
        """The layers of the first stack with which these sound."""
        beside = set()
        for load in {self.loads[index] for index in layers}:
            rpms = [self.rpms[index] for index in layers if self.loads[index] == load]
            alike = [i for i in first if load is None or self.loads[i] in (load, None)] or first
            beside |= {i for i in alike if rpms[0] / SAME_RPM < self.rpms[i] < rpms[-1] * SAME_RPM}
            beside.add(min(alike, key=lambda i: abs(math.log(self.rpms[i] / rpms[0]))))
        return beside


class _Stack:
    """A row of layers for each load. It fades along the rows by RPM, and between them by load."""

    def __init__(
        self,
        by_rpm: list[int],
        rpms: Sequence[float],
        loads: Sequence[float | None],
        curve: Points,
    ) -> None:
        self._rpms, self._curve = rpms, curve
        levels = {load for index in by_rpm if (load := loads[index]) is not None}
        if any(loads[index] is None for index in by_rpm):
            levels |= {0.0, 1.0}
        self._levels = sorted(levels)
        self._rows = [[i for i in by_rpm if loads[i] in (level, None)] for level in self._levels]

    def weights(self, rpm: float, load: float) -> Weights:
        weights: Weights = {}
        rpm = max(rpm, 1.0)
        for row, share in self._row_shares(rpm, load):
            for index, weight in self._along(self._rows[row], rpm):
                if share * weight > 0.0:
                    weights[index] = weights.get(index, 0.0) + share * weight
        return weights

    def _row_shares(self, rpm: float, load: float) -> Iterator[tuple[int, float]]:
        levels = self._levels
        above = bisect_right(levels, load)
        if above in (0, len(levels)):
            yield max(above - 1, 0), 1.0
            return
        uppers = list(self._nearest(range(above, len(levels)), rpm))
        for low, low_share in self._nearest(range(above - 1, -1, -1), rpm):
            for high, high_share in uppers:
                way = (load - levels[low]) / (levels[high] - levels[low])
                yield low, low_share * high_share * (1.0 - way)
                yield high, low_share * high_share * way

    def _nearest(self, rows: Iterable[int], rpm: float) -> Iterator[tuple[int, float]]:
        """Weights for these rows.

        The first is used, and the next ones where it has no layer near `rpm`.
        """
        left, last = 1.0, len(self._rows) - 1
        for row in rows:
            gone = 0.0
            if 0 < row < last:
                usual = max(self._octaves_from(0, rpm), self._octaves_from(last, rpm))
                gone = smoothstep(self._octaves_from(row, rpm) - usual, *FAR_OCTAVES)
            yield row, left * (1.0 - gone)
            if not (left := left * gone):
                return

    def _octaves_from(self, row: int, rpm: float) -> float:
        return min(abs(math.log2(rpm / self._rpms[i])) for i in self._around(self._rows[row], rpm))

    def _around(self, layers: list[int], rpm: float) -> list[int]:
        above = bisect_right(layers, rpm, key=self._rpms.__getitem__)
        return layers[max(above - 1, 0) : above + 1]

    def _along(self, layers: list[int], rpm: float) -> tuple[tuple[int, float], ...]:
        low, *higher = self._around(layers, rpm)
        if not higher:
            return ((low, 1.0),)
        high, low_rpm = higher[0], self._rpms[low]
        way = math.log(rpm / low_rpm) / math.log(self._rpms[high] / low_rpm)
        share = value_at(self._curve, way)
        return (low, 1.0 - share), (high, share)


def _as_number(load: str | float | None) -> float | None:
    return LOADS[load] if isinstance(load, str) else load
