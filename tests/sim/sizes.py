"""Cars of other sizes, and gyms that are scaled to match."""

from dataclasses import astuple

import numpy as np

from carsim.car.model import build_model
from carsim.car.size import STANDARD, Size
from carsim.sim.tunes import TuneSet
from carsim.world.gym_file import load_gym

SIZES = {
    "toy": Size(*(0.1 * part for part in astuple(STANDARD))),
    "standard": STANDARD,
    "bus": Size(12.0, 2.5, 3.2, 7.0, 2.1, 0.5, 0.35),
}
_TOY_SPRINGS = {"suspension.travel_m": 0.05, "suspension.frequency_hz": 4.0}


def sized(tune, name):
    return tune.changed(SIZES[name].as_values() | (_TOY_SPRINGS if name == "toy" else {}))


def use_sizes(monkeypatch, *names):
    """Simulations that are made from now on have cars of these sizes, by turns."""

    def models(tunes, cars):
        chosen = [names[number % len(names)] for number in range(cars)]
        built = {name: build_model(sized(tunes.first, name).values) for name in names}
        return np.concatenate([built[name] for name in chosen])

    monkeypatch.setattr(TuneSet, "models", models)


def box(x, y, z, length, width, height, table="piece"):
    return f'[[{table}]]\ntype = "box"\nposition = {[x, y, z]}\nsize = {[length, width, height]}\n'


def plane(z=0.0, size_m=2000.0, pitch_deg=0.0):
    turn = f"rotation_deg = [0, {pitch_deg}, 0]"
    return f'[[piece]]\ntype = "plane"\nposition = [0, 0, {z}]\nsize = {[size_m] * 2}\n{turn}\n'


def gym_of(folder, *tables):
    (folder / "lot.toml").write_text("".join(tables))
    return load_gym(folder / "lot.toml")
