"""The speed, surface and gym that a car is measured with: `--speed`, `--surface` and `--gym`."""

import math
import os
import re
from dataclasses import dataclass, replace
from numbers import Real

from carsim.car.drivetrain import top_speed_mps
from carsim.car.model import build_model, model_at
from carsim.car.tune import Tune
from carsim.errors import InputError, unknown
from carsim.sim.laps.course import lap_course
from carsim.units import KMH_PER_MPS
from carsim.world.gym import Gym
from carsim.world.gym_file import load_gym
from carsim.world.surfaces import BUILT_IN_SURFACES, Surface

SPEEDS_MPS = (0.5, 150.0)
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

    def _limit_for(self, tune: Tune) -> float:
        return self.limit_mps or TOP_SHARE * top_speed_of(tune)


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


def top_speed_of(tune: Tune) -> float:
    return float(top_speed_mps(model_at(build_model(tune.values)).tune.drivetrain))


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
