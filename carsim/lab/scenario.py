"""The speed, surface and gym that a car is measured with: `--speed`, `--surface` and `--gym`."""

import math
import os
import pickle
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256
from numbers import Real

from carsim.car.tune import Tune
from carsim.errors import InputError, unknown
from carsim.lab.top_speed import reachable_mps
from carsim.sim.laps.course import lap_course
from carsim.units import KMH_PER_MPS
from carsim.world.gym import Gym
from carsim.world.gym_file import load_gym
from carsim.world.surfaces import BUILT_IN_SURFACES, Surface

SPEEDS_MPS = (0.5, 150.0)
FASTEST_USUAL_MPS = 30.0
TOP_SHARE = 0.9
"""No manoeuvre asks a car for more than this share of its top speed."""
_MPS_PER_UNIT = {
    "": 1.0,
    "m/s": 1.0,
    "mps": 1.0,
    **dict.fromkeys(("km/h", "kmh", "kph"), 1 / KMH_PER_MPS),
    "mph": 0.44704,
}


@dataclass(frozen=True)
class Scenario:
    """Make one from what a user gave with `chosen_scenario`. It can be sent to other processes."""

    speed_mps: float | None = None
    """Of every manoeuvre that is driven at a set speed. By default each has its usual one."""
    surface: Surface | None = None
    """In place of asphalt."""
    gym: Gym | None = None
    """Adds the autopilot's lap and sector times in this gym."""
    limit_mps: float | None = None
    """A usual speed above this is lowered to it. By default it follows each car's top speed."""

    def speed_for(self, tune: Tune, usual_mps: float) -> float:
        """The speed of a manoeuvre for this car."""
        return self.speed_mps or min(usual_mps, self._limit_for(tune))

    def held_at(self, tune: Tune) -> "Scenario":
        """Measures every car at this one's speeds, so a slower car cannot seem to do better."""
        return replace(self, limit_mps=self._limit_for(tune))

    @property
    def gym_hash(self) -> str:
        """Tells one gym from another."""
        if self.gym is None:
            return ""
        return self.gym.digest or sha256(_packed(self.gym)).hexdigest()

    def __reduce__(self) -> tuple[object, ...]:
        return _unpacked, (self.speed_mps, self.surface, _packed(self.gym), self.limit_mps)

    def _limit_for(self, tune: Tune) -> float:
        return self.limit_mps or max(TOP_SHARE * reachable_mps(tune, self.surface), SPEEDS_MPS[0])


USUAL = Scenario()


def chosen_scenario(
    speed: float | str | None = None,
    surface: str | None = None,
    gym: str | os.PathLike[str] | Gym | None = None,
) -> Scenario:
    """Checks the three options. A speed is in m/s, or is text with a unit, as in "80km/h"."""
    track = None if gym is None else _track(gym)
    return Scenario(
        None if speed is None else _speed_mps(speed),
        None if surface is None else _surface(surface, track),
        track,
    )


@lru_cache(maxsize=2)
def _packed(gym: Gym | None) -> bytes:
    return pickle.dumps(gym)


def _unpacked(
    speed_mps: float | None, surface: Surface | None, gym: bytes, limit_mps: float | None
) -> Scenario:
    return Scenario(speed_mps, surface, _same_gym(gym), limit_mps)


@lru_cache(maxsize=3)
def _same_gym(packed: bytes) -> Gym | None:
    """A worker gets the same object for each task, and so does not load its world again."""
    gym: Gym | None = pickle.loads(packed)
    return gym


def _speed_mps(speed: float | str) -> float:
    speed_mps = math.nan
    if isinstance(speed, Real) and not isinstance(speed, bool):
        speed_mps = float(speed)
    elif typed := re.fullmatch(r"(\d+\.?\d*|\.\d+) *([a-z/]*)", str(speed).strip().lower()):
        speed_mps = float(typed[1]) * _MPS_PER_UNIT.get(typed[2], math.nan)
    low, high = SPEEDS_MPS
    if not low <= speed_mps <= high:
        raise InputError(
            f'--speed: give a speed from {low:g} to {high:g} m/s, not "{speed!s:.40}". '
            "Write it as in 20, 72km/h or 45mph."
        )
    return speed_mps


def _surface(name: str, gym: Gym | None) -> Surface | None:
    """A built-in one, or one that the gym defines."""
    known = {s.name.lower(): s for s in (*BUILT_IN_SURFACES, *(gym.surfaces if gym else ()))}
    known = {key: surface for key, surface in known.items() if not surface.boost}
    if (surface := known.get(str(name).strip().lower())) is None:
        raise unknown("surface", str(name), known, "--surface")
    return None if surface == BUILT_IN_SURFACES[0] else surface


def _track(gym: str | os.PathLike[str] | Gym) -> Gym:
    try:
        loaded = gym if isinstance(gym, Gym) else load_gym(gym)
    except InputError as error:
        raise InputError(f"--gym: {error}") from error
    if lap_course(loaded) is None:
        raise InputError(
            f"--gym: {loaded.name:.80} has no lap to time. It needs a track, waypoints or "
            "checkpoints, and no endless road."
        )
    return loaded
