"""Decides what the HUD shows in a frame."""

from dataclasses import replace

from imgui_bundle import imgui

from carsim.app.hud import lap_card, minimap
from carsim.app.hud.canvas import Canvas
from carsim.app.hud.course import COUNT_HEIGHT, FLYING_HINTS, HORIZON_HEIGHT, draw_course
from carsim.app.hud.gauges import draw_gauges
from carsim.app.hud.help import (
    FINISH_HINTS,
    RESULT_HINTS,
    ROAD_RESULT_HINTS,
    STRANDED_HINTS,
    WAITING_HINTS,
    WAITING_PAD_HINTS,
    Hint,
    draw_help,
    draw_hint,
    driving_tips,
    hints,
    move_hints,
)
from carsim.app.hud.messages import draw_notices, draw_status
from carsim.app.hud.move_gauges import draw_move_gauges
from carsim.app.hud.race import draw_banner, draw_standings
from carsim.app.hud.reports import draw_reports
from carsim.app.hud.scoreboard import (
    SCORE_HEIGHT,
    SCORE_ROOM,
    draw_off_road,
    draw_result,
    draw_score,
)
from carsim.app.hud.speedometer import RADIUS, draw_cruise, draw_speedometer
from carsim.app.hud.timing import GAP_HEIGHT, draw_gap, draw_rewind
from carsim.app.input.actions import GROUPS, WHILE_REWINDING
from carsim.app.input.devices import InputDevices
from carsim.app.window.theme import ACCENT, COOL, MARGIN, MUTED, TEXT, Color
from carsim.drivers.fly import is_flown
from carsim.play.drive_session import DriveSession
from carsim.play.notices import Notices
from carsim.sim.laps.course import LapCourse

HINT_S = 8.0
"""The key hints stay until the car has been moving for this long."""
_MOVING_MPS = 1.0


