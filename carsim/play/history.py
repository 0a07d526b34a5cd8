"""A drive's recent past, tick by tick, in bounded memory."""

from collections import deque
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from carsim.play.lap import Lap
from carsim.play.segment import Segment, Step
from carsim.recording.run import Call
from carsim.sim.snapshot import Snapshot

REWIND_S = 60.0
"""How many seconds a drive in the window can rewind."""
MAX_BYTES = 64_000_000
"""With many cars or moving props, this limit makes the history shorter."""

_OVERHEAD_BYTES = 700
_ONLY_THE_LAST = ("set_tune", "set_tunes", "restore")


@dataclass(frozen=True, eq=False)
class Moment:
    """Everything that determines what a drive does next."""

    sim: Snapshot
    drivers: tuple[tuple[object, bytes], ...]
    """Each driver, with its state."""
    clock: int
    """Ticks since the attempt began."""
    laps: tuple[Lap, ...] = ()


class _Entry(NamedTuple):
    moment: Moment
    """After the step's commands, and before the step."""
    step: Step
    size: int


class History:
    """Stores the whole state at each tick, so that rewinding needs no physics and is smooth."""

    def __init__(self, ticks: int) -> None:
        self._entries: deque[_Entry] = deque()
        self._calls: list[Call] = []
        self._ticks, self._size = ticks, 0

    def __len__(self) -> int:
        return len(self._entries)

    @property
    def newest(self) -> Moment | None:
        return self._entries[-1].moment if self._entries else None

    def add_call(self, call: Call) -> None:
        if self._calls and call[0] == self._calls[-1][0] and call[0] in _ONLY_THE_LAST:
            self._calls.pop()
        self._calls.append(call)

    def add_step(self, moment: Moment, step: Step) -> None:
        size = _OVERHEAD_BYTES + len(moment.sim.cars) + sum(len(s) for _, s in moment.drivers)
        before = self.newest and self.newest.sim.props
        if (props := moment.sim.props) and props is not before:  # snapshots share unchanged props
            shared = before and props.resting is before.resting
            size += len(props.moving) + (0 if shared else len(props.resting))
        if self._calls:
            step, self._calls = step._replace(calls=tuple(self._calls)), []
        self._entries.append(_Entry(moment, step, size))
        self._size += size
        while len(self._entries) > self._ticks or self._size > MAX_BYTES:
            self._size -= self._entries.popleft().size

    def pop(self) -> Moment:
        """Forgets the newest step, and returns the moment before it."""
        entry = self._entries.pop()
        self._size -= entry.size
        return entry.moment

    def cut_after(self, moment: Moment | None) -> None:
        """Forgets every step after the one from `moment`. If that step is gone, it forgets all."""
        while self._entries and self.newest is not moment:
            self.pop()
        self._calls.clear()

    def cars(self, ticks: int) -> list[bytes]:
        """The cars' records before each of the newest steps, oldest first."""
        return [entry.moment.sim.cars for entry in islice(reversed(self._entries), ticks)][::-1]

    def last(self, ticks: int, now: Snapshot, cars: int) -> Segment:
        entries = list(islice(reversed(self._entries), max(ticks, 0)))[::-1]
        if not entries:
            return Segment(now, cars, ())
        steps = [entry.step for entry in entries]
        steps[0] = steps[0]._replace(calls=())  # the start already includes them
        return Segment(entries[0].moment.sim, cars, steps)
