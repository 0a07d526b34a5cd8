"""Every gamepad that is plugged in, read as one."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from carsim.app.input.levels import Levels
from carsim.parameters import parameter

if TYPE_CHECKING:
    from pyglet.input import Controller
    from pyglet.math import Vec2

RUMBLE_S = 0.15
"""Each rumble ends by itself, so a pause or a stall never leaves a motor running."""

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


@dataclass
class _Pad:
    levels: dict[str, float] = field(default_factory=dict)
    signed_triggers: set[str] = field(default_factory=set)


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
        self._pads: dict[Controller, _Pad] = {}

    @property
    def names(self) -> list[str]:
        return [controller.name for controller in self._pads]

    def rumble(self, strong: float, weak: float) -> None:
        """Runs the heavy and the light motor, each 0..1, for a moment."""
        gain = self._settings().rumble
        if self.in_hand is None or not self.in_hand.device.is_open:
            return
        with suppress(OSError):  # unplugged, and the event that says so is yet to come
            if strong * gain > 0.0:
                self.in_hand.rumble_play_strong(strong * gain, RUMBLE_S)
            if weak * gain > 0.0:
                self.in_hand.rumble_play_weak(weak * gain, RUMBLE_S)

    def close(self) -> None:
        for controller in list(self._pads):
            self._drop(controller)

    def on_connect(self, controller: "Controller") -> None:
        from pyglet.input import DeviceException

        if controller in self._pads:
            return
        try:
            controller.open()
        except (DeviceException, OSError) as error:
            self._tell(f"Cannot open {controller.name} ({error}). Check the device's permissions.")
            return
        self._pads[controller] = _Pad()
        controller.push_handlers(self)
        self._tell(f"{controller.name} connected")

    def on_disconnect(self, controller: "Controller") -> None:
        if controller in self._pads:
            self._drop(controller)
            self._tell(f"{controller.name} unplugged")

    def on_button_press(self, controller: "Controller", button: str) -> None:
        self._set(controller, _NAMES.get(button, button), 1.0)

    def on_button_release(self, controller: "Controller", button: str) -> None:
        self._set(controller, _NAMES.get(button, button), 0.0)

    def on_trigger_motion(self, controller: "Controller", trigger: str, value: float) -> None:
        # pyglet reads a signed axis as -0.5..0.5, which shows as soon as it leaves its rest.
        signed = self._pads[controller].signed_triggers
        if value < 0.0:
            signed.add(trigger)
        travel = value + 0.5 if trigger in signed else value
        self._set(controller, _NAMES[trigger], response(travel, self._settings().trigger_dead_zone))

    def on_stick_motion(self, controller: "Controller", stick: str, vector: "Vec2") -> None:
        settings = self._settings()
        for way, travel in _ways(vector).items():
            level = response(travel, settings.dead_zone, settings.curve)
            self._set(controller, f"{stick.removesuffix('stick')}_stick_{way}", level)

    def on_dpad_motion(self, controller: "Controller", vector: "Vec2") -> None:
        for way, travel in _ways(vector).items():
            self._set(controller, f"dpad_{way}", float(travel > 0.5))

    def _set(self, controller: "Controller", name: str, level: float) -> None:
        self._pads[controller].levels[name] = level
        if level > 0.0:
            self.in_hand = controller
        if self.levels.set(name, max(pad.levels.get(name, 0.0) for pad in self._pads.values())):
            self._pressed(name)

    def _drop(self, controller: "Controller") -> None:
        del self._pads[controller]
        if self.in_hand is controller:
            self.in_hand = None
        self.levels.release_all()
        for pad in self._pads.values():
            for name, level in pad.levels.items():
                self.levels.set(name, max(level, self.levels[name]))
        controller.remove_handlers(self)
        with suppress(OSError):
            controller.close()


def _ways(vector: "Vec2") -> dict[str, float]:
    return {"left": -vector.x, "right": vector.x, "down": -vector.y, "up": vector.y}
