"""Short drives that the tests of recordings share."""

import math
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from carsim import Controls, Simulation, Start
from carsim.play.drive import Drive
from carsim.recording.chunks import ChunkFile
from carsim.recording.container import MAGIC, Packer
from tests.linux_only import needs_linux

FAST = Start(velocity=(20.0, 0.0, 0.0))


def stacked(frames):
    """As `np.stack`, which would compare the many fields of every frame's type."""
    data = b"".join(frame.tobytes() for frame in frames)
    return np.frombuffer(data, frames[0].dtype).reshape(len(frames), *frames[0].shape)


def slalom(tick):
    return Controls(throttle=0.8, steer=0.6 * math.sin(tick / 40))


def drive_on(drive, ticks, seen=None):
    for _ in range(ticks):
        if seen is not None:
            seen.append(drive.sim.cars.copy())
        drive.tick(slalom(drive.sim.tick))


def record(path, ticks=300, gym="flat", **options):
    """Returns the cars on every tick."""
    seen = []
    with Simulation(gym, start=FAST, **options) as sim, Drive(sim, record=path) as drive:
        drive_on(drive, ticks, seen)
    return stacked([*seen, sim.cars])


def record_eventful(path, csv=None):
    """With every kind of command, most of them in the middle of a block."""
    seen = []
    with (
        Simulation("flat", start=Start(at=(0, 0, 4), velocity=(20, 0, 0)), seed=7) as sim,
        Drive(sim, record=path, csv=csv, history_s=5) as drive,
    ):
        lighter = replace(sim.gym, rules=replace(sim.gym.rules, gravity_mps2=6.0))
        for ticks, change in (
            (170, lambda: sim.set("grip.gripping", 4.0)),
            (25, sim.recover),
            (60, lambda: [drive.rewind() for _ in range(100)]),
            (31, lambda: sim.set_gym(lighter)),
            (40, sim.put_back),
            (20, lambda: sim.restart(FAST)),
            (77, lambda: sim.set("inertia.yaw", 2.0)),
        ):
            drive_on(drive, ticks, seen)
            change()
    return stacked([*seen, sim.cars])


@contextmanager
def disk_full_at(size):
    needs_linux("A limit on the size of files")
    import resource  # Windows lacks it

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def rewrite(path, change):
    """Passes every message through `change(channel, data)`, and keeps the checksums right."""
    file = ChunkFile(path)
    chunks = [messages for _, messages in file.scan()]
    file.close()
    packed = [
        Packer().chunk([(channel, 0, change(channel, data)) for channel, data in chunk])[0]
        for chunk in chunks
    ]
    path.write_bytes(MAGIC + b"".join(packed))


def offsets(path):
    return [offset for offset, _ in ChunkFile(path).scan()]
