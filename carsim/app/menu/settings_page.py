"""The page of the settings that most players look for. The tuning panel has the rest."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from carsim.app.menu.rows import MenuRow, Page
from carsim.app.tuning.pad_menu import nudged
from carsim.app.window.settings import SETTINGS, SettingsFile
from carsim.render.quality import AUTOMATIC


class _Item(NamedTuple):
    key: str
    label: str
    step: float = 0.0
    """How far one press moves its slider."""
    shown: str = "{:.0%}"
    heading: str = ""


_ITEMS = (
    _Item("display.fullscreen", "Fullscreen", heading="Picture"),
    _Item("display.quality", "Quality"),
    _Item("display.ui_scale", "Interface scale"),
    _Item("display.speed_unit", "Speed in"),
    _Item("camera.fov_deg", "Field of view", 2.0, "{:.0f}°"),
    _Item("camera.shake", "Camera shake", 0.25),
    _Item("sound.volume", "Volume", 0.05, heading="Sound and feel"),
    _Item("gamepad.rumble", "Rumble", 0.1),
    _Item("display.delay_ms", "Delay compensation", 5.0, "{:.0f} ms"),
    _Item("menu.at_start", "Start in the menu"),
)


def settings_page(settings: SettingsFile, quality_in_use: Callable[[], str]) -> Page:
    return Page("Settings", lambda: [_row(settings, item, quality_in_use) for item in _ITEMS])


def _row(settings: SettingsFile, item: _Item, quality_in_use: Callable[[], str]) -> MenuRow:
    declared, value = SETTINGS[item.key], settings.values[item.key]
    row = partial(MenuRow, item.label, help=declared.help, heading=item.heading)
    if not isinstance(value, float):
        words = {True: "On", False: "Off", AUTOMATIC: "Automatic"}.get(value, str(value))
        if item.key == "display.quality":
            words = f"Auto: {quality_in_use()}" if value == AUTOMATIC else words.capitalize()
        return row(words, turn=lambda way: settings.set(item.key, nudged(declared, value, way)))

    low, high, now = declared.low, declared.high, float(value)

    def move_to(wanted: float) -> None:
        settings.set(item.key, min(max(round(round(wanted / item.step) * item.step, 6), low), high))

    return row(
        item.shown.format(now) if now else "Off",
        turn=lambda way: move_to(now + way * item.step),
        share=(now - low) / (high - low),
        slide=lambda share: move_to(low + share * (high - low)),
    )
