"""A race against the ghost of a recorded run."""

from pathlib import Path

from carsim.errors import InputError
from carsim.play.ghost import Ghost
from carsim.play.playback import Playback
from carsim.recording.library import Library, best_runs
from carsim.recording.run import Run
from carsim.render.ghosts import GhostCar
from carsim.render.interpolation import between
from carsim.sim.simulation import Simulation
from carsim.world.gym import Gym

Course = tuple[str, int | None]
"""A gym's name, and the seed if that chooses a road."""


class GhostRace:
    def __init__(self, playback: Playback, around: int | None = None) -> None:
        """`around` is a tick in the attempt to race; by default that is the longest."""
        self._ghost = Ghost(playback, around)
        self._course = _course_at(playback.run, self._ghost.tick_at(0))

    def is_on(self, sim: Simulation) -> bool:
        """Whether the ghost drove where this simulation is."""
        return _course(sim.gym, sim.seed) == self._course

    def ghost_at(self, clock: int, share: float) -> GhostCar:
        """Between the tick before and this one."""
        ghost = self._ghost
        tune = ghost.playback.run.tune_at(ghost.tick_at(clock))
        car = between(ghost.car_at(clock - 1), ghost.car_at(clock), share, tune)[0]
        return GhostCar(car, tune=tune)

    def gap_s(self, sim: Simulation, clock: int) -> float | None:
        """How far the first car is behind the ghost. None if it is far from the ghost's line."""
        return self._ghost.gap_s(clock, sim.cars[0]["position"])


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


def _course(gym: Gym, seed: int) -> Course:
    return gym.name, None if gym.road is None else seed


def _course_at(run: Run, tick: int) -> Course:
    return _course(run.gym_at(tick), run.keyframe(run.block(run.index_at(tick))).seed)


def _courses(path: Path) -> list[Course]:
    """Of each attempt in a file."""
    with Run(path) as run:
        restarts = (command.tick for command in run.commands if command.name == "restart")
        return [_course_at(run, tick) for tick in (0, *restarts)]


def _named(course: Course) -> str:
    name, seed = course
    return f"{name:.80}" if seed is None else f"{name:.80} with --seed {seed}"
