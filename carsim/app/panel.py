"""The tuning panel: tabs for the car's parameters, the player's own settings, and the sound."""

from collections.abc import Mapping

from imgui_bundle import imgui

from carsim.app.audition.car_sound import CarSound
from carsim.app.cockpit import Cockpit
from carsim.app.input.desk import Desk
from carsim.app.settings import SETTINGS, SettingsFile
from carsim.app.window.sliders import sliders
from carsim.app.window.theme import ACCENT, MARGIN, MUTED, font
from carsim.car.parameters import PARAMETERS
from carsim.parameters import Value

WIDTH = 390.0

_FIXED = (
    imgui.WindowFlags_.no_decoration
    | imgui.WindowFlags_.no_move
    | imgui.WindowFlags_.no_saved_settings
    | imgui.WindowFlags_.no_scroll_with_mouse
)
_BUTTON = (72.0, 0.0)


class Panel:
    def __init__(
        self, cockpit: Cockpit, settings: SettingsFile, desk: Desk, sound: CarSound
    ) -> None:
        self._cockpit, self._settings, self._desk = cockpit, settings, desk
        self._tabs = {
            "Car": self._car,
            "Controls and camera": self._player,
            "Sound": sound.draw_desk,
        }
        self._search = ""
        self._name = ""

    def draw(self) -> None:
        imgui.set_next_window_pos((MARGIN, MARGIN))
        imgui.set_next_window_size((WIDTH, imgui.get_io().display_size.y - 2 * MARGIN))
        imgui.begin("Tuning", flags=_FIXED)
        if imgui.begin_tab_bar("tabs"):
            for title, draw_tab in self._tabs.items():
                if imgui.begin_tab_item(title)[0]:
                    draw_tab()
                    imgui.end_tab_item()
            imgui.end_tab_bar()
        imgui.end()

    def _car(self) -> None:
        car = self._cockpit.garage.car
        imgui.push_font(font(bold=True), 22.0)
        imgui.text_unformatted(f"{car.tune.name:.24}")
        imgui.pop_font()
        if unsaved := len(car.changes):
            imgui.same_line()
            imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + 4)
            imgui.text_colored(ACCENT, f"{unsaved} unsaved change{'s' * (unsaved > 1)}")
        self._saving()
        imgui.set_next_item_width(-1)
        _, self._search = imgui.input_text_with_hint("##search", "Search", self._search)

        car = self._cockpit.garage.car  # saving a preset makes a new one
        values = car.tune.values
        changes = sliders(
            PARAMETERS, values, car.saved.values, search=self._search, notes=air_notes(values)
        )
        if changes:
            self._cockpit.tune(changes)

    def _saving(self) -> None:
        car = self._cockpit.garage.car
        offered, entered = f"my-{car.tune.name}", False
        imgui.set_next_item_width(-2 * (_BUTTON[0] + imgui.get_style().item_spacing.x))
        if car.own_file:
            imgui.input_text("##file", car.own_file.name, imgui.InputTextFlags_.read_only)
            imgui.set_item_tooltip(str(car.own_file))
        else:
            _, self._name = imgui.input_text_with_hint("##name", offered, self._name)
            entered = imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.enter)
            imgui.set_item_tooltip("The name of the new car. A preset itself never changes.")
        imgui.same_line()
        if imgui.button("Save", _BUTTON) or entered:
            self._cockpit.save(self._name.strip() or offered)
            if self._cockpit.garage.car is not car:
                self._name = ""
        imgui.same_line()
        imgui.begin_disabled(not car.changes)
        if imgui.button("Revert", _BUTTON):
            self._cockpit.revert()
        imgui.end_disabled()

    def _player(self) -> None:
        imgui.push_style_color(imgui.Col_.text, MUTED)
        imgui.text_wrapped(f"Saved as you go, in {self._settings.path}")
        if problem := self._desk.pad_problem:
            imgui.text_wrapped(problem[0].upper() + problem[1:])
        else:
            imgui.text_wrapped(f"Gamepads: {', '.join(self._desk.pads.names) or 'none plugged in'}")
        imgui.pop_style_color()
        for key, value in sliders(SETTINGS, self._settings.values, SETTINGS.defaults()).items():
            self._settings.set(key, value)


def air_notes(values: Mapping[str, Value]) -> dict[str, str]:
    """Each air axis's steady rate and time constant, by the key that they are shown under."""
    notes = {}
    for axis in ("roll", "pitch", "yaw"):
        efficiency, damping = (float(values[f"air.{axis}.{k}"]) for k in ("efficiency", "damping"))
        notes[f"air.{axis}.damping"] = (
            f"k {efficiency / damping:.2f} rad/s    T {1 / damping:.2f} s"
            if damping > 0.0
            else "undamped: no k or T"
        )
    return notes
