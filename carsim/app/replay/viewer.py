"""The replay screen: the scene, the control bar and the plots of a ReplaySession."""

from collections.abc import Callable, Mapping

import moderngl
from imgui_bundle import imgui

from carsim.app.audition.car_sound import CarSound
from carsim.app.hud import speedometer
from carsim.app.hud.canvas import Canvas
from carsim.app.hud.help import draw_help, draw_hint_row, hints
from carsim.app.hud.messages import draw_notices
from carsim.app.hud.surface_legend import draw_surface_legend
from carsim.app.input.bindings import load_bindings
from carsim.app.input.devices import InputDevices
from carsim.app.replay import control_bar
from carsim.app.replay.actions import GROUPS, viewer_bindings
from carsim.app.replay.overlay import draw_overlay
from carsim.app.replay.plots import ReplayPlots
from carsim.app.tuning.panel import TuningPanel
from carsim.app.window.screen import Screen
from carsim.app.window.theme import MARGIN
from carsim.app.window.viewport import Viewport
from carsim.audio.packs.pack_file import PackFile
from carsim.play.notices import Notices
from carsim.play.pacing import MAX_CATCH_UP_S
from carsim.play.replay.camera_selector import CameraSelector
from carsim.play.replay.session import ReplaySession
from carsim.play.shots import TRACKSIDE
from carsim.play.tuning.replay_target import ReplayTarget

HINT_S, HINT_TOP = 6.0, 150.0
HINTS = {"pause": ("play",), "take over": ("take_over",), "all keys": ("help",)}
TIPS = (
    "Click or drag the timeline to go anywhere. Drag a plot to move a few ticks.",
    "Drag the scene to orbit, and scroll to zoom.",
    "Taking over records a new run. Escape leads back here.",
)
REPEAT_AFTER_S = 0.4
"""A single-tick key that is held for this long repeats in every frame."""
ORBIT_HEIGHTS_PER_S, ZOOM_STEPS_PER_S = 0.6, 8.0


