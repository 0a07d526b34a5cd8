"""The `demo` driver: a jump off whatever lies ahead, then a drift, then a stop."""

import struct
from typing import TYPE_CHECKING

from carsim.car.controls import Controls
from carsim.drivers.driver import check_number, check_snapshot
from carsim.units import TICK_S

if TYPE_CHECKING:
    from carsim.sim.simulation import Simulation

RUN_UP_MPS = 26.0
MAX_RUN_UP_S = 10.0
REAL_JUMP_S = 0.5
SETTLE_S = 0.7
FLICK_S = 0.4
DRIFT_S = 4.0
DRIFT_STEER = -1.0
STOPPED_MPS = 0.1

_STATE = struct.Struct("4q?")
_NOT_YET = -1


class Demo:
    """Starts over whenever the car is put somewhere else."""

    stuck = False

    def __init__(self, number: int = 0) -> None:
        self.number = number
        self._placements = -1
        self._began = 0
        self._jumps = 0
        self._landed = _NOT_YET
        self.is_done = False
        """The car has come to its final stop."""

    def controls(self, sim: "Simulation") -> Controls:
        check_number(self.number, sim)
        car = sim.cars[self.number]
        if car["placements"] != self._placements:
            self._placements, self._jumps = int(car["placements"]), int(car["jumps"])
            self._began, self._landed, self.is_done = sim.tick, _NOT_YET, False
        if self._landed == _NOT_YET:
            jumped = car["jumps"] > self._jumps and car["jump_s"] >= REAL_JUMP_S
            gave_up = (sim.tick - self._began) * TICK_S >= MAX_RUN_UP_S and car["grounded"]
            if not (jumped or gave_up):
                return Controls(throttle=1.0 if car["speed_mps"] < RUN_UP_MPS else 0.2)
            self._landed = sim.tick
        holds = sim.tunes[self.number].values["drift.mode"] == "hold"
        controls = _after_landing((sim.tick - self._landed) * TICK_S, holds)
        self.is_done = bool(controls.brake and car["speed_mps"] < STOPPED_MPS)
        return controls

    def snapshot(self) -> bytes:
        return _STATE.pack(self._placements, self._began, self._jumps, self._landed, self.is_done)

    def restore(self, snapshot: bytes) -> None:
        check_snapshot(snapshot, _STATE.size)
        state = _STATE.unpack(snapshot)
        self._placements, self._began, self._jumps, self._landed, self.is_done = state


def _after_landing(elapsed_s: float, holds: bool) -> Controls:
    """In hold mode a drift lasts only while the handbrake is down."""
    if elapsed_s < SETTLE_S:
        return Controls(throttle=0.5)
    if elapsed_s < SETTLE_S + FLICK_S:
        return Controls(handbrake=1.0, steer=DRIFT_STEER)
    if elapsed_s < SETTLE_S + FLICK_S + DRIFT_S:
        return Controls(throttle=1.0, handbrake=float(holds), steer=DRIFT_STEER)
    return Controls(brake=1.0)
