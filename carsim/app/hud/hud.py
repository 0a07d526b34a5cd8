"""Decides what the HUD shows in a frame."""

from dataclasses import replace

from imgui_bundle import imgui

from carsim.app.actions import WHILE_REWINDING
from carsim.app.cockpit import Cockpit
from carsim.app.hud.canvas import Canvas
from carsim.app.hud.course import FLYING_HINTS, draw_course
from carsim.app.hud.gauges import draw_gauges
from carsim.app.hud.help import (
    RESULT_HINTS,
    ROAD_RESULT_HINTS,
    STRANDED_HINTS,
    WAITING_HINTS,
    WAITING_PAD_HINTS,
    draw_help,
    draw_hint,
    hints,
)
from carsim.app.hud.messages import draw_notices, draw_status
from carsim.app.hud.reports import draw_reports
from carsim.app.hud.scoreboard import (
    SCORE_HEIGHT,
    SCORE_ROOM,
    draw_off_road,
    draw_result,
    draw_score,
)
from carsim.app.hud.speedometer import RADIUS, draw_cruise, draw_speedometer
from carsim.app.hud.timing import draw_gap, draw_rewind
from carsim.app.input.desk import Desk
from carsim.app.notices import Notices
from carsim.app.window.theme import ACCENT, COOL, MUTED, TEXT, Color
from carsim.drivers.fly import is_flown

HINT_S = 8.0
"""The hint of the keys stays until the car has been moving for this long."""
_MOVING_MPS = 1.0


class Hud:
    def __init__(self, cockpit: Cockpit, notices: Notices, desk: Desk) -> None:
        self.help_open = False
        self.has_menu = False
        self._cockpit, self._notices, self._desk = cockpit, notices, desk
        self._hint_s = HINT_S

    def toggle_help(self) -> None:
        self.help_open = not self.help_open

    def draw(self, elapsed_s: float, *, covered: float, floor: float, overlay: bool) -> None:
        """`covered` is how much of the window's left side a panel takes, `floor` of its bottom."""
        cockpit, bindings = self._cockpit, self._desk.bindings
        canvas = Canvas.of_window(left=covered, floor=floor)
        redline_rpm = cockpit.sim.tune.number("drivetrain.redline_rpm")
        draw_speedometer(canvas, cockpit.shown.cars[0], redline_rpm, cockpit.speed_unit)
        if cockpit.race:
            draw_gap(canvas, cockpit.gap_s)
        if cockpit.cruising.kmh is not None:
            draw_cruise(canvas, cockpit.cruising.kmh, cockpit.speed_unit)
        game = cockpit.game
        on_road = cockpit.sim.gym.road is not None
        free = replace(canvas, right=canvas.right - SCORE_ROOM) if on_road and covered else canvas
        flying = is_flown(cockpit.sim.gym)
        reports_end = 0.0 if game.result or flying else draw_reports(free, cockpit.stunts)
        status_end = draw_status(canvas, self._status())
        # Beside a panel there is no room for notices and reports side by side.
        draw_notices(canvas, self._notices, max(status_end, reports_end if covered else 0.0))
        if overlay:
            card = not game.result and (on_road or bool(cockpit.sim.gym.checkpoints))
            crowded = floor or (card and cockpit.cruising.kmh)  # it would cover the dial
            beside = replace(canvas, right=canvas.right - 2 * RADIUS - 8) if crowded else canvas
            draw_gauges(beside, cockpit.sim, imgui.get_io().framerate, SCORE_HEIGHT * card)
        if on_road and not game.result:
            draw_score(canvas, game)
        elif not game.result:
            draw_course(canvas, cockpit.sim.gym, cockpit.car)
        if not (game.result or cockpit.rewinding.active):
            draw_off_road(canvas, float(cockpit.car["off_road_s"]))
        if cockpit.car["speed_mps"] > _MOVING_MPS:
            self._hint_s -= elapsed_s
        on_pad = self._desk.pads.in_hand
        layout = bindings.gamepad if on_pad else bindings.keyboard
        if cockpit.rewinding.active:
            draw_rewind(canvas, cockpit.rewinding)
            jobs = WHILE_REWINDING.items()
            draw_hint(canvas, hints(layout, {job: (key if on_pad else job,) for key, job in jobs}))
        elif cockpit.waiting and not game.result:
            draw_hint(canvas, hints(layout, WAITING_PAD_HINTS if on_pad else WAITING_HINTS))
        elif game.result:
            keys = hints(layout, ROAD_RESULT_HINTS if on_road else RESULT_HINTS)
            draw_result(canvas, game, game.result, cockpit.sim.gym, cockpit.car, keys)
        elif cockpit.stunts.stranded:
            draw_hint(canvas, hints(layout, STRANDED_HINTS))
        elif self._hint_s > 0.0 and not covered:
            keys = hints(layout, FLYING_HINTS) if flying else hints(layout)
            if self.has_menu:
                keys += hints(layout, {"menu": ("pause" if on_pad else "quit",)})
            draw_hint(canvas.fading(self._hint_s, 1.0), keys)
        if self.help_open:
            draw_help(Canvas.of_window(on_top=True), bindings)

    def draw_bare(self, covered: float, top: float) -> None:
        """Only the words, for when a what-if has the scene. Notices begin at `top`."""
        canvas = Canvas.of_window(left=covered)
        draw_status(canvas, [("PAUSED" if self._cockpit.pacer.paused else "STOPPED", ACCENT)])
        draw_notices(canvas, self._notices, top)
        if self.help_open:
            draw_help(Canvas.of_window(on_top=True), self._desk.bindings)

    def _status(self) -> list[tuple[str, Color]]:
        sim, pacer = self._cockpit.sim, self._cockpit.pacer
        changed = "*" if self._cockpit.workshop.car.changes else ""
        words = [(f"{sim.gym.name:.20}", TEXT), (f"{sim.tune.name:.20}{changed}", MUTED)]
        if sim.gym.road is not None:
            words.insert(1, (f"seed {sim.seed}", MUTED))
            if self._cockpit.game.practice:
                words.append(("PRACTICE", COOL))
        if pacer.paused:
            words.append(("PAUSED", ACCENT))
        elif pacer.slow:
            words.append((f"SLOW × {pacer.rate:g}", COOL))
        return words
