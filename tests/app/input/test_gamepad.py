"""pyglet's real Controller, on a device that exists only here."""

import pyglet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from carsim.app.input import devices as devices_module
from carsim.app.input.bindings import load_bindings
from carsim.app.input.devices import InputDevices
from carsim.app.input.gamepad import response
from carsim.app.input.rumble import Rumble
from carsim.app.window.settings import SettingsFile
from carsim.car.controls import Controls
from carsim.errors import DeviceError
from tests.linux_only import needs_linux

pyglet.options.shadow_window = False

from pyglet.input import base  # noqa: E402
from pyglet.input.controller import get_mapping  # noqa: E402

XBOX_360 = get_mapping("030000005e0400008e02000014010000")
FULL = 32767


class FakeDevice(base.Device):
    def __init__(self, trigger_range=(0, 255)):
        super().__init__(None, "Fake pad")
        self.buttons = [base.Button(f"button {n}") for n in range(11)]
        ranges = [(-FULL, FULL), (-FULL, FULL), trigger_range] * 2
        self.axes = [base.AbsoluteAxis(f"axis {n}", *ends) for n, ends in enumerate(ranges)]
        self.hat_x = base.AbsoluteAxis("hat_x", -1, 1)
        self.hat_y = base.AbsoluteAxis("hat_y", -1, 1, inverted=True)

    def get_controls(self):
        return [*self.buttons, *self.axes, self.hat_x, self.hat_y]


class Pad(base.Controller):
    def __init__(self, mapping=XBOX_360, **options):
        needs_linux("A simulated pad")  # it is made from pyglet's Linux mappings
        super().__init__(FakeDevice(**options), mapping)
        self.mapping, self.motors = mapping, {}

    def set(self, name, value):
        relation = self.mapping[name]
        controls = self.device.buttons if relation.control_type == "button" else self.device.axes
        controls[relation.index].value = value

    def rumble_play_strong(self, strength=1.0, duration=0.5):
        self.motors["strong"] = strength

    def rumble_play_weak(self, strength=1.0, duration=0.5):
        self.motors["weak"] = strength


class Ports(base.ControllerManager):
    def __init__(self, *controllers):
        self._plugged = list(controllers)

    def get_controllers(self):
        return self._plugged


class Rig:
    def __init__(self, car, monkeypatch):
        self.car, self.pad, self.actions, self.told = car, Pad(), [], []
        car["forward_mps"] = car["speed_mps"] = 10.0
        self.ports, self.settings = Ports(self.pad), SettingsFile()
        monkeypatch.setattr(devices_module, "gamepad_manager", lambda: self.ports)
        self.devices = InputDevices(
            load_bindings(), self.settings, self.actions.append, self.told.append
        )
        self.devices.find_gamepads()

    def plug(self, pad):
        self.ports.dispatch_event("on_connect", pad)
        return pad

    def controls(self):
        return [self.devices.controls(self.car) for _ in range(30)][-1]


@pytest.fixture
def rig(car, monkeypatch):
    return Rig(car, monkeypatch)


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("righttrigger", 255, Controls(throttle=1)), ("lefttrigger", 255, Controls(brake=1)),
        ("leftx", FULL, Controls(steer=1)), ("leftx", -FULL, Controls(steer=-1)),
        ("a", True, Controls(handbrake=1)),
        ("righty", -FULL, Controls(air_pitch=1)), ("righty", FULL, Controls(air_pitch=-1)),
        ("rightx", FULL, Controls(air_roll=1)), ("rightx", -FULL, Controls(air_roll=-1)),
        ("leftshoulder", True, Controls(air_yaw=1)), ("rightshoulder", True, Controls(air_yaw=-1)),
    ],
)  # fmt: skip
def test_each_default_input_works_its_control(rig, name, value, expected):
    rig.pad.set(name, value)
    assert rig.controls() == pytest.approx(expected)


def test_buttons_perform_their_actions_once_for_each_press(rig):
    for name in ("y", "b", "leftstick", "back", "start"):
        rig.pad.set(name, True)
        rig.pad.set(name, False)
    rig.pad.device.hat_y.value = -1
    rig.pad.device.hat_x.value = 1
    assert rig.actions == [
        "restart", "recover", "camera", "panel", "pause", "next_gym", "next_spawn",
    ]  # fmt: skip


def test_the_stick_follows_the_dead_zone_and_curve_that_are_set(rig):
    rig.settings.set("gamepad.dead_zone", 0.2)
    rig.settings.set("gamepad.curve", 2.0)
    rig.pad.set("leftx", 0.19 * FULL)
    assert rig.controls().steer == 0.0
    rig.pad.set("leftx", 0.6 * FULL)
    assert rig.controls().steer == pytest.approx(0.25)


