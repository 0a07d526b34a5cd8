"""The audition screen: the source on the left, plots in the middle, the pack on the right."""

import sys
import threading
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import moderngl
from imgui_bundle import imgui

from carsim.app.audition.cue_sliders import CUE_SLIDERS, EVENTS, CueSliders
from carsim.app.audition.curve_view import CurveView
from carsim.app.audition.edit_panel import EditPanel
from carsim.app.audition.layer_view import LayerView
from carsim.app.audition.looped_drive import LoopedDrive, built_in_lap
from carsim.app.audition.mixing import lit_button
from carsim.app.audition.pack_editor import PackEditor
from carsim.app.audition.plots import Spectrum, draw_crossfade
from carsim.app.audition.volume import PlayerSound
from carsim.app.hud.canvas import Canvas
from carsim.app.input.names import SHORTCUT_LABEL, label
from carsim.app.window.key_positions import LiveKeycaps
from carsim.app.window.screen import Screen
from carsim.app.window.shell import run_window
from carsim.app.window.sliders import sliders
from carsim.app.window.text import printable
from carsim.app.window.theme import BAD, FIXED_WINDOW, MARGIN, TEXT
from carsim.audio.cue import SURFACES, Cue
from carsim.audio.mix_levels import MixLevels
from carsim.audio.packs.finding import is_recording
from carsim.audio.packs.pack_file import PackFile, named_packs, pack_name
from carsim.play.notices import Notices
from carsim.play.pacing import MAX_CATCH_UP_S

LEFT_WIDTH, RIGHT_WIDTH = 356.0, 320.0
KEYS = (
    ("Space", "Rev, while held"),
    ("{s}", "Sweep or hold"),
    ("{l}", "Loop a drive, or the sliders"),
    ("Tab", "Pack A or B"),
    ("{p}, F2", "Pause, mute"),
    (f"{SHORTCUT_LABEL}+Z, Y, S", "Undo, redo, save"),
    ("Escape", "Quit"),
    ("Drop files", "Add sounds, or open a folder"),
)
VIEWS = ("Overview", "Curves", "Layer")

_BACKGROUND = (0.1, 0.12, 0.17, 1.0)
_CONTROL = ("lctrl", "rctrl", "lcommand", "rcommand")
_SLIDERS_HEIGHT = 240.0
_HALF = (LEFT_WIDTH - 36) / 2


def audition_in_window(
    packs: tuple[PackFile, PackFile],
    mix_levels: MixLevels,
    cue_sliders: CueSliders,
    track: LoopedDrive | None = None,
    *,
    frames: int | None = None,
    screenshot: Path | None = None,
) -> None:
    """Plays the first of the packs. With a `track`, it begins by looping that."""
    run_window(
        lambda _: AuditionScreen(packs, mix_levels, cue_sliders, track),
        frames=frames,
        screenshot=screenshot,
    )


