"""What the options for rivals and laps mean."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from carsim.api.arguments import PathName, tune_of
from carsim.car.tune import Tune
from carsim.drivers.driver import MAX_RIVALS, Driver
from carsim.errors import InputError
from carsim.play.rivals import chosen_kind, make_rivals
from carsim.sim.laps.course import lap_course
from carsim.world.gym import Gym


class ChosenRivals(NamedTuple):
    drivers: list[Driver]
    tunes: tuple[Tune, ...]
    """One for each --rival-car."""

    @property
    def files(self) -> list[Path]:
        return [path for tune in self.tunes for path in tune.files]


def check_laps(laps: int | None, gym: Gym) -> None:
    if not laps:
        return
    if (course := lap_course(gym)) is None:
        raise InputError(
            f"--laps: {gym.name:.80} has no lap. It needs a track, waypoints or checkpoints, "
            "and no endless road."
        )
    if laps > 1 and not course.closed:
        raise InputError(f"--laps: {gym.name:.80} is an open stage, so it has 1 lap, not {laps}.")


def chosen_rivals(
    count: int, kind: str | None, cars: Sequence[PathName | Tune] | None, laps: int | None = None
) -> ChosenRivals:
    """What --rivals, --rival-kind, --rival-car and --laps describe."""
    cars = cars or []
    if len(cars) > MAX_RIVALS:
        raise InputError(f"--rival-car: give it at most {MAX_RIVALS} times, not {len(cars)}.")
    count = count or len(cars)
    if len(cars) > count:
        raise InputError(
            f"--rival-car: there are more cars ({len(cars)}) than rivals ({count}). "
            f"Give --rivals {len(cars)}, or leave it out."
        )
    if not count:
        if kind is not None:
            raise InputError("--rival-kind: there are no rivals. Say how many, as in --rivals 4.")
        return ChosenRivals([], ())
    tunes = []
    for position, car in enumerate(cars, 1):
        try:
            tunes.append(tune_of(car))
        except InputError as error:
            raise InputError(f"--rival-car {position} of {len(cars)}: {error}") from None
    try:
        drivers = make_rivals(count, chosen_kind(kind, laps))
    except InputError as error:
        raise InputError(f"--rival-kind: {error}") from None
    return ChosenRivals(drivers, tuple(tunes))
