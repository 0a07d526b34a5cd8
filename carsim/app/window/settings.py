"""The player's own preferences, kept in `settings.toml` in the user's folder."""

import math
import os
from dataclasses import dataclass, field

from carsim.app.input.gamepad import GamepadSettings
from carsim.app.input.keyboard import KeyboardSettings
from carsim.app.input.names import FULLSCREEN_LABEL
from carsim.files.editing import save_values
from carsim.files.folders import user_folder
from carsim.files.reading import read_toml
from carsim.parameters import Schema, Value, parameter
from carsim.play.pacing import MAX_AHEAD_MS
from carsim.play.speed_units import KMH, SPEED_UNITS, SpeedUnit
from carsim.render.camera import CameraSettings
from carsim.render.quality import AUTOMATIC, CHOICES


@dataclass(frozen=True)
class DisplaySettings:
    delay_ms: float = parameter(
        0.0, unit="ms", low=0.0, high=MAX_AHEAD_MS,
        help="Shows the car as it will be this much later, to hide a slow display's delay. "
        "Too much makes it twitch as you steer. 0 is off.",
    )  # fmt: skip
    fullscreen: bool = parameter(
        False, help=f"Fills the screen. {FULLSCREEN_LABEL} does the same, in any window."
    )
    quality: str = parameter(
        AUTOMATIC, choices=CHOICES,
        help="Lower is faster. Automatic goes by what does the drawing on this machine.",
    )  # fmt: skip
    dynamic_resolution: bool = parameter(
        True, help="Draws the scene with fewer pixels while frames are slow."
    )
    ui_scale: str = parameter(
        AUTOMATIC, choices=(AUTOMATIC, "0.75", "1", "1.25", "1.5", "2", "2.5", "3"),
        help="The size of text and panels. Automatic grows with the window, and is the largest "
        "that fits in it.",
    )  # fmt: skip
    speed_unit: str = parameter(
        KMH.name, choices=tuple(SPEED_UNITS), help="For the dial, cruise control and replays."
    )

    @property
    def speed(self) -> SpeedUnit:
        return SPEED_UNITS[self.speed_unit]

    @property
    def largest_scale(self) -> float:
        return math.inf if self.ui_scale == AUTOMATIC else float(self.ui_scale)


@dataclass(frozen=True)
class SoundSettings:
    volume: float = parameter(1.0, low=0.0, high=1.0, help="The loudness of everything. 0 is off.")


@dataclass(frozen=True)
class MenuSettings:
    at_start: bool = parameter(False, help="Opens the window on the menu, and not in the car.")


@dataclass(frozen=True)
class Settings:
    keyboard: KeyboardSettings = field(default_factory=KeyboardSettings)
    gamepad: GamepadSettings = field(default_factory=GamepadSettings)
    camera: CameraSettings = field(default_factory=CameraSettings)
    display: DisplaySettings = field(default_factory=DisplaySettings)
    sound: SoundSettings = field(default_factory=SoundSettings)
    menu: MenuSettings = field(default_factory=MenuSettings)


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

    def reload(self) -> None:
        """Takes up what another screen has saved."""
        self.values = SETTINGS.defaults() | self._read() | self._unsaved
        self.current = SETTINGS.build(self.values)

    def save(self) -> None:
        """Writes any changes over what the file holds now. After a failure they still apply."""
        changes, self._unsaved = self._unsaved, {}
        if changes:
            save_values(self.path, self._read() | changes)

    def _read(self) -> dict[str, Value]:
        exists = os.path.lexists(self.path)
        return SETTINGS.check(read_toml(self.path), str(self.path)) if exists else {}
