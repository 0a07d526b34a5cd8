"""Puts the panel, the plots and what-if together, for any screen that has a TuningTarget."""

from collections.abc import Callable, Mapping

from imgui_bundle import imgui

from carsim.app.hud.canvas import Canvas
from carsim.app.hud.help import draw_hint_row
from carsim.app.input.devices import InputDevices
from carsim.app.input.names import label
from carsim.app.tuning import legend
from carsim.app.tuning.car_tab import CarTab
from carsim.app.tuning.charts import BOUNCE, move_plots
from carsim.app.tuning.export_box import ExportBox
from carsim.app.tuning.hint import Hint
from carsim.app.tuning.metrics import tab, watch_cards
from carsim.app.tuning.metrics.stage import ManoeuvreStage
from carsim.app.tuning.pad_menu import Item, PadMenu, nudged
from carsim.app.tuning.plots import LIVE_S, TuningPlots
from carsim.app.tuning.what_if_view import WhatIfView
from carsim.app.window.sliders import USAGE, Cursor
from carsim.app.window.theme import FIXED_WINDOW, MARGIN
from carsim.audio.packs.pack_file import PackFile
from carsim.car.parameters import PARAMETERS
from carsim.parameters import Value, number_of
from carsim.play.notices import Notices
from carsim.play.speed_units import SpeedUnit
from carsim.play.tuning.comparison import SECONDS, Comparison
from carsim.play.tuning.editor import TuneEditor
from carsim.play.tuning.fan import fan_of
from carsim.play.tuning.target import TuningTarget
from carsim.render.overview import Region

WIDTH = 390.0
FIRST_KEY = "inertia.pitch"
"""What is fanned out before any slider has been touched."""
PAD_ACTIONS = {"right_stick_click": "swap_tune", "left_stick_click": "fan"}
"""A gamepad has no button to spare, so these change jobs while the panel is open."""

_CAR, _METRICS = "Car", "Metrics"
_GAP = 6.0
_PAD_USAGE = "D-pad: up and down choose, left and right change.\nPaused, the bumpers skip a group."
_HINT_ABOVE_BOTTOM, _HINT_IN_THE_SKY = 110.0, 200.0
"""Above a floor, the lower place would cover the car."""


