"""A recorded run's telemetry, as the drive itself would have written it."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from carsim.play.playback import Playback
from carsim.recording.telemetry_file import TelemetryFile
from carsim.sim.telemetry import CarState
from carsim.units import TICK_HZ


def write_telemetry(
    playback: Playback,
    path: Path,
    ticks: tuple[int, int],
    warn: Callable[[str], None],
    advance: Callable[[int], None] = lambda ticks: None,
) -> None:
    """A row for each tick from the first to the last. If it fails, `path` stays as it was."""
    file = TelemetryFile(path)
    try:
        for row in telemetry_rows(playback, ticks, warn, advance):
            file.write(row)
        file.close()
    finally:
        if file.is_open:
            file.discard()


def telemetry_rows(
    playback: Playback,
    ticks: tuple[int, int],
    warn: Callable[[str], None],
    advance: Callable[[int], None] = lambda ticks: None,
    number: int = 0,
) -> Iterator[list[Any]]:
    """The values of `COLUMNS` at each tick, for the car with this number."""
    exact = True
    for tick, cars in playback.frames(*ticks):
        if exact and not (exact := playback.is_exact(tick)):
            warn(
                f"{playback.run.path}: warning: from {tick / TICK_HZ:.2f} s it no longer "
                "simulates as recorded. Such rows are the recorded track, which is less exact."
            )
        state = CarState(cars[number : number + 1].tobytes(), playback.run.gym_at(tick).surfaces)
        yield state.row(playback.inputs_at(tick, number))
        if tick % TICK_HZ == 0:
            advance(TICK_HZ)
