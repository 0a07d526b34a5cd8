"""Results as tables: a notebook shows them, and `pandas.DataFrame` takes them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

from carsim.parameters import in_full

SHOWN_ROWS = 200
SHOWN_ENDS = 5
"""Of a longer table, only this many rows at each end are shown."""

TableRow = dict[str, Any]


class Rows(list[TableRow]):
    """A list of dicts with the same keys."""

    def _repr_html_(self) -> str:
        return html_table(len(self), self.__getitem__)


class Columns(dict[str, NDArray[Any]]):
    """A dict of arrays of the same length."""

    def _repr_html_(self) -> str:
        count = len(next(iter(self.values()), ()))
        return html_table(count, lambda at: {name: each[at] for name, each in self.items()})


class Tabular(ABC):
    """Iterating over it gives its table, as a dict for each row."""

    @abstractmethod
    def __iter__(self) -> Iterator[TableRow]: ...

    @abstractmethod
    def as_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""

    def _captions(self) -> Sequence[str]:
        return ()

    def _repr_html_(self) -> str:
        rows = list(self)
        return html_table(len(rows), rows.__getitem__, self._captions())


def html_table(
    count: int, row: Callable[[int], Mapping[str, object]], captions: Sequence[str] = ()
) -> str:
    from carsim.lab.pages import filled

    parts = [range(count)]
    if count > SHOWN_ROWS:
        parts = [range(SHOWN_ENDS), range(count - SHOWN_ENDS, count)]
    headings = list(row(0)) if count else []
    rows = [[list(map(row(at).get, headings)) for at in part] for part in parts]
    return filled(
        "table.html", {"cell": _cell}, headings=headings, parts=rows, count=count, captions=captions
    )


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:z.5g}"
    return "–" if value is None else in_full(value) if isinstance(value, tuple) else str(value)
