"""The simulation: controls in, state out, 120 times to the second."""

import hashlib
import math
import os
import struct
import weakref
from collections.abc import Callable, Mapping
from dataclasses import astuple
from numbers import Real
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import NDArray

from carsim.car.controls import Controls
from carsim.car.packed import pack
from carsim.car.state import CAR, TOUCH_GROUND
from carsim.car.tune import DEFAULT_PRESET, Tune, load_tune
from carsim.compiler import Records, bound
from carsim.errors import CarsimError, InputError, whole_number
from carsim.sim import placement, tick
from carsim.sim.bullet import BulletWorld
from carsim.sim.marshal import Marshal
from carsim.sim.placement import Hit
from carsim.sim.snapshot import Snapshot
from carsim.sim.start import Start
from carsim.sim.surfaces import pack_surfaces
from carsim.sim.telemetry import CarState
from carsim.sim.terrain import Terrain
from carsim.vector import Vector
from carsim.world.gym import Gym
from carsim.world.gym_file import load_gym
from carsim.world.road.road import Road

MAX_CARS = 256
MAX_SEED = 2**63 - 1
LOST_BELOW_M = 60.0
"""A car this far below the gym's lowest point is put back."""

_RELEASED = Controls()
_CONTROLS = struct.Struct(f"{len(_RELEASED)}d")
_write_controls = _CONTROLS.pack_into


