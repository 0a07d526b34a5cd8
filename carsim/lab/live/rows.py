"""A metric as the panel shows it, and the order in which they are listed."""

from collections.abc import Iterable
from typing import NamedTuple

from carsim.lab.manoeuvre import Reading
from carsim.lab.measurement import Metric

SMALL_STEPS = 20
"""A value within this many of its last digit from 0 is small: doubling it is no great change."""


class MetricRow(NamedTuple):
    metric: Metric
    reading: Reading | None = None
    """None until it has been measured."""
    saved: Reading | None = None
    """The saved tune's."""
    is_stale: bool = True
    """`reading` is of an earlier tune."""
    speed_mps: float | None = None
    """Of its manoeuvre, if that has a set one. A slow car gets a lower speed."""
    saved_speed_mps: float | None = None

    @property
    def change(self) -> float | None:
        """Since the saved tune, between the numbers as they are shown. None unless both exist."""
        if not (isinstance(self.reading, float) and isinstance(self.saved, float)):
            return None
        decimals = self.metric.decimals
        return round(round(self.reading, decimals) - round(self.saved, decimals), decimals)

    @property
    def movement(self) -> float:
        """The size of the change, from 0 to 1. Gaining or losing its number counts as 1."""
        if self.reading is None or self.saved is None:
            return 0.0
        if isinstance(self.reading, str) or isinstance(self.saved, str):
            return float(isinstance(self.reading, str) != isinstance(self.saved, str))
        size = max(size_of(self.metric, self.reading), abs(self.saved))
        return min(abs(self.change or 0.0) / size, 1.0)


def size_of(metric: Metric, value: float) -> float:
    """What a change of this value is compared with."""
    return max(abs(value), SMALL_STEPS * 10.0**-metric.decimals)


def most_moved(rows: Iterable[MetricRow]) -> list[str]:
    """The names of those that have changed, the largest change first."""
    moved = sorted((row for row in rows if row.movement), key=lambda row: -row.movement)
    return [row.metric.name for row in moved]
