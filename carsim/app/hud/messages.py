"""What is being driven where, and the problems and notices."""

from collections.abc import Sequence

from carsim.app.hud.canvas import Canvas
from carsim.app.window.theme import BAD, MARGIN, TEXT, Color
from carsim.play.notices import Notices

_WRAP = 390.0
_PAD_X, _PAD_Y, _GAP = 12.0, 8.0, 6.0
_MAX_CHARACTERS = 700


def draw_status(canvas: Canvas, words: Sequence[tuple[str, Color]], top: float = MARGIN) -> float:
    """Draws a line of words in the top left corner, and returns the height below it."""
    sizes = [canvas.measure(word, bold=True) for word, _ in words]
    height = sizes[0][1] + 2 * _PAD_Y
    x = canvas.left + MARGIN
    canvas.card((x, top), (sum(width + _PAD_X for width, _ in sizes) + _PAD_X, height))
    for word, color in words:
        x += _PAD_X + canvas.text((x + _PAD_X, top + _PAD_Y), word, color, bold=True)
    return top + height + _GAP


def draw_notices(canvas: Canvas, notices: Notices, top: float) -> None:
    for problem in notices.problems.values():
        top += _message(canvas, top, problem, problem=True)
    for notice in notices.news.values():
        top += _message(canvas.fading(notice.left_s), top, notice.text, problem=False)


def _message(canvas: Canvas, top: float, text: str, *, problem: bool) -> float:
    text, left = text[:_MAX_CHARACTERS], canvas.left + MARGIN
    width, height = canvas.measure(text, wrap=_WRAP)
    canvas.card((left, top), (width + 2 * _PAD_X, height + 2 * _PAD_Y), 0.92 if problem else 0.72)
    y = top + _PAD_Y
    for number, line in enumerate(text.split("\n")):
        canvas.text((left + _PAD_X, y), line, BAD if problem and not number else TEXT, wrap=_WRAP)
        y += canvas.measure(line, wrap=_WRAP)[1]
    return height + 2 * _PAD_Y + _GAP
