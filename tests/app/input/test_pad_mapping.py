"""Pads that pyglet doesn't know, and pads that fail, on pyglet's real classes."""

import sys
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from carsim.app.input import devices, gamepad, gamepad_manager
from carsim.app.input.names import PAD_INPUTS
from carsim.app.input.pad_mappings import (
    built_in_mapping,
    load_mapping,
    mappings_path,
    save_mapping,
)
from carsim.app.menu.menu import LISTEN_S
from carsim.app.menu.pad_mapping_page import GROUPS, mapping_row
from carsim.car.controls import Controls
from carsim.errors import DeviceError
from tests.app.input.test_gamepad import XBOX_360, FakeDevice, Pad, Ports, base
from tests.app.menu.test_menu import Rig

GUID = "03000000feca0000efbe000001000000"
ORDER = [name for group in GROUPS.values() for name in group]


class OddDevice(base.Device):
    """Its steering axis is inverted, its pedals rest at opposite ends, and it has one stick."""

    def __init__(self, *, like_windows=False):
        super().__init__(None, "Odd, pad")
        self.buttons = [base.Button(None) for _ in range(8)]
        self.axes = [base.AbsoluteAxis(None, 0, 255) for _ in range(4)]
        self.hat = base.AbsoluteAxis("hat", 0, 0xFFFFFFFF if like_windows else 7)
        self.hat_step, self.hat_rest = (4500, 0xFFFFFFFF) if like_windows else (1, 8)
        self.rests = (128, 128, 0, 255)
        if not like_windows:  # which knows no axis before it has moved
            for axis, rest in zip(self.axes, self.rests, strict=True):
                axis.value = rest

    def get_controls(self):
        return [*self.axes, self.hat, *self.buttons]

    def push(self, index, end):
        for share in (0.05, 0.4, 0.8, 1.0):
            self.axes[index].value = round(self.rests[index] + share * (end - self.rests[index]))

    def work(self, kind, index, end=None):
        if kind == "axis":
            self.push(index, end)
            self.axes[index].value = self.rests[index]
        elif kind == "hat":
            self.hat.value, self.hat.value = index * self.hat_step, self.hat_rest
        else:
            self.buttons[index].value, self.buttons[index].value = True, False


PARTS = {
    **{name: ("button", 7 - index) for index, name in enumerate(ORDER[:8])},
    "left_trigger": ("axis", 2, 255), "right_trigger": ("axis", 3, 0),
    "dpad_up": ("hat", 0), "dpad_right": ("hat", 2), "dpad_down": ("hat", 4),
    "dpad_left": ("hat", 6),
    "left_stick_left": ("axis", 0, 255), "left_stick_right": ("axis", 0, 0),
    "left_stick_up": ("axis", 1, 0), "left_stick_down": ("axis", 1, 255),
}  # fmt: skip


@pytest.fixture
def plug(monkeypatch):
    def plug(controller):
        for module in (devices, gamepad):
            monkeypatch.setattr(module, "gamepad_manager", lambda: Ports(controller))
        rig = Rig()
        rig.devices.find_gamepads()
        rig.menu.close()
        return rig

    return plug


def unknown_pad(**options):
    return base.Controller(OddDevice(**options), {"guid": GUID})


def open_page(rig):
    rig.menu.open(mapping_row(rig.devices.pads.connected[0], rig.menu, rig.notices).page())


@pytest.mark.parametrize("like_windows", [False, True])
def test_an_unknown_pad_is_reported_mapped_in_the_menu_and_drives_next_time(
    plug, car, capsys, like_windows
):
    assert sorted(ORDER) == sorted(PAD_INPUTS)
    rig = plug(pad := unknown_pad(like_windows=like_windows))
    assert "Odd, pad is not a known gamepad, so it does nothing yet" in capsys.readouterr().out
    assert "Map it in the menu" in gamepad.describe_gamepads()
    open_page(rig)
    rig.press("enter")
    for name in ORDER:
        if name in PARTS:
            pad.device.work(*PARTS[name])
            pad.device.work(*PARTS[name])  # a second press is not taken for the next input
        else:
            rig.menu.follow(LISTEN_S)
    assert (rig.menu.said, len(rig.menu.pages), rig.performed) == ("The pad is mapped.", 1, [])
    pairs = {"a:b7", "dpleft:h0.8", "lefttrigger:a2", "righttrigger:a3~", "leftx:a0~", "lefty:a1"}
    assert pairs < set(mappings_path().read_text().split(","))
    pad.device.work(*PARTS["b"])
    assert not rig.menu.is_open

    rig = plug(pad := unknown_pad(like_windows=like_windows))
    assert gamepad.describe_gamepads() == "Odd, pad"
    assert rig.devices.controls(car) == Controls()
    pad.device.push(3, 0), pad.device.push(0, 255)
    assert rig.devices.controls(car) == Controls(throttle=1, steer=-1)
    pad.device.work(*PARTS["y"]), pad.device.work(*PARTS["dpad_up"])
    assert rig.performed[-2:] == ["restart", "next_gym"]


def test_one_input_of_a_known_pad_can_be_corrected_and_the_correction_forgotten(plug):
    rig = plug(pad := Pad())
    open_page(rig)
    rig.go_to("Y (top button)")
    pad.set("a", True), pad.set("a", False)  # chooses the row, and is not its answer
    pad.set("x", True), pad.set("x", False)
    expected = {**built_in_mapping(pad.guid), "y": "b2"}
    del expected["x"]
    assert load_mapping(pad.guid) == expected
    pad.device.hat_y.value, pad.device.hat_y.value = -1, 0
    assert rig.menu.row.label == "X (left button)"
    rig.go_to("Forget my mapping")
    rig.press("enter", "down", "enter", "escape")
    pad.set("y", True)
    assert (load_mapping(pad.guid), rig.performed) == (None, ["restart"])


