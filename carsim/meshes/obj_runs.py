"""Reads long runs of similar lines in an OBJ file at once, which is many times faster.

Anything that is not written in the usual way is left to be read line by line.
"""

import re
from collections.abc import Iterator

import numpy as np

from carsim.meshes.parts import Floats, Indices

MIN_LINES = 16

_NUMBER, _INDEX = r" ++[-+.\deE]{1,40}+", r"-?[1-9]\d{0,9}+"
# No group is repeated possessively: Debian 12's Python 3.11.2 then ends the match too late.
_LINES = {
    "v": (rf"v(?:{_NUMBER}){{3}}", rf"v(?:{_NUMBER}){{6}}"),
    "vt": (rf"vt(?:{_NUMBER}){{2}}", rf"vt(?:{_NUMBER}){{3}}"),
    "vn": (rf"vn(?:{_NUMBER}){{3}}",),
    "f": tuple(
        rf"f(?: ++{form.replace('i', _INDEX)}){{3,64}}" for form in ("i", "i/i", "i//i", "i/i/i")
    ),
}
_RUN = re.compile(
    r"^(?:"
    + "|".join(rf"(?:{line} *+\n){{{MIN_LINES},}}" for forms in _LINES.values() for line in forms)
    + ")",
    re.ASCII | re.MULTILINE,
)


def runs(text: str) -> Iterator[tuple[str, bool]]:
    """Splits the text into stretches, in order, and says for each whether it is a run."""
    if "\\" in text and re.search(r"\\[ \t]*(#.*)?\n", text):  # continued lines
        yield text, False
        return
    done = 0
    for run in _RUN.finditer(text):
        yield text[done : run.start()], False
        yield run[0], True
        done = run.end()
    yield text[done:], False


def number_rows(run: str, keyword: str) -> Floats | None:
    """A row of numbers for each line. None if any value is not a finite number."""
    try:
        numbers = np.array(run.replace(keyword, "").split(), np.float64)
    except ValueError:
        return None
    return numbers.reshape(run.count("\n"), -1) if np.abs(numbers).max() < 1e29 else None


def face_corners(run: str) -> tuple[Indices, Indices]:
    """Each triangle's line within the run, and the vertex, UV and normal of its corners, or 0."""
    first = run[: run.index("\n")].split()[1]
    columns = [0, 2] if "//" in first else list(range(first.count("/") + 1))
    marked = run.replace("f", "0 " * len(columns)).replace("/", " ")
    given = np.fromstring(marked, np.int64, sep=" ").reshape(-1, len(columns))
    rows = np.zeros((len(given), 3), np.int64)
    rows[:, columns] = given
    is_mark = given[:, 0] == 0
    lines = np.cumsum(is_mark) - 1
    firsts = np.flatnonzero(is_mark)[lines] + 1
    thirds = np.flatnonzero(np.arange(len(rows)) >= firsts + 2)
    return lines[thirds], rows[np.column_stack([firsts[thirds], thirds - 1, thirds])]
