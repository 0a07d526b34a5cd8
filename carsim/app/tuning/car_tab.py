"""The panel's first tab: the car's parameters, with saving, undo, the A/B slots and export."""

from collections.abc import Callable, Collection, Mapping
from functools import partial

from imgui_bundle import imgui

from carsim.app.input.names import SHORTCUT_LABEL
from carsim.app.tuning.curve_editor import CurveEditor
from carsim.app.tuning.export_box import ExportBox
from carsim.app.tuning.pad_menu import Item, nudged
from carsim.app.window.sliders import Cursor, Widget, color_field, matching, sliders
from carsim.app.window.theme import ACCENT, COOL, MUTED, font
from carsim.car.parameters import PARAMETERS
from carsim.car.tune import DEFAULT_PRESET, Tune
from carsim.car.warnings import ON_STOPS, rests_on_stops
from carsim.parameters import Value, number_of
from carsim.play.tuning.curves import curve_of
from carsim.play.tuning.editor import TuneEditor, in_words
from carsim.play.tuning.target import TuningTarget
from carsim.render.palette import LIVERIES

_BUTTON = (72.0, 0.0)
_PAINT = "body.color"


class CarTab:
    def __init__(
        self,
        editor: TuneEditor,
        target: TuningTarget,
        cursor: Cursor,
        tune: Callable[[str, Value], None],
        next_plots: Callable[[], None],
        export: ExportBox,
    ) -> None:
        """`tune` gets each value that is chosen here."""
        self._editor, self._cursor, self._tune = editor, cursor, tune
        self._target, self._export = target, export
        self.curves = {
            key: CurveEditor(key, cursor, lambda: float(target.recent_cars(0.0)[-1]["speed_mps"]))
            for key, declared in PARAMETERS.items()
            if declared.is_curve
        }
        self._warned_of: tuple[Tune, float] | None = None
        self._warning = ""
        self.only: Collection[str] | None = None
        """The parameters to list while nothing is searched for, if not all."""
        self._search = self._name = ""
        self._only_changed = False
        self._buttons: Mapping[str, Callable[[], None]] = {
            "Restore": editor.restore,
            "Discard": editor.discard,
            "Save": self._save,
            "Revert": editor.revert,
            "Undo": editor.undo,
            "Redo": editor.redo,
            "Plots": next_plots,
            "Export": export.toggle,
        }

    def items(self) -> list[Item]:
        """What a gamepad can reach, from top to bottom."""
        hidden = () if self._editor.leftover else ("Restore", "Discard")
        return [
            *(
                Item(name, partial(self._press, name))
                for name in self._buttons
                if name not in hidden
            ),
            *self._export.items(),
            *(item for key in self._keys() for item in self._items_of(key)),
        ]

    @property
    def warning(self) -> str:
        """What is likely a mistake in the tune, if anything."""
        if self._warned_of != (case := (self._editor.car.tune, self._target.gravity_mps2)):
            self._warned_of, self._warning = case, ON_STOPS * rests_on_stops(*case)
        return self._warning

    def clear_search(self) -> None:
        self._search, self._only_changed = "", False

    def draw(self, swap_key: str, usage: str, above_sliders: Callable[[], None]) -> None:
        """`swap_key` is the label of the key or button that swaps the slots."""
        self._heading()
        self._leftover()
        self._saving()
        self._editing(swap_key)
        imgui.set_next_item_width(-108 - 2 * _BUTTON[0])
        _, self._search = imgui.input_text_with_hint("##search", "Search", self._search)
        imgui.same_line()
        _, self._only_changed = imgui.checkbox("Changed", self._only_changed)
        self._from_right(2)
        self._button("Plots", "Motion, wheels and assists, all, or none.")
        imgui.same_line()
        self._button("Export", "Take this car to Godot, three.js, C or C#.")
        self._export.draw()
        above_sliders()
        car = self._editor.car
        values = car.tune.values
        changes = sliders(
            PARAMETERS, values, car.saved.values, search=self._search, notes=air_notes(values),
            keys=self._keys(), cursor=self._cursor, usage=usage, warning=self.warning,
            own_widgets=self._own_widgets(),
        )  # fmt: skip
        for key, value in changes.items():
            self._tune(key, value)

    def _own_widgets(self) -> dict[str, Widget]:
        tune, saved = self._editor.car.tune, self._editor.car.saved
        paint, _ = LIVERIES.get(tune.preset, LIVERIES[DEFAULT_PRESET])
        return {
            **{key: partial(curve.draw, tune, saved) for key, curve in self.curves.items()},
            _PAINT: partial(color_field, f"##{_PAINT}", str(tune.values[_PAINT]), paint),
        }

    def _items_of(self, key: str) -> list[Item]:
        declared = PARAMETERS[key]
        items = [Item(key, partial(self._nudge, key), declared.is_number or declared.is_curve)]
        if declared.is_curve:
            items.append(Item(self.curves[key].clear_item, partial(self._clear, key)))
        return items

    def _keys(self) -> list[str]:
        keys = matching(PARAMETERS, self._search)
        if self.only is not None and not self._search.strip():
            keys = [key for key in keys if key in self.only]
        if not self._only_changed:
            return keys
        # A slider that is dragged across its saved value must not vanish under the mouse.
        held = (
            {self._cursor.key.removesuffix(".clear")}
            if imgui.is_any_item_active() or self._cursor.shown
            else set()
        )
        wanted = self._editor.car.changes.keys() | held
        return [key for key in keys if key in wanted]

    def _heading(self) -> None:
        car = self._editor.car
        imgui.push_font(font(bold=True), 22.0)
        imgui.text_unformatted(f"{car.tune.name:.24}")
        imgui.pop_font()
        if unsaved := len(car.changes):
            imgui.same_line()
            imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + 4)
            imgui.text_colored(ACCENT, f"{unsaved} unsaved change{'s' * (unsaved > 1)}")

    def _leftover(self) -> None:
        if leftover := self._editor.leftover:
            imgui.align_text_to_frame_padding()
            imgui.text_colored(COOL, f"Unsaved from last time: {len(leftover.changes)}")
            imgui.set_item_tooltip(in_words(leftover.changes, 20).replace(", ", "\n"))
            self._from_right(2)
            self._button("Restore")
            imgui.same_line()
            self._button("Discard")

    def _saving(self) -> None:
        car = self._editor.car
        imgui.set_next_item_width(-2 * (_BUTTON[0] + imgui.get_style().item_spacing.x))
        if car.own_file:
            imgui.input_text("##file", car.own_file.name, imgui.InputTextFlags_.read_only)
            imgui.set_item_tooltip(str(car.own_file))
        else:
            _, self._name = imgui.input_text_with_hint("##name", self._offered_name, self._name)
            if imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.enter):
                self._save()
            imgui.set_item_tooltip("The name of the new car. One that is taken gets a number.")
        imgui.same_line()
        self._button("Save")
        imgui.same_line()
        self._button("Revert", enabled=bool(car.changes))

    def _editing(self, swap_key: str) -> None:
        car = self._editor.car
        for name in "AB":
            if imgui.radio_button(name, car.slot.name == name) and car.slot.name != name:
                self._editor.swap()
            imgui.set_item_tooltip("Two tunes to compare, each with its own undo.")
            imgui.same_line()
        imgui.text_colored(MUTED, f"swap: {swap_key:.12}" if swap_key else "")
        self._from_right(2)
        self._button("Undo", f"{SHORTCUT_LABEL}+Z", enabled=car.slot.edits.can_undo)
        imgui.same_line()
        self._button("Redo", f"{SHORTCUT_LABEL}+Y", enabled=car.slot.edits.can_redo)

    @staticmethod
    def _from_right(buttons: int) -> None:
        style = imgui.get_style()
        room = buttons * (_BUTTON[0] + style.item_spacing.x) - style.item_spacing.x
        imgui.same_line(imgui.get_window_width() - style.window_padding.x - room)

    def _button(self, name: str, tip: str = "", *, enabled: bool = True) -> None:
        imgui.begin_disabled(not enabled)
        if imgui.button(name, _BUTTON):
            self._buttons[name]()
        imgui.end_disabled()
        if tip:
            imgui.set_item_tooltip(tip)
        self._cursor.outline(name)

    @property
    def _offered_name(self) -> str:
        return f"my-{self._editor.car.tune.name}"

    def _save(self) -> None:
        self._editor.save(self._name.strip() or self._offered_name)
        if self._editor.car.own_file:
            self._name = ""

    def _press(self, name: str, way: int) -> None:
        if way > 0:
            self._buttons[name]()

    def _nudge(self, key: str, way: int) -> None:
        tune = self._editor.car.tune
        value = curve_of(key, tune) if key in self.curves else tune.values[key]
        self._tune(key, nudged(PARAMETERS[key], value, way))

    def _clear(self, key: str, way: int) -> None:
        if way > 0:
            self._tune(key, ())


def air_notes(values: Mapping[str, Value]) -> dict[str, str]:
    """Each air axis's steady rate and time constant, by the key that they are shown under."""
    notes = {}
    for axis in ("roll", "pitch", "yaw"):
        efficiency, damping = (
            number_of(values[f"air.{axis}.{k}"]) for k in ("efficiency", "damping")
        )
        notes[f"air.{axis}.damping"] = (
            f"k {efficiency / damping:.2f} rad/s    T {1 / damping:.2f} s"
            if damping > 0.0
            else "undamped: no k or T"
        )
    return notes
