"""The menu's rows and pages. A page rebuilds its rows on each use, so they are up to date."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class MenuRow:
    label: str
    value: str = ""
    help: str = ""
    choose: Callable[[], None] | None = None
    page: "Callable[[], Page] | None" = None
    """Makes the page that choosing it opens."""
    turn: Callable[[int], None] | None = None
    """Gets -1 for left and 1 for right."""
    share: float | None = None
    """The position of its slider, 0..1."""
    slide: Callable[[float], None] | None = None
    clear: Callable[[], None] | None = None
    keys: Sequence[str] = ()
    in_use: bool = False
    heading: str = ""
    """The title of the group of rows that begins with this one."""


@dataclass
class Page:
    title: str
    rows: Callable[[], Sequence[MenuRow]]
    """Never empty."""
    at: int = 0
    """The row under the cursor."""
    top: int = 0
    """The first row in view."""

    @classmethod
    def of_choices(cls, title: str, rows: Callable[[], Sequence[MenuRow]]) -> "Page":
        """A page that opens on the row that is in use."""
        return cls(title, rows, next((at for at, row in enumerate(rows()) if row.in_use), 0))
