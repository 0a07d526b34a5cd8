"""Where built-in files, user data and caches live, and which file a name means."""

import os
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType

import platformdirs

from carsim.errors import InputError, located, unknown
from carsim.files.reading import BACKSLASH_REMEDY

PACKAGE = Path(__file__).resolve().parents[1]
BUILT_IN_PREFIX = "built-in:"

_PRESETS = ("arcade", "drift", "realistic", "stunt")
_RESERVED = MappingProxyType(
    {
        "car": _PRESETS,
        "base": _PRESETS,
        "gym": ("air", "flat", "halfpipe", "handling", "playground", "ramps", "road", "surfaces"),
        "sound pack": ("inline4", "v8", "v12"),
    }
)
"""The first release's built-in names. Never add one: a user may already have taken it."""


def user_folder() -> Path:
    """The folder for bindings, settings and saved cars. It may not exist yet."""
    return _from_environment("CARSIM_HOME") or platformdirs.user_data_path("carsim", False)


def cache_folder() -> Path:
    """The folder for whatever can be made again, such as compiled code. It may not exist yet."""
    return _from_environment("CARSIM_CACHE") or platformdirs.user_cache_path("carsim", False)


def shipped_folder(name: str) -> Path:
    """A data folder such as `gyms`: inside the package in a wheel, beside it in a checkout."""
    inside = PACKAGE / name
    return inside if inside.is_dir() else PACKAGE.parent / name


def toml_files(folder: Path) -> dict[str, Path]:
    """The TOML files in a folder, by name."""
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def named_files(
    kind: str, built_in: Mapping[str, Path], saved: Mapping[str, Path]
) -> dict[str, Path]:
    """The built-in files and then the user's, each under a name that `find_file` takes for it."""
    own = {name: path for name, path in saved.items() if not is_reserved(kind, name)}
    taken = {name.lower() for name in own}
    return {
        stored_name(kind, name) if name in taken else name: path for name, path in built_in.items()
    } | own


def is_reserved(kind: str, name: str) -> bool:
    """Whether the name means the built-in file, whatever files the user has."""
    return name.lower() in _RESERVED[kind] or name.lower().startswith(BUILT_IN_PREFIX)


def stored_name(kind: str, name: str) -> str:
    """How to store a built-in's name, so that no file of the user's can come to stand for it."""
    return name if is_reserved(kind, name) else BUILT_IN_PREFIX + name


def find_file(
    kind: str,
    name: str | os.PathLike[str],
    built_in: Mapping[str, Path],
    *,
    saved: Mapping[str, Path] = MappingProxyType({}),
    relative_to: Path = Path(),
    named_in: Path | None = None,
    where: str = "",
) -> Path:
    """The file for a name, in any letter case, or for a path.

    The order is: a reserved built-in, one of the `saved`, a path, any other built-in. The file
    that the name stands in, `named_in`, does not hide a built-in from itself.
    """
    text = os.fspath(name) if isinstance(name, os.PathLike) else name
    if not isinstance(text, str):
        raise InputError(located(where, f"a {kind} must be a name or a path, not {name!r:.60}."))
    shipped = None
    if isinstance(name, str):
        shipped = _in_any_case(built_in, text.lower().removeprefix(BUILT_IN_PREFIX))
        if first := shipped if is_reserved(kind, text) else _in_any_case(saved, text):
            return first
    # A path in a file that was written on Windows has backslashes.
    for spelling in (text, text + ".toml", text.replace("\\", "/")):
        path = relative_to / os.path.expanduser(spelling)  # noqa: PTH111  (never raises)
        if os.path.isfile(path):  # noqa: PTH113  (never raises)
            return shipped if shipped and named_in and path.samefile(named_in) else path
    if shipped:
        return shipped
    named = named_files(kind, built_in, saved)
    if min(text, default=" ") < " ":
        raise InputError(located(where, f"no {kind} file at {text!r:.200}. {BACKSLASH_REMEDY}"))
    if Path(text).suffix or Path(text).name != text:
        remedy = f"Check the path, or choose from: {', '.join(named)}."
        raise InputError(located(where, f'no {kind} file at "{relative_to / text}". {remedy}'))
    raise unknown(kind, text, named, where)


def _in_any_case(files: Mapping[str, Path], name: str) -> Path | None:
    return next((path for known, path in files.items() if known.lower() == name.lower()), None)


def _from_environment(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser() if value else None
