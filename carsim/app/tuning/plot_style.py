"""The last argument of ImPlot's `plot_` functions. Make it just before the call that takes it.

Intel Macs get imgui-bundle 1.92.5, which has no `Spec`. There the style is set for the next plot,
and the argument is its flags.
"""

from typing import Any

from imgui_bundle import imgui, implot

from carsim.app.window.theme import Color

_OLDER_IMPLOT: Any = None if hasattr(implot, "Spec") else implot


def line_style(color: Color, weight: float = 1.0) -> Any:
    ink = imgui.ImVec4(*color)
    if _OLDER_IMPLOT:
        _OLDER_IMPLOT.set_next_line_style(ink, weight)
        return 0
    return implot.Spec(line_color=ink, line_weight=weight)


def dot_style(color: Color, size: float) -> Any:
    ink = imgui.ImVec4(*color)
    if _OLDER_IMPLOT:
        _OLDER_IMPLOT.set_next_marker_style(size=size, fill=ink, outline=ink)
        return 0
    return implot.Spec(marker_size=size, marker_fill_color=ink, marker_line_color=ink)
