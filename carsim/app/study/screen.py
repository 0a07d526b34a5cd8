"""A study's window: one fixed camera, no sound, no panel, and no key that changes the car."""

from collections.abc import Callable

import moderngl

from carsim.app.hud.canvas import Canvas
from carsim.app.input.bindings import load_bindings
from carsim.app.input.devices import InputDevices
from carsim.app.study.cards import draw_session
from carsim.app.study.session import Phase, StudySession
from carsim.app.window.screen import Screen
from carsim.lab.study.participant_session import ParticipantSession
from carsim.play.pacing import MAX_CATCH_UP_S
from carsim.render.camera import Camera, CameraSettings
from carsim.render.interpolation import between, props_between
from carsim.render.quality import choose_quality
from carsim.render.scene import Scene
from carsim.sim.simulation import Simulation

CAMERA = CameraSettings(fov_deg=60.0, fov_widening_deg=0.0)
"""Not the player's own settings, and no wider for a faster tune."""
_NUDGES = {"steer_left": -1, "steer_right": 1}


class StudyScreen(Screen):
    title = "carsim: blind playtest"

    def __init__(
        self,
        ctx: moderngl.Context,
        participant_session: ParticipantSession,
        warn: Callable[[str], None],
    ) -> None:
        self.session = StudySession(participant_session, warn)
        self.devices = InputDevices(load_bindings(), self.settings, self._perform, warn)
        self.devices.find_gamepads()
        self._scene = Scene(ctx, choose_quality(self.settings.current.display.quality, ctx))
        self._camera = Camera()
        self._shown: Simulation | None = None

    def frame(self, framebuffer: moderngl.Framebuffer, elapsed_s: float) -> None:
        session, devices = self.session, self.devices
        session.advance(elapsed_s, devices.controls)
        sim, driving = session.attempt.sim, session.phase is Phase.DRIVING
        if sim is not self._shown:
            self._scene.load(sim.gym, sim.seed)  # which also wipes the last car's skid marks
            self._shown, self._camera = sim, Camera(session.participant_session.design.camera)
        moment = session.before, sim.cars, session.pacer.share if driving else 1.0
        cars = between(*moment, sim.tune)
        self._scene.pose_props(props_between(sim.prop_states, *moment))
        view = self._camera.follow(
            cars[0], min(elapsed_s, MAX_CATCH_UP_S), CAMERA, sim.ray, sim.tune
        )
        self._scene.track(cars, sim.tune)
        self._scene.draw(framebuffer, view, cars, sim.tune)
        on_pad = devices.pads.in_hand is not None
        layout = devices.bindings.gamepad if on_pad else devices.printed.keyboard
        draw_session(Canvas.of_window(), session, layout, on_pad)

    def key_pressed(self, name: str) -> None:
        question, letter = self.session.question, self.devices.keycaps.letter(name).upper()
        if question and letter in question.options and not question.ends:
            self.session.choose(letter)  # and not the steering that A and D also are
            return
        self.devices.key_pressed(name)
        digit = name.removeprefix("num_")
        if name == "escape":
            self.finished = True
        elif digit == "enter":
            self.session.confirm()
        elif digit.isdecimal():
            self.session.choose(int(digit))

    def key_released(self, name: str) -> None:
        self.devices.key_released(name)

    def gamepads_failed(self, error: Exception) -> None:
        self.devices.recover(error)

    def keys_lost(self) -> None:
        self.devices.keys.release_all()

    def release(self) -> None:
        self.session.close()
        self.devices.close()
        self._scene.release()

    def _perform(self, action: str) -> None:
        if action == "handbrake":
            self.session.confirm()
        elif action in _NUDGES:
            self.session.nudge(_NUDGES[action])
