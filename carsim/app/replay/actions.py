"""What keys and buttons do in the viewer."""

from carsim.app.input.actions import ACTIONS, Action
from carsim.app.input.bindings import Bindings, Layout, action_of

SHARED = (
    *("camera", "panel", "swap_tune", "fan", "overlay", "surfaces"),
    *("pause", "mute", "help", "quit"),
)
"""These follow the player's own bindings."""

GROUPS = {
    "Time": (
        Action("play", "Play or pause", ("space",), ("a",)),
        Action("scrub_back", "Scrub back", ("left", "backspace"), ("left_trigger",)),
        Action("scrub_forward", "Scrub forward", ("right",), ("right_trigger",)),
        Action("slower", "Slower", ("down",), ("dpad_down",)),
        Action("faster", "Faster", ("up",), ("dpad_up",)),
        Action("tick_back", "One tick back", ("comma",), ("dpad_left",)),
        Action("tick_forward", "One tick forward", ("period",), ("dpad_right",)),
        Action("previous_mark", "Previous mark", ("pageup", "q"), ("left_bumper",)),
        Action("next_mark", "Next mark", ("pagedown", "e"), ("right_bumper",)),
        Action("to_start", "To the start", ("home", "r"), ("b",)),
        Action("to_end", "To the end", ("end",)),
    ),
    "From this moment": (
        Action("take_over", "Take over", ("enter",), ("y",)),
        Action("drive_again", "Try the other tune", ("t",), ("x",)),
        ACTIONS["panel"],
        ACTIONS["fan"],
    ),
    "View": (
        ACTIONS["camera"],
        Action("orbit_left", "Orbit left", ("a",), ("right_stick_left",)),
        Action("orbit_right", "Orbit right", ("d",), ("right_stick_right",)),
        Action("orbit_up", "Orbit up", ("w",), ("right_stick_up",)),
        Action("orbit_down", "Orbit down", ("s",), ("right_stick_down",)),
        Action("zoom_in", "Zoom in", ("equal",), ("left_stick_up",)),
        Action("zoom_out", "Zoom out", ("minus",), ("left_stick_down",)),
        Action("plots", "Plots", ("g",), ("right_stick_click",)),
        *(ACTIONS[name] for name in ("overlay", "surfaces", "mute", "help")),
        ACTIONS["quit"]._replace(label="Close, or leave"),
    ),
}


def viewer_bindings(player: Bindings) -> Bindings:
    """The viewer's bindings. No key drives, and the player's keys for shared actions are kept."""
    return Bindings(_layout(player.keyboard, "keyboard"), _layout(player.gamepad, "gamepad"))


def _layout(player: Layout, device: str) -> Layout:
    shared = {name: player[name] for name in SHARED}
    own = {
        action.name: tuple(name for name in getattr(action, device) if not action_of(shared, name))
        for group in GROUPS.values()
        for action in group
    }
    return dict.fromkeys(ACTIONS, ()) | own | shared
