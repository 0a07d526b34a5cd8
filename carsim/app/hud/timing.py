"""The gap to a ghost, and a rewind's progress."""

from carsim.app.hud.canvas import CENTRE, RIGHT, Canvas
from carsim.app.window.theme import BAD, COOL, GOOD, MARGIN, MUTED, TEXT, faded
from carsim.play.rewinding import Rewinding

GAP_HEIGHT = 68.0
"""With the room above it."""

_GAP_SIZE = (170.0, 62.0)
_REWIND_SIZE = (300.0, 62.0)
_LEVEL_S = 0.005


def draw_gap(canvas: Canvas, gap_s: float | None) -> None:
    """At the bottom left. Positive is behind the ghost."""
    width, height = _GAP_SIZE
    left, top = canvas.left + MARGIN, canvas.bottom - MARGIN - height
    canvas.card((left, top), _GAP_SIZE)
    if gap_s is None:
        figure, word, color = "–", "off its line", MUTED
    elif abs(gap_s) < _LEVEL_S:
        figure, word, color = "0.00 s", "level", TEXT
    else:
        word, color = ("behind", BAD) if gap_s > 0 else ("ahead", GOOD)
        figure = f"{gap_s:+.2f} s"
    canvas.text((left + 14, top + 9), "GHOST", COOL, 13, bold=True)
    canvas.text((left + width - 14, top + 9), word, MUTED, 13, align=RIGHT)
    canvas.text((left + width / 2, top + 24), figure, color, 32, bold=True, align=CENTRE)


def draw_rewind(canvas: Canvas, rewinding: Rewinding) -> None:
    """How far it has gone, over a bar of the past that is left."""
    width, height = _REWIND_SIZE
    left, top = canvas.middle - width / 2, canvas.bottom * 0.2
    canvas.box((0, 0), (canvas.right, canvas.bottom), faded(COOL, 0.12))
    canvas.card((left, top), _REWIND_SIZE)
    for x in (left + 16, left + 32):
        canvas.polygon([(x, top + 25), (x + 16, top + 14), (x + 16, top + 36)], COOL)
    canvas.text((left + 60, top + 12), "REWIND", COOL, 26, bold=True)
    back_s, left_s = rewinding.back_s, rewinding.left_s
    figure = f"{back_s:.1f} s" if left_s else "no further"
    canvas.text((left + width - 16, top + 16), figure, TEXT, 20, bold=True, align=RIGHT)
    bar, length = (left + 16, top + height - 14), width - 32
    canvas.box(bar, (length, 4), faded(MUTED, 0.3), 2.0)
    if left_s:
        canvas.box(bar, (length * left_s / (left_s + back_s), 4), COOL, 2.0)
