"""What tuning and what-if need from a drive or a replay."""

from collections.abc import Hashable
from typing import Protocol

from carsim.compiler import Records
from carsim.play.segment import Segment


class TuningTarget(Protocol):
    @property
    def halted(self) -> bool:
        """Whether time stands still."""

    @property
    def paused(self) -> bool:
        """Whether the user has stopped it, with something behind for a what-if."""

    @property
    def moment(self) -> Hashable:
        """It differs whenever `recent` would."""

    @property
    def gravity_mps2(self) -> float:
        """The gym's."""

    def pause(self) -> None: ...

    def recent(self, seconds: float) -> Segment:
        """The way to this moment."""

    def recent_cars(self, seconds: float) -> Records:
        """The first car at each tick of that way."""
