"""Every gamepad that is plugged in, read as one."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from carsim.app.input.gamepad_manager import cause_of, gamepad_manager, stop_polling
from carsim.app.input.levels import Levels
from carsim.app.input.pad_mappings import PadMapping, built_in_mapping, can_be_mapped, load_mapping
from carsim.app.input.raw_pad import RawPad
from carsim.errors import InputError
from carsim.parameters import parameter

if TYPE_CHECKING:
    from pyglet.input import Controller
    from pyglet.math import Vec2

RUMBLE_S = 0.15
"""Each rumble ends by itself, so a pause or a stall never leaves a motor running."""
HOW_TO_MAP = "Map it in the menu while you drive, under Controls."

_NAMES = {
    "leftshoulder": "left_bumper",
    "rightshoulder": "right_bumper",
    "leftstick": "left_stick_click",
    "rightstick": "right_stick_click",
    "lefttrigger": "left_trigger",
    "righttrigger": "right_trigger",
}

# fmt: off


@dataclass(frozen=True)
class GamepadSettings:
    dead_zone: float = parameter(
        0.14, unit="share", low=0.0, high=0.6,
        help="Stick travel that does nothing. Raise it if the car steers by itself.",
    )
    curve: float = parameter(
        1.5, unit="power", low=0.5, high=4.0,
        help="At 1 the sticks are linear. Higher is finer near the centre.",
    )
    trigger_dead_zone: float = parameter(
        0.05, unit="share", low=0.0, high=0.6,
        help="Trigger travel that does nothing. Raise it if the car creeps or drags its brakes.",
    )
    rumble: float = parameter(
        0.7, unit="strength", low=0.0, high=1.0,
        help="Shaking from slides, bumps and landings. 0 is off.",
    )


# fmt: on


def response(travel: float, dead_zone: float, curve: float = 1.0) -> float:
    """The level for some travel: 0 up to the dead zone's edge, then rising smoothly to 1."""
    return float(min(max(travel - dead_zone, 0.0) / (1.0 - dead_zone), 1.0) ** curve)


class ConnectedPad:
    def __init__(self, controller: "Controller", changed: Callable[["Controller"], None]) -> None:
        """`changed` is called at every move of a button or an axis."""
        self.controller, self.name = controller, name_of(controller)
        self.levels: dict[str, float] = {}
        self.signed_triggers: set[str] = set()
        self.own_mapping: PadMapping | None = None
        """The user's. While there is one, pyglet's reading of the pad is ignored."""
        self.is_being_mapped: Callable[[], bool] = lambda: False
        self.is_muted = False
        """It is being mapped, or the input that was mapped last is still down."""
        self.is_mappable = can_be_mapped(controller.guid)
        self._built_in = built_in_mapping(controller.guid) if self.is_mappable else {}
        self.raw = RawPad(controller.device, partial(changed, controller))

    @property
    def mapping(self) -> PadMapping:
        return (self._built_in or {}) if self.own_mapping is None else self.own_mapping

    @property
    def problem(self) -> str | None:
        """What the user should know of a pad that nobody has mapped."""
        if self._built_in is not None or self.own_mapping is not None:
            return None
        # On Linux pyglet may have guessed a mapping, which then has a name.
        effect = "its buttons may be mixed up" if self.controller.name else "it does nothing yet"
        return f"{self.name} is not a known gamepad, so {effect}. {HOW_TO_MAP}"


def name_of(controller: "Controller") -> str:
    return controller.name or controller.device.name or "A gamepad"


def describe_gamepads() -> str:
    """For `carsim doctor`. Raises DeviceError if they cannot be listed."""
    pads = [ConnectedPad(each, lambda _: None) for each in gamepad_manager().get_controllers()]
    for pad in pads:
        pad.own_mapping = load_mapping(pad.controller.guid) if pad.is_mappable else None
    return "; ".join(pad.problem or pad.name for pad in pads) or "none plugged in"


