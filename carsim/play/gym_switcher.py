"""Moves a simulation between spawns and gyms, and reloads its gym when a file is saved."""

import math
import warnings
from dataclasses import replace
from pathlib import Path

from carsim.errors import CarsimWarning
from carsim.files.watching import Watch
from carsim.sim.simulation import Simulation
from carsim.sim.start import Start
from carsim.world.gym import Gym, Spawn
from carsim.world.gym_file import built_in_gyms, load_gym

SEEDS = 2**32
"""As many as `--seed` takes."""


class GymSwitcher:
    def __init__(self, sim: Simulation) -> None:
        self._sim = sim
        self._watch = Watch(sim.gym.files)
        self.files: list[Path] = [path.resolve() for path in built_in_gyms().values()]
        self.notes: list[str] = []
        """Warnings about the gym that was loaded last."""
        self._place = -1
        if sim.gym.files:
            own = sim.gym.files[0].resolve()
            if own not in self.files:
                self.files.insert(0, own)
            self._place = self.files.index(own)
        here = sim.cars[0]["position"]
        self._spawn = min(sim.gym.spawns, key=lambda spawn: math.dist(spawn.position, here)).name

    def next_spawn(self) -> Spawn:
        spawns = self._sim.gym.spawns
        names = [spawn.name for spawn in spawns]
        after = names.index(self._spawn) + 1 if self._spawn in names else 0
        spawn = spawns[after % len(spawns)]
        self._sim.restart(Start(spawn.name))
        self._spawn = spawn.name
        return spawn

    def next_seed(self) -> int:
        self.choose_seed((self._sim.seed + 1) % SEEDS)
        return self._sim.seed

    def choose_seed(self, seed: int) -> None:
        self._sim.restart()  # ends the attempt first, or its recording would count as rewound
        self._sim.restore(replace(self._sim.snapshot(), seed=seed))
        self._sim.restart()

    def next_gym(self) -> None:
        """Raises if the next gym won't load. The following call then skips that gym."""
        self.choose_gym(self.files[(self._place + 1) % len(self.files)])

    def choose_gym(self, path: Path) -> None:
        """Switches to one of `files`."""
        self._place = self.files.index(path)
        gym = self._load(path)
        self._sim.set_gym(gym)
        self._sim.restart(Start())
        self._watch, self._spawn = Watch(gym.files), gym.spawns[0].name

    def reload_if_saved(self) -> bool:
        """Swaps the ground under the car if its files were saved. A bad file raises instead."""
        if not self._watch.changed():
            return False
        files = self._sim.gym.files
        gym = self._load(files[0])
        self._sim.set_gym(gym)
        if gym.files != files:
            self._watch = Watch(gym.files)
        return True

    def _load(self, path: Path) -> Gym:
        with warnings.catch_warnings(record=True, action="always") as said:
            gym = load_gym(path)
        self.notes = [str(each.message) for each in said if each.category is CarsimWarning]
        for each in said:
            warnings.warn(each.message, stacklevel=1)
        return gym
