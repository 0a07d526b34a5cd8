"""Drives a recorded run again with another tune."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

from carsim.drivers.driver import Driver
from carsim.errors import InputError
from carsim.play.drive import Drive
from carsim.play.ghost import recorded_line
from carsim.play.playback import Playback
from carsim.play.segment import Retune, Segment
from carsim.recording.run import repeat
from carsim.sim.simulation import Simulation
from carsim.units import TICK_HZ


class Redrive(NamedTuple):
    drive: Drive
    """Its clock matches the original's, so a Ghost of the original stays in time with it."""
    ticks: int
    steps: Iterator[None]
    """Takes one tick each time that it is advanced."""


@contextmanager
def redrive(
    playback: Playback,
    retune: Retune,
    first: int = 0,
    last: int | None = None,
    *,
    follow: bool = False,
    **options: Any,
) -> Iterator[Redrive]:
    """Drives again from the recorded state at `first`. It takes Drive's options, such as `record`.

    The recorded inputs drive the car. With `follow`, the autopilot follows the recorded line at the
    recorded speeds instead.
    """
    last = playback.ticks if last is None else last
    segment, clock = playback.segment(first, last).retuned(retune), playback.clock_at(first)
    driver = _follower(playback, first, last) if follow else None
    ticks = min(max(playback.clock_at(last) - clock, 0), last - first) if follow else last - first
    with (
        _simulation(segment) as sim,
        Drive(sim, driver=driver, taken_over_at=clock, **options) as drive,
    ):
        yield Redrive(drive, ticks, islice(_steps(drive, segment), ticks))


def _simulation(segment: Segment) -> Simulation:
    start = segment.start
    if start.tick:
        return segment.simulation()
    # At the very start the car settles on its new springs, as it would in a run with this tune.
    cars = [start.own_tunes.get(number) for number in range(segment.cars)]
    return Simulation(start.gym, start.tune, seed=start.seed, start=start.start, cars=cars)


def _steps(drive: Drive, segment: Segment) -> Iterator[None]:
    for step in segment.steps:
        calls = step.calls
        if calls and drive.driver is not None:  # the autopilot drives, so skip teleports
            calls = tuple(call for call in calls if call[0] in ("set_tune", "set_tunes", "set_gym"))
        repeat(drive.sim, calls)
        drive.tick(*step.controls)
        yield


def _follower(playback: Playback, first: int, last: int) -> Driver:
    from carsim.drivers.autopilot import Autopilot
    from carsim.drivers.line import has_length, line_through

    run = playback.run
    for command in run.commands:
        if command.name == "restart" and first < command.tick <= last:
            raise InputError(
                f"{run.path}: it restarts at {command.tick / TICK_HZ:.2f} s, so there is no single "
                "line to follow. Choose a time range before or after that."
            )
    line = recorded_line(run, first, last)
    if not has_length(line.position):
        raise InputError(f"{run.path}: the car hardly moves, so there is no line to follow.")
    return Autopilot(line=line_through(line.position, line.speed_mps))
