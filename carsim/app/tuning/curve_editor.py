"""A curve's widget: its points on a plot, to be dragged, added and removed."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from imgui_bundle import imgui, implot

from carsim.app.tuning.plot_style import dot_style, line_style
from carsim.app.tuning.plots import BARE_PLOT, FIXED_AXIS
from carsim.app.window.sliders import Cursor
from carsim.app.window.theme import ACCENT, COOL, GOOD, MUTED, TEXT, Color, faded
from carsim.car.curve import value_at
from carsim.car.parameters import PARAMETERS
from carsim.car.tune import Tune
from carsim.parameters import MAX_POINTS, Curve
from carsim.play.tuning.curves import formula_curve, with_point_added, with_point_moved

HEIGHT = 140.0
GRAB_DISTANCE = 10.0
WIDE_RATIO = 25.0
"""Values that span more get a logarithmic axis, or the small ones could not be dragged apart."""
_ROOM = 0.04
"""Of each axis, below 0, so that a point on the axis shows whole."""
_LOG_TICKS = [digit * 10.0**power for power in range(-1, 4) for digit in (1, 3)]

Pair = tuple[float, float]


class _Axis(NamedTuple):
    low: float
    high: float
    is_log: bool = False

    def share(self, value: float) -> float:
        if self.is_log:
            return math.log(value / self.low, self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def value(self, share: float) -> float:
        if self.is_log:
            return self.low * math.pow(self.high / self.low, share)
        return self.low + share * (self.high - self.low)


class _PlotArea(NamedTuple):
    corner: Pair
    size: Pair
    speeds: _Axis
    values: _Axis

    def pixel(self, point: Pair) -> Pair:
        x, y = self.speeds.share(point[0]), 1.0 - self.values.share(point[1])
        return self.corner[0] + x * self.size[0], self.corner[1] + y * self.size[1]

    def point(self, pixel: Pair) -> Pair:
        x, y = ((pixel[axis] - self.corner[axis]) / self.size[axis] for axis in (0, 1))
        return self.speeds.value(x), self.values.value(1.0 - y)


class CurveEditor:
    def __init__(self, key: str, cursor: Cursor, speed_mps: Callable[[], float]) -> None:
        """`speed_mps` gives the car's present speed."""
        self.clear_item = f"{key}.clear"
        """The name of its Clear button for the cursor."""
        self._area: _PlotArea | None = None
        """Where the plot was last drawn."""
        self._key, self._declared = key, PARAMETERS[key]
        self._cursor, self._speed_mps = cursor, speed_mps
        self._held: int | None = None
        self._formula: tuple[Tune | None, Curve] = None, ()

    def draw(self, tune: Tune, saved: Tune) -> Curve | None:
        """Returns the curve whenever the user is at work on it."""
        curve, before = tune.values[self._key], saved.values[self._key]
        assert isinstance(curve, tuple) and isinstance(before, tuple)
        imgui.push_id(self._key)
        chosen = self._buttons(tune, curve)
        imgui.push_font(imgui.get_font(), 13.0)
        corner, pointed = imgui.get_cursor_screen_pos(), None
        shown, area = curve, None
        if implot.begin_plot("##curve", (-1, HEIGHT), BARE_PLOT | implot.Flags_.no_inputs):
            shown = curve or self._formula_of(tune)
            area = self._plot(shown, before, is_own=bool(curve))
            implot.end_plot()
        imgui.set_cursor_screen_pos(corner)
        imgui.invisible_button(f"##{self._key}", (-1, HEIGHT))
        if area and (imgui.is_item_hovered() or imgui.is_item_active()):
            index = self._nearest(area, shown) if self._held is None else self._held
            edited = self._follow_mouse(area, shown, index)
            chosen = curve if edited is None else edited
            pointed = None if index is None else shown[min(index, len(shown) - 1)]
        if not imgui.is_mouse_down(imgui.MouseButton_.left):
            self._held = None
        imgui.text_colored(MUTED if pointed is None else TEXT, self._caption(curve, pointed))
        imgui.pop_font()
        imgui.pop_id()
        return chosen

    def _formula_of(self, tune: Tune) -> Curve:
        if self._formula[0] is not tune:
            self._formula = tune, formula_curve(self._key, tune)
        return self._formula[1]

    def _buttons(self, tune: Tune, curve: Curve) -> Curve | None:
        chosen: Curve | None = None
        if imgui.button("From formula"):
            chosen = self._formula_of(tune)
        imgui.same_line()
        imgui.begin_disabled(not curve)
        if imgui.button("Clear", (-1, 0)):
            chosen = ()
        imgui.end_disabled()
        self._cursor.outline(self.clear_item)
        return chosen

    def _plot(self, curve: Curve, saved: Curve, *, is_own: bool) -> _PlotArea:
        now_mps = self._speed_mps()
        if self._held is not None and self._area:  # axes that grew would pull the point along
            speeds, values = self._area.speeds, self._area.values
        else:
            speeds, values = self._axes_for((*curve, *saved), now_mps)
        implot.setup_axes("", "", FIXED_AXIS, FIXED_AXIS)
        if values.is_log:
            implot.setup_axis_scale(implot.ImAxis_.y1, implot.Scale_.log10)
            implot.setup_axis_ticks(
                implot.ImAxis_.y1, _LOG_TICKS, [f"{t:g}" for t in _LOG_TICKS], False
            )
        implot.setup_axes_limits(
            speeds.low, speeds.high, values.low, values.high, implot.Cond_.always
        )
        color = MUTED if not is_own else COOL if curve == saved else ACCENT
        if saved and saved != curve:
            _line(saved, speeds.high, faded(TEXT, 0.4), 1.0)
        _line(curve, speeds.high, color, 2.0)
        _dots(curve, color, 4.0 if is_own else 2.0)
        spec = line_style(GOOD)
        implot.plot_inf_lines("##now", np.array([now_mps]), spec)
        (left, upper), (width, height) = implot.get_plot_pos(), implot.get_plot_size()
        self._area = _PlotArea((left, upper), (width, height), speeds, values)
        there = value_at(curve, now_mps)
        words = f"now {self._in_words((now_mps, there))}"
        x, room = self._area.pixel((now_mps, there))[0], imgui.calc_text_size(words).x + 4
        at = (x - room if x - room > left else x + 4, upper + 2)
        implot.get_plot_draw_list().add_text(at, imgui.get_color_u32(GOOD), words)
        return self._area

    def _axes_for(self, points: Curve, now_mps: float) -> tuple[_Axis, _Axis]:
        right = 1.1 * max(*(speed for speed, _ in points), now_mps, 5.0)
        least, most = (end(value for _, value in points) for end in (min, max))
        if self._declared.is_logarithmic and most > WIDE_RATIO * least:
            return _Axis(-_ROOM * right, right), _Axis(least / 1.5, 2.0 * most, is_log=True)
        top = 1.3 * max(most, 1.0)
        return _Axis(-_ROOM * right, right), _Axis(-_ROOM * top, top)

    @staticmethod
    def _nearest(area: _PlotArea, curve: Curve) -> int | None:
        distances = [math.dist(area.pixel(point), _mouse()) for point in curve]
        return int(np.argmin(distances)) if min(distances) <= GRAB_DISTANCE else None

    def _follow_mouse(self, area: _PlotArea, curve: Curve, pointed: int | None) -> Curve | None:
        """The edited curve, if the mouse edits it."""
        if imgui.is_item_activated():
            self._held = pointed
            if pointed is None:
                curve, self._held = with_point_added(self._declared, curve, *area.point(_mouse()))
            return curve
        if pointed is None or pointed >= len(curve):  # an undo can take a held point away
            return None
        if self._held is not None and imgui.is_mouse_dragging(imgui.MouseButton_.left, 2.0):
            return with_point_moved(self._declared, curve, pointed, *area.point(_mouse()))
        if self._held is None and imgui.is_mouse_clicked(imgui.MouseButton_.right):
            return (*curve[:pointed], *curve[pointed + 1 :])
        return None

    def _caption(self, curve: Curve, pointed: Pair | None) -> str:
        if pointed is not None:
            return self._in_words(pointed)
        if not curve:
            return "No points, so this formula applies. Drag it to begin."
        adding = "It is full." if len(curve) >= MAX_POINTS else "A click adds one."
        return f"Drag a point. {adding} A right click removes it."

    def _in_words(self, point: Pair) -> str:
        return f"{point[0]:.1f} m/s: {point[1]:.3g} {self._declared.unit}"


def _mouse() -> Pair:
    at = imgui.get_mouse_pos()
    return at.x, at.y


def _line(curve: Curve, to_mps: float, color: Color, weight: float) -> None:
    """Level beyond the first point and the last, as the car takes it."""
    spec = line_style(color, weight)
    speeds, values = np.array(curve).T
    between = np.union1d(np.linspace(0.0, to_mps, 60), speeds)  # a logarithmic axis bends it
    implot.plot_line("##line", between, np.interp(between, speeds, values), spec)


def _dots(curve: Curve, color: Color, size: float) -> None:
    spec = dot_style(color, size)
    speeds, values = np.array(curve).T.copy()
    implot.plot_scatter("##points", speeds, values, spec)