@given(st.floats(0, 1), st.floats(0, 1), st.floats(0, 0.6), st.floats(0.5, 4))
def test_the_response_rises_from_nothing_to_full(one, other, dead_zone, curve):
    low, high = (response(travel, dead_zone, curve) for travel in sorted((one, other)))
    assert 0.0 == response(dead_zone, dead_zone, curve) <= low <= high <= 1.0
    assert response(1.0, dead_zone, curve) == 1.0


@pytest.mark.parametrize(("low", "high"), [(0, 1023), (-FULL, FULL)])
def test_a_trigger_is_analogue_whether_or_not_its_axis_is_signed(rig, low, high):
    rig.settings.set("gamepad.trigger_dead_zone", 0.0)
    pad = rig.plug(Pad(trigger_range=(low, high)))
    for share in (0.0, 0.25, 0.75, 1.0, 0.0):
        pad.set("righttrigger", low + share * (high - low))
        assert rig.controls().throttle == pytest.approx(share)


def test_a_trigger_that_is_a_button_gives_full_throttle(rig):
    pad = rig.plug(Pad(XBOX_360 | {"righttrigger": XBOX_360["x"], "x": None}))
    pad.set("righttrigger", True)
    assert rig.controls().throttle == 1.0


def test_an_idle_pad_with_a_trembling_stick_never_fights_the_keyboard(rig):
    rig.devices.key_pressed("w")
    rig.devices.key_pressed("a")
    rig.pad.set("leftx", 0.1 * FULL)
    rig.pad.set("lefttrigger", 5)
    assert rig.controls() == Controls(throttle=1, steer=-1)


def test_only_a_trigger_pulled_after_takeoff_pitches_the_car(rig):
    rig.pad.set("righttrigger", 255)
    rig.controls()
    rig.car["grounded"] = 0
    rig.pad.set("righttrigger", 250)
    assert rig.controls().air_pitch == 0.0
    rig.pad.set("righttrigger", 0)
    rig.pad.set("righttrigger", 255)
    assert rig.controls().air_pitch == 1.0


def test_unplugging_zeroes_that_pad_alone_and_it_works_again_when_plugged_in(rig):
    other = rig.plug(Pad())
    other.set("a", True)
    rig.pad.set("righttrigger", 255)
    rig.ports.dispatch_event("on_disconnect", rig.pad)
    assert rig.controls() == Controls(handbrake=1)
    assert rig.told[-1].endswith("unplugged")
    assert not rig.pad.device.is_open
    rig.plug(rig.pad).set("leftx", FULL)
    assert rig.controls() == Controls(handbrake=1, steer=1)


def test_a_pad_that_cannot_be_opened_is_reported(rig):
    def refuse(*_):
        raise base.DeviceOpenException("Permission denied")

    pad = Pad()
    pad.device.open = refuse
    rig.plug(pad)
    assert "Permission denied" in rig.told[-1]
    assert len(rig.devices.pads.names) == 1


def test_without_input_devices_the_keyboard_still_drives(rig, monkeypatch):
    def refuse():
        raise DeviceError("no gamepads")

    monkeypatch.setattr(devices_module, "gamepad_manager", refuse)
    rig.devices.find_gamepads()
    rig.devices.key_pressed("w")
    assert (rig.devices.pad_problem, rig.controls().throttle) == ("no gamepads", 1.0)


def test_only_the_pad_in_hand_rumbles_and_as_strongly_as_is_set(rig):
    rig.settings.set("gamepad.rumble", 0.5)
    idle = rig.plug(Pad())
    rig.pad.set("righttrigger", 255)
    rig.devices.pads.rumble(1.0, 0.5)
    rig.devices.key_pressed("w")
    rig.devices.pads.rumble(0.1, 0.1)
    assert (rig.pad.motors, idle.motors) == ({"strong": 0.5, "weak": 0.25}, {})


def test_slides_run_the_light_motor_and_bumps_the_heavy_one(car):
    car["wheels"]["contact"] = 1
    rumble, before = Rumble(car), car.copy()
    assert rumble.motors(before, car, 0.01) == (0.0, 0.0)
    car["wheels"]["slip_mps"][2] = 10.0
    assert rumble.motors(before, car, 0.01) == (0.0, 0.5)
    car["wheels"]["compression_m"][0] = 0.02
    assert rumble.motors(before, car, 0.01)[0] > 0.5
    car["wheels"]["contact"] = 0
    assert rumble.motors(before, car, 0.01) == (0.0, 0.0)


def test_a_landing_is_a_blow_that_fades(car):
    rumble = Rumble(car)
    car["jumps"], car["landing_mps"] = 1, 8.0
    heavy = [rumble.motors(car, car, 0.1)[0] for _ in range(6)]
    assert heavy[0] == 0.8 > heavy[1] > heavy[-1] == 0.0
