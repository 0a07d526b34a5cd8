"""The simulation: controls in, state out, 120 times to the second."""

import hashlib
import math
import os
import struct
import warnings
import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import NDArray

from carsim.car.controls import NAMES, Controls
from carsim.car.state import Inputs
from carsim.car.tune import DEFAULT_PRESET, Tune
from carsim.collision.ground import Hit
from carsim.collision.hull import TOUCH_CAR, TOUCH_GROUND, TOUCH_PROP
from carsim.compiler import Records, bound
from carsim.errors import CarsimError, CarsimWarning, InputError, whole_number
from carsim.sim import placement, tick
from carsim.sim.bullet import pybullet
from carsim.sim.bullet_world import BulletWorld
from carsim.sim.inputs import RELEASED, ROW, bad_controls, row_of
from carsim.sim.loose_bodies import LooseBodies
from carsim.sim.prop_state import MovedProps, PropState, prop_state
from carsim.sim.prop_world import PropWorld
from carsim.sim.respawn import Respawner
from carsim.sim.snapshot import Snapshot
from carsim.sim.start import Start
from carsim.sim.state import CAR
from carsim.sim.surfaces import pack_surfaces
from carsim.sim.telemetry import CarState
from carsim.sim.terrain import Terrain
from carsim.sim.tunes import CarName, TuneSet, as_tune, chosen_tunes
from carsim.vector import Vector
from carsim.world.gym import Gym
from carsim.world.gym_file import load_gym
from carsim.world.road.road import Road

MAX_SEED = 2**63 - 1
LOST_BELOW_M = 60.0
"""A car this far below the gym's lowest point is put back."""

_write_controls = ROW.pack_into