class Hud:
    def __init__(self, session: DriveSession, notices: Notices, devices: InputDevices) -> None:
        self.help_open = False
        self.has_menu = False
        self._session, self._notices, self._devices = session, notices, devices
        self._hint_s = HINT_S
        self._minimap: minimap.Minimap | None = None
        self._moves = move_hints(session.sim.tune)
        """A car with other moves brings the hint back."""

    def toggle_help(self) -> None:
        self.help_open = not self.help_open

    def draw(self, elapsed_s: float, *, covered: float, floor: float, overlay: bool) -> None:
        """A panel covers `covered` of the window's left side, and `floor` of its bottom."""
        session, bindings = self._session, self._devices.printed
        canvas = Canvas.of_window(left=covered, floor=floor)
        redline_rpm = session.sim.tune.number("drivetrain.redline_rpm")
        draw_speedometer(canvas, session.frame_state.cars[0], redline_rpm, session.speed_unit)
        gauges = draw_move_gauges(canvas, session.frame_state.cars[0], session.sim.tune)
        if session.race:
            draw_gap(canvas, session.gap_s)
        if session.cruise_control.kmh is not None:
            draw_cruise(canvas, session.cruise_control.kmh, session.speed_unit, gauges)
        scored_run = session.scored_run
        on_road = session.sim.gym.road is not None
        has_card = on_road or session.sim.course is not None
        free = replace(canvas, right=canvas.right - SCORE_ROOM) if has_card and covered else canvas
        flying = is_flown(session.sim.gym)
        reports_end = 0.0 if scored_run.result or flying else draw_reports(free, session.stunts)
        status_end = draw_status(canvas, self._status())
        # Beside a panel there is no room for notices and reports side by side.
        draw_notices(canvas, self._notices, max(status_end, reports_end if covered else 0.0))
        if overlay:
            card = not scored_run.result and (on_road or bool(session.sim.gym.checkpoints))
            crowded = floor or card or gauges  # it would cover the dial, or what is on it
            beside = replace(canvas, right=canvas.right - 2 * RADIUS - 8) if crowded else canvas
            if session.sim.course is not None:
                beside, card = replace(canvas, right=canvas.right - lap_card.WIDTH - 8), False
            draw_gauges(beside, session.sim, imgui.get_io().framerate, SCORE_HEIGHT * card)
        if on_road and not scored_run.result:
            draw_score(canvas, scored_run)
        elif not scored_run.result:
            draw_course(canvas, session.sim.gym, session.car)
        if not (scored_run.result or session.rewinding.active):
            draw_off_road(canvas, float(session.car["off_road_s"]))
        if self._moves != (moves := move_hints(session.sim.tune)):
            self._moves, self._hint_s = moves, HINT_S
        if session.car["speed_mps"] > _MOVING_MPS:
            self._hint_s -= elapsed_s
        on_pad = self._devices.pads.in_hand
        layout = bindings.gamepad if on_pad else bindings.keyboard
        if session.sim.course is not None and not scored_run.result:
            self._draw_laps(canvas, session.sim.course, gauges, hints(layout, FINISH_HINTS))
        if session.rewinding.active:
            draw_rewind(canvas, session.rewinding)
            jobs = WHILE_REWINDING.items()
            draw_hint(canvas, hints(layout, {job: (key if on_pad else job,) for key, job in jobs}))
        elif session.waiting and not scored_run.result:
            draw_hint(canvas, hints(layout, WAITING_PAD_HINTS if on_pad else WAITING_HINTS))
        elif scored_run.result:
            keys = hints(layout, ROAD_RESULT_HINTS if on_road else RESULT_HINTS)
            draw_result(canvas, scored_run, scored_run.result, session.sim.gym, session.car, keys)
        elif session.stunts.stranded:
            draw_hint(canvas, hints(layout, STRANDED_HINTS))
        elif self._hint_s > 0.0 and not covered:
            keys = hints(layout, FLYING_HINTS) if flying else hints(layout)
            if self.has_menu:
                keys += hints(layout, {"menu": ("pause" if on_pad else "quit",)})
            draw_hint(canvas.fading(self._hint_s, 1.0), keys)
            if not flying:
                draw_hint(canvas.fading(self._hint_s, 1.0), hints(layout, moves), row=1)
        self._draw_help()

    def draw_bare(self, covered: float, top: float, *, status: bool) -> None:
        """Draws only the text, from `top` down, for when the panel takes over the scene."""
        canvas = Canvas.of_window(left=covered)
        if status:
            word = "PAUSED" if self._session.pacer.paused else "STOPPED"
            top = draw_status(canvas, [(word, ACCENT)], top)
        draw_notices(canvas, self._notices, top)
        self._draw_help()

    def _draw_laps(
        self, canvas: Canvas, course: LapCourse, gauges: float, keys: list[Hint]
    ) -> None:
        """`gauges` is how much room is taken over the dial."""
        session, sim = self._session, self._session.sim
        top = MARGIN + COUNT_HEIGHT * bool(sim.gym.checkpoints)
        lap_card.draw_lap_card(canvas, session, course, top)
        if self._minimap is None or self._minimap.course is not course:
            self._minimap = minimap.Minimap(course)
        (width, height), top = minimap.SIZE, top + lap_card.HEIGHT + 6
        if top + height < canvas.bottom - MARGIN - 2 * RADIUS - gauges:
            shown = session.frame_state
            self._minimap.draw(
                canvas, (canvas.right - MARGIN - width, top), shown.cars, shown.ghosts
            )
        if race := session.drive.lap_race:
            taken = HORIZON_HEIGHT if is_flown(sim.gym) else GAP_HEIGHT * bool(session.race)
            draw_standings(canvas, race, sim, canvas.bottom - MARGIN - taken)
        if not session.rewinding.active:
            draw_banner(canvas, session, keys)

    def _draw_help(self) -> None:
        if self.help_open:
            tips = driving_tips(self._session.sim.tune)
            draw_help(Canvas.of_window(on_top=True), self._devices.printed, GROUPS, tips)

    def _status(self) -> list[tuple[str, Color]]:
        sim, pacer = self._session.sim, self._session.pacer
        changed = "*" if self._session.editor.car.changes else ""
        words = [(f"{sim.gym.name:.20}", TEXT), (f"{sim.tune.name:.20}{changed}", MUTED)]
        if sim.gym.road is not None:
            words.insert(1, (f"seed {sim.seed}", MUTED))
            if self._session.scored_run.practice:
                words.append(("PRACTICE", COOL))
        if pacer.paused:
            words.append(("PAUSED", ACCENT))
        elif pacer.slow:
            words.append((f"SLOW × {pacer.rate:g}", COOL))
        return words
