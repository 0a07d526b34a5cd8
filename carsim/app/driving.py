"""The driving screen: the scene, the HUD and the panel around a Cockpit."""

from collections.abc import Callable, Mapping
from pathlib import Path

import moderngl
from imgui_bundle import imgui

from carsim.app.actions import WHILE_REWINDING
from carsim.app.audition.car_sound import CarSound
from carsim.app.bindings import load_bindings, offer_bindings_file
from carsim.app.cockpit import Cockpit
from carsim.app.hud.hud import Hud
from carsim.app.input.desk import Desk
from carsim.app.input.rumble import Rumble
from carsim.app.notices import Notices
from carsim.app.race import Race
from carsim.app.settings import SettingsFile
from carsim.app.tuning.bench import Bench
from carsim.app.tuning.driven import Driven
from carsim.app.tuning.player_tab import draw_player_tab
from carsim.app.viewport import Viewport
from carsim.app.window.screen import Screen
from carsim.app.window.shell import run_window
from carsim.audio.packs.pack_file import PackFile
from carsim.parameters import Value
from carsim.play.drive import Drive
from carsim.play.pacing import MAX_CATCH_UP_S


def drive_in_window(
    drive: Drive,
    *,
    overrides: Mapping[str, Value],
    pack: PackFile | None = None,
    muted: bool = False,
    race: Race | None = None,
    frames: int | None = None,
    screenshot: Path | None = None,
) -> None:
    """Lets the player drive until they quit. The `overrides` outlast a reload of the car's file."""
    run_window(
        lambda ctx: DrivingScreen(ctx, drive, overrides, pack=pack, muted=muted, race=race),
        frames=frames,
        screenshot=screenshot,
    )


class DrivingScreen(Screen):
    def __init__(
        self,
        ctx: moderngl.Context,
        drive: Drive,
        overrides: Mapping[str, Value],
        *,
        pack: PackFile | None = None,
        muted: bool = False,
        race: Race | None = None,
        viewport: Viewport | None = None,
    ) -> None:
        """A `viewport` is only borrowed."""
        self.notices = Notices()
        self.settings = SettingsFile()
        self.desk = Desk(
            load_bindings(),
            self.settings,
            self._perform,
            lambda text: self.notices.tell("gamepad", text),
        )
        offer_bindings_file()
        self.cockpit = Cockpit(drive, overrides, self.notices, race)
        self.viewport = viewport or Viewport(ctx)
        self._owns_viewport = viewport is None
        self.hud = Hud(self.cockpit, self.notices, self.desk)
        self.sound = CarSound(self.cockpit, self.notices, pack, muted)
        tabs = {
            "Controls and camera": lambda: draw_player_tab(self.settings, self.desk),
            "Sound": self.sound.draw_desk,
        }
        subject = Driven(self.cockpit, drive)
        self.bench = Bench(subject, self.cockpit.workshop, self.desk, self.notices, tabs)
        self.pad_jobs_while_halted: Mapping[str, str] = {}
        """The actions that a gamepad's buttons perform in place of their own."""
        self._rumble = Rumble(self.cockpit.car)
        self._commands: Mapping[str, Callable[[], None]] = {
            **self.cockpit.commands,
            **self.bench.commands,
            "camera": lambda: self.notices.tell("camera", f"Camera: {self.viewport.next_camera()}"),
            "overlay": self.viewport.toggle_overlay,
            "mute": self.sound.toggle_mute,
            "help": self.hud.toggle_help,
            "quit": self._back_out,
        }
        self.desk.find_gamepads()

    def frame(self, framebuffer: moderngl.Framebuffer, elapsed_s: float) -> None:
        cockpit, sim = self.cockpit, self.cockpit.sim
        elapsed_s = min(elapsed_s, MAX_CATCH_UP_S)
        self.bench.draw_panel(elapsed_s)
        if not imgui.is_any_item_active():
            self._save_settings()
        self.notices.age(elapsed_s)
        cockpit.ahead_ms = self.settings.current.display.delay_ms
        cockpit.advance(elapsed_s, self.desk.controls, self.desk.held("rewind") >= 0.5)
        motors = self._rumble.motors(cockpit.shown.before[0], cockpit.shown.cars[0], elapsed_s)
        if not (cockpit.halted or cockpit.rewinding.active):
            self.desk.pads.rumble(*motors)

        self.bench.draw_results()
        camera, (covered, floor) = self.settings.current.camera, self.bench.covered
        self.viewport.draw(framebuffer, cockpit, elapsed_s, camera, self.bench.exhibit)
        if self.bench.comparing:
            self.hud.draw_bare(covered, self.bench.legend_bottom)
        else:
            self.hud.draw(elapsed_s, covered=covered, floor=floor, overlay=self.viewport.overlay)
        self.sound.play()  # last, so that its process starts after the first picture is drawn
        self.title = f"carsim: {sim.gym.name}, {sim.tune.name}"

    def key_pressed(self, name: str) -> None:
        self.desk.key_pressed(name)

    def key_released(self, name: str) -> None:
        self.desk.key_released(name)

    def keys_lost(self) -> None:
        self.desk.keys.release_all()

    def dragged(self, right: float, up: float) -> None:
        self.viewport.orbit(right, up)

    def scrolled(self, steps: float) -> None:
        self.viewport.zoom(steps)

    def release(self) -> None:
        self.sound.live.close()
        self._save_settings()
        self.cockpit.keep_unsaved()
        self.cockpit.close()
        self.bench.release()
        self.desk.close()
        if self._owns_viewport:
            self.viewport.release()

    def _perform(self, action: str) -> None:
        if self.cockpit.rewinding.active and self.desk.pads.in_hand:
            action = WHILE_REWINDING.get(action, action)
        elif self.cockpit.halted and self.desk.pads.in_hand:
            action = self.pad_jobs_while_halted.get(action, action)
        if command := self._commands.get(action):  # the others are held, and read on each tick
            command()

    def _back_out(self) -> None:
        """Closes whatever is on top, and last of all the window."""
        if self.hud.help_open:
            self.hud.toggle_help()
        elif self.notices.problems:
            self.notices.problems.clear()
        elif self.bench.open:
            self.bench.toggle()
        else:
            self.finished = True

    def _save_settings(self) -> None:
        with self.notices.reporting("settings", "Settings not saved. They apply until you quit."):
            self.settings.save()
