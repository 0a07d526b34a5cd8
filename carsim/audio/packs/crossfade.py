"""How much of each layer sounds at an RPM and a load."""

import math
from bisect import bisect_right
from collections.abc import Sequence

from carsim.easing import smoothstep


class Crossfade:
    def __init__(self, rpms: Sequence[float], loads: Sequence[str]) -> None:
        self.rpms = tuple(rpms)
        by_rpm = sorted(range(len(rpms)), key=self.rpms.__getitem__)
        # A pack with no layer for one load plays the others.
        self._off = [index for index in by_rpm if loads[index] != "on"] or by_rpm
        self._on = [index for index in by_rpm if loads[index] != "off"] or by_rpm

    def weights(self, rpm: float, load: float) -> dict[int, float]:
        """By the index of each layer that sounds. They add up to 1."""
        weights: dict[int, float] = {}
        for layers, share in ((self._off, 1.0 - load), (self._on, load)):
            for index, weight in self._between(layers, rpm):
                if share * weight > 0.0:
                    weights[index] = weights.get(index, 0.0) + share * weight
        return weights

    def _between(self, layers: list[int], rpm: float) -> tuple[tuple[int, float], ...]:
        above = bisect_right(layers, rpm, key=self.rpms.__getitem__)
        if above in (0, len(layers)):
            return ((layers[max(above - 1, 0)], 1.0),)
        low, high = layers[above - 1], layers[above]
        share = smoothstep(
            math.log(rpm / self.rpms[low]), 0, math.log(self.rpms[high] / self.rpms[low])
        )
        return (low, 1.0 - share), (high, share)
