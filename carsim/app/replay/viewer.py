"""The replay screen: the scene, the deck and the plots around a Projector."""

from collections.abc import Callable, Mapping

import moderngl
from imgui_bundle import imgui

from carsim.app.audition.car_sound import CarSound
from carsim.app.bindings import load_bindings
from carsim.app.hud import speedometer
from carsim.app.hud.canvas import Canvas
from carsim.app.hud.help import draw_help, draw_hint_row, hints
from carsim.app.hud.messages import draw_notices
from carsim.app.input.desk import Desk
from carsim.app.notices import Notices
from carsim.app.replay import deck
from carsim.app.replay.actions import GROUPS, viewer_bindings
from carsim.app.replay.director import Director
from carsim.app.replay.overlay import draw_overlay
from carsim.app.replay.plots import Plots
from carsim.app.replay.projector import Projector
from carsim.app.replay.retuning import Retuning
from carsim.app.tuning.bench import Bench
from carsim.app.viewport import Viewport
from carsim.app.window.screen import Screen
from carsim.app.window.theme import MARGIN
from carsim.audio.packs.pack_file import PackFile
from carsim.play.pacing import MAX_CATCH_UP_S
from carsim.play.shots import TRACKSIDE

HINT_S, HINT_TOP = 6.0, 150.0
HINTS = {"pause": ("play",), "take over": ("take_over",), "all keys": ("help",)}
TIPS = (
    "Click or drag the timeline to go anywhere. Drag a plot to move a few ticks.",
    "Drag the scene to orbit, and scroll to zoom.",
    "Taking over records a new run. Escape leads back here.",
)
REPEAT_AFTER_S = 0.4
"""A key for single ticks that is held this long gives one in every frame."""
ORBIT_HEIGHTS_PER_S, ZOOM_STEPS_PER_S = 0.6, 8.0


