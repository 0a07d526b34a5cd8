"""The bar at the bottom of the viewer: the timeline, and a button for each main action."""

from collections.abc import Callable

from imgui_bundle import imgui

from carsim.app.hud.canvas import Canvas
from carsim.app.input.bindings import Layout
from carsim.app.input.names import label
from carsim.app.replay import timeline
from carsim.app.replay.actions import GROUPS
from carsim.app.replay.widgets import (
    BUTTON_HEIGHT,
    PAUSE,
    PLAY,
    SKIP,
    STEP,
    card_window,
    icon_button,
    mirrored,
)
from carsim.app.window.theme import ACCENT, MARGIN, MUTED, TEXT, faded
from carsim.play.replay.session import ReplaySession
from carsim.play.replay.transport import SPEEDS

HEIGHT = 96.0

_PAD, _GAP = 14.0, 4.0
_CLOCK_WIDTH, _LEGEND_WIDTH = 150.0, 230.0
_SPEEDS_WIDTH = 240.0
_LABELS = {action.name: action.label for group in GROUPS.values() for action in group}


class ControlBar:
    def __init__(self, session: ReplaySession, perform: Callable[[str], None]) -> None:
        self._session, self._perform = session, perform
        self._timeline = timeline.Timeline()

    def draw(self, covered: float, layout: Layout, camera: str) -> None:
        """`covered` is how much of the window's left side a panel takes."""
        window = imgui.get_io().display_size
        left, top = covered + MARGIN, window.y - MARGIN - HEIGHT
        width = window.x - MARGIN - left
        with card_window("Control bar", (left, top), (width, HEIGHT)) as canvas:
            inner = width - 2 * _PAD
            self._timeline.draw(canvas, (left + _PAD, top + 10), inner, self._session)
            y = top + HEIGHT - BUTTON_HEIGHT - 10
            imgui.set_cursor_screen_pos((left + _PAD, y))
            self._transport(canvas, layout)
            x = imgui.get_cursor_screen_pos().x + 8
            self._clock(canvas, x, y + 4)
            imgui.set_cursor_screen_pos((x + _CLOCK_WIDTH, y))
            if canvas.right - _PAD - x - _CLOCK_WIDTH > _SPEEDS_WIDTH:
                self._speeds()
            free = imgui.get_cursor_screen_pos().x
            taken = self._commands(canvas.right - _PAD, y, layout, camera)
            if taken - free > _LEGEND_WIDTH:
                _legend(canvas, (free + taken - _LEGEND_WIDTH) / 2 + 12, y + 6)

    def _transport(self, canvas: Canvas, layout: Layout) -> None:
        icons = {
            "previous_mark": mirrored(SKIP),
            "tick_back": mirrored(STEP),
            "play": PAUSE if self._session.transport.playing else PLAY,
            "tick_forward": STEP,
            "next_mark": SKIP,
        }
        for action, icon in icons.items():
            imgui.push_item_flag(imgui.ItemFlags_.button_repeat, action.startswith("tick"))
            self._act(icon_button(canvas, action, icon), action, layout)
            imgui.pop_item_flag()
            imgui.same_line(spacing=_GAP)

    def _clock(self, canvas: Canvas, x: float, y: float) -> None:
        transport = self._session.transport
        now, whole = map(timeline.clock_text, (transport.tick, transport.last))
        x += canvas.text((x, y), now, TEXT, 18, bold=True)
        canvas.text((x + 5, y + 2), f"/ {whole}", MUTED, 15)

    def _speeds(self) -> None:
        transport = self._session.transport
        for speed in SPEEDS:
            color = faded(ACCENT, 0.55) if speed == transport.speed else faded(MUTED, 0.12)
            imgui.push_style_color(imgui.Col_.button, color)
            if imgui.button(f"{speed:g}×", (0, BUTTON_HEIGHT)):
                transport.speed = speed
            imgui.pop_style_color()
            imgui.same_line(spacing=2)

    def _commands(self, x: float, y: float, layout: Layout, camera: str) -> float:
        """From the right, as far as they fit. Returns where they begin."""
        buttons = [("take_over", "Take over", 84.0), ("camera", camera.capitalize(), 84.0)]
        if self._session.has_other_tune:
            buttons.insert(1, ("drive_again", "Try from here", 106.0))
        free = imgui.get_cursor_screen_pos().x
        for action, text, width in (*buttons, ("plots", "Plots", 52.0), ("help", "?", 26.0)):
            if x - width > free:
                imgui.set_cursor_screen_pos((x - width, y))
                self._act(imgui.button(text, (width, BUTTON_HEIGHT)), action, layout)
                x -= width + _GAP
        return x

    def _act(self, clicked: bool, action: str, layout: Layout) -> None:
        keys = ", ".join(map(label, layout[action]))
        imgui.set_item_tooltip(f"{_LABELS[action]} ({keys})" if keys else _LABELS[action])
        if clicked:
            self._perform(action)


def _legend(canvas: Canvas, x: float, y: float) -> None:
    for text, color in timeline.LEGEND.items():
        canvas.disc((x + 4, y + 7), 4.0, color)
        x += 24 + canvas.text((x + 12, y), text, MUTED, 13)
