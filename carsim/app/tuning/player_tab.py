"""The panel's tab for the player's own settings."""

from imgui_bundle import imgui

from carsim.app.input.devices import InputDevices
from carsim.app.window.settings import SETTINGS, SettingsFile
from carsim.app.window.sliders import sliders
from carsim.app.window.theme import MUTED


def draw_player_tab(settings: SettingsFile, devices: InputDevices) -> None:
    imgui.push_style_color(imgui.Col_.text, MUTED)
    imgui.text_wrapped(f"Saved as you go, in {settings.path}")
    if problem := devices.pad_problem:
        imgui.text_wrapped(problem[0].upper() + problem[1:])
    else:
        imgui.text_wrapped(f"Gamepads: {', '.join(devices.pads.names) or 'none plugged in'}")
    imgui.pop_style_color()
    for key, value in sliders(SETTINGS, settings.values, SETTINGS.defaults()).items():
        settings.set(key, value)
