"""Seven-segment figures."""

from carsim.app.hud.canvas import Canvas, Point
from carsim.app.window.theme import Color, faded

LIT = {
    "0": "abcdef", "1": "bc", "2": "abdeg", "3": "abcdg", "4": "bcfg", "5": "acdfg",
    "6": "acdefg", "7": "abc", "8": "abcdefg", "9": "abcdfg", "r": "eg", " ": "",
}  # fmt: skip
"""By the usual letters: a is the top, b to f follow clockwise, and g is the middle."""

# In heights of a figure, from its centre, with y down.
_X, _Y = 0.22, 0.44
_ENDS = {
    "a": ((-_X, -_Y), (_X, -_Y)), "b": ((_X, -_Y), (_X, 0.0)), "c": ((_X, 0.0), (_X, _Y)),
    "d": ((-_X, _Y), (_X, _Y)), "e": ((-_X, 0.0), (-_X, _Y)), "f": ((-_X, -_Y), (-_X, 0.0)),
    "g": ((-_X, 0.0), (_X, 0.0)),
}  # fmt: skip
_HALF_STROKE = 0.062
_GAP = 0.018
_SLANT = 0.1
_PITCH = 0.7
_UNLIT = 0.07


def draw_figures(canvas: Canvas, centre: Point, text: str, height: float, color: Color) -> None:
    for place, figure in enumerate(text):
        middle = centre[0] + (place - (len(text) - 1) / 2) * _PITCH * height
        for segment, outline in _OUTLINES.items():
            canvas.polygon(
                ((middle + x * height, centre[1] + y * height) for x, y in outline),
                color if segment in LIT[figure] else faded(color, _UNLIT),
            )


def _outline(start: Point, end: Point) -> list[Point]:
    """A bar with pointed ends, leaning forward."""
    origin, span = complex(*start), complex(*end) - complex(*start)
    near, far, half = _GAP, abs(span) - _GAP, _HALF_STROKE
    corners = (
        near, near + half - half * 1j, far - half - half * 1j,
        far, far - half + half * 1j, near + half + half * 1j,
    )  # fmt: skip
    placed = (origin + corner * span / abs(span) for corner in corners)
    return [(point.real - _SLANT * point.imag, point.imag) for point in placed]


_OUTLINES = {segment: _outline(*ends) for segment, ends in _ENDS.items()}
