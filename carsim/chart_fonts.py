"""Lets charts show names in any script, such as a tune that is named in Chinese."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

FALLBACKS = (
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI", "Leelawadee UI"),
    *("PingFang SC", "Hiragino Sans GB", "Apple SD Gothic Neo", "Arial Unicode MS"),
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Micro Hei", "Droid Sans Fallback"),
)
"""Fonts of Windows, macOS and Linux, for the letters that matplotlib's own font lacks."""


@contextmanager
def any_script() -> Iterator[None]:
    """Make and render a figure within this.

    In a PNG, a letter that no font has is a box. An SVG keeps its text, for the browser to draw.
    """
    import matplotlib
    from matplotlib.font_manager import fontManager

    installed = {font.name for font in fontManager.ttflist}
    families = ["DejaVu Sans", *(name for name in FALLBACKS if name in installed)]
    with matplotlib.rc_context({"font.family": families}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from")
        warnings.filterwarnings("ignore", "Matplotlib currently does not support .* natively")
        log = logging.getLogger("matplotlib.font_manager")
        log.addFilter(_is_not_about_weight)
        try:
            yield
        finally:
            log.removeFilter(_is_not_about_weight)


def _is_not_about_weight(record: logging.LogRecord) -> bool:
    """A fallback often has no bold, and its regular weight will do."""
    return "font weight" not in record.getMessage()
