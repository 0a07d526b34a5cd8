"""The driving screen: the scene, the HUD and the panel around a DriveSession."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack

import moderngl
from imgui_bundle import imgui

from carsim.app.audition.car_sound import CarSound
from carsim.app.hud.canvas import Canvas
from carsim.app.hud.hud import Hud
from carsim.app.hud.messages import draw_notices
from carsim.app.hud.surface_legend import draw_surface_legend
from carsim.app.input.actions import WHILE_REWINDING
from carsim.app.input.bindings import load_bindings, offer_bindings_file
from carsim.app.input.devices import InputDevices
from carsim.app.input.rumble import Rumble
from carsim.app.menu import drawing
from carsim.app.menu.menu import Menu
from carsim.app.menu.rows import Page
from carsim.app.tuning.panel import TuningPanel
from carsim.app.tuning.player_tab import draw_player_tab
from carsim.app.window.screen import Screen
from carsim.app.window.theme import MARGIN
from carsim.app.window.viewport import Viewport
from carsim.audio.packs.pack_file import PackFile
from carsim.parameters import Value
from carsim.play.drive import Drive
from carsim.play.drive_session import DriveSession
from carsim.play.ghost_race import GhostRace
from carsim.play.notices import Notices
from carsim.play.pacing import MAX_CATCH_UP_S
from carsim.play.tuning.drive_target import DriveTarget


class DrivingScreen(Screen):
    def __init__(
        self,
        ctx: moderngl.Context,
        drive: Drive,
        overrides: Mapping[str, Value],
        *,
        pack: PackFile | None = None,
        muted: bool = False,
        race: GhostRace | None = None,
        viewport: Viewport | None = None,
    ) -> None:
        """If a `viewport` is given, the caller releases it."""
        self.notices = Notices()
        self.devices = InputDevices(
            load_bindings(),
            self.settings,
            self._perform,
            lambda text: self.notices.tell("gamepad", text),
        )
        offer_bindings_file()
        self.session = DriveSession(drive, overrides, self.notices, race)
        self.viewport = viewport or Viewport(ctx)
        self._owns_viewport = viewport is None
        self.hud = Hud(self.session, self.notices, self.devices)
        self.sound = CarSound(self.session, self.notices, pack, muted)
        tabs = {
            "Controls and camera": lambda: draw_player_tab(self.settings, self.devices),
            "Sound": self.sound.draw_mix_levels,
        }
        target = DriveTarget(self.session, drive)
        self.panel = TuningPanel(
            target,
            self.session.editor,
            self.devices,
            self.notices,
            tabs,
            pack=lambda: self.sound.live.pack,
        )
        self.pad_jobs_while_halted: Mapping[str, str] = {}
        """The actions that a gamepad's buttons perform in place of their own."""
        self.menu = Menu(self.devices, self._perform_from_menu)
        self.first_page: Callable[[], Page] | None = None
        """Makes the menu's first page. If it is None, Escape finishes this screen."""
        self._camera_mode = self.viewport.camera.mode
        self._rumble = Rumble(self.session.car)
        self._commands: Mapping[str, Callable[[], None]] = {
            **self.session.commands,
            **self.panel.commands,
            "camera": lambda: self.notices.tell("camera", f"Camera: {self.viewport.next_camera()}"),
            "overlay": self.viewport.toggle_overlay,
            "surfaces": self.viewport.toggle_surfaces,
            "mute": self.sound.toggle_mute,
            "help": self.hud.toggle_help,
            "quit": self._back_out,
        }
        self.devices.find_gamepads()

    def frame(self, framebuffer: moderngl.Framebuffer, elapsed_s: float) -> None:
        session, sim = self.session, self.session.sim
        elapsed_s = min(elapsed_s, MAX_CATCH_UP_S)
        if self.menu.is_open:
            self.menu.follow(elapsed_s)
            drawing.draw_menu(self.menu)
            self.panel.hide()
        else:
            self.panel.draw_panel(elapsed_s)
        if not imgui.is_any_item_active():
            self._save_settings()
        self.notices.age(elapsed_s)
        settings, in_menu = self.settings.current, self.menu.is_open
        session.ahead_ms, session.speed_unit = settings.display.delay_ms, settings.display.speed
        session.in_menu = in_menu
        rewind = self.devices.held("rewind") >= 0.5 and not in_menu
        session.advance(elapsed_s, self.devices.controls, rewind)
        motors = self._rumble.motors(
            session.frame_state.before[0], session.frame_state.cars[0], elapsed_s
        )
        if not (session.halted or session.rewinding.active):
            self.devices.pads.rumble(*motors)

        self.viewport.circle_car(in_menu * drawing.WIDTH / imgui.get_io().display_size.x)
        if in_menu:
            self.viewport.draw(framebuffer, session, elapsed_s, settings)
            draw_notices(Canvas.of_window(left=drawing.WIDTH), self.notices, MARGIN)
        else:
            self._draw_drive(framebuffer, elapsed_s)
        # Last, so that its process starts after the first picture is drawn.
        self.sound.play(settings.sound.volume, elapsed_s)
        self.title = f"carsim: {sim.gym.name}, {sim.tune.name}"

    def open_menu(self) -> None:
        if self.first_page:
            self.hud.help_open = False
            self.menu.open(self.first_page())

    def suspend(self) -> None:
        """Lends gamepads, speakers and viewport to another screen, until `resume`."""
        self._save_settings()
        self.keys_lost()
        self.devices.close()
        self.sound.live.close()
        self._camera_mode = self.viewport.camera.mode
        self.viewport.reset()

    def resume(self) -> None:
        self.viewport.reset()
        self.viewport.camera.mode = self._camera_mode
        self.sound.reopen()
        self.devices.find_gamepads()
        with self.notices.reporting("settings", "Settings not reloaded."):
            self.settings.reload()

    def key_pressed(self, name: str) -> None:
        self.devices.key_pressed(name)

    def key_released(self, name: str) -> None:
        self.devices.key_released(name)

    def gamepads_failed(self, error: Exception) -> None:
        self.devices.recover(error)

    def keys_lost(self) -> None:
        self.devices.keys.release_all()

    def dragged(self, right: float, up: float) -> None:
        self.viewport.orbit(right, up)

    def scrolled(self, steps: float) -> None:
        self.viewport.zoom(steps)

    def release(self) -> None:
        """Saves first, since the system may allow only seconds. No step depends on another."""
        with ExitStack() as steps:  # they run from the last to the first
            if self._owns_viewport:
                steps.callback(self.viewport.release)
            steps.callback(self.devices.close)
            steps.callback(self.panel.release)
            steps.callback(self.session.close)
            steps.callback(self.sound.live.close)
            steps.callback(self._save_settings)
            steps.callback(self.session.keep_unsaved)

    def _draw_drive(self, framebuffer: moderngl.Framebuffer, elapsed_s: float) -> None:
        self.panel.draw_results(self.settings.current.display.speed)
        settings, (covered, floor) = self.settings.current, self.panel.covered
        self.viewport.draw(framebuffer, self.session, elapsed_s, settings, self.panel.what_if_view)
        self.hud.has_menu = self.first_page is not None
        if self.viewport.by_surface:
            draw_surface_legend(Canvas.of_window(left=covered, floor=floor), self.session.sim.gym)
        if self.panel.has_scene:
            self.hud.draw_bare(covered, self.panel.legend_bottom, status=self.panel.comparing)
        else:
            self.hud.draw(elapsed_s, covered=covered, floor=floor, overlay=self.viewport.overlay)

    def _perform_from_menu(self, action: str) -> None:
        """The panel opens in a pause, since that is a gamepad's way to a what-if."""
        if action in ("quit", "pause", "panel", "help"):
            self.menu.close()
        if action == "panel":
            self.panel.open = True
            if not self.session.pacer.paused:
                self.session.pacer.toggle_pause()
        elif action in ("help", "mute"):
            self._commands[action]()

    def _perform(self, action: str) -> None:
        in_use = self.panel.open or self.session.pacer.paused
        if action == "pause" and self.devices.pads.in_hand and self.first_page and not in_use:
            self.open_menu()
            return
        if self.session.rewinding.active and self.devices.pads.in_hand:
            action = WHILE_REWINDING.get(action, action)
        elif self.session.halted and self.devices.pads.in_hand:
            action = self.pad_jobs_while_halted.get(action, action)
        if command := self._commands.get(action):  # the others are held, and read on each tick
            command()

    def _back_out(self) -> None:
        """Closes whatever is on top, and then opens the menu."""
        if self.hud.help_open:
            self.hud.toggle_help()
        elif self.notices.problems:
            self.notices.problems.clear()
        elif self.panel.open:
            self.panel.toggle()
        elif self.first_page:
            self.open_menu()
        else:
            self.finished = True

    def _save_settings(self) -> None:
        with self.notices.reporting("settings", "Settings not saved. They apply until you quit."):
            self.settings.save()
