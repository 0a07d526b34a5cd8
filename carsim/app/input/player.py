"""Turns the keyboard's and the gamepads' inputs into Controls for each tick."""

import numpy as np

from carsim.app.input.bindings import Bindings, Layout
from carsim.app.input.keyboard import KeyboardSettings, smoothed_steer
from carsim.app.input.levels import Levels
from carsim.app.input.pedals import Pedals
from carsim.car.controls import Controls
from carsim.car.hold_drift import CHOOSE_S

PRESSED = 0.5
"""Boost and jump are on from this level, so that a stick that steers a little askew is neither."""
JUMP_GRACE_S = 0.25
"""Throttle or steering that comes this soon after a jump was meant for the ground."""

_GOING = ("throttle", "steer_left", "steer_right")
_ALSO_IN_THE_AIR = (*_GOING, "brake")


class PlayerControls:
    """Of the two devices the stronger input wins, so an idle one never fights the other."""

    def __init__(self, bindings: Bindings, keys: Levels, pad: Levels) -> None:
        self._keys = _Device(bindings.keyboard, keys)
        self._pad = _Device(bindings.gamepad, pad)
        self._pedals = Pedals()
        self._key_steer = 0.0

    def controls(self, car: np.void, settings: KeyboardSettings) -> Controls:
        """Call once for each tick, with the car as it is before that tick."""
        keys, pad = self._keys, self._pad
        for device in (keys, pad):
            device.keep_for_the_ground(_meant_for_the_ground(car))
        self._key_steer = smoothed_steer(self._key_steer, keys.steering(), settings)
        throttle, brake = self._pedals.apply(self._level("throttle"), self._level("brake"), car)
        controls = Controls(
            throttle=throttle,
            brake=brake,
            handbrake=self._level("handbrake"),
            steer=max(self._key_steer, pad.steering(), key=abs),
            air_roll=self._level("roll_right") - self._level("roll_left"),
            air_pitch=self._turn("nose_down", "throttle") - self._turn("nose_up", "brake"),
            air_yaw=self._turn("yaw_left", "steer_left") - self._turn("yaw_right", "steer_right"),
            boost=float(self._level("boost") >= PRESSED),
            jump=float(self._level("jump") >= PRESSED),
        )
        keys.levels.end_tick()
        pad.levels.end_tick()
        return controls

    def _level(self, action: str) -> float:
        return max(self._keys.level(action), self._pad.level(action))

    def _turn(self, air_action: str, driving_action: str) -> float:
        return max(
            self._level(air_action),
            self._keys.pressed_in_flight(driving_action),
            self._pad.pressed_in_flight(driving_action),
        )


def _meant_for_the_ground(car: np.void) -> tuple[str, ...]:
    """The actions that, if pressed now, are not to rotate the car."""
    if car["grounded"] or 0.0 < car["held_s"] < CHOOSE_S:  # in a hop, steering chooses a side
        return _ALSO_IN_THE_AIR
    return _GOING if car["kicks"] == 1 and car["kick_s"] < JUMP_GRACE_S else ()


class _Device:
    def __init__(self, layout: Layout, levels: Levels) -> None:
        self.levels = levels
        self._layout = layout
        self._presses_at_takeoff = {
            name: 0 for action in _ALSO_IN_THE_AIR for name in layout[action]
        }

    def level(self, action: str) -> float:
        return max((self.levels[name] for name in self._layout[action]), default=0.0)

    def steering(self) -> float:
        return self.level("steer_right") - self.level("steer_left")

    def keep_for_the_ground(self, actions: tuple[str, ...]) -> None:
        for action in actions:
            for name in self._layout[action]:
                self._presses_at_takeoff[name] = self.levels.presses[name]

    def pressed_in_flight(self, action: str) -> float:
        presses, before = self.levels.presses, self._presses_at_takeoff
        fresh = (name for name in self._layout[action] if presses[name] > before[name])
        return max((self.levels[name] for name in fresh), default=0.0)
