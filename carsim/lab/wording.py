"""A parameter's value in writing, as it would be typed after --set."""

from carsim.parameters import Value


def in_full(value: Value) -> str:
    return str(value).lower()


def in_short(value: Value) -> str:
    """To six digits, or the first 30 characters."""
    return f"{value:g}" if isinstance(value, float) else f"{in_full(value):.30}"
