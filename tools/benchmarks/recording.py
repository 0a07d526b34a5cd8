"""What recording costs, and how quickly an hour on the road opens, seeks and verifies."""

import random
import time
import tracemalloc
from collections.abc import Callable
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from mcap.writer import Writer

from benchmarks.tick import STEERING, TICKS
from benchmarks.timing import best_us, paired_us, row
from carsim import Controls, Simulation, Start
from carsim.drivers.built_in import make_driver
from carsim.play.drive import Drive
from carsim.play.playback import Playback
from carsim.recording.block import BLOCK_TICKS
from carsim.recording.chunks import ChunkFile
from carsim.recording.container import McapStream, Packer
from carsim.recording.library import Library
from carsim.recording.verify import verify
from carsim.recording.writer import definitions
from carsim.units import TICK_HZ

MINUTE = 60 * TICK_HZ
SEEKS = 50


def measure() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        _tick(folder)
        _writers(folder)
        _restart(folder)
        _memory(folder)
        _hour(folder / "hour.mcap")


def _tick(folder: Path) -> None:
    for label, make in (("slalom", _slalom), ("autopilot on the road", _autopilot)):
        with ExitStack() as stack:
            bare, recorded = make(None, stack), make(folder / f"{label}.mcap", stack)
            time_us, ratio = paired_us(bare, recorded, TICKS, rounds=150)
        row(label, time_us, "µs a tick", 1.0)
        row(f"{label}, recorded", ratio * time_us, "µs a tick", ratio)


def _slalom(record: Path | None, stack: ExitStack) -> Callable[[], None]:
    sim = stack.enter_context(Simulation("flat", start=Start(velocity=(20, 0, 0))))
    drive = stack.enter_context(Drive(sim, record=record))

    def job() -> None:
        for steer in STEERING:
            drive.tick(Controls(0.3, steer=steer))

    return job


def _autopilot(record: Path | None, stack: ExitStack) -> Callable[[], None]:
    sim = stack.enter_context(Simulation("road"))
    drive = stack.enter_context(Drive(sim, driver=make_driver("autopilot"), record=record))
    return lambda: _drive(drive, TICKS)


def _writers(folder: Path) -> None:
    """Our MCAP writer and the library's, on the messages of the slalom that `_tick` recorded."""
    with closing(ChunkFile(folder / "slalom.mcap")) as file:
        blocks = [messages for _, messages in islice(file.scan(), 2, 2 + TICKS // BLOCK_TICKS)]
    with ExitStack() as stack:
        stream, packer = stack.enter_context(closing(McapStream(definitions()))), Packer()
        stream.attach((folder / "ours.mcap").open("wb"))
        writer = Writer(stack.enter_context((folder / "theirs.mcap").open("wb")))
        writer.start()

        def ours() -> None:
            for block in blocks:
                stream.add(packer.chunk([(channel, MINUTE, data) for channel, data in block]))

        def theirs() -> None:
            for block in blocks:
                for channel, data in block:
                    writer.add_message(channel, 60 * 10**9, data, 60 * 10**9)
                writer.flush()  # type: ignore[no-untyped-call]

        bare = _slalom(None, stack)
        for label, job in (("our MCAP writer", ours), ("the mcap library's writer", theirs)):
            time_us, ratio = paired_us(bare, job, TICKS, rounds=150)
            row(f"{label}, beside the slalom's tick", ratio * time_us, "µs a tick", ratio)
        tracemalloc.start()
        for _ in range(MINUTE // TICKS):
            theirs()
        held_mb = tracemalloc.get_traced_memory()[0] / 1e6
        tracemalloc.stop()
        row("memory that the library's writer holds", 60 * held_mb, "MB an hour")


def _restart(folder: Path) -> None:
    """From the key to the next attempt's first block on disk."""
    with Simulation("playground") as sim, Drive(sim, record=Library(folder / "runs")) as drive:

        def job() -> None:
            sim.restart(Start(velocity=(10, 0, 0)))
            _drive(drive, TICK_HZ // 2)

        row("restart in the playground, with a new file", best_us({"": job})[""] / 1000, "ms")


def _memory(folder: Path) -> None:
    with Simulation("flat") as sim, Drive(sim, record=folder / "memory.mcap") as drive:
        tracemalloc.start()
        for minutes in (5, 10):
            _drive(drive, 5 * MINUTE)
            held_kb = tracemalloc.get_traced_memory()[0] / 1000
            row(f"memory held after recording {minutes} minutes", held_kb, "kB")
        tracemalloc.stop()


def _hour(path: Path) -> None:
    with Simulation("road") as sim, Drive(sim, driver=make_driver("human"), record=path) as drive:
        _drive(drive, 60 * MINUTE)
    row("size, human driver on the road", path.stat().st_size / 60e6, "MB a minute")
    began = time.perf_counter()
    with Playback(path) as playback:
        playback.cars_at(0)
        row("an hour: open and show the first tick", time.perf_counter() - began, "s")
        ticks = random.Random(0).sample(range(playback.ticks), SEEKS)
        seeks = sorted(_seconds(playback.cars_at, tick) for tick in ticks)
        row("an hour: seek, median", seeks[SEEKS // 2] * 1000, "ms")
        row(f"an hour: seek, slowest of {SEEKS}", seeks[-1] * 1000, "ms")
        began = time.perf_counter()
        if verify(playback.run).differs_at is not None:
            raise RuntimeError("the hour does not verify")
        row("an hour: verify", 3600 / (time.perf_counter() - began), "× real time")


def _drive(drive: Drive, ticks: int) -> None:
    for _ in range(ticks):
        drive.tick()


def _seconds(job: Callable[[int], object], tick: int) -> float:
    began = time.perf_counter()
    job(tick)
    return time.perf_counter() - began
