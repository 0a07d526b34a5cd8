"""The keyboard and the gamepads together: Controls and actions in, rumble out."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from carsim.app.bindings import Bindings, Layout, action_of
from carsim.app.devices import gamepad_manager
from carsim.app.input.gamepad import Gamepads
from carsim.app.input.levels import Levels
from carsim.app.input.player import Player
from carsim.app.settings import SettingsFile
from carsim.car.controls import Controls
from carsim.errors import DeviceError

if TYPE_CHECKING:
    from pyglet.input import ControllerManager


class Desk:
    def __init__(
        self,
        bindings: Bindings,
        settings: SettingsFile,
        perform: Callable[[str], None],
        tell: Callable[[str], None],
    ) -> None:
        """`perform` gets the action of each key or button as it goes down."""
        self.bindings = bindings
        self.keys = Levels()
        self.pads = Gamepads(
            lambda: settings.current.gamepad,
            lambda name: self._pressed(bindings.gamepad, name),
            tell,
        )
        self.pad_problem: str | None = None
        """Why no gamepad can be found on this machine."""
        self.first_refusal: Callable[[str, bool], bool] = lambda _name, _on_pad: False
        """Is offered each input as it goes down, and says whether it has taken it."""
        self._settings, self._perform = settings, perform
        self._player = Player(bindings, self.keys, self.pads.levels)
        self._manager: ControllerManager | None = None

    def find_gamepads(self) -> None:
        """Opens those that are plugged in, now and later."""
        try:
            self._manager = gamepad_manager()
        except DeviceError as error:
            self.pad_problem = str(error)
            return
        self._manager.push_handlers(self.pads)
        for controller in self._manager.get_controllers():
            self.pads.on_connect(controller)

    def key_pressed(self, name: str) -> None:
        if self.keys.set(name, 1.0):
            self._pressed(self.bindings.keyboard, name)

    def key_released(self, name: str) -> None:
        self.keys.set(name, 0.0)

    def controls(self, car: np.void) -> Controls:
        """Call once for each tick, with the car as it is before that tick."""
        return self._player.controls(car, self._settings.current.keyboard)

    def held(self, action: str) -> float:
        """How far an action's keys or buttons are down right now, 0..1."""
        devices = (self.keys, self.bindings.keyboard), (self.pads.levels, self.bindings.gamepad)
        return max((each.held(name) for each, by in devices for name in by[action]), default=0.0)

    def close(self) -> None:
        if self._manager:
            self._manager.remove_handlers(self.pads)
        self.pads.close()

    def _pressed(self, layout: Layout, name: str) -> None:
        if layout is self.bindings.keyboard:
            self.pads.in_hand = None  # a pad that lies on the desk should not rattle there
        if self.first_refusal(name, layout is self.bindings.gamepad):
            return
        if action := action_of(layout, name):
            self._perform(action)