class Viewer(Screen):
    """It borrows its session and viewport, which outlive it while the player has taken over."""

    def __init__(
        self,
        session: ReplaySession,
        viewport: Viewport,
        notices: Notices,
        replay_target: ReplayTarget,
        *,
        pack: PackFile | None = None,
        muted: bool = False,
    ) -> None:
        self.session, self.viewport, self.notices = session, viewport, notices
        self.devices = InputDevices(
            viewer_bindings(load_bindings()),
            self.settings,
            self._perform,
            lambda text: notices.tell("gamepad", text),
        )
        self.sound = CarSound(session, notices, pack, muted)
        self.camera_selector, self.plots = CameraSelector(), ReplayPlots()
        self._replay_target = replay_target
        tabs = {"Sound": self.sound.draw_mix_levels}
        self.panel = TuningPanel(
            replay_target,
            replay_target.editor,
            self.devices,
            notices,
            tabs,
            control_bar.HEIGHT + 8,
            pack=lambda: self.sound.live.pack,
        )
        self.help_open = False
        self.start_leaves = False
        """There is a menu to go back to, and a gamepad's Pause leads there."""
        self.taking_over = False
        """The player has asked for the controls."""
        self._control_bar = control_bar.ControlBar(session, self._perform)
        self._hint_s, self._stepping_s = HINT_S, 0.0
        self._commands: Mapping[str, Callable[[], None]] = {
            **session.commands,
            **self.panel.commands,
            "drive_again": replay_target.drive_again,
            "take_over": self._take_over,
            "camera": self.camera_selector.next_camera,
            "plots": self._next_plots,
            "overlay": viewport.toggle_overlay,
            "surfaces": viewport.toggle_surfaces,
            "mute": self.sound.toggle_mute,
            "help": self._toggle_help,
            "quit": self._back_out,
        }
        self.devices.find_gamepads()

    def frame(self, framebuffer: moderngl.Framebuffer, elapsed_s: float) -> None:
        session, viewport, transport = self.session, self.viewport, self.session.transport
        elapsed_s = min(elapsed_s, MAX_CATCH_UP_S)
        self.notices.age(elapsed_s)
        self._follow_held(elapsed_s)
        self.panel.draw_panel(elapsed_s)
        self._replay_target.follow(elapsed_s, settled=self.panel.settled)
        settings, (covered, floor) = self.settings.current, self.panel.covered
        bindings = self.devices.printed
        layout = bindings.gamepad if self.devices.pads.in_hand else bindings.keyboard
        above_bar = imgui.get_io().display_size.y - control_bar.HEIGHT - 8

        session.advance(elapsed_s, scrub := self._axis("scrub_forward", "scrub_back"))
        self._replay_target.scrubbing = bool(scrub)
        self.panel.draw_results(settings.display.speed)
        transport.grabbed = False  # until the control bar or a plot says otherwise
        if not self.panel.metrics.watching:
            self._control_bar.draw(covered, layout, self.camera_selector.camera)
        if self.plots.open and not (viewport.overlay or covered):
            bottom = above_bar - MARGIN - 2 * speedometer.RADIUS - 8
            self.plots.draw(session.source, transport, bottom, settings.display.speed)
        viewport.stand = self.camera_selector.stand(session.source, transport.tick)
        if self.camera_selector.camera != TRACKSIDE:
            viewport.camera.mode = self.camera_selector.camera
        session.show()
        viewport.draw(framebuffer, session, elapsed_s, settings, self.panel.what_if_view)

        canvas = Canvas.of_window(left=covered, floor=floor)
        if viewport.by_surface:
            draw_surface_legend(canvas, session.frame_state.world.gym)
        if self.panel.has_scene:
            draw_notices(canvas, self.notices, self.panel.legend_bottom)
        else:
            draw_overlay(
                canvas, session, self.notices, settings.display.speed, gauges=viewport.overlay
            )
        self._hint_s -= elapsed_s
        if self._hint_s > 0.0 and not covered:
            back = {"menu": ("pause" if self.devices.pads.in_hand else "quit",)}
            keys = hints(layout, HINTS | back if self.start_leaves else HINTS)
            draw_hint_row(canvas.fading(self._hint_s, 1.0), keys, HINT_TOP)
        if self.help_open:
            draw_help(Canvas.of_window(on_top=True), bindings, GROUPS, TIPS)
        self.sound.play(settings.sound.volume, elapsed_s)
        self.title = f"carsim: replay of {session.source.original.run.path.stem}"

    def key_pressed(self, name: str) -> None:
        self.devices.key_pressed(name)

    def key_released(self, name: str) -> None:
        self.devices.key_released(name)

    def gamepads_failed(self, error: Exception) -> None:
        self.devices.recover(error)

    def keys_lost(self) -> None:
        self.devices.keys.release_all()

    def dragged(self, right: float, up: float) -> None:
        if self.panel.what_if_view.camera is None:
            self.camera_selector.camera = "orbit"
        self.viewport.orbit(right, up)

    def scrolled(self, steps: float) -> None:
        self.viewport.zoom(steps)

    def release(self) -> None:
        self.viewport.stand = None
        self.sound.live.close()
        self.panel.release()
        self.devices.close()

    def _axis(self, more: str, less: str) -> float:
        return self.devices.held(more) - self.devices.held(less)

    def _follow_held(self, elapsed_s: float) -> None:
        right, up = self._axis("orbit_left", "orbit_right"), self._axis("orbit_down", "orbit_up")
        if right or up:
            self.dragged(*(way * ORBIT_HEIGHTS_PER_S * elapsed_s for way in (right, up)))
        self.scrolled(self._axis("zoom_in", "zoom_out") * ZOOM_STEPS_PER_S * elapsed_s)
        on_panel = self.panel.open and self.devices.pads.in_hand  # which then has the d-pad
        way = 0 if on_panel else round(self._axis("tick_forward", "tick_back"))
        if way and self._stepping_s > REPEAT_AFTER_S:
            self.session.transport.step(way)
        self._stepping_s = self._stepping_s + elapsed_s if way else 0.0

    def _perform(self, action: str) -> None:
        if action == "pause" and self.start_leaves and self.devices.pads.in_hand:
            action = "pause" if self.panel.open else "quit"
        if command := self._commands.get(action):  # the others are held, and read in each frame
            command()

    def _next_plots(self) -> None:
        (self.panel.commands["plots"] if self.panel.open else self.plots.toggle)()

    def _take_over(self) -> None:
        self.taking_over = True

    def _toggle_help(self) -> None:
        self.help_open = not self.help_open

    def _back_out(self) -> None:
        """Closes whatever is on top, or the window if nothing is."""
        if self.help_open:
            self.help_open = False
        elif self.notices.problems:
            self.notices.problems.clear()
        elif self.panel.open:
            self.panel.toggle()
        else:
            self.finished = True
