"""The task: as many checkpoints as possible, or one lap, before the time is up or a crash."""

import time
from collections.abc import Callable

from carsim.car.controls import Controls
from carsim.drivers.built_in import make_driver
from carsim.drivers.checkpoints import crash_of
from carsim.lab.study.participant_session import ParticipantSession
from carsim.lab.study.record import Pass
from carsim.play.drive import Drive
from carsim.units import TICK_HZ

STUCK = "Got stuck"
SAVE_EVERY_S = 2.0
"""How often a model driver's results are saved.

Rewriting a large study takes longer than a pass.
"""


class Attempt:
    def __init__(self, drive: Drive, seconds: float, *, one_lap: bool = False) -> None:
        self.sim, self.car = drive.sim, drive.sim.cars[0]
        self.crash = ""
        self.lap_s: float | None = None
        self._one_lap = one_lap
        self._drive, self._ticks, self._limit = drive, 0, round(seconds * TICK_HZ)

    @property
    def is_over(self) -> bool:
        return bool(self.crash or self.lap_s) or self._ticks >= self._limit

    @property
    def left_s(self) -> float:
        return (self._limit - self._ticks) / TICK_HZ

    @property
    def result(self) -> Pass:
        score, seconds = int(self.car["checkpoints"]), round(self._ticks / TICK_HZ, 3)
        return Pass(score=score, seconds=seconds, crash=self.crash, lap_s=self.lap_s)

    def tick(self, controls: Controls) -> None:
        drive = self._drive
        drive.tick(controls)
        self._ticks += 1
        self.crash = STUCK if drive.driver and drive.driver.stuck else crash_of(self.car)
        if self._one_lap and drive.laps and not self.crash:
            lap = drive.laps[-1]
            if not lap.void:
                self.lap_s = round(lap.time_s, 3)
            elif self.sim.course and not self.sim.course.closed:
                self.crash = lap.void.capitalize()  # a stage has no next lap


def drive_unattended(session: ParticipantSession, advance: Callable[[], None]) -> None:
    """Drives the rest of a session with its built-in driver, which needs no practice."""
    saved_at = time.monotonic()
    while not session.is_done:
        result, is_last = _model_pass(session), session.turn + 1 == session.design.turns
        if is_last or time.monotonic() - saved_at >= SAVE_EVERY_S:
            session.add(result)
            saved_at = time.monotonic()
        else:
            session.hold(result)
        advance()


def _model_pass(session: ParticipantSession) -> Pass:
    driver, released = make_driver(session.player.driver), Controls()
    with session.simulation() as sim, Drive(sim, driver=driver) as drive:
        attempt = Attempt(drive, session.design.seconds, one_lap=session.design.by_lap_time)
        while not attempt.is_over:
            attempt.tick(released)
        return attempt.result
