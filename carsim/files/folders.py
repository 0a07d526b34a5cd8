"""Where built-in files, user data and caches live."""

import os
from pathlib import Path

import platformdirs

from carsim.errors import InputError, located, unknown
from carsim.files.reading import BACKSLASH_REMEDY

PACKAGE = Path(__file__).resolve().parents[1]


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


def find_file(
    kind: str,
    name: str | os.PathLike[str],
    named: dict[str, Path],
    *,
    relative_to: Path = Path(),
    where: str = "",
) -> Path:
    """The file for one of the `named`, in any letter case, or for a path."""
    text = os.fspath(name) if isinstance(name, os.PathLike) else name
    if not isinstance(text, str):
        raise InputError(located(where, f"a {kind} must be a name or a path, not {name!r:.60}."))
    for known, path in named.items():
        if isinstance(name, str) and known.lower() == text.lower():
            return path
    # A path in a file that was written on Windows has backslashes.
    for spelling in (text, text + ".toml", text.replace("\\", "/")):
        path = relative_to / os.path.expanduser(spelling)  # noqa: PTH111  (never raises)
        if os.path.isfile(path):  # noqa: PTH113  (never raises)
            return path
    if min(text, default=" ") < " ":
        raise InputError(located(where, f"no {kind} file at {text!r:.200}. {BACKSLASH_REMEDY}"))
    if Path(text).suffix or Path(text).name != text:
        remedy = f"Check the path, or choose from: {', '.join(named)}."
        raise InputError(located(where, f'no {kind} file at "{relative_to / text}". {remedy}'))
    raise unknown(kind, text, named, where)


def _from_environment(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser() if value else None
