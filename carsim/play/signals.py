"""The race events that have a sound. Each has a counter, which only increases."""

from carsim.play.frame_state import SIGNALS


class Signals:
    def __init__(self) -> None:
        self._counts = dict.fromkeys(SIGNALS, 0)

    @property
    def counts(self) -> tuple[int, ...]:
        return tuple(self._counts.values())

    def give(self, name: str) -> None:
        self._counts[name] += 1
