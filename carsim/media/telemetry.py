"""A recorded run's telemetry, as the drive itself would have written it."""

from collections.abc import Callable
from pathlib import Path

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
    file, exact = TelemetryFile(path), True
    try:
        for tick, cars in playback.frames(*ticks):
            if exact and not (exact := playback.is_exact(tick)):
                warn(
                    f"{playback.run.path}: warning: from {tick / TICK_HZ:.2f} s it no longer "
                    "simulates as recorded. Such rows are the recorded track, which is less exact."
                )
            state = CarState(cars[:1].tobytes(), playback.run.gym_at(tick).surfaces)
            file.write(state.row(playback.inputs_at(tick)))
            if tick % TICK_HZ == 0:
                advance(TICK_HZ)
        file.close()
    finally:
        if file.is_open:
            file.discard()
