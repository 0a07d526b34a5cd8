"""The pages, worked by keys and without a window."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from carsim.app.audition.volume import PlayerSound
from carsim.app.input.actions import ACTIONS
from carsim.app.input.bindings import bindings_path, default_layout, load_bindings, save_layout
from carsim.app.input.devices import InputDevices
from carsim.app.menu.binding_pages import BindingEditor
from carsim.app.menu.menu import LISTEN_S, Menu
from carsim.app.menu.settings_page import settings_page
from carsim.app.window.settings import SettingsFile
from carsim.audio.packs.pack_file import read_pack
from carsim.car.controls import Controls
from carsim.play.notices import Notices
from carsim.play.speed_units import MPH


class Rig:
    def __init__(self):
        self.settings, self.notices, self.performed = SettingsFile(), Notices(), []
        self.devices = InputDevices(load_bindings(), self.settings, self.performed.append, print)
        self.menu = Menu(self.devices, self.performed.append)
        self.binding_editor = BindingEditor("keyboard", self.devices, self.menu, self.notices)
        self.menu.open(self.binding_editor.page())

    def press(self, *names):
        for name in names:
            self.devices.key_pressed(name)
            self.devices.key_released(name)

    def go_to(self, label):
        self.menu.point([row.label for row in self.menu.pages[-1].rows()].index(label))

    def bind(self, label, name):
        self.go_to(label)
        self.press("enter", name)


def test_a_new_key_drives_at_once_and_the_file_keeps_its_comments(car):
    bindings_path().write_text('# mine\n[keyboard]\nhandbrake = "space"  # thumb\n')
    rig = Rig()
    rig.bind("Handbrake", "y")
    rig.press("escape", "y")
    assert rig.devices.controls(car).handbrake == 1
    assert bindings_path().read_text() == '# mine\n[keyboard]\nhandbrake = ["y"]  # thumb\n'


@pytest.mark.parametrize(
    ("key", "other", "has", "said"),
    [("r", "restart", ("space",), "which takes Space"), ("w", "throttle", ("up",), "keeps Up")],
)
def test_a_key_that_is_in_use_is_taken_and_the_menu_says_from_what(key, other, has, said):
    rig = Rig()
    rig.bind("Handbrake", key)
    saved = load_bindings().keyboard
    assert (saved["handbrake"], saved[other]) == ((key,), has)
    assert ACTIONS[other].label in rig.menu.said and said in rig.menu.said


def test_escape_waiting_or_an_unknown_key_binds_nothing_and_the_menu_keeps_its_key():
    rig = Rig()
    rig.bind("Handbrake", "escape")
    rig.bind("Handbrake", "capslock")
    rig.press("enter")
    rig.menu.follow(LISTEN_S)
    rig.press("y")
    rig.go_to(ACTIONS["quit"].label)
    rig.press("delete")
    assert "opens this menu" in rig.menu.said
    assert rig.devices.bindings.keyboard == default_layout("keyboard")


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from(list(ACTIONS)), st.sampled_from("wsrqz")), max_size=4))
def test_after_any_rebinding_the_file_loads_as_what_is_in_use(changes):
    bindings_path().write_text("")
    rig = Rig()
    for action, name in changes:
        rig.binding_editor.bind(action, name)
    assert load_bindings() == rig.devices.bindings and not rig.notices.problems


def test_restoring_the_defaults_asks_first():
    rig = Rig()
    rig.bind("Handbrake", "w")
    rig.bind("Restore the defaults", "enter")
    assert load_bindings().keyboard["handbrake"] == ("w",)
    rig.press("enter", "down", "enter")
    assert load_bindings().keyboard == default_layout("keyboard")


def test_a_key_that_another_window_has_bound_meanwhile_leaves_a_file_that_loads():
    rig = Rig()
    save_layout("keyboard", {"restart": ("y",)})
    rig.bind("Handbrake", "y")
    assert load_bindings().keyboard["handbrake"] == ("y",)


def test_a_spoilt_file_is_left_as_it_is_and_the_binding_still_applies():
    rig = Rig()
    bindings_path().write_text("[keyboard]\nhandbrke = 1\n")
    rig.bind("Handbrake", "y")
    assert bindings_path().read_text() == "[keyboard]\nhandbrke = 1\n"
    assert "not saved" in rig.notices.problems["bindings"]
    assert rig.devices.bindings.keyboard["handbrake"] == ("y",)


def test_keys_that_were_tapped_in_the_menu_do_not_reach_the_car(car):
    rig = Rig()
    rig.press("s", "w", "d")
    rig.devices.key_pressed("backspace")
    assert not rig.menu.is_open
    assert (rig.devices.controls(car), rig.devices.held("rewind"), rig.performed) == (
        Controls(),
        0,
        [],
    )


def test_a_held_key_runs_a_slider_down_to_off():
    rig = Rig()
    rig.menu.open(settings_page(rig.settings, lambda: "low"))
    rig.go_to("Camera shake")
    rig.devices.key_pressed("left")
    for _ in range(20):
        rig.menu.follow(0.1)
    assert (rig.menu.row.value, rig.settings.current.camera.shake) == ("Off", 0)


def test_volume_scales_the_buses_of_every_pack_and_leaves_its_mix_alone():
    with PlayerSound(read_pack("v8"), print) as sound:
        sound.volume = 0.5
        sound.choose(pack := read_pack("v12"))
        full, faded = pack.mix_levels().levels(), sound.mix_levels.levels()
        assert faded == pytest.approx([*(level / 4 for level in full[:6]), *full[6:]])
        assert sound.mix_levels.gains_db == pack.gains_db


def test_a_mile_a_minute_is_60_mph():
    assert MPH.words(1609.344 / 60) == "60 mph"
