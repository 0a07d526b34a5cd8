"""The player's own preferences, kept in `settings.toml` in the user's folder."""

import os
from dataclasses import dataclass, field

from carsim.app.input.gamepad import GamepadSettings
from carsim.app.input.keyboard import KeyboardSettings
from carsim.files.editing import save_values
from carsim.files.folders import user_folder
from carsim.files.reading import read_toml
from carsim.parameters import Schema, Value, parameter
from carsim.play.pacing import MAX_AHEAD_MS
from carsim.render.camera import CameraSettings


@dataclass(frozen=True)
class DisplaySettings:
    delay_ms: float = parameter(
        0.0, unit="ms", low=0.0, high=MAX_AHEAD_MS,
        help="Shows the car as it will be this much later, to hide a slow display's delay. "
        "Too much makes it twitch as you steer. 0 is off.",
    )  # fmt: skip


@dataclass(frozen=True)
class Settings:
    keyboard: KeyboardSettings = field(default_factory=KeyboardSettings)
    gamepad: GamepadSettings = field(default_factory=GamepadSettings)
    camera: CameraSettings = field(default_factory=CameraSettings)
    display: DisplaySettings = field(default_factory=DisplaySettings)


SETTINGS = Schema(Settings())


class SettingsFile:
    def __init__(self) -> None:
        self.path = user_folder() / "settings.toml"
        self.values = SETTINGS.defaults() | self._read()
        self.current: Settings = SETTINGS.build(self.values)
        self._unsaved: dict[str, Value] = {}

    def set(self, key: str, value: object) -> None:
        change = SETTINGS.check({key: value})
        self.values |= change
        self._unsaved |= change
        self.current = SETTINGS.build(self.values)

    def save(self) -> None:
        """Writes any changes over what the file holds now. After a failure they still apply."""
        changes, self._unsaved = self._unsaved, {}
        if changes:
            save_values(self.path, self._read() | changes)

    def _read(self) -> dict[str, Value]:
        exists = os.path.lexists(self.path)
        return SETTINGS.check(read_toml(self.path), str(self.path)) if exists else {}
