"""The page that chooses how many rivals there are, of what kind, and in which car."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from carsim.app.menu.rows import MenuRow, Page
from carsim.car.tune import Tune
from carsim.play.rivals import DEFAULT_KIND, KINDS, RACE
from carsim.world.gym import Gym

COUNTS = (0, 1, 2, 3, 5, 8, 12, 20)
LONGEST_LIST = 24
"""Of cars' names, in letters. More don't fit between the arrows."""

RivalFleet = tuple[Tune | Path, ...]
"""Cars to deal to the rivals in turn. With none they share the player's tune."""


class RivalChoice(NamedTuple):
    rivals: int = 0
    kind: str = ""
    """Empty leaves it to the gym."""
    cars: RivalFleet = ()
    laps: int | None = None
    """As `Drive.race_laps`."""

    def kind_in(self, gym: Gym) -> str:
        return self.kind or (RACE if self.laps or gym.course is not None else DEFAULT_KIND)


def rival_page(
    now: RivalChoice,
    gym: Gym,
    offered: Sequence[RivalFleet],
    set_rivals: Callable[[RivalChoice], None],
    labels: Mapping[Path, str] = MappingProxyType({}),
) -> Page:
    """`labels` are what to call car files, where that is not their name."""
    counts, kinds = sorted({*COUNTS, now.rivals}), list(KINDS)
    fleets = [(), *(fleet for fleet in offered if fleet)]
    if now.cars not in fleets:
        fleets.append(now.cars)
    wanted = now if now.rivals else now._replace(rivals=3)

    def turn_count(way: int) -> None:
        nonlocal wanted
        wanted = wanted._replace(rivals=counts[(counts.index(wanted.rivals) + way) % len(counts)])

    def turn_kind(way: int) -> None:
        nonlocal wanted
        wanted = wanted._replace(kind=kinds[(kinds.index(wanted.kind_in(gym)) + way) % len(kinds)])

    def turn_car(way: int) -> None:
        nonlocal wanted
        wanted = wanted._replace(cars=fleets[(fleets.index(wanted.cars) + way) % len(fleets)])

    def rows() -> list[MenuRow]:
        about = "They race, flock with you, chase you or run away. On a road all race."
        tuning = "Your tuning changes only the rivals that drive your car."
        return [
            MenuRow("How many", str(wanted.rivals), "Cars that drive themselves.", turn=turn_count),
            MenuRow("Kind", wanted.kind_in(gym), about, turn=turn_kind),
            MenuRow("Car", _named(wanted.cars, labels), tuning, turn=turn_car),
            MenuRow("Start", help="Begins a new run with them.", choose=lambda: set_rivals(wanted)),
        ]

    return Page("Rivals", rows)


def _named(cars: RivalFleet, labels: Mapping[Path, str]) -> str:
    names = dict.fromkeys(
        car.name if isinstance(car, Tune) else labels.get(car, car.stem) for car in cars
    )
    listed = ", ".join(names) or "yours"
    return listed if len(names) < 2 or len(listed) <= LONGEST_LIST else f"{len(names)} different"
