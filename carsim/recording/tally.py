"""What a run's blocks add up to: the laps that stand, and the car that drove."""

from collections import defaultdict
from collections.abc import Iterable

from carsim.recording.block import Head
from carsim.recording.messages import Event


class Tally:
    def __init__(self) -> None:
        self._earlier: list[Event] = []
        self._laps: list[tuple[int, Event]] = []
        """Of the present attempt, each with the time on its clock."""
        self._driven_m: defaultdict[str, float] = defaultdict(float)
        self._distance_m = 0.0

    @property
    def laps(self) -> list[Event]:
        """Void ones too, but none that was rewound."""
        return [*self._earlier, *(lap for _, lap in self._laps)]

    @property
    def laps_s(self) -> list[float]:
        return [lap.size for lap in self.laps if not lap.text]

    @property
    def car(self) -> str:
        return max(self._driven_m, key=self._driven_m.__getitem__, default="")

    def add_block(self, head: Head, car: str, events: Iterable[Event], *, restarted: bool) -> None:
        """`car` is the first car's name at the keyframe, which follows a restart if `restarted`."""
        self._driven_m[car] += head.distance_m - self._distance_m
        self._distance_m = head.distance_m
        if restarted:
            self._earlier, self._laps = self.laps, []
        while self._laps and self._laps[-1][0] > head.clock:
            self._laps.pop()
        for event in events:
            if event.kind == "lap":
                self._laps.append((head.clock + event.tick - head.first, event))