class Viewer(Screen):
    """It borrows its projector and viewport, which outlive it while the player has taken over."""

    def __init__(
        self,
        projector: Projector,
        viewport: Viewport,
        notices: Notices,
        retuning: Retuning,
        *,
        pack: PackFile | None = None,
        muted: bool = False,
    ) -> None:
        self.projector, self.viewport, self.notices = projector, viewport, notices
        self.desk = Desk(
            viewer_bindings(load_bindings()),
            self.settings,
            self._perform,
            lambda text: notices.tell("gamepad", text),
        )
        self.sound = CarSound(projector, notices, pack, muted)
        self.director, self.plots = Director(), Plots()
        self._retuning = retuning
        tabs = {"Sound": self.sound.draw_desk}
        self.bench = Bench(retuning, retuning.workshop, self.desk, notices, tabs, deck.HEIGHT + 8)
        self.help_open = False
        self.start_leaves = False
        """There is a menu to go back to, and a gamepad's Pause leads there."""
        self.taking_over = False
        """The player has asked for the controls."""
        self._deck = deck.Deck(projector, self._perform)
        self._hint_s, self._stepping_s = HINT_S, 0.0
        self._commands: Mapping[str, Callable[[], None]] = {
            **projector.commands,
            **self.bench.commands,
            "drive_again": retuning.drive_again,
            "take_over": self._take_over,
            "camera": self.director.next_camera,
            "plots": self._next_plots,
            "overlay": viewport.toggle_overlay,
            "mute": self.sound.toggle_mute,
            "help": self._toggle_help,
            "quit": self._back_out,
        }
        self.desk.find_gamepads()

    def frame(self, framebuffer: moderngl.Framebuffer, elapsed_s: float) -> None:
        projector, viewport, transport = self.projector, self.viewport, self.projector.transport
        elapsed_s = min(elapsed_s, MAX_CATCH_UP_S)
        self.notices.age(elapsed_s)
        self._follow_held(elapsed_s)
        self.bench.draw_panel(elapsed_s)
        self._retuning.follow(elapsed_s, settled=self.bench.settled)
        settings, (covered, floor) = self.settings.current, self.bench.covered
        bindings = self.desk.bindings
        layout = bindings.gamepad if self.desk.pads.in_hand else bindings.keyboard
        above_deck = imgui.get_io().display_size.y - deck.HEIGHT - 8

        projector.advance(elapsed_s, scrub := self._axis("scrub_forward", "scrub_back"))
        self._retuning.scrubbing = bool(scrub)
        self.bench.draw_results(settings.display.speed)
        transport.grabbed = False  # until the deck or a plot says otherwise
        self._deck.draw(covered, layout, self.director.camera)
        if self.plots.open and not (viewport.overlay or covered):
            bottom = above_deck - MARGIN - 2 * speedometer.RADIUS - 8
            self.plots.draw(projector.reel, transport, bottom, settings.display.speed)
        viewport.stand = self.director.stand(projector.reel, transport.tick)
        if self.director.camera != TRACKSIDE:
            viewport.camera.mode = self.director.camera
        projector.show()
        viewport.draw(framebuffer, projector, elapsed_s, settings, self.bench.exhibit)

        canvas = Canvas.of_window(left=covered, floor=floor)
        if self.bench.comparing:
            draw_notices(canvas, self.notices, self.bench.legend_bottom)
        else:
            draw_overlay(
                canvas, projector, self.notices, settings.display.speed, gauges=viewport.overlay
            )
        self._hint_s -= elapsed_s
        if self._hint_s > 0.0 and not covered:
            back = {"menu": ("pause" if self.desk.pads.in_hand else "quit",)}
            keys = hints(layout, HINTS | back if self.start_leaves else HINTS)
            draw_hint_row(canvas.fading(self._hint_s, 1.0), keys, HINT_TOP)
        if self.help_open:
            draw_help(Canvas.of_window(on_top=True), bindings, GROUPS, TIPS)
        self.sound.play(settings.sound.volume, elapsed_s)
        self.title = f"carsim: replay of {projector.reel.original.run.path.stem}"

    def key_pressed(self, name: str) -> None:
        self.desk.key_pressed(name)

    def key_released(self, name: str) -> None:
        self.desk.key_released(name)

    def keys_lost(self) -> None:
        self.desk.keys.release_all()

    def dragged(self, right: float, up: float) -> None:
        if self.bench.exhibit.overview is None:
            self.director.camera = "orbit"
        self.viewport.orbit(right, up)

    def scrolled(self, steps: float) -> None:
        self.viewport.zoom(steps)

    def release(self) -> None:
        self.viewport.stand = None
        self.sound.live.close()
        self.bench.release()
        self.desk.close()

    def _axis(self, more: str, less: str) -> float:
        return self.desk.held(more) - self.desk.held(less)

    def _follow_held(self, elapsed_s: float) -> None:
        right, up = self._axis("orbit_left", "orbit_right"), self._axis("orbit_down", "orbit_up")
        if right or up:
            self.dragged(*(way * ORBIT_HEIGHTS_PER_S * elapsed_s for way in (right, up)))
        self.scrolled(self._axis("zoom_in", "zoom_out") * ZOOM_STEPS_PER_S * elapsed_s)
        on_panel = self.bench.open and self.desk.pads.in_hand  # which then has the d-pad
        way = 0 if on_panel else round(self._axis("tick_forward", "tick_back"))
        if way and self._stepping_s > REPEAT_AFTER_S:
            self.projector.transport.step(way)
        self._stepping_s = self._stepping_s + elapsed_s if way else 0.0

    def _perform(self, action: str) -> None:
        if action == "pause" and self.start_leaves and self.desk.pads.in_hand:
            action = "pause" if self.bench.open else "quit"
        if command := self._commands.get(action):  # the others are held, and read in each frame
            command()

    def _next_plots(self) -> None:
        (self.bench.commands["plots"] if self.bench.open else self.plots.toggle)()

    def _take_over(self) -> None:
        self.taking_over = True

    def _toggle_help(self) -> None:
        self.help_open = not self.help_open

    def _back_out(self) -> None:
        """Closes whatever is on top, and last of all the window."""
        if self.help_open:
            self.help_open = False
        elif self.notices.problems:
            self.notices.problems.clear()
        elif self.bench.open:
            self.bench.toggle()
        else:
            self.finished = True
