"""The colours, fonts and spacing of everything that is drawn over a scene."""

from pathlib import Path

import imgui_bundle
from imgui_bundle import imgui

Color = tuple[float, float, float, float]

INK: Color = (0.045, 0.06, 0.09, 1.0)
TEXT: Color = (0.95, 0.96, 0.98, 1.0)
MUTED: Color = (0.66, 0.71, 0.79, 1.0)
ACCENT: Color = (1.0, 0.72, 0.2, 1.0)
COOL: Color = (0.36, 0.82, 1.0, 1.0)
GOOD: Color = (0.45, 0.92, 0.55, 1.0)
BAD: Color = (1.0, 0.4, 0.36, 1.0)

FONT_SIZE = 16.0
MARGIN = 16.0
FIXED_WINDOW = (
    imgui.WindowFlags_.no_decoration
    | imgui.WindowFlags_.no_move
    | imgui.WindowFlags_.no_saved_settings
    | imgui.WindowFlags_.no_scroll_with_mouse
)

_FONTS = ("Roboto-Regular.ttf", "Roboto-Bold.ttf")
_NO_HINTING = 1
"""FreeType would fit strokes to pixels that are not the screen's."""


def faded(color: Color, alpha: float) -> Color:
    return (*color[:3], color[3] * alpha)


def font(*, bold: bool = False) -> imgui.ImFont:
    return imgui.get_io().fonts.fonts[int(bold)]


def apply_theme() -> None:
    """Sets up the current imgui context."""
    folder = Path(imgui_bundle.__file__).parent / "assets" / "fonts" / "Roboto"
    config = imgui.ImFontConfig()
    config.font_loader_flags = _NO_HINTING
    for name in _FONTS:
        imgui.get_io().fonts.add_font_from_file_ttf(str(folder / name), FONT_SIZE, config)

    style = imgui.get_style()
    style.window_rounding = 10.0
    style.frame_rounding = style.grab_rounding = style.tab_rounding = style.popup_rounding = 4.0
    style.window_border_size = 0.0
    style.window_padding = imgui.ImVec2(14, 12)
    style.frame_padding = imgui.ImVec2(8, 3)
    style.item_spacing = imgui.ImVec2(8, 5)
    style.scrollbar_size = 11.0
    style.grab_min_size = 8.0

    part = imgui.Col_
    colors = {
        TEXT: (part.text,),
        MUTED: (part.text_disabled,),
        ACCENT: (part.check_mark, part.tab_selected_overline),
        faded(INK, 0.92): (part.window_bg,),
        INK: (part.popup_bg,),
        faded(INK, 0.0): (part.scrollbar_bg, part.tab),
        faded(ACCENT, 0.42): (part.slider_grab, part.button_active),
        faded(ACCENT, 0.8): (part.slider_grab_active,),
        faded(ACCENT, 0.35): (part.button_hovered, part.text_selected_bg),
        faded(MUTED, 0.12): (part.frame_bg,),
        faded(MUTED, 0.22): (
            part.frame_bg_hovered, part.frame_bg_active, part.header, part.button,
            part.tab_selected, part.separator, part.border,
        ),
        faded(MUTED, 0.34): (
            part.header_hovered, part.header_active, part.tab_hovered, part.scrollbar_grab,
        ),
    }  # fmt: skip
    for color, parts in colors.items():
        for each in parts:
            style.set_color_(each, imgui.ImVec4(*color))
