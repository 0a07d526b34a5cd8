"""The exported C car in its example host, beside RocketSim's batched step."""

import ctypes
import subprocess
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.tick import TICKS, rocketsim_car
from benchmarks.timing import paired_us, row
from carsim.car.tune import load_tune
from carsim.codegen.export import export
from carsim.world.gym_file import load_gym


def measure() -> None:
    import RocketSim

    arena, car, start = rocketsim_car()

    def batched() -> None:
        car.set_state(start)
        car.set_controls(RocketSim.CarControls(throttle=0.03, steer=0.5))
        arena.step(TICKS)

    for preset in ("arcade", "realistic"):
        with TemporaryDirectory() as folder:
            export("c", load_tune(preset), load_gym("flat"), None, Path(folder))
            source, built = Path(__file__).with_suffix(".c"), Path(folder, "car.so")
            options = ["-std=c99", "-O3", "-fno-math-errno", "-shared", "-fPIC", f"-I{folder}"]
            subprocess.run(["cc", *options, source, "-o", built, "-lm"], check=True)
            library = ctypes.CDLL(str(built))
            library.prepare.restype = ctypes.c_bool
            assert library.prepare(bytes(Path(folder, "tune.json")))
            peer_us, ratio = paired_us(batched, partial(library.drive, TICKS), TICKS, 200)
        row("RocketSim, batched", peer_us, "µs a tick", 1.0)
        row(f"C, {preset}: rays, laws and the host's step", peer_us * ratio, "µs a tick", ratio)