class TuningPanel:
    def __init__(
        self,
        target: TuningTarget,
        editor: TuneEditor,
        devices: InputDevices,
        notices: Notices,
        tabs: Mapping[str, Callable[[], None]],
        floor: float = 0.0,
        pack: Callable[[], PackFile | None] = lambda: None,
    ) -> None:
        """`tabs` come after its own. `floor` is how much of the window's bottom to leave free.

        `pack` gives the sound for an export, if it is not the tune's own.
        """
        self.open = False
        self.comparison = Comparison(target)
        self.what_if_view = WhatIfView()
        """For the viewport."""
        self.plots = TuningPlots(floor)
        self.cursor = Cursor(FIRST_KEY)
        self.commands: Mapping[str, Callable[[], None]] = {
            "panel": self.toggle,
            "swap_tune": editor.swap,
            "fan": self._toggle_fan,
            "plots": self._next_plots,
        }
        """By the name of their action."""
        self._target, self._editor, self._devices, self._notices = target, editor, devices, notices
        self.export = ExportBox(editor, target, self.cursor, notices, pack)
        self._car_tab = CarTab(
            editor, target, self.cursor, self._tune, self._next_plots, self.export
        )
        self.metrics = tab.MetricsTab(editor, self.cursor, notices, self._show_manoeuvre)
        self._stage, self._watch_bottom = ManoeuvreStage(), MARGIN
        self._tabs = {_CAR: self._draw_car_tab, _METRICS: self._draw_car_tab, **tabs}
        self._tab = _CAR
        self._forced_tab: str | None = None
        self._floor, self._hint = floor, Hint(target, notices)
        self._pad = PadMenu(self.cursor, self._pad_items, devices.pads.levels)
        devices.intercept = self._take
        if editor.leftover:
            notices.tell("tune", "Unsaved changes from last time wait in the tuning panel")

    @property
    def covered(self) -> tuple[float, float]:
        """How much it takes of the window's left side, and of its bottom."""
        return self._left, self.plots.height if self._on_car_tab else self._floor

    @property
    def legend_bottom(self) -> float:
        if self.metrics.watching:
            return self._watch_bottom + _GAP
        rows = 4 if self.comparison.fan_key else 0
        return MARGIN + legend.HEIGHT + rows * legend.ROW_HEIGHT

    @property
    def settled(self) -> bool:
        """Whether no widget is being held."""
        return not (imgui.is_any_item_active() or self._pad.active)

    @property
    def comparing(self) -> bool:
        """Whether a what-if has the scene."""
        return self._on_car_tab and self._target.halted

    @property
    def has_scene(self) -> bool:
        """Whether a what-if or a metric's manoeuvre has the scene, so that the HUD must not."""
        return self.comparing or self.metrics.watching is not None

    def toggle(self) -> None:
        self.open = not self.open

    def show_metrics(self) -> None:
        self._open_tab(_METRICS)

    def hide(self) -> None:
        """Call it in place of `draw_panel` while something else covers the panel."""
        self.metrics.follow(0.0, listed=False, pinned=False)

    def draw_panel(self, elapsed_s: float) -> None:
        """Call it first in a frame, so that a change acts on that frame's ticks."""
        self._pad.follow(elapsed_s)
        self._follow_metrics(elapsed_s)
        if self.open:
            self._draw_tabs()
        self._follow_metrics(0.0)  # so that measuring begins in the frame of the change
        if self._on_metrics_tab:
            self.metrics.draw_list(MARGIN + WIDTH + _GAP)
        if self.settled:
            self._editor.settle()
        self.export.follow()

    def draw_results(self, unit: SpeedUnit) -> None:
        """Call it after the ticks and before the scene, which then shows the newest paths."""
        size, (left, floor) = imgui.get_io().display_size, self.covered
        top, bottom = self.legend_bottom, size.y - floor * self.open
        self.what_if_view.region = Region(left / size.x, top / size.y, 1.0, bottom / size.y)
        self.plots.speed_unit, self.plots.extra = unit, move_plots(self._editor.car.tune)
        self._watch()
        if self.comparing:
            self._compare(unit)
            return
        self.comparison.drop()
        self.what_if_view.clear()
        keys = ("pause",) if self.open else ("pause", "panel")
        self._hint.offer([self._key_for(action) for action in keys])
        if self._on_car_tab:
            self.plots.draw_live(self._left, self._target.recent_cars(LIVE_S))
        elif self._target.paused and not self.open and (key := self._key_for("panel")):
            canvas = Canvas.of_window(floor=self._floor)
            words = f"What if? Drive the last {self.comparison.seconds} s again with any slider"
            y = _HINT_IN_THE_SKY if self._floor else canvas.bottom - _HINT_ABOVE_BOTTOM
            draw_hint_row(canvas, [(words, [key])], y)

    def release(self) -> None:
        self.plots.release()
        self.comparison.close()
        self.metrics.close()
        self._stage.release()
        self.export.live.close()

    @property
    def _left(self) -> float:
        return (MARGIN + WIDTH) * self.open + (_GAP + tab.WIDTH) * self._on_metrics_tab

    @property
    def _on_car_tab(self) -> bool:
        return self.open and self._tab == _CAR

    @property
    def _on_metrics_tab(self) -> bool:
        return self.open and self._tab == _METRICS

    def _draw_tabs(self) -> None:
        imgui.set_next_window_pos((MARGIN, MARGIN))
        imgui.set_next_window_size((WIDTH, imgui.get_io().display_size.y - 2 * MARGIN))
        imgui.begin("Tuning", flags=FIXED_WINDOW)
        if imgui.begin_tab_bar("tabs"):
            for title, draw_tab in self._tabs.items():
                forced = title == self._forced_tab
                if imgui.begin_tab_item(title, None, imgui.TabItemFlags_.set_selected * forced)[0]:
                    self._forced_tab = None if forced else self._forced_tab
                    self._tab = self._forced_tab or title
                    draw_tab()
                    imgui.end_tab_item()
            imgui.end_tab_bar()
        imgui.end()

    def _draw_car_tab(self) -> None:
        self.cursor.shown &= self._devices.pads.in_hand is not None
        usage = _PAD_USAGE if self._devices.pads.in_hand else USAGE
        self.plots.make_current()
        metrics = self.metrics
        self._car_tab.only = metrics.its_sliders
        above = metrics.draw_narrowing if self._on_metrics_tab else metrics.draw_pinned
        self._car_tab.draw(self._key_for("swap_tune"), usage, above)

    def _follow_metrics(self, elapsed_s: float) -> None:
        if not self._target.halted:
            self.metrics.stop_watching()
        self.metrics.follow(elapsed_s, listed=self._on_metrics_tab, pinned=self._on_car_tab)

    def _show_manoeuvre(self) -> None:
        self._target.pause()
        self._car_tab.clear_search()
        self.show_metrics()

    def _watch(self) -> None:
        metrics, stage, size = self.metrics, self._stage, imgui.get_io().display_size
        if watching := metrics.watching:
            row, left = metrics.row(watching.metric), self._left + _GAP
            self._watch_bottom, closed = watch_cards.draw_heading(
                watching, row, stage.apart_m, left
            )
            if closed:
                metrics.stop_watching()
        stage.show(watching)
        self.what_if_view.stage = stage if stage.is_ready else None
        if watching and stage.is_ready:
            self.plots.make_current()
            top = watch_cards.draw_charts(watching, stage, left)
            stage.region = Region(left / size.x, self._watch_bottom / size.y, 1.0, top / size.y)

    def _compare(self, unit: SpeedUnit) -> None:
        comparison = self.comparison
        comparison.reach_back(self._hint.take())
        comparison.follow(self._editor.car.tune)
        entries = comparison.entries
        if entries and comparison.what_if:
            if entries[0].trace.jump and not entries[0].trace.cars["boosting"].any():
                self.plots.extra = (BOUNCE,)
            self.plots.draw_compared(self._left, entries, comparison.what_if.ticks)
            self.what_if_view.show(entries, self.plots.pointed, comparison.world.ray)
        fan_key = self._key_for("fan")
        clicks = legend.draw_legend(comparison, self.what_if_view, self.cursor, fan_key, unit)
        if clicks.entry and (key := comparison.fan_key):
            self._tune(key, clicks.entry.trace.tune.values[key])
        elif clicks.fan:
            self._toggle_fan()

    def _tune(self, key: str, value: Value) -> None:
        if key == self.comparison.fan_key:
            self.comparison.fan_key = None
        self._editor.tune({key: value})

    def _toggle_fan(self) -> None:
        """Fans out the parameter under the mouse, or else the last that was touched."""
        key = (self.open and self.cursor.pointed) or self.cursor.key
        key = key if key in PARAMETERS else FIRST_KEY
        if self.comparison.fan_key == key or (self.comparison.fan_key and not self._pointing):
            self.comparison.fan_key = None
        elif not fan_of(key, self._editor.car.tune):
            self._notices.tell("tune", f"{key} is text, so it has no values to fan out")
        else:
            self._target.pause()
            self._open_tab(_CAR)
            self.comparison.fan_key = key
            if key != self.cursor.pointed:
                self.cursor.reveal = key
            self.cursor.key = key

    @property
    def _pointing(self) -> bool:
        return self.cursor.shown or self.cursor.pointed is not None

    def _open_tab(self, title: str) -> None:
        self.open, self._tab, self._forced_tab = True, title, title

    def _next_plots(self) -> None:
        if self._on_car_tab:
            self.plots.next_page()
        self._open_tab(_CAR)
        self._notices.tell("plots", f"Plots: {self.plots.page}")

    def _take(self, name: str, on_pad: bool) -> bool:
        """Whether a key or button has a job here that comes before its binding."""
        if not self.open:
            return False
        if not on_pad:
            step = {"z": self._editor.undo, "y": self._editor.redo}.get(
                self._devices.keycaps.letter(name)
            )
            chord = any(map(self._devices.keys.held, ("lctrl", "rctrl", "lcommand", "rcommand")))
            if step and chord:
                step()
            return bool(step and chord)
        if name in PAD_ACTIONS:
            self.commands[PAD_ACTIONS[name]]()
        elif not self._pad.pressed(name, halted=self._target.halted):
            return False
        self._open_tab(_CAR)
        return True

    def _pad_items(self) -> list[Item]:
        def turn_seconds(way: int) -> None:
            self.comparison.seconds = int(number_of(nudged(SECONDS, self.comparison.seconds, way)))

        def turn_following(_way: int) -> None:
            self.comparison.on_line = not self.comparison.on_line

        if not self.comparing:
            return self._car_tab.items()
        seconds = Item(legend.SECONDS_ITEM, turn_seconds, True)
        return [seconds, *self._car_tab.items(), Item(legend.FOLLOW_ITEM, turn_following)]

    def _key_for(self, action: str) -> str:
        """The label of what performs an action on the device in hand, if anything does."""
        bindings = self._devices.printed
        if self._devices.pads.in_hand:
            taken = [name for name, job in PAD_ACTIONS.items() if job == action]
            names = [*taken, *bindings.gamepad[action]]
        else:
            names = list(bindings.keyboard[action])
        return label(names[0]).replace(" click", "") if names else ""
