"""Errors for users: each names the place, the cause and the remedy."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral


class CarsimError(Exception):
    """A fault that the user can fix. The command line prints it and exits with status 2."""


class InputError(CarsimError, ValueError):
    """A file, name or value that carsim cannot use."""


class DeviceError(CarsimError):
    """A display, OpenGL context or other device that isn't there."""


class CarsimWarning(UserWarning):
    """A fault that carsim has worked around. The command line prints it, and carries on."""


class CarsimNote(UserWarning):
    """What carsim has guessed. The command line prints it."""


def unknown(kind: str, name: str, known: Iterable[str], where: str = "") -> InputError:
    """The error for a name that isn't one of `known`, with the nearest one as its remedy."""
    return InputError(located(where, f'unknown {kind} "{name:.200}". {suggestion(name, known)}'))


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the known name nearest to `name`, or else some to choose from."""
    names = {candidate.lower(): candidate for candidate in known}
    typed = unicodedata.normalize("NFKC", name[:200]).lower()
    nearest = [key for key in names if key.startswith(typed + ".")]
    nearest = nearest or [key for key in names if key.endswith("." + typed)]
    nearest = nearest or get_close_matches(typed, names, n=1, cutoff=0.55)
    if nearest:
        return f'Did you mean "{names[nearest[0]]}"?'
    if not names:
        return "There are none."
    shown = list(names.values())[:12]
    return f"Choose from: {', '.join(shown)}{', ...' if len(names) > len(shown) else '.'}"


def one_warning(faults: Iterable[str]) -> str:
    """The first warning, with the number of others. A hundred tiles may all miss their textures."""
    first, *others = dict.fromkeys(faults)
    return f"{first} ({len(others)} more like it.)" if others else first


def located(where: str, message: str) -> str:
    """A message with its place in front, when it has one."""
    return f"{where}: {message}" if where else message


def whole_number(name: str, value: object, low: int, high: int) -> int:
    """An argument from Python, checked. NumPy's integers count, and a bool doesn't."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number from {low} to {high}, not {value!r:.60}.")
    return int(value)
