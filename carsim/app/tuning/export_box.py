"""The part of the panel that exports the car, and keeps the export's tune up to date."""

import re
from collections.abc import Callable
from os.path import expanduser
from pathlib import Path

from imgui_bundle import imgui

from carsim.app.tuning.pad_menu import Item
from carsim.app.window.sliders import Cursor
from carsim.app.window.theme import ACCENT, COOL, MUTED
from carsim.audio.packs.pack_file import PackFile
from carsim.codegen.export_process import ExportOrder
from carsim.codegen.live_export import LiveExport
from carsim.codegen.targets import TARGETS
from carsim.play.notices import Notices
from carsim.play.tuning.car_list import EditedCar
from carsim.play.tuning.editor import TuneEditor
from carsim.play.tuning.target import TuningTarget

LABELS = {"godot": "Godot", "three": "three.js", "c": "C", "csharp": "C#"}
_TARGET, _START, _LIVE = "Export to", "Export now", "Follow the sliders"
_START_WIDTH = 100.0


class ExportBox:
    def __init__(
        self,
        editor: TuneEditor,
        source: TuningTarget,
        cursor: Cursor,
        notices: Notices,
        pack: Callable[[], PackFile | None],
    ) -> None:
        """`source` has the gym. `pack` gives the sound that plays, or None for the tune's own."""
        self.open = False
        self.target, self.folder = TARGETS[0], ""
        self.live = LiveExport(notices)
        self._editor, self._source, self._cursor, self._pack = editor, source, cursor, pack
        self._asked_for: EditedCar | None = None
        self._car: EditedCar | None = None
        """Whose tune the last export follows."""

    def toggle(self) -> None:
        self.open = not self.open

    def follow(self) -> None:
        """Call it in each frame, even while the panel is closed."""
        car, before = self._editor.car, self.live.exported
        was_exporting = self.live.is_exporting
        self.live.follow(car.tune if car is self._car and not was_exporting else None)
        if was_exporting and self.live.exported is not before:
            self._car = self._asked_for

    def items(self) -> list[Item]:
        """What a gamepad can reach."""
        items = [Item(_TARGET, self._turn_target), Item(_START, self._press_start)]
        if self.live.exported:
            items.append(Item(_LIVE, lambda way: setattr(self.live, "following", way > 0)))
        return items if self.open else []

    def draw(self) -> None:
        if not self.open:
            return
        imgui.separator()
        imgui.begin_group()
        imgui.align_text_to_frame_padding()
        imgui.text_unformatted(_TARGET)
        for target in TARGETS:
            imgui.same_line()
            if imgui.radio_button(LABELS[target], target == self.target):
                self.target = target
        imgui.end_group()
        self._cursor.outline(_TARGET)
        self._draw_folder()
        self._draw_status()
        imgui.separator()

    def start(self) -> None:
        if self.live.is_exporting:
            return
        car, world = self._editor.car, self._source.recent(0.0).start
        self._asked_for, pack = car, self._pack()
        self.live.start(ExportOrder(self.target, car.tune, world.gym, pack, self._path, world.seed))

    @property
    def _offered_folder(self) -> str:
        return re.sub(r"[^-\w. ]", "_", f"{self._editor.car.tune.name}-{self.target}")

    @property
    def _path(self) -> Path:
        typed = self.folder.strip().strip('"') or self._offered_folder
        return Path(expanduser(typed)).absolute()  # noqa: PTH111 (Path's raises on a bad ~name)

    def _draw_folder(self) -> None:
        imgui.set_next_item_width(-_START_WIDTH - imgui.get_style().item_spacing.x)
        _, self.folder = imgui.input_text_with_hint("##folder", self._offered_folder, self.folder)
        entered = imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.enter)
        imgui.set_item_tooltip(f"The folder: {self._path}\nYour own files there are kept.")
        imgui.same_line()
        imgui.begin_disabled(self.live.is_exporting)
        if imgui.button(_START, (_START_WIDTH, 0.0)) or entered:
            self.start()
        imgui.end_disabled()
        self._cursor.outline(_START)

    def _draw_status(self) -> None:
        live = self.live
        if live.is_exporting:
            imgui.text_colored(ACCENT, "Exporting" + "." * (1 + int(3 * imgui.get_time()) % 3))
        elif live.exported:
            _, live.following = imgui.checkbox(_LIVE, live.following)
            imgui.set_item_tooltip("Each change goes to tune.json, which a running demo reads.")
            self._cursor.outline(_LIVE)
            _wrapped(COOL, str(live.exported.folder))
            if self._editor.car is not self._car:
                _wrapped(ACCENT, f"That is {live.exported.tune.name}. Export again for this car.")
            for note in live.notes[:3]:
                _wrapped(MUTED, note)
            if rest := live.notes[3:]:
                _wrapped(MUTED, f"and {len(rest)} more notes")
                imgui.set_item_tooltip("\n".join(rest))

    def _turn_target(self, way: int) -> None:
        self.target = TARGETS[(TARGETS.index(self.target) + way) % len(TARGETS)]

    def _press_start(self, way: int) -> None:
        if way > 0:
            self.start()


def _wrapped(color: "imgui.ImVec4Like", text: str) -> None:
    imgui.push_style_color(imgui.Col_.text, color)
    imgui.text_wrapped(text)
    imgui.pop_style_color()
