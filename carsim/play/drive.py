"""A drive: one simulation, whoever drives it, and its telemetry."""

from pathlib import Path
from types import TracebackType
from typing import Self

from carsim.car.controls import LOWEST, Controls
from carsim.drivers.driver import Driver
from carsim.recording.telemetry_file import TelemetryFile
from carsim.sim.simulation import Simulation

_RELEASED = Controls()


class Drive:
    """Use it in a `with` block: the telemetry file appears when the block ends, however it ends."""

    def __init__(
        self, sim: Simulation, *, driver: Driver | None = None, csv: Path | None = None
    ) -> None:
        self.sim = sim
        self.driver = driver
        self._telemetry = None if csv is None else TelemetryFile(csv)
        self._held = _RELEASED
        self._written_tick: int | None = None

    def tick(self, controls: Controls = _RELEASED) -> None:
        """Advances one tick. The driver, if there is one, overrides `controls`."""
        if self.driver is not None:
            controls = self.driver.controls(self.sim)
        if self._telemetry is None:
            self.sim.step(controls)
            return
        # Written after the step, which may refuse the controls.
        tick, before = self.sim.tick, self.sim.state
        self.sim.step(controls)
        self._held = _clamped(controls)
        self._telemetry.write(before.row(self._held))
        self._written_tick = tick

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        telemetry = self._telemetry
        if telemetry is None or not telemetry.is_open:
            return
        if error is not None and self._written_tick is None:
            telemetry.discard()  # a drive that never began must not replace an earlier file
            return
        try:
            # An interruption between a step and its row would otherwise leave a gap.
            if error is None or self.sim.tick - 1 == self._written_tick:
                telemetry.write(self.sim.state.row(self._next_controls(error is None)))
        finally:
            telemetry.close()

    def _next_controls(self, ask_driver: bool) -> Controls:
        if ask_driver and self.driver is not None:
            return _clamped(self.driver.controls(self.sim))
        return self._held


def _clamped(controls: Controls) -> Controls:
    """As the simulation applies them, so that the telemetry is a valid input file."""
    return Controls._make(
        [min(max(float(value), low), 1.0) for value, low in zip(controls, LOWEST, strict=True)]
    )
