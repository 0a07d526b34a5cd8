"""The whole run as a strip: its speed, its marks and the cursor."""

from imgui_bundle import imgui

from carsim.app.hud.canvas import Canvas, Point
from carsim.app.hud.lap_card import FASTEST
from carsim.app.window.theme import ACCENT, BAD, COOL, GOOD, INK, MUTED, TEXT, Color, faded
from carsim.play.replay.marks import LAP_KINDS, Mark
from carsim.play.replay.session import ReplaySession
from carsim.play.replay.source import ReplaySource
from carsim.units import TICK_HZ

HEIGHT = 40.0
LEGEND = {"jump": GOOD, "bottom-out": ACCENT, "crash": BAD}

_LANE = 11.0
_BARS = 200
_NEAR = 5.0
_COLORS = {"jump": GOOD, "bottom_out": ACCENT, "impact": faded(BAD, 0.6), "crash": BAD}


def clock_text(tick: int) -> str:
    minutes, hundredths = divmod(tick * 100 // TICK_HZ, 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


class Timeline:
    def __init__(self) -> None:
        self._laid_out: tuple[ReplaySource, float] | None = None
        self._bars: list[float] = []
        self._best_lap: Mark | None = None
        self._spans: dict[tuple[int, int, str], Mark] = {}
        """The marks by pixel span and kind, so that a long run draws no more than fit."""

    def draw(self, canvas: Canvas, corner: Point, width: float, session: ReplaySession) -> None:
        source, transport, (left, top) = session.source, session.transport, corner
        per_tick = width / max(source.last, 1)
        if self._laid_out != (source, width):
            self._laid_out = source, width
            self._lay_out(session, per_tick)
        imgui.set_cursor_screen_pos(corner)
        imgui.invisible_button("##timeline", (width, HEIGHT))
        pointed = min(max(imgui.get_io().mouse_pos.x - left, 0.0), width)
        if imgui.is_item_active():
            transport.grabbed = True
            transport.seek(round(pointed / per_tick))
        elif imgui.is_item_hovered():
            canvas.box((left + pointed, top), (1, HEIGHT), faded(TEXT, 0.5))
            self._tooltip(pointed, round(pointed / per_tick))

        cursor = transport.position * per_tick
        self._draw_speed(canvas, (left, top + _LANE), width, cursor)
        if source.variant is not None:
            begins = source.first * per_tick
            canvas.box((left + begins, top + HEIGHT - 2), (width - begins, 2), COOL)
        for (begins, ends, kind), mark in self._spans.items():
            if kind in LAP_KINDS:
                color = FASTEST if mark is self._best_lap else TEXT if kind == "lap" else BAD
                _draw_lap(canvas, (left + begins, top + _LANE), ends - begins, mark.text, color)
            else:
                _draw_mark(canvas, (left + begins, top), ends - begins, kind)
        canvas.box((left + cursor - 1, top), (2, HEIGHT), TEXT)
        canvas.disc((left + cursor, top + HEIGHT - 1), 5.0, TEXT)

    def _lay_out(self, session: ReplaySession, per_tick: float) -> None:
        speeds = session.source.speeds_mps(_BARS)
        fastest = max(*speeds, 1.0)
        self._bars = [speed / fastest for speed in speeds]
        timed = (mark for mark in session.marks if mark.kind == "lap")
        self._best_lap = min(timed, key=lambda mark: mark.size, default=None)
        self._spans = {
            (round(mark.first * per_tick), round(mark.last * per_tick), mark.kind): mark
            for mark in sorted(session.marks, key=lambda mark: mark.kind == "crash")
        }

    def _draw_speed(self, canvas: Canvas, corner: Point, width: float, cursor: float) -> None:
        (left, top), height, step = corner, HEIGHT - _LANE, width / _BARS
        canvas.box(corner, (width, height), faded(MUTED, 0.1), 3.0)
        played, to_come = faded(COOL, 0.6), faded(MUTED, 0.3)
        for index, share in enumerate(self._bars):
            tall, color = 2 + share * (height - 4), played if index * step < cursor else to_come
            canvas.box((left + index * step, top + height - tall), (step - 1, tall), color)

    def _tooltip(self, x: float, tick: int) -> None:
        near = [m for (a, b, _), m in self._spans.items() if a - _NEAR <= x <= b + _NEAR]
        imgui.begin_tooltip()
        imgui.text_unformatted("\n".join([clock_text(tick), *(mark.text for mark in near[:6])]))
        imgui.end_tooltip()


def _draw_lap(canvas: Canvas, at: Point, width: float, text: str, color: Color) -> None:
    """A post at each end, and as much of its text as fits."""
    x, y = at
    for post in (x, x + width - 1):
        canvas.box((post, y), (1.5, HEIGHT - _LANE), color)
    shorter = (text, text.partition(", ")[2].partition(": ")[0], text.partition(",")[0][4:])
    if fitting := [each for each in shorter if canvas.measure(each, 13)[0] < width - 10]:
        canvas.box((x + 2, y + 1), (canvas.measure(fitting[0], 13)[0] + 6, 15), faded(INK, 0.75), 3)
        canvas.text((x + 5, y + 2), fitting[0], color, 13)


def _draw_mark(canvas: Canvas, at: Point, width: float, kind: str) -> None:
    x, y = at
    color: Color = _COLORS.get(kind, MUTED)
    if kind == "jump":
        canvas.box((x, y + 2), (max(width, 3), 6), color, 3.0)
    elif kind == "sector":
        canvas.box((x, y + HEIGHT - 8), (1, 8), TEXT)
    elif kind in _COLORS:
        size = 6 if kind == "crash" else 4
        canvas.polygon([(x - size, y), (x + size, y), (x, y + 2 * size)], color)
    else:
        canvas.box((x, y), (max(width, 1.5), HEIGHT), faded(color, 0.3 if width > 2 else 0.9))
