import pytest

from carsim.app.hud.help import hints
from carsim.app.input.actions import ACTIONS, Action
from carsim.app.input.bindings import bindings_path, load_bindings, offer_bindings_file, save_layout
from carsim.app.input.devices import InputDevices
from carsim.app.input.names import KEYS, PAD_INPUTS
from carsim.app.replay import actions as replay_actions
from carsim.app.window.settings import SettingsFile
from carsim.errors import InputError
from tests.app.desktop import ROOT


def bindings_from(text, encoding="utf-8"):
    bindings_path().write_bytes(text.encode(encoding))
    return load_bindings()


@pytest.mark.parametrize(("device", "known"), [("keyboard", KEYS), ("gamepad", PAD_INPUTS)])
def test_each_default_is_a_known_input_with_one_job(device, known):
    names = [name for action in ACTIONS.values() for name in getattr(action, device)]
    assert set(names) <= set(known)
    assert len(names) == len(set(names))


def test_the_offered_file_reads_back_as_the_defaults():
    defaults = load_bindings()
    offer_bindings_file()
    assert 'handbrake = ["space"]' in bindings_path().read_text()
    assert load_bindings() == defaults


def test_offering_never_replaces_the_users_file():
    bindings_path().write_text("# mine")
    offer_bindings_file()
    assert bindings_path().read_text() == "# mine"


def test_a_key_put_to_another_use_leaves_its_default_job():
    keyboard = bindings_from('[keyboard]\nhandbrake = "w"').keyboard
    assert (keyboard["handbrake"], keyboard["throttle"]) == (("w",), ("up",))


def performed(bindings, *keys):
    actions = []
    devices = InputDevices(bindings, SettingsFile(), actions.append, print)
    for key in keys:
        devices.key_pressed(key)
    return actions


@pytest.mark.parametrize("by_hand", [True, False], ids=["by hand", "from the menu"])
def test_an_action_of_a_later_release_takes_no_input_from_the_user(monkeypatch, by_hand):
    if by_hand:
        bindings_from('[keyboard]\ncamera = "Q"\n[gamepad]\nmark = "left_stick_up"')
    else:
        save_layout("keyboard", {"camera": ("q",)})
        save_layout("gamepad", {"mark": ("left_stick_up",)})
    before, stored = load_bindings(), bindings_path().read_bytes()

    monkeypatch.setitem(ACTIONS, "horn", Action("horn", "Horn", ("q", "y"), ("left_stick_up",)))
    offer_bindings_file()
    after = load_bindings()
    assert after.keyboard == {**before.keyboard, "horn": ("y",)}
    assert after.gamepad == {**before.gamepad, "horn": ()}
    assert performed(after, "q", "y") == ["camera", "horn"]
    assert bindings_path().read_bytes() == stored

    save_layout("keyboard", {"help": ("f9",)})
    assert performed(load_bindings(), "q", "y", "f9") == ["camera", "horn", "help"]


def test_a_replay_action_of_a_later_release_takes_no_key_from_the_user(monkeypatch):
    monkeypatch.setitem(replay_actions.GROUPS, "New", (Action("loop", "Loop", ("9", "8")),))
    bindings = replay_actions.viewer_bindings(bindings_from('[keyboard]\ncamera = "9"'))
    assert performed(bindings, "9", "8") == ["camera", "loop"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_in_any_letter_case_reads_like_a_clean_one(encoding):
    text = '[Keyboard]\r\nQuit = ["ESC", "Q"]\r\n\r\n[GAMEPAD]\r\nhandbrake = "Left Bumper"\r\n'
    bindings = bindings_from(text, encoding)
    assert bindings.keyboard["quit"] == ("escape", "q")
    assert bindings.gamepad["handbrake"] == ("left_bumper",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[keybord]\nbrake = "x"', 'Did you mean "keyboard"?'),
        ('[keyboard]\nthrotle = "x"', 'Did you mean "throttle"?'),
        (
            '[keyboard]\nbrake = "spcae"',
            'keyboard.brake: unknown key "spcae". Did you mean "space"',
        ),
        ('[gamepad]\nbrake = "left_triger"', 'Did you mean "left_trigger"?'),
        ('[keyboard]\nbrake = "x"\nhelp = "X"', 'bound to "brake" too'),
        ("[keyboard]\nbrake = 1", "give names in quotes"),
        ('brake = "x"', "Put it under [keyboard] or [gamepad]"),
        ("keyboard = 3", "must be a table"),
        ("[keyboard]\nbrake = x", "not valid TOML"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_remedy(text, message):
    with pytest.raises(InputError) as caught:
        bindings_from(text)
    assert str(caught.value).startswith(str(bindings_path()))
    assert message in str(caught.value)


def test_the_hint_shows_the_keys_in_use_and_leaves_out_what_is_unbound():
    shown = dict(hints(bindings_from('[keyboard]\nthrottle = "z"\nrestart = []').keyboard))
    assert shown["drive"] == ["Z", "A", "S", "D"]
    assert "restart" not in shown


def test_the_manual_names_every_action_and_its_example_loads():
    manual = (ROOT / "docs" / "controls.md").read_text(encoding="utf-8")
    assert [name for name in ACTIONS if f"`{name}`" not in manual] == []
    example = manual.partition("```toml")[2].partition("```")[0]
    assert bindings_from(example).gamepad["handbrake"] == ("right_bumper",)