class AuditionScreen(Screen):
    def __init__(
        self,
        packs: tuple[PackFile, PackFile],
        mix_levels: MixLevels,
        cue_sliders: CueSliders,
        track: LoopedDrive | None,
    ) -> None:
        self.notices = Notices()
        self.sound = PlayerSound(packs[0], partial(print, file=sys.stderr), mix_unheard=True)
        self.sound.mix_levels, self.sound.volume = mix_levels, self.settings.current.sound.volume
        self.cue_sliders, self.track = cue_sliders, track
        self.looping = track is not None
        self.paused = False
        self._slots, self._slot = [pack.path for pack in packs], 0
        self.editor = PackEditor(
            self.sound, partial(self.notices.reporting, "pack", "Not changed.")
        )
        self.view = "Layer" if is_recording(packs[0].path) and not packs[0].samples else "Overview"
        self.layer_view, self._curve_view = LayerView(), CurveView()
        self._panel = EditPanel(self.editor, self._save)
        self._spectrum = Spectrum()
        self._lap_maker = threading.Thread(target=self._make_lap, daemon=True)
        self._is_discarding = False
        self._keys: set[str] = set()
        self._keycaps = LiveKeycaps()
        self._control_commands = {"z": self._undo, "y": self.editor.redo, "s": self._save}
        self._commands = {
            "s": self._toggle_sweep,
            "l": self._toggle_loop,
            "tab": lambda: self._choose(1 - self._slot),
            "p": self._toggle_pause,
            "f2": self.sound.toggle_mute,
            "escape": self._back_out,
        }

    def frame(self, framebuffer: moderngl.Framebuffer, elapsed_s: float) -> None:
        elapsed_s = min(elapsed_s, MAX_CATCH_UP_S)
        if self.editor.restore():
            self.notices.tell(
                "kept", "Your unsaved edits from last time are back. Undo drops them."
            )
        self.sound.play(self._cue(elapsed_s))
        if not imgui.is_any_item_active():
            self.editor.settle()
        self._slots[self._slot] = self.editor.pack.path  # saving may have made a copy
        self.notices.age(elapsed_s)
        self.title = f"carsim audition: {self.sound.pack.name}"

        framebuffer.clear(*_BACKGROUND)
        canvas = Canvas.of_window()
        height = canvas.bottom - 2 * MARGIN
        _begin("Source", MARGIN, LEFT_WIDTH, height)
        self._draw_source()
        imgui.end()
        _begin("Pack", canvas.right - MARGIN - RIGHT_WIDTH, RIGHT_WIDTH, height)
        if self._panel.draw():
            self.view = "Layer"
        imgui.end()
        left = LEFT_WIDTH + 2 * MARGIN
        self._draw_view(left, canvas.right - left - RIGHT_WIDTH - 2 * MARGIN, height, elapsed_s)

    def key_pressed(self, name: str) -> None:
        self._keys.add(name)
        commands = self._commands if self._keys.isdisjoint(_CONTROL) else self._control_commands
        if command := commands.get(self._keycaps.now.letter(name)):
            command()

    def key_released(self, name: str) -> None:
        self._keys.discard(name)

    def keys_lost(self) -> None:
        self._keys.clear()

    def files_dropped(self, paths: list[Path]) -> None:
        with self.notices.reporting("pack", "That won't load. The pack stays as it was."):
            self.editor.settle()
            if paths:
                self.notices.resolved("pack", "\n".join(self.editor.drop(paths)))
                self._slots[self._slot] = self.editor.pack.path

    def release(self) -> None:
        with closing(self.sound), self.notices.reporting("pack", "Your edits were not kept."):
            for path in self.editor.close(keeping=not self._is_discarding):
                print(f"Unsaved edits are kept for next time, in {path}", file=sys.stderr)

    def _cue(self, elapsed_s: float) -> Cue:
        source = self.track if self.looping and self.track else self.cue_sliders
        if self.paused:
            return source.advance(0.0)._replace(rate=0.0)
        return source.advance(elapsed_s)

    def _draw_source(self) -> None:
        imgui.separator_text("Packs")
        for slot, letter in enumerate("AB"):
            if lit_button(letter, slot == self._slot, 40.0):
                self._choose(slot)
            imgui.same_line()
            imgui.set_next_item_width(-1)
            if imgui.begin_combo(f"##pack{letter}", printable(pack_name(self._slots[slot]))):
                for name, path in named_packs().items():
                    if imgui.selectable(printable(name), path == self._slots[slot])[0]:
                        self._choose(slot, path)
                imgui.end_combo()

        imgui.separator_text("Source")
        if _either("Sliders", "Loop a drive", self.looping):
            self._toggle_loop()
        self.cue_sliders.revving = False
        if not self.looping:
            self._draw_cue_sliders()
        elif self.track is None:
            imgui.text_disabled("Simulating a lap...")
        else:
            self._draw_track(self.track)
        if lit_button("Pause", self.paused, -1):
            self._toggle_pause()

        if self.notices.problems or self.notices.news:
            self._draw_notices()
            return
        imgui.separator_text("Keys")
        keycaps = self._keycaps.now
        letters = {each: label(keycaps.printed(keycaps.position(each))) for each in "slp"}
        for key, meaning in KEYS:
            imgui.text_unformatted(key.format_map(letters))
            imgui.same_line(104)
            imgui.text_disabled(meaning)

    def _draw_notices(self) -> None:
        """In place of the keys, so that they cover nothing that is being looked at."""
        imgui.separator_text("Messages")
        imgui.begin_child("notices")
        imgui.push_text_wrap_pos()
        for problem in self.notices.problems.values():
            imgui.text_colored(BAD, printable(problem))
        for notice in self.notices.news.values():
            imgui.text_colored(TEXT, printable(notice.text))
        imgui.pop_text_wrap_pos()
        imgui.end_child()

    def _draw_view(self, left: float, width: float, height: float, elapsed_s: float) -> None:
        """The middle of the window."""
        imgui.push_style_var(imgui.StyleVar_.window_padding, (0, 0))
        imgui.set_next_window_bg_alpha(0.0)
        _begin("View", left, width, height)
        imgui.pop_style_var()
        canvas = replace(Canvas.of_window(), shapes=imgui.get_window_draw_list())
        for view in VIEWS:
            if lit_button(view, view == self.view, (width - 16) / len(VIEWS)):
                self.view = view
            imgui.same_line()
        imgui.new_line()
        layer = (self._panel.layer or self.editor.pack.layers[0]) if self.view == "Layer" else None
        self.layer_view.follow(self.editor, layer)
        top = imgui.get_cursor_screen_pos().y
        size = (width, (MARGIN + height - top - MARGIN) / 2)
        lower = (left, top + size[1] + MARGIN)
        if layer:
            self.layer_view.draw(self.editor, layer, canvas)
        elif self.view == "Curves":
            imgui.begin_child("curve", size)
            self._curve_view.draw(self.editor, canvas)
            imgui.end_child()
        else:
            draw_crossfade(canvas, (left, top), size, self.sound)
        if self.view == "Curves" and self._curve_view.name == "crossfade":
            draw_crossfade(canvas, lower, size, self.sound)
        elif not layer:
            self._spectrum.draw(canvas, lower, size, self.sound, elapsed_s)
        imgui.end()

    def _draw_cue_sliders(self) -> None:
        cue_sliders = self.cue_sliders
        imgui.begin_child("sliders", (0, _SLIDERS_HEIGHT))
        cue_sliders.set(sliders(CUE_SLIDERS, cue_sliders.values, CUE_SLIDERS.defaults()))
        imgui.end_child()
        if _either("Hold", "Sweep", cue_sliders.sweeping):
            self._toggle_sweep()
        width = (LEFT_WIDTH - 28 - 8 * len(EVENTS)) / (len(EVENTS) + 1)
        lit_button("Rev", "space" in self._keys, width)
        cue_sliders.revving = "space" in self._keys or imgui.is_item_active()
        for name in EVENTS:
            imgui.same_line()
            if imgui.button(name, (width, 0)):
                cue_sliders.play_event(name)

    def _draw_track(self, track: LoopedDrive) -> None:
        imgui.set_next_item_width(-1)
        moved, time_s = imgui.slider_float("##time", track.time_s, 0.0, track.seconds, "%.1f s")
        if moved:
            track.seek(time_s)
        cue = self.sound.cue
        on = ", ".join(name for name in SURFACES if getattr(cue, name)) or "in the air"
        imgui.text_unformatted(
            f"{track.name:.12}: gear {cue.gear:.0f}, {cue.speed_mps:.0f} m/s, {on}"
        )

    def _choose(self, slot: int, path: Path | None = None) -> None:
        with self.notices.reporting("pack", "That pack won't load."):
            self.editor.open(path or self._slots[slot])
            self._slot, self._slots[slot] = slot, self.editor.pack.path
            self.notices.problems.pop("pack", None)

    def _save(self) -> None:
        with self.notices.reporting("pack", "Not saved. Your edits still apply."):
            self.notices.resolved("pack", f"Saved {self.editor.save()}")

    def _undo(self) -> None:
        (self.editor.undo if self._keys.isdisjoint(("lshift", "rshift")) else self.editor.redo)()

    def _toggle_sweep(self) -> None:
        self.cue_sliders.sweeping = not self.cue_sliders.sweeping

    def _toggle_pause(self) -> None:
        self.paused = not self.paused

    def _toggle_loop(self) -> None:
        self.looping = not self.looping
        if self.track is None:
            with suppress(RuntimeError):  # already under way
                self._lap_maker.start()
        else:
            self.track.seek(self.track.time_s)

    def _make_lap(self) -> None:
        """In a thread, since the physics may have to be compiled first."""
        with self.notices.reporting("lap", "The lap could not be simulated."):
            self.track = built_in_lap()

    def _back_out(self) -> None:
        if self.notices.problems:
            self.notices.problems.clear()
        elif self.editor.unsaved and "quit" not in self.notices.news:
            names = ", ".join(self.editor.unsaved)
            self.notices.tell(
                "quit", f"Not saved: {names}. Press Escape again to discard and quit."
            )
        else:
            self.finished = self._is_discarding = True


def _begin(name: str, left: float, width: float, height: float) -> None:
    imgui.set_next_window_pos((left, MARGIN))
    imgui.set_next_window_size((width, height))
    imgui.begin(name, flags=FIXED_WINDOW)


def _either(first: str, second: str, is_second: bool) -> bool:
    """Two buttons, of which one is lit. True when the other is clicked."""
    chose_first = lit_button(first, not is_second, _HALF)
    imgui.same_line()
    chose_second = lit_button(second, is_second, _HALF)
    return chose_first if is_second else chose_second
