"""Predicts the cars and props once a frame, to make up for a display's latency."""

import numpy as np

from carsim.play.look_ahead import LookAhead
from carsim.render.interpolation import Cars, Props
from carsim.render.space import Vector
from carsim.sim.simulation import Simulation
from carsim.units import TICK_HZ

COUNTERS = ("jumps", "bottom_outs", "impacts_mps")


class LatencyPrediction:
    def __init__(self, sim: Simulation) -> None:
        self._sim = sim
        self._look_ahead: LookAhead | None = None
        self._foreseen: dict[tuple[int, int], Vector] = {}
        """The first car's and the props' counters, by predicted tick and starting tick."""

    def predict(self, ahead_ms: float) -> tuple[Cars, Cars, Props]:
        """The cars one tick before that time and at it, and the props at it.

        One prediction may include a landing that the next one lacks. So a counter never decreases
        until the real car has passed that tick. Otherwise the landing would be heard and felt
        twice.
        """
        self._look_ahead = self._look_ahead or LookAhead(self._sim)
        before, cars = self._look_ahead.predict(ahead_ms)
        now = self._sim.tick
        until = now + round(ahead_ms * TICK_HZ / 1000)
        props = self._look_ahead.props
        counters = np.append(cars[list(COUNTERS)][0].tolist(), props["impacts_mps"])
        self._foreseen = {
            key: each
            for key, each in self._foreseen.items()
            if key[0] >= now and len(each) == len(counters)
        }
        self._foreseen[until, now] = counters
        highest = np.max(list(self._foreseen.values()), axis=0)
        for name, value in zip(COUNTERS, highest, strict=False):
            cars[name][0] = value
        props["impacts_mps"] = highest[len(COUNTERS) :]
        return before, cars, props

    def forget(self) -> None:
        """Call it when time has jumped."""
        self._foreseen = {}

    def close(self) -> None:
        if self._look_ahead is not None:
            self._look_ahead.close()