SOURCES = st.sampled_from(["b0", "b17", "h0.1", "h0.8", "+a0", "-a0", "+a1", "a2", "a2~"])


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.sampled_from(PAD_INPUTS), SOURCES))
def test_a_mapping_reads_back_and_other_lines_stay(mapping):
    others = f"# mine\n{GUID},Elsewhere,a:b1,platform:Android,\n"
    mappings_path().write_text(others)
    save_mapping(GUID, "A,\npad", mapping)
    assert load_mapping(GUID) == mapping
    assert mappings_path().read_text().startswith(others)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_line_from_the_community_s_database_is_read_however_it_was_saved(encoding):
    guid = f"{GUID[:4]}12ab{GUID[8:]}".upper()
    text = f"My pads\r\n\r\n{guid},Pad, A:b1 ,leftx:a0,paddle1:b9,x:,hint:!SOME:=1,\r\n"
    mappings_path().write_bytes(text.encode(encoding))
    assert load_mapping(GUID) == {"a": "b1", "left_stick_left": "-a0", "left_stick_right": "+a0"}


@pytest.mark.parametrize(
    ("rest", "message"),
    [(",P,a:c1", "needs a source"), (",P,strat:b1", 'mean "start"'), (";P;a:b1", "with commas")],
)
def test_a_bad_line_is_named_and_the_window_goes_on(plug, capsys, rest, message):
    mappings_path().write_text(f"\n{GUID}{rest}\n")
    assert plug(unknown_pad()).devices.pads.names == ["Odd, pad"]
    assert message in (told := capsys.readouterr().out) and "line 2" in told


def test_a_mapping_may_name_what_the_pad_lacks(plug, car):
    save_mapping(GUID, "Pad", {"a": "b99", "right_trigger": "a9", "b": "h3.1", "y": "b0"})
    rig = plug(pad := unknown_pad())
    pad.device.work("button", 0)
    assert (rig.performed, rig.devices.controls(car)) == (["restart"], Controls())


@pytest.mark.filterwarnings("ignore:.* has no controller mappings")
def test_pyglet_is_made_to_list_unknown_pads_on_each_platform(monkeypatch):
    from pyglet.input.linux import evdev

    backends = [SimpleNamespace(get_mapping=None) for _ in range(2)]
    for name, backend in zip(("win32.directinput", "macos.darwin_hid"), backends, strict=True):
        monkeypatch.setitem(sys.modules, f"pyglet.input.{name}", backend)
    monkeypatch.setattr(evdev, "_create_controller", evdev._create_controller)
    gamepad_manager.include_unknown_pads()
    for backend in backends:
        assert backend.get_mapping(GUID) == {"guid": GUID}
        assert backend.get_mapping(XBOX_360["guid"])["name"] == XBOX_360["name"]

    def listed(first_button):
        button, device = evdev.EvdevButton(None), FakeDevice()
        button.event_type, button.event_code = evdev.EV_KEY, first_button
        device.controls, device.control_map = [button], {(evdev.EV_KEY, first_button): button}
        device.get_guid, device.ff_types = lambda: GUID, []
        controller = evdev._create_controller(device)
        return controller and gamepad.ConnectedPad(controller, print).problem

    assert "does nothing yet" in listed(evdev.BTN_JOYSTICK)
    assert "may be mixed up" in listed(evdev.BTN_GAMEPAD)
    assert listed(evdev.BTN_LEFT) is None  # a mouse


def fail(*_):
    raise AttributeError("function 'XInputGetStateEx' not found")


@pytest.mark.parametrize("method", ["open", "close", "rumble_play_weak", "rumble_play_strong"])
def test_any_error_of_a_pad_is_survived(plug, capsys, method):
    setattr(pad := Pad(), method, fail)
    rig = plug(pad)
    pad.set("y", True)
    rig.devices.pads.rumble(1.0, 1.0)
    rig.devices.close()
    assert rig.performed == ([] if method == "open" else ["restart"])
    assert ("AttributeError" in capsys.readouterr().out) == (method == "open")


def test_any_error_in_listing_the_pads_is_named(monkeypatch):
    monkeypatch.setattr(gamepad_manager, "include_unknown_pads", fail)
    with pytest.raises(DeviceError, match=r"AttributeError: .*XInput"):
        gamepad_manager.gamepad_manager()


def test_on_windows_a_broken_xinput_leaves_direct_input(monkeypatch):
    options = gamepad_manager.pyglet.options
    monkeypatch.setattr(options, "win32_disable_xinput", False)
    monkeypatch.setattr(gamepad_manager, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(
        gamepad_manager, "_new_manager", lambda: "pads" if options.win32_disable_xinput else fail()
    )
    assert gamepad_manager.gamepad_manager() == "pads"


def test_a_fault_of_our_own_is_not_blamed_on_the_pad(plug):
    rig = plug(pad := Pad())
    with pytest.raises(TypeError) as theirs:
        pad.set("leftx", "no number")
    rig.devices.intercept = fail
    with pytest.raises(AttributeError) as ours:
        pad.set("y", True)
    assert gamepad_manager.is_gamepad_failure(theirs.value)
    assert not gamepad_manager.is_gamepad_failure(ours.value)
