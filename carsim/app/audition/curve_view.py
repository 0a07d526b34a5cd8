"""A pack's cross-fade and loudness curves, whose points can be dragged, added and removed."""

import math

from imgui_bundle import imgui

from carsim.app.audition.pack_editor import PackEditor
from carsim.app.audition.plots import Plot, ticks
from carsim.app.hud.canvas import Canvas, Point
from carsim.app.window.theme import ACCENT, COOL, GOOD, TEXT, faded
from carsim.audio.cue import Cue
from carsim.audio.curves import CURVES, MAX_POINTS, CurveKind, Points, value_at

GRAB_DISTANCE = 10.0
_USAGE = "Drag a point. A click adds one, and a right click removes it."
_AXES = {
    "share": "The upper layer's weight, as the RPM nears it",
    "rpm": "dB over RPM",
    "load": "dB over load",
    "slip_mps": "dB by sliding speed in m/s",
    "speed_mps": "dB by speed in m/s",
}

Span = tuple[float, float]


class CurveView:
    def __init__(self) -> None:
        self.name = "crossfade"
        self._held: int | None = None
        self._spans: tuple[Span, Span] = ((0.0, 1.0), (0.0, 1.0))

    def draw(self, editor: PackEditor, canvas: Canvas) -> None:
        """Fills the rest of the current window."""
        names = list(CURVES)
        imgui.set_next_item_width(200)
        at = imgui.combo("##curve", names.index(self.name), [k.label for k in CURVES.values()])[1]
        self.name = names[at]
        imgui.same_line()
        imgui.begin_disabled(not getattr(editor.pack.curves, self.name))
        is_reset = imgui.button("Default")
        imgui.end_disabled()

        kind, points = CURVES[self.name], editor.pack.curves.points(self.name)
        saved = editor.stored.curves.points(self.name)
        if self._held is None:  # rescaling the axes in a drag would move the point
            self._spans = _spans(kind, (*points, *saved))
        corner, size = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()
        plot = Plot(canvas, (corner.x, corner.y), (size.x, size.y), *self._spans, is_log=False)
        imgui.invisible_button("##points", size)
        pointed = self._pointed(plot, points)
        note = "{:g}: {:g}".format(*points[pointed]) if pointed is not None else ""
        plot.frame(_AXES[kind.x_name], note, *map(ticks, self._spans))
        canvas.text((corner.x + 14, corner.y + 30), _USAGE, faded(TEXT, 0.5), 13.0)
        _draw_curve(plot, points, saved, _now(kind, editor.sound.cue), pointed)
        edited = self._follow_mouse(plot, points, pointed)
        if is_reset or edited != points:
            editor.change({"curves": {self.name: None if is_reset else edited}})

    def _pointed(self, plot: Plot, points: Points) -> int | None:
        if not imgui.is_mouse_down(imgui.MouseButton_.left):
            self._held = None
        if self._held is not None and self._held < len(points):  # an undo can take it away
            return self._held
        distances = [math.dist(plot.at(*point), _mouse()) for point in points]
        is_near = imgui.is_item_hovered() and min(distances) <= GRAB_DISTANCE
        return distances.index(min(distances)) if is_near else None

    def _follow_mouse(self, plot: Plot, points: Points, pointed: int | None) -> Points:
        x, y = map(_rounded, plot.value_at(_mouse()), self._spans)
        if imgui.is_item_activated():
            self._held = pointed
            if pointed is None and len(points) < MAX_POINTS and all(x != p[0] for p in points):
                points = tuple(sorted((*points, (x, y))))
                self._held = points.index((x, y))
        elif pointed is None:
            pass
        elif self._held is not None and imgui.is_mouse_dragging(imgui.MouseButton_.left, 2.0):
            before, after = points[:pointed], points[pointed + 1 :]
            if (before and x <= before[-1][0]) or (after and x >= after[0][0]):
                x = points[pointed][0]
            points = (*before, (x, y), *after)
        elif imgui.is_mouse_clicked(imgui.MouseButton_.right) and len(points) > 2:
            points = (*points[:pointed], *points[pointed + 1 :])
        return points


def _spans(kind: CurveKind, points: Points) -> tuple[Span, Span]:
    """Room around the points, within what the curve may hold."""
    right = min(1.15 * max(x for x, _ in (*points, *kind.default)), kind.x_range[1])
    bottom = max(10.0 * math.floor(min(y for _, y in points) / 10) - 10, kind.y_range[0])
    return (kind.x_range[0], right), (bottom, kind.y_range[1])


def _rounded(value: float, span: Span) -> float:
    digits = 2 - math.floor(math.log10(span[1] - span[0]))
    return min(max(round(value, digits), span[0]), span[1]) + 0.0


def _now(kind: CurveKind, cue: Cue) -> float | None:
    value: float | None = getattr(cue, kind.x_name, None)
    return value


def _draw_curve(
    plot: Plot, points: Points, saved: Points, now: float | None, pointed: int | None
) -> None:
    color = COOL if points == saved else ACCENT
    for curve, shade, width in ((saved, faded(TEXT, 0.35), 1.0), (points, color, 2.0)):
        xs = [plot.x_range[0], *(x for x, _ in curve), plot.x_range[1]]
        plot.line(xs, [value_at(curve, x) for x in xs], shade, width)
    if now is not None:
        plot.upright(now, faded(GOOD, 0.7))
    for index, point in enumerate(points):
        plot.canvas.disc(plot.at(*point), 6.0 if index == pointed else 4.0, color)


def _mouse() -> Point:
    at = imgui.get_mouse_pos()
    return at.x, at.y