class Simulation:
    """Cars in a gym. `gym` and `car` take a built-in name or a path."""

    def __init__(
        self,
        gym: str | os.PathLike[str] | Gym = "playground",
        car: str | os.PathLike[str] | Tune = DEFAULT_PRESET,
        overrides: Mapping[str, object] | None = None,
        seed: int = 0,
        *,
        start: Start | None = None,
        cars: int = 1,
    ) -> None:
        self._seed = whole_number('"seed"', seed, -MAX_SEED, MAX_SEED)
        self._tune = _as_tune(car).changed(overrides or {})
        self._gym = _as_gym(gym)
        self._start = start or Start()
        placement.check_start(self._start, self._gym)

        self.cars: Records = np.zeros(whole_number('"cars"', cars, 1, MAX_CARS), CAR)
        """The live records of all the cars. Copy them to keep them."""
        self._player = self.cars[:1].view(np.uint8).data
        self._controls = np.zeros((len(self.cars), len(_RELEASED)))
        self._inputs = self._controls.reshape(-1).view(np.uint8).data
        self._others_driven = False
        self._setting: Records = np.zeros(1, tick.SETTING)
        self._setting["tune"] = pack(self._tune.values)
        self._bullet = BulletWorld(self.cars, self._tune.values)
        self._close = weakref.finalize(self, self._bullet.close)
        self._load_gym(self._gym)
        cars_, ground = self.cars, (self._terrain.nodes, self._terrain.triangles)
        self._act = bound(tick.act, cars_, self._controls, self._setting, self.surfaces, *ground)
        course = (self._terrain.stations, self._checkpoints)
        self._sense = bound(tick.sense, cars_, self._setting, *ground, *course, 1)
        self._crashed = False
        self.on_command: Callable[[str, Any], None] | None = None
        """Told after each change from outside a tick: the method's name, and its argument."""
        self.restart()

    @property
    def gym(self) -> Gym:
        return self._gym

    @property
    def tune(self) -> Tune:
        return self._tune

    @property
    def seed(self) -> int:
        return self._seed

    @property
    def start(self) -> Start:
        """Where `restart` puts the car."""
        return self._start

    @property
    def road(self) -> Road | None:
        return self._terrain.road

    @property
    def ground(self) -> tuple[Records, Records]:
        """The loaded nodes and triangles, for compiled rays. On a road they change as cars move."""
        return self._terrain.nodes, self._terrain.triangles

    @property
    def tick(self) -> int:
        """How many steps were taken."""
        return int(self.cars["tick"][0])

    @property
    def state(self) -> CarState:
        """The first car, as it is now. Later steps don't change what this returned."""
        return CarState(self._player.tobytes(), self._gym.surfaces)

    def step(self, controls: Controls = _RELEASED, *others: Controls) -> None:
        """Advances one tick. `others` drive the further cars, in order."""
        try:
            _write_controls(self._inputs, 0, *controls)
            if others or self._others_driven:
                self._take_others(others)
        except (struct.error, TypeError):
            raise _bad_controls((controls, *others), len(self.cars)) from None
        if self._crashed:
            self._put_back(self.cars["crashed"] != 0)
        cars, setting, terrain = self.cars, self._setting, self._terrain
        nodes, triangles = terrain.nodes, terrain.triangles
        touching = self._act(cars, self._controls, setting, self.surfaces, nodes, triangles)
        if touching == tick.BAD_CONTROLS:
            raise _bad_controls((controls, *others), len(cars))
        if touching & TOUCH_GROUND and terrain.road is not None:
            terrain.prepare_contacts(cars)
        self._bullet.step(touching)
        needs = self._sense(cars, setting, nodes, triangles, terrain.stations, self._checkpoints, 1)
        if needs:
            self._attend(needs)

    def set(self, key: str, value: object) -> None:
        """Changes one parameter, from the next tick on."""
        self.set_tune(self._tune.changed({key: value}))

    def set_tune(self, tune: str | os.PathLike[str] | Tune) -> None:
        self._load_tune(_as_tune(tune))
        self._tell("set_tune", self._tune)

    def set_gym(self, gym: str | os.PathLike[str] | Gym) -> None:
        """Changes the ground under the cars, which stay where they are."""
        gym = _as_gym(gym)
        self._load_gym(gym)
        try:
            placement.check_start(self._start, gym)
        except InputError:
            self._start = Start()
        self._marshal.find_road()
        self._sense_in_place()
        self._tell("set_gym", gym)

    def restart(self, start: Start | None = None) -> None:
        """Puts the cars at a start, by default the last one. The tick keeps counting."""
        placement.check_start(start or self._start, self._gym)
        self._start = start or self._start
        self._marshal.line_up(self._start)
        self._sense_in_place()
        self._tell("restart", self._start)

    def recover(self, number: int = 0) -> None:
        """Puts a car back on its wheels nearby, or on its spawn if there is no ground for that."""
        self._marshal.put_back(self._car_number(number), self._start, nearby=True)
        self._sense_in_place()
        self._tell("recover", number)

    def put_back(self, number: int = 0) -> None:
        """Puts a car on the road or on its spawn, as after a crash. It counts in `resets`."""
        self._put_back(np.arange(len(self.cars)) == self._car_number(number))
        self._tell("put_back", number)

    def ray(self, origin: Vector, direction: Vector, length_m: float) -> Hit | None:
        """The nearest ground along a direction. Cars and roughness don't count."""
        return self._terrain.ray(origin, direction, length_m)

    def snapshot(self) -> Snapshot:
        cars = self.cars.view(np.uint8).tobytes()
        return Snapshot(self.tick, self._seed, self._start, self._gym, self._tune, cars)

    def restore(self, snapshot: Snapshot) -> None:
        """Goes back, or forward, to a snapshot: its cars, and its tune, gym and seed too."""
        if not isinstance(snapshot, Snapshot) or len(snapshot.cars) != self.cars.nbytes:
            raise InputError(
                f"restore needs a snapshot of a simulation with {len(self.cars)} cars."
            )
        self._check_open()
        self.cars.view(np.uint8)[:] = np.frombuffer(snapshot.cars, np.uint8)
        self._start, self._crashed = snapshot.start, bool(self.cars["crashed"].any())
        if snapshot.gym is not self._gym or snapshot.seed != self._seed:
            self._seed = snapshot.seed
            self._load_gym(snapshot.gym)
        if snapshot.tune is not self._tune:
            self._load_tune(snapshot.tune)
        self._terrain.surround(self.cars["road_m"])
        self._tell("restore", snapshot)

    def digest(self) -> str:
        """A hash of the cars, the tune and the seed, in hexadecimal."""
        digest = hashlib.blake2b(self.cars.view(np.uint8).data, digest_size=16)
        digest.update(self._setting["tune"].tobytes() + self._setting["seed"].tobytes())
        return digest.hexdigest()

    def close(self) -> None:
        """Frees PyBullet's world. The last state can still be read."""
        self._close()
        self._act = _refuse_closed  # so that a tick needs no check of its own

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _marshal(self) -> Marshal:
        return Marshal(self.cars, self._gym, self._terrain, self._setting.view(np.recarray)[0].tune)

    def _check_open(self) -> None:
        if not self._close.alive:
            _refuse_closed()

    def _tell(self, command: str, argument: object) -> None:
        if self.on_command is not None:
            self.on_command(command, argument)

    def _car_number(self, number: int) -> int:
        return whole_number('"number"', number, 0, len(self.cars) - 1)

    def _load_tune(self, tune: Tune) -> None:
        self._check_open()
        self._tune, self._setting["tune"] = tune, pack(tune.values)
        self._bullet.set_tune(tune.values)
        self.surfaces: Records = pack_surfaces(self._gym.surfaces, tune.values)
        """Grip, traction and rolling on each of the gym's surfaces, with the tune's multiples."""

    def _load_gym(self, gym: Gym) -> None:
        self._check_open()
        self._gym, self._terrain = gym, Terrain(gym, self._seed, self._bullet)
        self.surfaces = pack_surfaces(gym.surfaces, self._tune.values)
        self._checkpoints = np.array(gym.checkpoints, np.float64).reshape(-1, 3)
        heights = [*self._terrain.nodes["low"][:1, 2], *(spawn.position[2] for spawn in gym.spawns)]
        self._setting["lost_below_m"] = -math.inf if gym.road else min(heights) - LOST_BELOW_M
        self._setting["rules"], self._setting["seed"] = astuple(gym.rules), self._seed

    def _take_others(self, others: tuple[Controls, ...]) -> None:
        self._others_driven = True
        offset = 0
        for controls in others:
            offset += _CONTROLS.size
            _write_controls(self._inputs, offset, *controls)
        if len(others) + 1 < len(self._controls):
            self._controls[len(others) + 1 :] = 0.0
        self._others_driven = bool(others)

    def _attend(self, needs: int) -> None:
        self._crashed = bool(needs & tick.CRASHED)
        if needs & tick.NEW_STRETCH:
            self._terrain.surround(self.cars["road_m"])
        if needs & tick.LOST:
            self._put_back(self.cars["position"][:, 2] < self._setting["lost_below_m"][0])

    def _put_back(self, chosen: NDArray[np.bool_]) -> None:
        for number in np.flatnonzero(chosen).tolist():
            self._marshal.put_back(number, self._start, nearby=False)
            self.cars["resets"][number] += 1
        self._sense_in_place()

    def _sense_in_place(self) -> None:
        terrain = self._terrain
        ground = (terrain.nodes, terrain.triangles, terrain.stations, self._checkpoints)
        self._attend(self._sense(self.cars, self._setting, *ground, 0) & ~tick.LOST)


def _refuse_closed(*_: object, **__: object) -> NoReturn:
    raise CarsimError("This simulation is closed. Make a new one.")


def _as_tune(car: str | os.PathLike[str] | Tune) -> Tune:
    return car if isinstance(car, Tune) else load_tune(car)


def _as_gym(gym: str | os.PathLike[str] | Gym) -> Gym:
    return gym if isinstance(gym, Gym) else load_gym(gym)


def _bad_controls(given: tuple[Controls, ...], cars: int) -> InputError:
    if len(given) > cars:
        return InputError(f"step got controls for {len(given)} cars, but there are {cars}.")
    for controls in given:
        if not isinstance(controls, tuple) or len(controls) != len(_RELEASED):
            return InputError(f"step takes carsim.Controls, not {controls!r:.60}.")
        for name, value in zip(Controls._fields, controls, strict=True):
            if not isinstance(value, Real) or value != value:
                return InputError(f'The control "{name}" must be a number, not {value!r:.60}.')
    return InputError("The controls must be numbers from -1 to 1.")
