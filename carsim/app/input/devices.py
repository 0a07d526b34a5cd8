"""The keyboard and the gamepads together: Controls and actions in, rumble out."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from carsim.app.input.bindings import Bindings, action_of
from carsim.app.input.gamepad import Gamepads
from carsim.app.input.gamepad_manager import cause_of, gamepad_manager, stop_polling
from carsim.app.input.keycaps import Keycaps
from carsim.app.input.levels import Levels
from carsim.app.input.player import PlayerControls
from carsim.app.window.key_positions import LiveKeycaps
from carsim.app.window.settings import SettingsFile
from carsim.car.controls import Controls
from carsim.errors import DeviceError

if TYPE_CHECKING:
    from pyglet.input import ControllerManager

MAX_RECOVERIES = 3


class InputDevices:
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
            lambda name: self._pressed(name, on_pad=True),
            tell,
        )
        self.pad_problem: str | None = None
        """Why no gamepad can be found on this machine."""
        self.intercept: Callable[[str, bool], bool] = lambda _name, _on_pad: False
        """Sees each press before the bindings do. If it returns True, they don't get the press."""
        self.capture_handler: Callable[[str, bool], None] | None = None
        """If set, it gets every press in place of the bindings, with whether a gamepad made it."""
        self._settings, self._perform, self._tell = settings, perform, tell
        self._failures = 0
        self._player = PlayerControls(bindings, self.keys, self.pads.levels)
        self._manager: ControllerManager | None = None
        self._keycaps = LiveKeycaps()
        self._printed = bindings
        self._printed_from: tuple[Bindings, Keycaps] | None = None

    @property
    def keycaps(self) -> Keycaps:
        return self._keycaps.now

    @property
    def printed(self) -> Bindings:
        """The bindings for showing: each key has the name that is printed on it."""
        bindings, keycaps = self.bindings, self.keycaps
        if (bindings, keycaps) != self._printed_from:  # several parts ask in every frame
            keyboard = bindings.keyboard.items()
            keys = {action: tuple(map(keycaps.printed, names)) for action, names in keyboard}
            self._printed, self._printed_from = (
                Bindings(keys, bindings.gamepad),
                (bindings, keycaps),
            )
        return self._printed

    def find_gamepads(self) -> None:
        """Opens those that are plugged in, now and later."""
        try:
            self._manager = gamepad_manager()
            self._manager.push_handlers(self.pads)
            controllers = self._manager.get_controllers()
        except DeviceError as error:
            self.pad_problem = str(error)
        except Exception as error:
            self.pad_problem = f"no gamepads: they cannot be listed ({cause_of(error)})."
        else:
            self.pad_problem = None
            for controller in controllers:
                self.pads.on_connect(controller)

    def recover(self, error: Exception) -> None:
        """After a failure in pyglet's gamepad code, opens the pads afresh, or in the end stops."""
        self.close()
        self._failures += 1
        if self._failures <= MAX_RECOVERIES:
            self.find_gamepads()
            self._tell(f"A gamepad failed ({cause_of(error)}), so the pads were opened again.")
        elif self._failures == MAX_RECOVERIES + 1:
            self.pad_problem = f"no gamepads: they keep failing ({cause_of(error)})."
            self._tell("The gamepads keep failing, so they are off. The keyboard still works.")

    def rebind(self, bindings: Bindings) -> None:
        self.bindings, self._player = (
            bindings,
            PlayerControls(bindings, self.keys, self.pads.levels),
        )

    def end_capture(self) -> None:
        """Input goes to the bindings again. Keys tapped during the capture don't reach the car."""
        self.capture_handler = None
        self.keys.forget_taps()
        self.pads.levels.forget_taps()

    def key_pressed(self, name: str) -> None:
        if self.keys.set(name, 1.0):
            self._pressed(name, on_pad=False)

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
            stop_polling(self._manager)
        self._manager = None
        self.pads.close()

    def _pressed(self, name: str, *, on_pad: bool) -> None:
        if not on_pad:
            self.pads.in_hand = None  # a pad that lies on the desk should not rattle there
        if capture_handler := self.capture_handler:
            capture_handler(name, on_pad)
            if self.capture_handler is None:
                # The button that closed the menu must not also pull the handbrake.
                (self.pads.levels if on_pad else self.keys).set(name, 0.0)
            return
        if self.intercept(name, on_pad):
            return
        layout = self.bindings.gamepad if on_pad else self.bindings.keyboard
        if action := action_of(layout, name):
            self._perform(action)
