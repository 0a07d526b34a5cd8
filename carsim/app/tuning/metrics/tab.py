"""The list of every metric beside the sliders, and the pinned ones above them."""

from collections.abc import Callable, Sequence

from imgui_bundle import imgui

from carsim.app.tuning.metrics.fit_note import draw_fit_note, in_a_notice
from carsim.app.tuning.metrics.row import RowLook, draw_row, label_of, with_unit
from carsim.app.window.sliders import Cursor
from carsim.app.window.theme import ACCENT, COOL, FIXED_WINDOW, MARGIN, MUTED, TEXT, faded, font
from carsim.lab.catalogue import SECTIONS
from carsim.lab.fit.goal import Target, usual_keys
from carsim.lab.live.fitting import FitRequest, Fitting
from carsim.lab.live.meter import Meter
from carsim.lab.live.pins import Pins
from carsim.lab.live.rows import MetricRow, most_moved
from carsim.lab.live.watching import Watching
from carsim.lab.measurement import speed_text
from carsim.play.notices import Notices
from carsim.play.tuning.editor import TuneEditor

WIDTH = 384.0
MOVED = "Changed since the saved tune"
USAGE = (
    "Click a name to watch its manoeuvre.\n"
    "Drag a value, and the sliders follow.\n"
    "A pin keeps a metric on the Car tab, and holds it still while you drag another."
)

_FOOTER_LINES, _MOST_LISTED_CHANGES = 5.2, 8
_MOST_PINNED_LINES = 6.5

Listing = list[tuple[str, list[str]]]
"""Headings, each with the names of its metrics."""


