"""The core of a Simulation: its arrays, the code that fills them, and its step."""

import math
import struct
import warnings
import weakref
from dataclasses import astuple
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from carsim.car.controls import NAMES, Controls
from carsim.car.state import Inputs
from carsim.collision.hull import TOUCH_CAR, TOUCH_GROUND, TOUCH_PROP
from carsim.compiler import Records, bound
from carsim.errors import CarsimError, CarsimWarning
from carsim.sim import tick
from carsim.sim.bullet import pybullet
from carsim.sim.bullet_world import BulletWorld
from carsim.sim.inputs import RELEASED, ROW, bad_controls, row_of
from carsim.sim.laps.course import NO_COURSE, lap_course
from carsim.sim.loose_bodies import LooseBodies
from carsim.sim.prop_world import PropWorld
from carsim.sim.respawn import Respawner
from carsim.sim.start import Start
from carsim.sim.state import CAR
from carsim.sim.surfaces import pack_surfaces
from carsim.sim.terrain import Terrain
from carsim.sim.tunes import TuneSet
from carsim.world.gym import Gym

LOST_BELOW_M = 60.0
"""A car this far below the gym's lowest point is put back."""

_write_controls = ROW.pack_into


class Stepper:
    """Runs ticks. The subclass `Simulation` adds every other kind of change."""

    def __init__(self, gym: Gym, tunes: TuneSet, count: int, seed: int, start: Start) -> None:
        self._tunes, self._seed, self._start = tunes, seed, start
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
        self._load_gym(gym)
        fleet, ground = (self.cars, self.models), self.ground
        inputs = (self._controls, self._inputs, self._context, self._surfaces)
        self._before_step = bound(tick.before_step, *fleet, *inputs, *ground)
        self._after_step = bound(tick.after_step, *fleet, self._context, *self._scenery, 1)
        self._crashed = False

    @property
    def ground(self) -> tuple[Records, Records]:
        """The loaded nodes and triangles, for compiled rays. On a road they change as cars move."""
        self._terrain.load_roadside()
        return self._terrain.nodes, self._terrain.triangles

    def step(self, controls: Controls = RELEASED, *others: Controls) -> None:
        """Advances one tick. `others` are the controls of the other cars, in order."""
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
            self._course_stations,
            1,
        )
        if needs:
            self._attend(needs)

    def close(self) -> None:
        """Frees PyBullet's world. The last state, snapshot and digest can still be read."""
        self._close()
        self._prop_world.close()
        self._before_step = _refuse_closed  # so that a tick needs no check of its own

    @property
    def _respawner(self) -> Respawner:
        self._check_open()
        return Respawner(
            self.cars, self._gym, self._terrain, self.models, self.prop_states, self._course
        )

    @property
    def _scenery(self) -> tuple[Records, Records, Records, Records, Records, Records]:
        """The arrays of the ground and the course, in the order that `after_step` takes them."""
        terrain = self._terrain
        road = terrain.stations, terrain.roadside
        return terrain.nodes, terrain.triangles, *road, self._checkpoints, self._course_stations

    def _check_open(self) -> None:
        if not self._close.alive:
            _refuse_closed()
        if not self._bullet.is_connected:
            self.close()
            raise CarsimError(
                "This simulation's PyBullet client was disconnected. Make a new simulation, and "
                "give pybullet.disconnect the id of your own client."
            )

    def _load_tunes(self, tunes: TuneSet) -> None:
        self._check_open()
        self._tunes = tunes
        self.models[:] = tunes.models(len(self.cars))
        self._bullet.load_models()
        self._loose.load_models()
        self._pack_surfaces()

    def _pack_surfaces(self) -> None:
        shared = pack_surfaces(self._gym.surfaces, self._tunes.first.values)
        self._surfaces: Records = np.tile(shared, (len(self.cars), 1))
        for number, tune in self._tunes.own.items():
            self._surfaces[number] = pack_surfaces(self._gym.surfaces, tune.values)
        self.car_surfaces: tuple[Records, ...] = tuple(self._surfaces)
        """For each car, every surface's friction with its tune's multipliers applied.

        These are new objects after each change of tune, gym or seed.
        """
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
        self._course = lap_course(gym)
        timed = self._course or NO_COURSE
        self._course_stations, self._context["course"] = timed.stations, timed.rules
        heights = [*self._terrain.nodes["low"][:1, 2], *(spawn.position[2] for spawn in gym.spawns)]
        self._context["lost_below_m"] = -math.inf if gym.road else min(heights) - LOST_BELOW_M
        self._context["rules"], self._context["seed"] = astuple(gym.rules), self._seed
        if note := self._loose.note:
            warnings.warn(note, CarsimWarning, stacklevel=1)  # stacklevel 1 shows it only once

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
        if touching & TOUCH_GROUND and self._terrain.loads_near_hulls:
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
        needs = self._after_step(self.cars, self.models, self._context, *self._scenery, 0)
        self._attend(needs & ~tick.LOST)


def _refuse_closed(*_: object, **__: object) -> NoReturn:
    raise CarsimError("This simulation is closed. Make a new one.")
