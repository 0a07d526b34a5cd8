"""The page that chooses how many rivals there are, and of what kind."""

from collections.abc import Callable
from typing import NamedTuple

from carsim.app.menu.rows import Page, Row
from carsim.play.rivals import KINDS

COUNTS = (0, 1, 2, 3, 5, 8, 12, 20)


class Field(NamedTuple):
    rivals: int = 0
    kind: str = next(iter(KINDS))


def rival_page(now: Field, line_up: Callable[[Field], None]) -> Page:
    counts, kinds = sorted({*COUNTS, now.rivals}), list(KINDS)
    wanted = now if now.rivals else now._replace(rivals=3)

    def turn_count(way: int) -> None:
        nonlocal wanted
        wanted = wanted._replace(rivals=counts[(counts.index(wanted.rivals) + way) % len(counts)])

    def turn_kind(way: int) -> None:
        nonlocal wanted
        wanted = wanted._replace(kind=kinds[(kinds.index(wanted.kind) + way) % len(kinds)])

    def rows() -> list[Row]:
        about = "A flock keeps you company, chasers hunt you, runaways flee. On a road all race."
        return [
            Row("How many", str(wanted.rivals), "Cars that drive themselves.", turn=turn_count),
            Row("Kind", wanted.kind, about, turn=turn_kind),
            Row("Start", help="Begins a new run with them.", choose=lambda: line_up(wanted)),
        ]

    return Page("Rivals", rows)
