"""Colours as users write them."""

import re

from carsim.errors import suggestion

COLOR_RULE = 'a name such as "orange", "#rrggbb", or [red, green, blue] from 0 to 1'


def color_parts(value: object) -> tuple[object, ...]:
    """Parses a colour to red, green and blue. The caller checks a list's values.

    Raises ValueError with the rule.
    """
    if isinstance(value, list) and len(value) == 3:
        return tuple(value)
    rule = f"must be {COLOR_RULE}"
    if not isinstance(value, str):
        raise ValueError(rule)
    text = value.strip().lower()
    if re.fullmatch("#[0-9a-f]{6}", text):
        return tuple(part / 255 for part in bytes.fromhex(text[1:]))
    from PIL import ImageColor  # Slow to import, and the built-in gyms don't need it.

    try:
        return tuple(part / 255 for part in ImageColor.getrgb(text)[:3])
    except ValueError:
        hint = suggestion(text, ImageColor.colormap)
        raise ValueError(f"{rule}. {hint}" if hint.endswith("?") else rule) from None
