"""Compiles kernels with Numba, and caches them where an edit to a callee cannot go unnoticed."""

import hashlib
import re
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

from carsim.files.folders import PACKAGE, cache_folder

F = TypeVar("F", bound=Callable[..., Any])

Record: TypeAlias = Any
"""One row of a NumPy record array, whose fields a kernel reads as attributes."""
Records: TypeAlias = Any
"""An array of them."""

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_IMPORT = re.compile(rb"^from (carsim[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def kernel(function: F) -> F:
    """Marks a function that compiled code calls. Called from Python, it runs as plain Python."""
    # Leaving out the wrapper for Python shortens the first compile.
    return cast(F, register_jitable(**_OPTIONS)(function))


def entry(function: F) -> F:
    """Compiles a function that Python calls. It cannot allocate arrays, so pass them in."""
    compiled = numba.njit(**_OPTIONS)(function)
    folder = cache_folder() / "kernels" / _sources_hash(function.__module__)
    before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    # With no writable cache, compile in every process rather than write into the package.
    with suppress(OSError, RuntimeError):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "writable").touch()
        compiled._cache = _ForgivingCache(function)
    numba.config.CACHE_DIR = before
    return cast(F, compiled)


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A full disk or a damaged file costs a compile, where Numba's own cache would raise."""

    def load_overload(self, signature: object, context: object) -> object:
        try:
            # Numba would first import all that it can compile, which is a third of our start-up.
            # Code that allocates nothing needs none of it.
            return self._load_overload(signature, context)
        except Exception:  # whatever a cut-off file happens to cause
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, result: object) -> None:
        with suppress(OSError):
            super().save_overload(signature, result)


def bound(function: F, *examples: object) -> F:
    """An `entry` compiled for arguments like these, which skips Numba's choice of overload.

    That choice costs more than a force law. Calling the result with other types is undefined.
    """
    signature = tuple(_type_of(example) for example in examples)
    with announced():
        return cast(F, cast(Any, function).compile(signature))


def _type_of(example: object) -> object:
    if isinstance(example, np.ndarray) and example.flags.carray:
        return _array_type(example.dtype, example.ndim)
    return numba.typeof(example)


@cache
def _array_type(dtype: np.dtype[Any], dimensions: int) -> object:
    """Typing a record takes Numba longer than all the rest of making a Simulation."""
    return numba.typeof(np.zeros((1,) * dimensions, dtype))


def announced() -> AbstractContextManager[None]:
    """Within this, the process says once on stderr that it is compiling, if it has to."""
    return cast(AbstractContextManager[None], event.install_listener("numba:compile", _notice()))


@cache
def _sources_hash(module: str) -> str:
    """Of the module and all that it imports from carsim, since Numba checks only its own file."""
    seen, waiting = set(), [module]
    while waiting:
        name = waiting.pop()
        if name not in seen:
            seen.add(name)
            waiting += _imports(name)
    return hashlib.sha256(b"".join(_source(name) for name in sorted(seen))).hexdigest()[:16]


@cache
def _imports(module: str) -> tuple[str, ...]:
    names = []
    for package, imported in _IMPORT.findall(_source(module)):
        names.append(package.decode())
        names += [f"{package.decode()}.{word}" for word in re.findall(r"\w+", imported.decode())]
    return tuple(name for name in names if _path(name).is_file())


@cache
def _source(module: str) -> bytes:
    path = _path(module)
    return path.read_bytes() if path.is_file() else b""


def _path(module: str) -> Path:
    return PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")


@cache
def _notice() -> Any:
    class Notice(event.Listener):  # type: ignore[misc]
        said = False

        def on_start(self, _: object) -> None:
            if not self.said:
                self.said = True
                message = "Compiling the physics for its first use. This takes up to 15 seconds."
                print(message, file=sys.stderr, flush=True)

        def on_end(self, _: object) -> None:
            pass

    return Notice()
