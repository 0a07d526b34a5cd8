"""The simulation: controls in, state out, 120 times a second."""

import hashlib
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

import numpy as np

from carsim.car.tune import DEFAULT_PRESET, Tune
from carsim.collision.ground import Hit
from carsim.errors import CarsimWarning, InputError, whole_number
from carsim.sim import placement
from carsim.sim.laps.course import LapCourse
from carsim.sim.prop_state import MovedProps, PropState, prop_state
from carsim.sim.snapshot import Snapshot
from carsim.sim.start import Start
from carsim.sim.stepper import Stepper
from carsim.sim.telemetry import CarState
from carsim.sim.tunes import CarName, TuneSet, as_tune, chosen_tunes
from carsim.vector import Vector
from carsim.world.gym import Gym
from carsim.world.gym_file import load_gym
from carsim.world.road.road import Road

MAX_SEED = 2**63 - 1


class Simulation(Stepper):
    """Cars in a gym. `gym` and `car` take a built-in name or a path.

    `cars` is either the number of copies of `car`, or a list with one entry for each car. In a
    list, None means the first car's tune. `overrides` apply to every car.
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
        seed = whole_number('"seed"', seed, -MAX_SEED, MAX_SEED)
        tunes, count = chosen_tunes(car, cars)
        tunes = tunes.each_changed(lambda tune: tune.changed(overrides or {}))
        gym, start = _as_gym(gym), start or Start()
        placement.check_start(start, gym)
        super().__init__(gym, tunes, count, seed, start)
        self.on_command: Callable[[str, Any], None] | None = None
        """Called after each change that is not a tick, with the method's name and its argument."""
        self.restart()

    @property
    def gym(self) -> Gym:
        return self._gym

    @property
    def tune(self) -> Tune:
        """The first car's tune."""
        return self._tunes.first

    @property
    def tunes(self) -> tuple[Tune, ...]:
        """Each car's tune."""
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
    def course(self) -> LapCourse | None:
        """The course that laps are timed on. None without a track, waypoints or checkpoints."""
        return self._course

    @property
    def tick(self) -> int:
        """How many steps were taken."""
        return int(self.cars["tick"][0])

    @property
    def state(self) -> CarState:
        """The first car's current state. It is a copy, so later steps don't change it."""
        return CarState(self._player.tobytes(), self._gym.surfaces)

    @property
    def states(self) -> tuple[CarState, ...]:
        """The current state of every car."""
        return tuple(CarState(car.tobytes(), self._gym.surfaces) for car in self.cars)

    @property
    def props(self) -> tuple[PropState, ...]:
        """The current state of every prop, in the gym's order."""
        return tuple(map(prop_state, self._gym.props, self.prop_states))

    @property
    def moved_props(self) -> MovedProps:
        """The props' part of a snapshot. It stays the same object until a prop moves."""
        return self._loose.moved

    @property
    def prop_note(self) -> str:
        """Says which of the gym's props begin inside something. It is also given as a warning."""
        return self._loose.note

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
        """Replaces the gym. The cars stay where they are, and props go to their start."""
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
        """Puts the cars at a start (by default the last one used), and resets the props.

        The tick count continues.
        """
        self._check_open()
        placement.check_start(start or self._start, self._gym)
        self._start = start or self._start
        self._loose.restore(None)
        self.spawn_note = self._respawner.line_up(self._start)
        """A note for the user if the last restart had to move a spawn from the gym's file."""
        self._find_ground()
        self._tell("restart", self._start)
        if self.spawn_note:
            # Stacklevel 1 shows it only once.
            warnings.warn(self.spawn_note, CarsimWarning, stacklevel=1)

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
        """Casts a ray, and returns the first hit on the ground. It ignores cars and roughness."""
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
        """Makes recordings of format 1 replay bit for bit. It costs one PyBullet call per tick."""
        self._bullet.reads_every_velocity = True

    def keep_road(self, length_m: float) -> None:
        """Keeps this much road in memory, at 5 MB a kilometre, so that a second trip is quicker.

        It lasts until the gym or the seed changes, and changes no result.
        """
        self._terrain.keep_road(length_m)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _tell(self, command: str, argument: object) -> None:
        if self.on_command is not None:
            self.on_command(command, argument)

    def _car_number(self, number: int, name: str = "number") -> int:
        return whole_number(f'"{name}"', number, 0, len(self.cars) - 1)


def _as_gym(gym: str | os.PathLike[str] | Gym) -> Gym:
    return gym if isinstance(gym, Gym) else load_gym(gym)
