"""The moments of a run at which the first car is suddenly somewhere else."""

from bisect import bisect_right
from collections.abc import Iterable

from carsim.recording.messages import Event

_KINDS = frozenset({"restart", "recover", "put_back", "restore", "set_gym", "reset"})


class Teleports:
    def __init__(self, events: Iterable[Event], last: int) -> None:
        self._ticks = sorted({event.tick for event in events if event.kind in _KINDS})
        self._end = last + 1

    def unbroken(self, tick: int) -> range:
        """The ticks around this one in which the car is never teleported."""
        index = bisect_right(self._ticks, tick)
        end = self._ticks[index] if index < len(self._ticks) else self._end
        return range(self._ticks[index - 1] if index else 0, end)
