"""A race against the ghost of a recorded run."""

from pathlib import Path

import numpy as np

from carsim.car.tune import Tune
from carsim.errors import InputError
from carsim.play.ghost import Ghost
from carsim.play.lap_trace import LapTrace
from carsim.play.playback import Playback
from carsim.recording.library import Library, best_runs
from carsim.recording.run import Run
from carsim.render.ghosts import GhostCar
from carsim.render.interpolation import between
from carsim.sim.laps.course import lap_course
from carsim.sim.laps.timing import PARKED_M, PARKED_MPS
from carsim.sim.simulation import Simulation
from carsim.units import TICK_S
from carsim.world.gym import Gym

Venue = tuple[str, int | None]
"""A gym's name, and the seed if that chooses a road."""


class GhostRace:
    """The ghost is the run's best lap, or else a whole attempt. It starts when the player does."""

    def __init__(self, playback: Playback, around: int | None = None) -> None:
        """With `around`, it races the whole attempt at that tick, as after a take-over."""
        run = playback.run
        timed = [lap for lap in run.laps if not lap.text and around is None]
        best = min(timed, key=lambda lap: lap.size, default=None)
        self._ghost = Ghost(playback, around if best is None else best.tick - 1)
        self._course = _course_at(run, self._ghost.tick_at(0))
        self._is_taken_over = around is not None
        self._lap: tuple[int, LapTrace, Tune] | None = None
        if best and (course := lap_course(run.gym_at(best.tick - 1))):
            trace = self._ghost.lap_trace(best, course.length_m)
            self._lap = (course.key, trace, run.tune_at(best.tick - 1)) if trace else None

    def is_on(self, sim: Simulation) -> bool:
        """Whether the ghost drove where this simulation is."""
        return _course(sim.gym, sim.seed) == self._course

    def ghost_at(self, car: np.void, clock: int, share: float) -> GhostCar:
        """The ghost between the last tick and this one, in time with the player's car."""
        if self._lap and self._lap[0] == car["lap_course"]:
            return lap_ghost(self._lap[1], car, share, self._lap[2])
        ghost, clock = self._ghost, self._own_clock(car, clock)
        share = share if car["speed_mps"] >= PARKED_MPS or car["distance_m"] >= PARKED_M else 1.0
        tune = ghost.playback.run.tune_at(ghost.tick_at(clock))
        shown = between(ghost.car_at(clock - 1), ghost.car_at(clock), share, tune)[0]
        return GhostCar(shown, tune=tune)

    def gap_s(self, sim: Simulation, clock: int) -> float | None:
        """How far the first car is behind the ghost. None if it is far from the ghost's line."""
        car = sim.cars[0]
        if not (self._lap and self._lap[0] == car["lap_course"]):
            gap_s = self._ghost.gap_s(self._own_clock(car, clock), car["position"])
            return 0.0 if gap_s is not None and clock == car["parked_ticks"] else gap_s
        if not car["on_lap"]:
            return 0.0 if car["lap_m"] <= 0.0 else None
        return self._lap[1].gap_s(float(car["lap_s"]), float(car["lap_m"]))

    def _own_clock(self, car: np.void, clock: int) -> int:
        """The ghost's clock, shifted so that it starts to move when the player does."""
        parked = int(car["parked_ticks"])
        if self._is_taken_over and not parked:  # older recordings don't say
            return clock
        return clock - parked + self._ghost.parked_ticks


def lap_ghost(trace: LapTrace, car: np.void, share: float, tune: Tune | None = None) -> GhostCar:
    """A lap's ghost. It waits on the line, and starts when the car's lap does."""
    lap_s = float(car["lap_s"]) - (1.0 - share) * TICK_S
    has_finished = car["lap_m"] > 0.0 and car["lap_ends"]
    lap_s = lap_s if car["on_lap"] else trace.time_s if has_finished else 0.0
    return GhostCar(trace.car_at(lap_s), tune=tune)


def find_ghost(name: str, gym: Gym, seed: int) -> Path:
    """The run that `--ghost` means. `last` and `best` are among those on this course."""
    library, wanted = Library(), _course(gym, seed)
    if name.lower() not in ("last", "best"):
        path = library.find(name)
        if wanted not in (courses := _courses(path)):
            raise InputError(
                f"--ghost: {path} was driven in {_named(courses[0])}, not in {_named(wanted)}. "
                "Drive there, or choose another run."
            )
        return path
    entries = [e for e in library.entries() if e.summary and e.summary.gym == gym.name]
    while found := (entries if name.lower() == "last" else best_runs(entries))[-1:]:
        if wanted in _courses(found[0].path):
            return found[0].path
        entries.remove(found[0])
    raise InputError(
        f"--ghost: there is no {name.lower()} run in {_named(wanted)} yet. "
        "Drive there once without --ghost, and without rewinding."
    )


def _course(gym: Gym, seed: int) -> Venue:
    return gym.name, None if gym.road is None else seed


def _course_at(run: Run, tick: int) -> Venue:
    return _course(run.gym_at(tick), run.keyframe(run.block(run.index_at(tick))).seed)


def _courses(path: Path) -> list[Venue]:
    """The gym and seed of each attempt in a file."""
    with Run(path) as run:
        restarts = (command.tick for command in run.commands if command.name == "restart")
        return [_course_at(run, tick) for tick in (0, *restarts)]


def _named(course: Venue) -> str:
    name, seed = course
    return f"{name:.80}" if seed is None else f"{name:.80} with --seed {seed}"
