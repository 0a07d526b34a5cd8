"""The audition screen: the source on the left, plots in the middle, mix levels on the right."""

import threading
from contextlib import suppress
from functools import partial
from pathlib import Path

import moderngl
from imgui_bundle import imgui

from carsim.app.audition.cue_sliders import CUE_SLIDERS, CueSliders
from carsim.app.audition.looped_drive import LoopedDrive, built_in_lap
from carsim.app.audition.mixing import announce, draw_mixing, lit_button
from carsim.app.audition.plots import Spectrum, draw_crossfade
from carsim.app.audition.volume import PlayerSound
from carsim.app.hud.canvas import Canvas
from carsim.app.hud.messages import draw_notices
from carsim.app.window.screen import Screen
from carsim.app.window.shell import run_window
from carsim.app.window.sliders import sliders
from carsim.app.window.text import printable
from carsim.app.window.theme import FIXED_WINDOW, MARGIN
from carsim.audio.cue import SURFACES, Cue
from carsim.audio.mix_levels import MixLevels
from carsim.audio.packs.pack_file import PackFile, named_packs, read_pack
from carsim.play.notices import Notices
from carsim.play.pacing import MAX_CATCH_UP_S

LEFT_WIDTH, RIGHT_WIDTH = 356.0, 320.0
KEYS = (
    ("Space", "Rev, while held"),
    ("S", "Sweep or hold"),
    ("L", "Loop a drive, or the sliders"),
    ("Tab", "Pack A or B"),
    ("P, F2", "Pause, mute"),
    ("Escape", "Quit"),
)

_BACKGROUND = (0.1, 0.12, 0.17, 1.0)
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
        self.sound = PlayerSound(packs[0], partial(announce, self.notices), mix_unheard=True)
        self.sound.mix_levels, self.sound.volume = mix_levels, self.settings.current.sound.volume
        self.cue_sliders, self.track = cue_sliders, track
        self.looping = track is not None
        self.paused = False
        self._slots, self._slot = [pack.path for pack in packs], 0
        self._shown = self.sound.pack
        self._spectrum = Spectrum()
        self._lap_maker = threading.Thread(target=self._make_lap, daemon=True)
        self._rev_key = False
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
        self.sound.play(self._cue(elapsed_s))
        if self.sound.pack is not self._shown:  # chosen, reloaded, or saved as a copy
            self._shown = self.sound.pack
            if self.sound.is_settled:
                self._slots[self._slot] = self._shown.path
        self.notices.age(elapsed_s)
        self.title = f"carsim audition: {self._shown.name}"

        framebuffer.clear(*_BACKGROUND)
        canvas = Canvas.of_window()
        height = canvas.bottom - 2 * MARGIN
        _begin("Source", MARGIN, LEFT_WIDTH, height)
        self._draw_source()
        imgui.end()
        _begin("Mix levels", canvas.right - MARGIN - RIGHT_WIDTH, RIGHT_WIDTH, height)
        draw_mixing(self.sound, self.notices)
        imgui.end()
        left = LEFT_WIDTH + 2 * MARGIN
        size = (canvas.right - left - RIGHT_WIDTH - 2 * MARGIN, (height - MARGIN) / 2)
        draw_crossfade(canvas, (left, MARGIN), size, self.sound)
        self._spectrum.draw(canvas, (left, size[1] + 2 * MARGIN), size, self.sound, elapsed_s)
        draw_notices(Canvas.of_window(left=left + 40, on_top=True), self.notices, 5 * MARGIN)

    def key_pressed(self, name: str) -> None:
        self._rev_key = self._rev_key or name == "space"
        if command := self._commands.get(name):
            command()

    def key_released(self, name: str) -> None:
        self._rev_key = self._rev_key and name != "space"

    def keys_lost(self) -> None:
        self._rev_key = False

    def release(self) -> None:
        self.sound.close()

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
            if imgui.begin_combo(f"##pack{letter}", printable(self._slots[slot].parent.name)):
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

        imgui.separator_text("Keys")
        for key, meaning in KEYS:
            imgui.text_unformatted(key)
            imgui.same_line(80)
            imgui.text_disabled(meaning)

    def _draw_cue_sliders(self) -> None:
        cue_sliders = self.cue_sliders
        imgui.begin_child("sliders", (0, _SLIDERS_HEIGHT))
        cue_sliders.set(sliders(CUE_SLIDERS, cue_sliders.values, CUE_SLIDERS.defaults()))
        imgui.end_child()
        if _either("Hold", "Sweep", cue_sliders.sweeping):
            self._toggle_sweep()
        lit_button("Rev", self._rev_key, -1)
        cue_sliders.revving = self._rev_key or imgui.is_item_active()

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
            pack = read_pack(path or self._slots[slot])
            self._slot, self._slots[slot] = slot, pack.path
            self.sound.choose(pack)
            self.notices.problems.pop("pack", None)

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
        self.finished = not self.notices.problems
        self.notices.problems.clear()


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
