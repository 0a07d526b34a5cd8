"""How loud each built-in gym is, over half a minute of the autopilot."""

import pyloudnorm  # type: ignore[import-untyped]

from benchmarks.timing import row
from carsim.audio.cue import car_cue
from carsim.audio.offline import render
from carsim.audio.packs.pack import load_pack
from carsim.audio.packs.pack_file import tune_pack
from carsim.audio.samples import RATE_HZ
from carsim.drivers.built_in import make_driver
from carsim.sim.simulation import Simulation
from carsim.units import TICK_HZ
from carsim.world.gym_file import built_in_gyms

SECONDS = 30
OTHER_CARS = (
    ("kart-track", "kart"),
    ("rally-stage", "rally"),
    ("playground", "truck"),
    ("speedway", "stunt"),
    ("handling", "realistic"),
)
"""One for each of the other packs."""


def measure() -> None:
    for gym, car in (*((gym, "arcade") for gym in built_in_gyms()), *OTHER_CARS):
        row(f"{gym}, {car}", _loudness_lufs(gym, car), "LUFS")


def _loudness_lufs(gym: str, car: str) -> float:
    driver, cues = make_driver("autopilot"), []
    with Simulation(gym, car) as sim:
        for _ in range(SECONDS * TICK_HZ):
            sim.step(driver.controls(sim))
            cues.append(car_cue(sim.cars[0], sim.gym.surfaces, sim.tune))
        pack = load_pack(tune_pack(sim.tune))
    return float(pyloudnorm.Meter(RATE_HZ).integrated_loudness(render(cues, pack)))
