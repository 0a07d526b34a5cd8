"""Everything that a key or a button can do. The bindings file and the help are made from this."""

from typing import NamedTuple


class Action(NamedTuple):
    name: str
    label: str
    keyboard: tuple[str, ...]
    gamepad: tuple[str, ...] = ()


GROUPS = {
    "Driving": (
        Action("throttle", "Throttle", ("w", "up"), ("right_trigger",)),
        Action("brake", "Brake and reverse", ("s", "down"), ("left_trigger",)),
        Action("steer_left", "Steer left", ("a", "left"), ("left_stick_left",)),
        Action("steer_right", "Steer right", ("d", "right"), ("left_stick_right",)),
        Action("handbrake", "Handbrake", ("space",), ("a",)),
        Action("boost", "Boost", ("lshift",), ("left_stick_up",)),
        Action("jump", "Jump", ("q", "semicolon"), ("left_stick_down",)),
        Action("cruise", "Cruise control", ("e",), ("right_stick_click",)),
    ),
    "In the air": (
        Action("nose_down", "Nose down", ("i",), ("right_stick_up",)),
        Action("nose_up", "Nose up", ("k",), ("right_stick_down",)),
        Action("roll_left", "Roll left", ("j",), ("right_stick_left",)),
        Action("roll_right", "Roll right", ("l",), ("right_stick_right",)),
        Action("yaw_left", "Yaw left", ("u",), ("left_bumper",)),
        Action("yaw_right", "Yaw right", ("o",), ("right_bumper",)),
    ),
    "Tuning": (
        Action("panel", "Tuning panel", ("tab",), ("back",)),
        Action("swap_tune", "Swap tunes A and B", ("b",)),
        Action("fan", "What if: five values", ("h",)),
        Action("plots", "Plots", ("f4",)),
    ),
    "Going back": (
        Action("rewind", "Rewind, while held", ("backspace",), ("x",)),
        Action("mark", "Mark this moment", ("z",)),
        Action("retry", "Retry from the mark", ("x",)),
    ),
    "Car and gym": (
        Action("restart", "Restart", ("r",), ("y",)),
        Action("recover", "Back on the wheels", ("f",), ("b",)),
        Action("next_spawn", "Next spawn or road", ("n",), ("dpad_right",)),
        Action("next_gym", "Next gym", ("g",), ("dpad_up",)),
        Action("next_car", "Next car", ("v",), ("dpad_left",)),
        Action("practice", "Practice mode", ("m",)),
    ),
    "View and time": (
        Action("camera", "Camera", ("c",), ("left_stick_click",)),
        Action("overlay", "Debug overlay", ("f3",)),
        Action("surfaces", "Colour by surface", ("f5",)),
        Action("pause", "Pause", ("p",), ("start",)),
        Action("slow_motion", "Slow motion", ("t",), ("dpad_down",)),
        Action("single_tick", "Single tick", ("period",)),
        Action("mute", "Mute", ("f2",)),
        Action("help", "Help", ("f1",)),
        Action("quit", "Close, or menu", ("escape",)),
    ),
}

ACTIONS = {action.name: action for group in GROUPS.values() for action in group}

WHILE_REWINDING = {"recover": "mark", "restart": "retry"}
"""A gamepad has no button to spare for these, so two of them change jobs during a rewind."""
