"""Real layouts under X11, and the messages that Windows and macOS would send."""

import ctypes
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pyglet
import pytest

from carsim.app.input.keycaps import Keycaps
from carsim.app.input.names import SCAN_CODES, SIGNS, TYPING_KEYS, label
from carsim.app.window import cocoa_keys, win32_keys
from carsim.app.window.key_positions import symbol_of
from tests.app.desktop import Window, x_server

pyglet.options.shadow_window = False

from pyglet.window import key  # noqa: E402

from carsim.app.window.events import Events  # noqa: E402

SYMBOLS = {name: symbol_of(name) for name in TYPING_KEYS}
KEYCODES = {name: code + 8 for name, code in SCAN_CODES.items()}


@pytest.fixture(scope="module")
def window(tmp_path_factory):
    home = tmp_path_factory.mktemp("keys")
    with x_server() as display, Window(display, home, "tests.app.sample_screen") as window:
        yield window


def switch(window, *layout):
    subprocess.run(["setxkbmap", "-display", window.display, "-layout", *layout], check=True)


def choose_group(window, number):
    """As the desktop's own shortcut does."""
    xlib = ctypes.CDLL("libX11.so.6")
    xlib.XOpenDisplay.restype = ctypes.c_void_p
    display = ctypes.c_void_p(xlib.XOpenDisplay(window.display.encode()))
    xlib.XkbLockGroup(display, 0x100, number)
    xlib.XCloseDisplay(display)


def names_of(window, *keys):
    earlier = len(window.settle(2)["keys"])
    window.press(*keys, "End")
    return window.until(lambda now: now["keys"][earlier:][-1:] == ["end"])["keys"][earlier:-1]


@pytest.mark.parametrize(
    ("layout", "printed"),
    [
        (("fr",), "Z Q S D M ^ 1"),
        (("ru",), "Ц Ф Ы В Ж Х 1"),  # noqa: RUF001
        (("us", "-variant", "dvorak"), ", A O E S / 1"),
        (("ara", "-variant", ""), "W A S D ; [ 1"),  # the font has no Arabic
    ],
)
def test_every_key_has_its_position_s_name_and_shows_its_own_letter(window, layout, printed):
    switch(window, *layout)
    shown = (*"wasd", "semicolon", "bracketleft", "1")
    assert names_of(window, "--delay", 0, *KEYCODES.values(), 108) == [*KEYCODES, "ralt"]
    window.until(lambda now: " ".join(now["printed"][name] for name in shown) == printed)


def test_the_letters_follow_a_switch_between_two_layouts_and_a_held_key_comes_up(window):
    switch(window, "us,ru")
    window.until(lambda now: now["printed"]["w"] == "W")
    with window.holding(KEYCODES["w"]):
        choose_group(window, 1)
        window.until(lambda now: now["printed"]["w"] == "Ц")
    assert names_of(window, KEYCODES["w"]) == ["w"]
    choose_group(window, 0)


def test_a_text_field_takes_the_layout_s_own_letters_and_its_ctrl_a(window):
    switch(window, "fr")
    window.click("name", along=0.9)
    window.until(lambda now: now["typing"])
    window.xdotool("keydown", 37)
    window.settle()
    # Ctrl comes up first, and within the same frame.
    window.xdotool("keydown", "--delay", 0, KEYCODES["q"], "keyup", "--delay", 0, 37, KEYCODES["q"])
    window.press(KEYCODES["w"], KEYCODES["2"], "Return")
    window.until(lambda now: now["values"]["name"] == "zé")


def test_windows_messages_are_named_by_scan_code():
    down, up, others, heard = 0x100, 0x101, Mock(), []
    window = SimpleNamespace(
        _event_handlers={down: others, up: others},
        dispatch_event=lambda event, symbol, _: heard.append((event, symbol)),
    )
    win32_keys.send_positions(window, SYMBOLS)
    w, again, keypad_slash = 0x11 << 16 | 1, 1 << 30, 0x135 << 16
    for message, details in ((down, w), (down, w | again), (up, w | again), (down, keypad_slash)):
        window._event_handlers[message](message, ord("Z"), details)
    assert heard == [("on_key_press", key.W), ("on_key_release", key.W)]
    others.assert_called_once_with(down, ord("Z"), keypad_slash)


def test_the_mac_s_key_codes_agree_with_pyglet_s_constants_and_go_into_its_table(monkeypatch):
    quartz = runpy.run_path(Path(pyglet.__file__).parent / "libs/darwin/quartzkey.py")
    spelled = {"grave": "BACKQUOTE", "equal": "EQUALS", "apostrophe": "QUOTE"}
    spelled |= {"bracketleft": "LEFTBRACKET", "bracketright": "RIGHTBRACKET"}
    monkeypatch.setitem(sys.modules, "pyglet.libs.darwin.quartzkey", SimpleNamespace(**quartz))
    cocoa_keys.send_positions(None, SYMBOLS)
    for name in set(TYPING_KEYS) - {"less"}:
        code = quartz["QZ_" + spelled.get(name, name.upper() if name in SIGNS else name)]
        assert quartz["keymap"][code] == SYMBOLS[name]


def test_the_mac_s_unknown_keys_option_and_command_chords(monkeypatch):
    screen = Mock(**{"settings.current.display.fullscreen": False})
    events = Events(Mock(), Mock(typing=False), screen)
    for symbol in (None, key.LOPTION, key.ROPTION):
        events.on_key_press(symbol, 0)
        events.on_key_release(symbol, 0)
    events.on_key_press(key.Z, key.MOD_COMMAND)  # its release never comes
    events.on_key_press(key.F, key.MOD_COMMAND | key.MOD_CTRL)
    for heard in (screen.key_pressed, screen.key_released):
        assert [call.args[0] for call in heard.call_args_list] == ["lalt", "ralt", "z"]
    screen.settings.set.assert_called_once_with("display.fullscreen", True)
    monkeypatch.setattr(sys, "platform", "darwin")
    assert label(Keycaps().printed("lalt")) == "Left option"
