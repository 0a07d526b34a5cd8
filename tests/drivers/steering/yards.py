"""Small gyms, and a way to watch cars in them."""

import numpy as np

from carsim import Drive, Steered
from carsim.units import TICK_HZ
from carsim.world.gym_file import load_gym

PRESETS = ("arcade", "drift", "realistic", "stunt")


class Wanting(Steered):
    def __init__(self, wish, number=0, **options):
        super().__init__(number, **options)
        self._wish = wish

    def velocity(self, sim):
        return self._wish(sim)


def wall(x, y, length_m, width_m):
    return f'type = "box"\nposition = [{x}, {y}, 1.5]\nsize = [{length_m}, {width_m}, 3]'


def yard(folder, *pieces, size_m=4000):
    path, plane = folder / "yard.toml", f'type = "plane"\nsize = [{size_m}, {size_m}]'
    path.write_text("".join(f"[[piece]]\n{piece}\n" for piece in (plane, *pieces)))
    return load_gym(path)


def watch(sim, seconds, driver=None, rivals=()):
    """The records of all the cars, ten times a second."""
    drive, rows = Drive(sim, driver=driver, rivals=rivals), bytearray()
    for _ in range(round(10 * seconds)):
        for _ in range(TICK_HZ // 10):
            drive.tick()
        rows += sim.cars.tobytes()
    return np.frombuffer(rows, sim.cars.dtype).reshape(-1, len(sim.cars))
