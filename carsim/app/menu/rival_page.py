"""The page that chooses how many rivals there are, and of what kind."""

from collections.abc import Callable
from typing import NamedTuple

from carsim.app.menu.rows import MenuRow, Page
from carsim.play.rivals import KINDS

COUNTS = (0, 1, 2, 3, 5, 8, 12, 20)


class RivalChoice(NamedTuple):
    rivals: int = 0
    kind: str = next(iter(KINDS))


def rival_page(now: RivalChoice, set_rivals: Callable[[RivalChoice], None]) -> Page:
    counts, kinds = sorted({*COUNTS, now.rivals}), list(KINDS)
    wanted = now if now.rivals else now._replace(rivals=3)

    def turn_count(way: int) -> None:
        nonlocal wanted
        wanted = wanted._replace(rivals=counts[(counts.index(wanted.rivals) + way) % len(counts)])

    def turn_kind(way: int) -> None:
        nonlocal wanted
        wanted = wanted._replace(kind=kinds[(kinds.index(wanted.kind) + way) % len(kinds)])

    def rows() -> list[MenuRow]:
        about = "A flock keeps you company, chasers hunt you, runaways flee. On a road all race."
        return [
            MenuRow("How many", str(wanted.rivals), "Cars that drive themselves.", turn=turn_count),
            MenuRow("Kind", wanted.kind, about, turn=turn_kind),
            MenuRow("Start", help="Begins a new run with them.", choose=lambda: set_rivals(wanted)),
        ]

    return Page("Rivals", rows)