class MetricsTab:
    def __init__(
        self, editor: TuneEditor, cursor: Cursor, notices: Notices, show: Callable[[], None]
    ) -> None:
        """`show` is called when a manoeuvre is to be watched."""
        self.meter, self.fitting, self.pins = Meter(), Fitting(editor), Pins(notices)
        self.watching: Watching | None = None
        self.listing: Listing = []
        self._editor, self._cursor, self._notices, self._show = editor, cursor, notices, show
        self._all = tuple(self.meter.rows)
        self._search, self._narrowed, self._holds_order = "", True, False
        self._dragged: FitRequest | None = None
        self._grabbed_at, self._changed = 0.0, set[str]()
        self._pointed: str | None = None

    @property
    def its_sliders(self) -> list[str] | None:
        """Those that move the watched metric or were changed, while only they are to be listed."""
        if self.watching is None or not self._narrowed:
            return None
        metric = self.meter.rows[self.watching.metric].metric
        known = usual_keys([Target(metric, 0.0)], self._editor.car.tune)
        # A slider that is put back must not vanish under the mouse.
        self._changed |= self._editor.car.changes.keys()
        return sorted({*known, *self._changed}) if known else None

    def follow(self, elapsed_s: float, *, listed: bool, pinned: bool) -> None:
        """Call it in each frame, with what is on screen. Nothing else is measured."""
        if (news := self.fitting.follow() or self.fitting.request) and not listed:
            self._notices.tell("fit", in_a_notice(news))
        car, names = self._editor.car, self._all if listed else self.pins.names * pinned
        if not listed:
            self.stop_watching()
        if not (listed or names):
            self._dragged = None
            self.meter.rest()
            return
        if self.watching:
            self.watching.follow(car.tune, car.saved, elapsed_s)
        watched = (self.watching.metric,) if self.watching else ()
        self.meter.follow(car.tune, car.saved, names, (*watched, *self.pins.names))

    def row(self, name: str) -> MetricRow:
        """A metric that was just fitted has the fit's value until it is measured again."""
        row, fitted = self.meter.rows[name], self.fitting.outcome
        if row.is_stale and fitted and fitted.request.metric is row.metric and fitted.changes:
            return row._replace(reading=fitted.reading)
        return row

    def watch(self, name: str) -> None:
        self.stop_watching()
        car = self._editor.car
        self.watching, self._narrowed = Watching(self.meter, name, car.tune, car.saved), True
        self._changed.clear()
        self._show()

    def stop_watching(self) -> None:
        if self.watching:
            self.watching.cancel()
        self.watching = None

    def close(self) -> None:
        self.meter.close()
        self.fitting.close()

    def draw_list(self, left: float) -> None:
        imgui.set_next_window_pos((left, MARGIN))
        imgui.set_next_window_size((WIDTH, imgui.get_io().display_size.y - 2 * MARGIN))
        imgui.begin("Metrics", flags=FIXED_WINDOW)
        self._heading()
        # Rows must not move away under the mouse.
        if not (self._holds_order and self.listing):
            self.listing = self._listed()
        changes = len(self.fitting.outcome.changes) if self.fitting.outcome else 0
        lines = _FOOTER_LINES + min(max(changes - 2, 0), _MOST_LISTED_CHANGES)
        footer = lines * imgui.get_text_line_height_with_spacing()
        self._pointed = None
        imgui.begin_child("metrics", (0, -footer))
        for heading, names in self.listing:
            _heading_line(heading)
            self._rows(names)
        if not self.listing:
            imgui.text_disabled("Nothing matches.")
        held = imgui.HoveredFlags_.allow_when_blocked_by_active_item
        is_pointed = imgui.is_window_hovered(held) and self._cursor.pointed is None
        self._holds_order = is_pointed or self._dragged is not None
        imgui.end_child()
        imgui.separator()
        self._footer()
        imgui.end()

    def draw_pinned(self) -> None:
        """Above the Car tab's sliders."""
        if not self.pins.names:
            return
        lines = min(len(self.pins.names), _MOST_PINNED_LINES)
        imgui.separator()
        height = lines * imgui.get_frame_height_with_spacing() - imgui.get_style().item_spacing.y
        imgui.begin_child("pinned", (0, height))
        self._rows(self.pins.names)
        imgui.end_child()
        imgui.separator()

    def draw_narrowing(self) -> None:
        """Above the sliders, while a manoeuvre is watched."""
        if self.watching:
            label = label_of(self.meter.rows[self.watching.metric])
            _, self._narrowed = imgui.checkbox(f"Only what moves {label}###only", self._narrowed)

    def _heading(self) -> None:
        imgui.align_text_to_frame_padding()
        imgui.push_font(font(bold=True), 0.0)
        imgui.text_colored(ACCENT, "METRICS")
        imgui.pop_font()
        imgui.same_line()
        imgui.set_next_item_width(150)
        _, self._search = imgui.input_text_with_hint("##find metric", "Search", self._search)
        self._holds_order &= not imgui.is_item_active()
        imgui.same_line()
        left = self.meter.left
        imgui.text_colored(COOL if left else MUTED, f"{left} to measure" if left else "up to date")
        imgui.push_style_color(imgui.Col_.plot_histogram, faded(COOL, 0.8 * bool(left)))
        imgui.progress_bar(1.0 - left / len(self._all), (-1, 2), "")
        imgui.pop_style_color()

    def _listed(self) -> Listing:
        words = self._search.lower().split()
        rows = self.meter.rows
        sections = {
            title: [
                metric.name
                for group in groups
                for metric in group.metrics
                if all(
                    word in f"{metric.name} {metric.label} {group.title} {title}".lower()
                    for word in words
                )
            ]
            for title, groups in SECTIONS.items()
        }
        moved = most_moved(rows[name] for names in sections.values() for name in names)
        rest = [(t, [name for name in names if name not in moved]) for t, names in sections.items()]
        return [(title, names) for title, names in [(MOVED, moved), *rest] if names]

    def _rows(self, names: Sequence[str]) -> None:
        wanted = {r.metric.name: r.wanted for r in (self.fitting.request, self._dragged) if r}
        watched = self.watching and self.watching.metric
        for name in names:
            row = self.row(name)
            marked = self._cursor.pointed in row.metric.moved_by
            look = RowLook(name in self.pins.names, name == watched, marked, wanted.get(name))
            done = draw_row(row, look)
            if done.pointed:
                self._pointed = name
            if done.pin:
                self.pins.toggle(name)
            if done.watch and look.watched:
                self.stop_watching()
            elif done.watch:
                self.watch(name)
            if done.dragged is not None:
                self._drag(row, done.dragged, look.wanted, released=done.released)
            elif self._dragged and self._dragged.metric is row.metric:
                self._dragged = None  # it has lost its number meanwhile

    def _drag(self, row: MetricRow, value: float, before: float | None, *, released: bool) -> None:
        if self._dragged is None or self._dragged.metric is not row.metric:
            self._grabbed_at = value if before is None else before
            self.fitting.prepare()
        self._dragged = None if released else FitRequest(row.metric, value)
        if released and value != self._grabbed_at:
            self.fitting.start(row.metric, value, self.pins.names)

    def _footer(self) -> None:
        imgui.begin_child("about")
        name = self._pointed
        if self._dragged and self._dragged.wanted != self._grabbed_at:
            metric, wanted = self._dragged
            imgui.text_colored(COOL, f"{metric.label}: find {with_unit(metric, wanted)}")
            held = [label_of(self.meter.rows[n]) for n in self.pins.names if n != metric.name]
            _wrapped(f"Pinned, and so kept: {', '.join(held)}." if held else "Nothing is pinned.")
        elif self.fitting.request or (self.fitting.outcome and not self._has_left(name)):
            draw_fit_note(self.fitting, self._editor.undo)
        elif name:
            _about(self.meter.rows[name])
        else:
            _wrapped(USAGE)
        imgui.end_child()

    def _has_left(self, name: str | None) -> bool:
        """Whether the mouse is on another metric than the one that was fitted."""
        outcome = self.fitting.outcome
        return outcome is not None and name not in (None, outcome.request.metric.name)


def _heading_line(title: str) -> None:
    imgui.push_font(font(bold=True), 0.0)
    imgui.align_text_to_frame_padding()
    imgui.text_colored(ACCENT if title == MOVED else COOL, title)
    imgui.pop_font()


def _about(row: MetricRow) -> None:
    metric = row.metric
    imgui.text_colored(ACCENT, metric.name)
    facts = [f"at {speed_text([row.speed_mps])}"] if row.speed_mps else []
    if row.movement and row.saved is not None:
        speed = f" at {speed_text([row.saved_speed_mps])}" * (row.saved_speed_mps != row.speed_mps)
        facts.append(f"was {with_unit(metric, row.saved)}{speed * bool(row.saved_speed_mps)}")
    imgui.same_line()
    imgui.text_colored(MUTED, ", ".join(facts))
    imgui.push_text_wrap_pos(0.0)
    imgui.text_colored(TEXT, metric.meaning)
    imgui.pop_text_wrap_pos()
    is_blank = isinstance(row.reading, str)
    _wrapped(str(row.reading) if is_blank else f"Moved by {', '.join(metric.moved_by)}.")


def _wrapped(text: str) -> None:
    imgui.push_text_wrap_pos(0.0)
    imgui.text_colored(MUTED, text)
    imgui.pop_text_wrap_pos()
