"""The smallest use of the window shell: a red screen with sliders for a Schema of its own."""

from dataclasses import dataclass

from imgui_bundle import imgui

from carsim.app.window.screen import Screen
from carsim.app.window.shell import run_window
from carsim.app.window.sliders import sliders
from carsim.parameters import Schema, parameter


@dataclass(frozen=True)
class Lamp:
    share: float = parameter(0.8, low=0.7, high=0.9, unit="%", help="How bright.")
    rate: float = parameter(1.0, low=0.1, high=1000.0, help="How fast it flickers.")
    bulbs: int = parameter(2, low=1, high=9, help="How many.")
    on: bool = parameter(True, help="The switch.")
    name: str = parameter("desk", help="What to call it.")


SCHEMA = Schema(Lamp())


class SampleScreen(Screen):
    def __init__(self, _ctx):
        self.values = SCHEMA.defaults()
        self.keys = []
        self.drag = 0.0

    def frame(self, framebuffer, _elapsed_s):
        framebuffer.clear(1.0, 0.0, 0.0, 1.0)
        imgui.set_next_window_pos((0, 0))
        imgui.set_next_window_size((600, 300))
        imgui.begin("Lamp")
        self.values |= sliders(SCHEMA, self.values, SCHEMA.defaults())
        imgui.end()

    def key_pressed(self, name):
        self.keys.append(name)

    def dragged(self, right, _up):
        self.drag += right


if __name__ == "__main__":
    from carsim.app.input.names import TYPING_KEYS, label
    from carsim.app.window.key_positions import read_keycaps
    from tests.app.probe import watch

    def describe(screen):
        keycaps = read_keycaps()
        printed = {name: label(keycaps.printed(name)) for name in TYPING_KEYS}
        return vars(screen) | {"settings": screen.settings.values, "printed": printed}

    watch(SampleScreen, describe)
    run_window(SampleScreen)
