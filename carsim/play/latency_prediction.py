"""Predicts the cars once a frame, to make up for a display's latency."""

from carsim.play.look_ahead import LookAhead
from carsim.render.interpolation import Cars
from carsim.sim.simulation import Simulation
from carsim.units import TICK_HZ

COUNTERS = ("jumps", "bottom_outs", "impacts_mps")


class LatencyPrediction:
    def __init__(self, sim: Simulation) -> None:
        self._sim = sim
        self._look_ahead: LookAhead | None = None
        self._foreseen: dict[tuple[int, int], tuple[float, ...]] = {}
        """The first car's counters, by the tick that was predicted and the one it was seen from."""

    def predict(self, ahead_ms: float) -> tuple[Cars, Cars]:
        """The cars a tick before that time and at it.

        One prediction may have a landing that the next lacks. So a counter doesn't fall until the
        real car has passed that tick, or the landing would be heard and felt twice.
        """
        self._look_ahead = self._look_ahead or LookAhead(self._sim)
        before, cars = self._look_ahead.predict(ahead_ms)
        now = self._sim.tick
        until = now + round(ahead_ms * TICK_HZ / 1000)
        self._foreseen = {key: each for key, each in self._foreseen.items() if key[0] >= now}
        self._foreseen[until, now] = cars[list(COUNTERS)][0].tolist()
        for index, name in enumerate(COUNTERS):
            cars[name][0] = max(counters[index] for counters in self._foreseen.values())
        return before, cars

    def forget(self) -> None:
        """Call it when time has jumped."""
        self._foreseen = {}

    def close(self) -> None:
        if self._look_ahead is not None:
            self._look_ahead.close()