class Simulation:
    """Cars in a gym. `gym` and `car` take a built-in name or a path.

    `cars` is how many there are of `car`, or else a list with a car for each. In a list, None
    shares the first car's tune. `overrides` apply to every car.
    """

    def __init__(
        self,
        gym: str | os.PathLike[str] | Gym = "playground",
        car: CarName = DEFAULT_PRESET,
        overrides: Mapping[str, object] | None = None,
        seed: int = 0,
        *,
        start: Start | None = None,
        cars: int | Sequence[CarName | None] = 1,
    ) -> None:
        self._seed = whole_number('"seed"', seed, -MAX_SEED, MAX_SEED)
        tunes, count = chosen_tunes(car, cars)
        self._tunes = tunes.each_changed(lambda tune: tune.changed(overrides or {}))
        self._gym = _as_gym(gym)
        self._start = start or Start()
        placement.check_start(self._start, self._gym)

        self.cars: Records = np.zeros(count, CAR)
        """The live records of all the cars. Copy them to keep them."""
        self.models: Records = self._tunes.models(count)
        """Each car's tune and size as kernels read them. Change them only through `set`."""
        self._player = self.cars[:1].view(np.uint8).data
        self._inputs: Records = np.zeros(count, Inputs.dtype)
        self._controls = self._inputs.view(np.float64)
        self._input_bytes = self._inputs.view(np.uint8).data
        self._others_driven = False
        self._context: Records = np.zeros(count, tick.Context.dtype)
        self._bullet = BulletWorld(self.cars, self.models)
        self._prop_world = PropWorld()
        self._close = weakref.finalize(self, self._bullet.close)
        self._load_gym(self._gym)
        fleet, ground = (self.cars, self.models), self.ground
        inputs = (self._controls, self._inputs, self._context, self._surfaces)
        self._before_step = bound(tick.before_step, *fleet, *inputs, *ground)
        course = (self._terrain.stations, self._terrain.roadside, self._checkpoints)
        self._after_step = bound(tick.after_step, *fleet, self._context, *ground, *course, 1)
        self._crashed = False
        self.on_command: Callable[[str, Any], None] | None = None
        """Told after each change from outside a tick: the method's name, and its argument."""
        self.restart()

    @property
    def gym(self) -> Gym:
        return self._gym

    @property
    def tune(self) -> Tune:
        """The first car's."""
        return self._tunes.first

    @property
    def tunes(self) -> tuple[Tune, ...]:
        """Each car's."""
        return tuple(map(self._tunes.of, range(len(self.cars))))

    @property
    def tune_set(self) -> TuneSet:
        return self._tunes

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
        self._terrain.load_roadside()
        return self._terrain.nodes, self._terrain.triangles

    @property
    def tick(self) -> int:
        """How many steps were taken."""
        return int(self.cars["tick"][0])

    @property
    def state(self) -> CarState:
        """The first car, as it is now. Later steps don't change what this returned."""
        return CarState(self._player.tobytes(), self._gym.surfaces)

    @property
    def states(self) -> tuple[CarState, ...]:
        """The same for every car."""
        return tuple(CarState(car.tobytes(), self._gym.surfaces) for car in self.cars)

    @property
    def props(self) -> tuple[PropState, ...]:
        """The same for every prop, in the order of the gym's."""
        return tuple(map(prop_state, self._gym.props, self.prop_states))

    @property
    def moved_props(self) -> MovedProps:
        """The props' part of a snapshot. It is the same object for as long as none moves."""
        return self._loose.moved

    @property
    def prop_note(self) -> str:
        """Says which of the gym's props begin inside something. It is also given as a warning."""
        return self._loose.note

    def step(self, controls: Controls = RELEASED, *others: Controls) -> None:
        """Advances one tick. `others` drive the further cars, in order."""
        try:
            row = controls + controls.extra if type(controls) is Controls else row_of(controls)
            _write_controls(self._input_bytes, 0, *row)
            if others or self._others_driven:
                self._take_others(others)
        except (struct.error, TypeError):
            raise bad_controls((controls, *others), len(self.cars)) from None
        if self._crashed:
            self._put_back(self.cars["crashed"] != 0)
        cars, models, context, terrain = self.cars, self.models, self._context, self._terrain
        nodes, triangles = terrain.nodes, terrain.triangles
        touching = self._before_step(
            cars, models, self._controls, self._inputs, context, self._surfaces, nodes, triangles
        )
        try:
            if touching:
                if touching == tick.BAD_CONTROLS:
                    raise bad_controls((controls, *others), len(cars))
                self._step_in_contact(touching)
            else:
                self._bullet.step(0)
        except pybullet.error:
            self._check_open()
            raise
        needs = self._after_step(
            cars,
            models,
            context,
            nodes,
            triangles,
            terrain.stations,
            terrain.roadside,
            self._checkpoints,
            1,
        )
        if needs:
            self._attend(needs)

    def set(self, key: str, value: object, *, car: int | None = None) -> None:
        """Changes one parameter of one car, or of them all, from the next tick on."""
        if car is None:
            self.set_tunes(self._tunes.each_changed(lambda tune: tune.changed({key: value})))
        else:
            tune = self._tunes.of(self._car_number(car, "car"))
            self.set_tune(tune.changed({key: value}), car=car)

    def set_tune(self, tune: CarName, *, car: int | None = None) -> None:
        """Gives a whole tune to one car, or to them all."""
        if car is None:
            self.set_tunes(TuneSet(as_tune(tune)))
        else:
            number = self._car_number(car, "car")
            self.set_tunes(self._tunes.with_tune(number, as_tune(tune), len(self.cars)))

    def set_shared_tune(self, tune: CarName) -> None:
        """Gives a tune to the first car, and to each other car that has none of its own."""
        self.set_tunes(TuneSet(as_tune(tune), self._tunes.own))

    def set_tunes(self, tunes: TuneSet) -> None:
        self._load_tunes(tunes)
        if tunes.own:
            self._tell("set_tunes", tunes)
        else:
            self._tell("set_tune", tunes.first)

    def set_gym(self, gym: str | os.PathLike[str] | Gym) -> None:
        """Changes the ground under the cars, which stay where they are. Props begin anew."""
        gym = _as_gym(gym)
        self._load_gym(gym)
        try:
            placement.check_start(self._start, gym)
        except InputError:
            self._start = Start()
        self._respawner.find_road()
        self._find_ground()
        self._tell("set_gym", gym)

    def restart(self, start: Start | None = None) -> None:
        """Puts the cars at a start, by default the last, and the props back. The tick goes on."""
        self._check_open()
        placement.check_start(start or self._start, self._gym)
        self._start = start or self._start
        self._loose.restore(None)
        self.spawn_note = self._respawner.line_up(self._start)
        """Says so if the last restart had to move the spawn that the gym's file gave."""
        self._find_ground()
        self._tell("restart", self._start)
        if self.spawn_note:
            warnings.warn(self.spawn_note, CarsimWarning, stacklevel=1)  # so it is said once

    def recover(self, number: int = 0) -> None:
        """Puts a car back on its wheels nearby, or on its spawn if there is no ground for that."""
        self._respawner.put_back(self._car_number(number), self._start, nearby=True)
        self._find_ground()
        self._tell("recover", number)

    def put_back(self, number: int = 0) -> None:
        """Puts a car on the road or on its spawn, as after a crash. It counts in `resets`."""
        self._put_back(np.arange(len(self.cars)) == self._car_number(number))
        self._tell("put_back", number)

    def ray(self, origin: Vector, direction: Vector, length_m: float) -> Hit | None:
        """The nearest ground along a direction. Cars and roughness don't count."""
        self._check_open()
        return self._terrain.ray(origin, direction, length_m)

    def snapshot(self) -> Snapshot:
        cars, tunes = self.cars.view(np.uint8).tobytes(), self._tunes
        setting = (self._seed, self._start, self._gym, tunes.first)
        return Snapshot(self.tick, *setting, cars, tunes.own, self._loose.moved)

    def restore(self, snapshot: Snapshot) -> None:
        """Goes back, or forward, to a snapshot: its cars and props, tunes, gym and seed."""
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
        if snapshot.tune is not self.tune or snapshot.own_tunes != self._tunes.own:
            self._load_tunes(snapshot.tune_set)
        self._loose.restore(snapshot.props)
        self._terrain.surround(self.cars["road_m"])
        self._tell("restore", snapshot)

    def digest(self) -> str:
        """A hash of the cars, their tunes, the seed and the props, in hexadecimal."""
        digest = hashlib.blake2b(self.cars.view(np.uint8).data, digest_size=16)
        digest.update(self.models["tune"].tobytes() + self._context["seed"][:1].tobytes())
        digest.update(b"".join(self._loose.moved))
        return digest.hexdigest()

    def round_as_format_1(self) -> None:
        """Repeats recordings of format 1 bit for bit, at the cost of a call to PyBullet a tick."""
        self._bullet.reads_every_velocity = True

    def close(self) -> None:
        """Frees PyBullet's world. The last state, snapshot and digest can still be read."""
        self._close()
        self._prop_world.close()
        self._before_step = _refuse_closed  # so that a tick needs no check of its own

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _respawner(self) -> Respawner:
        self._check_open()
        return Respawner(self.cars, self._gym, self._terrain, self.models, self.prop_states)

    def _check_open(self) -> None:
        if not self._close.alive:
            _refuse_closed()
        if not self._bullet.is_connected:
            self.close()
            raise CarsimError(
                "This simulation's PyBullet client was disconnected. Make a new simulation, and "
                "give pybullet.disconnect the id of your own client."
            )

    def _tell(self, command: str, argument: object) -> None:
        if self.on_command is not None:
            self.on_command(command, argument)

    def _car_number(self, number: int, name: str = "number") -> int:
        return whole_number(f'"{name}"', number, 0, len(self.cars) - 1)

    def _load_tunes(self, tunes: TuneSet) -> None:
        self._check_open()
        self._tunes = tunes
        self.models[:] = tunes.models(len(self.cars))
        self._bullet.load_models()
        self._loose.load_models()
        self._pack_surfaces()

    def _pack_surfaces(self) -> None:
        shared = pack_surfaces(self._gym.surfaces, self.tune.values)
        self._surfaces: Records = np.tile(shared, (len(self.cars), 1))
        for number, tune in self._tunes.own.items():
            self._surfaces[number] = pack_surfaces(self._gym.surfaces, tune.values)
        self.car_surfaces: tuple[Records, ...] = tuple(self._surfaces)
        """For each car, grip, traction and rolling on each of the gym's surfaces, with its tune's
        multiples. They are new objects after each change of tune, gym or seed."""
        self.surfaces: Records = self.car_surfaces[0]

    def _load_gym(self, gym: Gym) -> None:
        self._check_open()
        self._gym, self._terrain = gym, Terrain(gym, self._seed, self._bullet)
        self._pack_surfaces()
        self._loose = LooseBodies(
            gym, self._terrain, self._prop_world, self.cars, self.models, self._context
        )
        self.prop_states: Records = self._loose.records
        """The props' live records, to read only. A change of gym or seed makes a new array."""
        self._checkpoints = np.array(gym.checkpoints, np.float64).reshape(-1, 3)
        heights = [*self._terrain.nodes["low"][:1, 2], *(spawn.position[2] for spawn in gym.spawns)]
        self._context["lost_below_m"] = -math.inf if gym.road else min(heights) - LOST_BELOW_M
        self._context["rules"], self._context["seed"] = astuple(gym.rules), self._seed
        if self.prop_note:
            warnings.warn(self.prop_note, CarsimWarning, stacklevel=1)  # so it is said once

    def _take_others(self, others: tuple[Controls, ...]) -> None:
        self._others_driven = True
        offset = 0
        for controls in others:
            offset += ROW.size
            _write_controls(self._input_bytes, offset, *row_of(controls))
        if len(others) + 1 < len(self.cars):
            self._controls[(len(others) + 1) * len(NAMES) :] = 0.0
        self._others_driven = bool(others)

    def _step_in_contact(self, touching: int) -> None:
        near_props = bool(touching & TOUCH_PROP) and self._loose.look_around()
        if loose := near_props or touching & TOUCH_CAR:
            self._loose.step(near_props)
        if touching & TOUCH_GROUND and self._terrain.road is not None:
            self._terrain.prepare_contacts(self.cars, self.models)
        self._bullet.step(touching & ~TOUCH_PROP)
        if loose:
            self._loose.find_footings()

    def _attend(self, needs: int) -> None:
        self._crashed = bool(needs & tick.CRASHED)
        if needs & tick.NEW_SECTION:
            self._terrain.follow(self.cars["road_m"])
        if needs & tick.AT_ROADSIDE:
            self._terrain.load_roadside()
        elif needs & tick.NEAR_ROADSIDE and not needs & tick.NEW_SECTION:
            self._terrain.approach_roadside()
        if needs & tick.LOST:
            self._put_back(self.cars["position"][:, 2] < self._context["lost_below_m"][0])

    def _put_back(self, chosen: NDArray[np.bool_]) -> None:
        for number in np.flatnonzero(chosen).tolist():
            self._respawner.put_back(number, self._start, nearby=False)
            self.cars["resets"][number] += 1
        self._find_ground()

    def _find_ground(self) -> None:
        self._loose.find_footings()
        terrain = self._terrain
        ground = (
            terrain.nodes,
            terrain.triangles,
            terrain.stations,
            terrain.roadside,
            self._checkpoints,
        )
        self._attend(
            self._after_step(self.cars, self.models, self._context, *ground, 0) & ~tick.LOST
        )


def _refuse_closed(*_: object, **__: object) -> NoReturn:
    raise CarsimError("This simulation is closed. Make a new one.")


def _as_gym(gym: str | os.PathLike[str] | Gym) -> Gym:
    return gym if isinstance(gym, Gym) else load_gym(gym)