class Gamepads:
    """Handles the events of pyglet's ControllerManager and of its Controllers."""

    def __init__(
        self,
        settings: Callable[[], GamepadSettings],
        pressed: Callable[[str], None],
        tell: Callable[[str], None],
    ) -> None:
        self.levels = Levels()
        self.in_hand: Controller | None = None
        """The pad that was used last. Only this one rumbles."""
        self._settings, self._pressed, self._tell = settings, pressed, tell
        self._pads: dict[Controller, ConnectedPad] = {}

    @property
    def names(self) -> list[str]:
        return [pad.name for pad in self._pads.values()]

    @property
    def connected(self) -> list[ConnectedPad]:
        return list(self._pads.values())

    def rumble(self, strong: float, weak: float) -> None:
        """Runs the heavy and the light motor, each 0..1, for a moment."""
        gain = self._settings().rumble
        if self.in_hand is None or not self.in_hand.device.is_open:
            return
        with suppress(Exception):  # it has been unplugged, or pyglet cannot work its motors
            if strong * gain > 0.0:
                self.in_hand.rumble_play_strong(strong * gain, RUMBLE_S)
            if weak * gain > 0.0:
                self.in_hand.rumble_play_weak(weak * gain, RUMBLE_S)

    def close(self) -> None:
        for controller in list(self._pads):
            self._drop(controller)

    def on_connect(self, controller: "Controller") -> None:
        if controller in self._pads:
            return
        try:
            controller.open()
            pad = ConnectedPad(controller, self._on_raw_change)
        except Exception as error:  # drivers and pyglet's three backends share no narrower class
            _close(controller)
            remedy = " Check the device's permissions." if "Permission" in str(error) else ""
            self._tell(f"Cannot open {name_of(controller)} ({cause_of(error)}).{remedy}")
            return
        self._pads[controller] = pad
        controller.push_handlers(self)
        try:
            pad.own_mapping = load_mapping(controller.guid) if pad.is_mappable else None
        except InputError as error:
            self._tell(f"Your mapping for {pad.name} is not used. {error}")
            return
        self._tell(pad.problem or f"{pad.name} connected")

    def on_disconnect(self, controller: "Controller") -> None:
        if controller in self._pads:
            self._drop(controller)
            self._tell(f"{name_of(controller)} unplugged")

    def on_button_press(self, controller: "Controller", button: str) -> None:
        self._set(controller, _NAMES.get(button, button), 1.0)

    def on_button_release(self, controller: "Controller", button: str) -> None:
        self._set(controller, _NAMES.get(button, button), 0.0)

    def on_trigger_motion(self, controller: "Controller", trigger: str, value: float) -> None:
        # pyglet reads a signed axis as -0.5..0.5, which shows as soon as it leaves its rest.
        signed = self._pads[controller].signed_triggers if controller in self._pads else set()
        if value < 0.0:
            signed.add(trigger)
        travel = value + 0.5 if trigger in signed else value
        self._set(controller, _NAMES.get(trigger, trigger), travel)

    def on_stick_motion(self, controller: "Controller", stick: str, vector: "Vec2") -> None:
        for way, travel in _ways(vector).items():
            self._set(controller, f"{stick.removesuffix('stick')}_stick_{way}", travel)

    def on_dpad_motion(self, controller: "Controller", vector: "Vec2") -> None:
        for way, travel in _ways(vector).items():
            self._set(controller, f"dpad_{way}", travel)

    def _on_raw_change(self, controller: "Controller") -> None:
        if (pad := self._pads.get(controller)) is None:
            return
        pad.is_muted = pad.is_being_mapped() or (pad.is_muted and not pad.raw.is_at_rest)
        if pad.is_muted:
            source = pad.raw.newly_pushed()
            for name in list(pad.levels):
                self._set_level(controller, name, 0.0)
            if source and pad.is_being_mapped():
                self.in_hand = controller
                self._pressed(source)
        elif pad.own_mapping is not None:
            for name, travel in pad.raw.travels(pad.own_mapping).items():
                if (level := self._level(name, travel)) != pad.levels.get(name, 0.0):
                    self._set_level(controller, name, level)

    def _level(self, name: str, travel: float) -> float:
        settings = self._settings()
        if name.endswith("trigger"):
            return response(travel, settings.trigger_dead_zone)
        if "stick" in name and not name.endswith("click"):
            return response(travel, settings.dead_zone, settings.curve)
        return float(travel > 0.5)

    def _set(self, controller: "Controller", name: str, travel: float) -> None:
        """Takes pyglet's reading of an input."""
        pad = self._pads.get(controller)  # a button's action may have closed it a moment ago
        if pad and pad.own_mapping is None and not pad.is_muted:
            self._set_level(controller, name, self._level(name, travel))

    def _set_level(self, controller: "Controller", name: str, level: float) -> None:
        self._pads[controller].levels[name] = level
        if level > 0.0:
            self.in_hand = controller
        if self.levels.set(name, max(pad.levels.get(name, 0.0) for pad in self._pads.values())):
            self._pressed(name)

    def _drop(self, controller: "Controller") -> None:
        self._pads.pop(controller).raw.close()
        if self.in_hand is controller:
            self.in_hand = None
        self.levels.release_all()
        for pad in self._pads.values():
            for name, level in pad.levels.items():
                self.levels.set(name, max(level, self.levels[name]))
        controller.remove_handlers(self)
        _close(controller)


def _close(controller: "Controller") -> None:
    with suppress(Exception):  # it may be unplugged, or only half open
        controller.close()
    stop_polling(controller.device)


def _ways(vector: "Vec2") -> dict[str, float]:
    return {"left": -vector.x, "right": vector.x, "down": -vector.y, "up": vector.y}
