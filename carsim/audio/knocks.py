"""What the player hears of the props: their knocks, summed by kind and weight for each ear."""

import math
from bisect import bisect
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from carsim.audio.rivals import gains_from
from carsim.world.gym import Prop

KINDS = ("box", "barrel", "cone", "ball")
"""Any other kind of prop sounds like the first."""
WEIGHTS_KG = (8.0, 80.0)
"""The boundaries between light, medium and heavy props, which differ in pitch."""
SUMS_SHAPE = (len(KINDS), len(WEIGHTS_KG) + 1, 2)
SOFTEST_MPS = 0.5
HARD_MPS = 6.0
LOUDEST_KG = 40.0

KnockSums = NDArray[np.float64]
"""Running sums of squared gains, of SUMS_SHAPE. Code that reads rarely still misses no knock."""


class KnockListener:
    """Listens from one car. Its sums never decrease, even in a rewind."""

    def __init__(self) -> None:
        self._sums = np.zeros(SUMS_SHAPE)
        self._props: Sequence[Prop] = ()
        self._impacts_mps = np.zeros(0)
        self._placements = 0

    def hear(self, props: Sequence[Prop], states: NDArray[np.void], car: np.void) -> KnockSums:
        """Adds the knocks since the last call. It adds none if the car was teleported."""
        before, self._impacts_mps = self._impacts_mps, states["impacts_mps"].copy()
        unbroken = props is self._props and car["placements"] == self._placements
        self._props, self._placements = props, int(car["placements"])
        if unbroken and len(before) == len(states) == len(props):
            knocks_mps = self._impacts_mps - before
            for number in np.flatnonzero(knocks_mps > SOFTEST_MPS).tolist():
                offset = states["position"][number] - car["position"]
                self._add(props[number], gains_from(offset, car, _force(knocks_mps[number])))
        return self._sums.copy()

    def _add(self, prop: Prop, gains: tuple[float, float]) -> None:
        kind = KINDS.index(prop.kind) if prop.kind in KINDS else 0
        heft = min(prop.mass_kg / LOUDEST_KG, 1.0) ** 0.2
        power = np.nan_to_num(np.square(gains)) * heft**2
        self._sums[kind, bisect(WEIGHTS_KG, prop.mass_kg)] += power


def _force(knock_mps: float) -> float:
    return 1.0 - math.exp(-knock_mps / HARD_MPS)
