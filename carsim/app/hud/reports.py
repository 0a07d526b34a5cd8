"""The cards that report a jump and a drift."""

from collections.abc import Sequence

from carsim.app.hud.canvas import CENTRE, Canvas
from carsim.app.window.theme import ACCENT, BAD, COOL, GOOD, MARGIN, MUTED, TEXT, Color, faded
from carsim.play.stunts import DriftReport, JumpReport, Stunts

_CELL, _HEIGHT, _GAP = 116.0, 78.0, 8.0
_FULL_SLIP_DEG = 60.0
_LANDING_COLORS = {"Perfect": GOOD, "Clean": GOOD, "Rough": ACCENT, "Crash": BAD}


def draw_reports(canvas: Canvas, stunts: Stunts) -> float:
    """Returns the height below them."""
    top = MARGIN
    if stunts.jump:
        _jump(canvas.fading(stunts.jump.left_s), top, stunts.jump)
        top += _HEIGHT + _GAP
    if stunts.drift:
        _drift(canvas.fading(stunts.drift.left_s), top, stunts.drift)
        top += _HEIGHT + _GAP
    return top


def _jump(canvas: Canvas, top: float, jump: JumpReport) -> None:
    color = TEXT if jump.landing else COOL
    cells = [
        ("AIRTIME", f"{jump.air_s:.2f} s", color),
        ("DISTANCE", f"{jump.distance_m:.1f} m", color),
    ]
    if jump.landing:
        cells.append(("LANDING", jump.landing, _LANDING_COLORS[jump.landing]))
    _card(canvas, top, cells)
    if jump.touchdown:
        detail = "{:.0f}° off, {:.1f} m/s".format(*jump.touchdown)
        canvas.text((canvas.middle + _CELL, top + 57), detail, MUTED, 13, align=CENTRE)


def _drift(canvas: Canvas, top: float, drift: DriftReport) -> None:
    duration = ("TIME", f"{drift.time_s:.1f} s", TEXT)
    if drift.over:
        _card(canvas, top, [("PEAK DRIFT", f"{drift.peak_deg:.0f}°", TEXT), duration])
        return
    _card(canvas, top, [("DRIFT", f"{abs(drift.slip_deg):.0f}°", ACCENT), duration])
    # A bar from the centre toward the side that the nose points to.
    half, y = _CELL - MARGIN, top + _HEIGHT - 13
    reach = half * min(max(drift.slip_deg / _FULL_SLIP_DEG, -1.0), 1.0)
    canvas.box((canvas.middle - half, y), (2 * half, 3), faded(MUTED, 0.3), 1.5)
    canvas.box((canvas.middle + min(reach, 0.0), y), (abs(reach), 3), ACCENT, 1.5)


def _card(canvas: Canvas, top: float, cells: Sequence[tuple[str, str, Color]]) -> None:
    left = canvas.middle - _CELL * len(cells) / 2
    canvas.card((left, top), (_CELL * len(cells), _HEIGHT))
    for place, (caption, figure, color) in enumerate(cells):
        x = left + _CELL * (place + 0.5)
        canvas.text((x, top + 10), caption, MUTED, 13, bold=True, align=CENTRE)
        canvas.text((x, top + 25), figure, color, 32, bold=True, align=CENTRE)
