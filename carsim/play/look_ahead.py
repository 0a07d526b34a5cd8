"""Latency compensation: the cars as they will be when a slow display shows them."""

from typing import Self

import numpy as np

from carsim.car.controls import NAMES, Controls
from carsim.compiler import Records
from carsim.errors import InputError
from carsim.play.pacing import MAX_AHEAD_MS
from carsim.recording.run import simulation_at
from carsim.sim.simulation import Simulation
from carsim.sim.state import CAR
from carsim.units import TICK_HZ


class LookAhead:
    """Runs ahead in a simulation of its own, so the real one's digests don't change."""

    def __init__(self, sim: Simulation) -> None:
        self._real = sim
        self._ahead = simulation_at(sim.snapshot(), len(sim.cars))

    def predict(self, ahead_ms: float) -> tuple[Records, Records]:
        """The cars one tick before that time and at it, for a frame to interpolate between.

        Every car holds its last controls. The prediction stops if the first car crashes, so that
        the player never sees it put back before the real crash.
        """
        if not 0.0 <= ahead_ms <= MAX_AHEAD_MS:
            raise InputError(
                f"The display's delay must be from 0 to {MAX_AHEAD_MS:g} ms, not {ahead_ms:g}."
            )
        sim = self._ahead
        sim.restore(self._real.snapshot())
        held = [Controls._make(row) for row in sim.cars[list(NAMES)].tolist()]
        memory, crashed = sim.cars.view(np.uint8), sim.cars["crashed"]
        before = memory.copy()
        for _ in range(round(ahead_ms * TICK_HZ / 1000)):
            before = memory.copy()
            if crashed[0]:
                break
            sim.step(*held)
        return before.view(CAR), memory.copy().view(CAR)

    @property
    def props(self) -> Records:
        """As the last prediction left them."""
        return self._ahead.prop_states.copy()

    def close(self) -> None:
        self._ahead.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
