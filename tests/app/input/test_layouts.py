"""Bindings and hints on keyboards that are not American."""

import pytest

from carsim.app.hud.help import hints
from carsim.app.input import bindings
from carsim.app.input.actions import ACTIONS
from carsim.app.input.bindings import (
    bindings_path,
    default_layout,
    load_bindings,
    offer_bindings_file,
    save_layout,
)
from carsim.app.input.keycaps import Keycaps
from carsim.app.input.names import SCAN_CODES, TYPING_KEYS, label
from carsim.app.window import key_positions
from carsim.errors import InputError
from tests.app.menu.test_menu import Rig


def layout(rows):
    return Keycaps(dict(zip(SCAN_CODES, rows.replace(" ", ""), strict=True)))


AZERTY = layout("&é\"'(-è_çà)= azertyuiop^$ qsdfghjklmù² *wxcvbn,;:! <")
QWERTZ = layout("1234567890ß´ qwertzuiopü+ asdfghjklöä^ #yxcvbnm,.- <")  # noqa: RUF001
RUSSIAN = layout("1234567890-= йцукенгшщзхъ фывапролджэё \\ячсмитьбю. /")
OWN_KEYS = '[keyboard]\nthrottle = "z"  # mine\nsteer_left = ["q"]\nmark = "w"\npractice = "m"\n'


@pytest.fixture
def use(monkeypatch):
    def use(keycaps):
        for module in (bindings, key_positions):
            monkeypatch.setattr(module, "read_keycaps", lambda: keycaps)

    return use


def printed(keycaps, *actions):
    keyboard = load_bindings().keyboard
    return "".join(label(keycaps.printed(keyboard[action][0])) for action in actions)


@pytest.mark.parametrize("keycaps", [AZERTY, QWERTZ, RUSSIAN])
def test_a_file_of_defaults_goes_by_position_with_or_without_keys_by(use, keycaps):
    use(keycaps)
    offer_bindings_file()
    assert load_bindings().keyboard == default_layout("keyboard")
    without = bindings_path().read_text().replace('keys_by = "position"', "")
    bindings_path().write_text(without.replace('["space"]', '["rshift"]'))
    assert load_bindings().keyboard == default_layout("keyboard") | {"handbrake": ("rshift",)}


def test_letters_that_the_user_chose_stay_on_their_keys_through_a_change_in_the_menu(use):
    use(AZERTY)
    bindings_path().write_text(OWN_KEYS)
    actions = ("throttle", "steer_left", "mark", "practice")
    assert printed(AZERTY, *actions) == "ZQWM"
    save_layout("gamepad", {"mute": ("guide",)})
    assert printed(AZERTY, *actions) == "ZQWM"
    rig = Rig()
    rig.bind("Camera", "q")
    assert rig.menu.said.startswith("Camera is now on A.")
    assert printed(AZERTY, *actions, "camera") == "ZQWMA"
    assert load_bindings() == rig.devices.bindings and "# mine" in bindings_path().read_text()


@pytest.mark.parametrize(("keys_by", "shown"), [("position", "WAZ"), ("Letter", "ZQW")])
def test_the_file_can_say_which_it_means(use, keys_by, shown):
    use(AZERTY)
    bindings_path().write_text(f'keys_by = "{keys_by}"\n{OWN_KEYS}')
    assert printed(AZERTY, "throttle", "steer_left", "mark") == shown


@pytest.mark.parametrize(
    ("text", "message"),
    [("keys_by = 1", 'must be "position" or'), ('[keyboard]\nkeys_by = "letter"', "to the top")],
)
def test_a_wrong_keys_by_is_explained(text, message):
    bindings_path().write_text(text)
    with pytest.raises(InputError, match=message):
        load_bindings()


@pytest.mark.parametrize("keycaps", [AZERTY, QWERTZ, RUSSIAN])
def test_no_key_gets_two_jobs_and_every_letter_has_one_key(keycaps):
    places = keycaps.positions(TYPING_KEYS)
    assert len(set(places.values())) == len(places)
    letters = [keycaps.letter(name) for name in TYPING_KEYS]
    assert all(letters.count(each) == 1 for each in TYPING_KEYS[:26])


@pytest.mark.parametrize(("keycaps", "shown"), [(AZERTY, "ZQSD"), (RUSSIAN, "ЦФЫВ")])
def test_hints_and_the_menu_show_the_user_s_letters_and_the_pad_s_own(use, keycaps, shown):
    use(keycaps)
    rig = Rig()
    assert dict(hints(rig.devices.printed.keyboard))["drive"] == list(shown)
    assert rig.menu.row.keys == [shown[0], "Up"]
    assert rig.devices.printed.gamepad["handbrake"] == ACTIONS["handbrake"].gamepad
