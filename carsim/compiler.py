"""Compiles kernels with Numba, and caches them under a hash of all that goes into them.

Some of Numba's unpublished names make compiling and loading quicker. Each is looked for before it
is used. Without one carsim starts more slowly, and computes the same.
"""

import hashlib
import inspect
import os
import re
import secrets
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

from carsim.files.folders import cache_folder
from carsim.kernel_hash import Unhashable, kernel_hash, mark_kernel
from carsim.records import example_of

F = TypeVar("F", bound=Callable[..., Any])

Record: TypeAlias = Any
"""One row of a NumPy record array, whose fields a kernel reads as attributes."""
Records: TypeAlias = Any
"""An array of them."""

_PUBLIC_OPTIONS = {"error_model": "numpy"}
_PRIVATE_OPTIONS = {"_nrt": False, "no_cfunc_wrapper": True}
"""No reference counting, and no wrapper for calls from C."""
_NOTICE = (
    "Compiling the physics for its first use. This takes up to a minute.\n"
    "To compile everything at once, run `carsim compile`."
)
_CONFIG_LOCK = threading.Lock()
_IS_COMPILING = ContextVar("is_compiling", default=False)
_LONGEST_WAIT_S = 120.0
"""For another process's compile. That process may have been suspended."""

STRICT_VARIABLE = "CARSIM_STRICT_ENTRIES"
"""The tests set it. An entry then refuses types that `carsim compile` has not compiled it for."""


def kernel(function: F) -> F:
    """Marks a function that compiled code calls. Called from Python, it runs as plain Python."""
    mark_kernel(function)
    # Leaving out the wrapper for Python shortens the first compile.
    return cast(F, register_jitable(**_options())(function))


def entry(function: F) -> F:
    """Compiles a function that Python calls. It cannot allocate arrays, so pass them in.

    `carsim compile` compiles it for the types in its annotations, so callers must pass just those.
    """
    dispatcher = numba.njit(**_options())(function)
    # The cache is chosen at the moment of compiling, when Numba too reads the function's globals.
    # If Numba stopped calling this method, nothing would be cached.
    if hasattr(dispatcher, "compile"):
        dispatcher.compile = partial(_compile, dispatcher, dispatcher.compile)
    return cast(F, dispatcher)


def bound(function: F, *examples: object) -> F:
    """An `entry` compiled for arguments like these, which skips Numba's choice of overload.

    That choice costs more than a force law. Calling the result with other types is undefined.
    """
    if not hasattr(function, "compile"):
        return function
    signature = tuple(_type_of(example) for example in examples)
    with announced():
        compiled = function.compile(signature)
    return cast(F, compiled) if callable(compiled) else function


def compile_entry(function: Any) -> None:
    """Compiles an `entry` for the types in its annotations, or loads it from the cache."""
    if hasattr(function, "compile"):
        function.compile(_annotated_signature(function.py_func))


def announced() -> AbstractContextManager[None]:
    """Within this, the process says once on stderr that it is compiling, if it has to."""
    try:
        from numba.core.event import Listener, install_listener

        listening = install_listener("numba:compile", _notice(Listener))
    except ImportError:
        return nullcontext()
    return cast(AbstractContextManager[None], listening)


@cache
def _options() -> dict[str, object]:
    target = getattr(numba.njit(lambda: None), "targetdescr", None)
    known = dir(getattr(target, "options", None))
    return {**_PUBLIC_OPTIONS, **{k: v for k, v in _PRIVATE_OPTIONS.items() if k in known}}


def _compile(dispatcher: Any, numba_compile: Callable[[Any], object], signature: object) -> object:
    if signature in dispatcher.signatures:
        return numba_compile(signature)
    folder = cache_folder() / "kernels" / _cache_key(dispatcher.py_func, signature)
    if _IS_COMPILING.get():  # one entry calls another, whose code is then cached inside the caller
        return _load_or_compile(folder, dispatcher, numba_compile, signature)
    if os.environ.get(STRICT_VARIABLE):
        _check_annotated(dispatcher.py_func, signature)
    outside = _IS_COMPILING.set(True)
    try:
        with _claimed(folder):
            return _load_or_compile(folder, dispatcher, numba_compile, signature)
    finally:
        _IS_COMPILING.reset(outside)


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    """If another process is compiling into the folder, this waits for its result."""
    with ExitStack() as held:
        with suppress(OSError, NotImplementedError):  # also a time-out, or a disk without locks
            if not any(folder.glob("*/*.nbc")):
                from filelock import FileLock

                held.enter_context(FileLock(folder.with_suffix(".lock"), timeout=_LONGEST_WAIT_S))
        yield


def _check_annotated(function: Any, signature: Any) -> None:
    if not function.__module__.startswith("carsim."):
        return
    annotated = zip(signature, _annotated_signature(function), strict=True)
    for name, (given, expected) in zip(function.__code__.co_varnames, annotated, strict=False):
        if given != expected:
            raise TypeError(
                f"{function.__module__}.{function.__name__} is given {given!s:.80} for `{name}`,"
                f" but `carsim compile` compiles it for {expected!s:.80}, as annotated."
            )


def _annotated_signature(function: Any) -> tuple[object, ...]:
    parameters = inspect.signature(function, eval_str=True).parameters.values()
    return tuple(_type_of(example_of(parameter.annotation)) for parameter in parameters)


def _load_or_compile(
    folder: Path, dispatcher: Any, numba_compile: Callable[[Any], object], signature: object
) -> object:
    """A full disk or a damaged file costs a compile, where Numba's own cache would raise."""
    # With no writable cache, compile in every process rather than write into the package.
    with suppress(OSError, RuntimeError, AttributeError):
        _cache_in(folder, dispatcher)
    try:
        return numba_compile(signature)
    except numba.NumbaError:
        raise
    except Exception:  # whatever a cut-off file happens to cause
        shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):  # Numba keeps what it has compiled and cannot save
        numba_compile(signature)
    return numba_compile(signature)


def _cache_key(function: object, signature: object) -> str:
    """Numba's own key covers only the function's file, and misses a change to what it calls."""
    try:
        code = kernel_hash(function)
    except Unhashable:
        code = secrets.token_hex()
    settings = [
        (name, value)
        for name, value in sorted(vars(numba.config).items())
        if name.isupper() and isinstance(value, int | str)
        if "THREAD" not in name and "CACHE" not in name
    ]
    versions = (sys.version, numba.__version__, np.__version__)
    # With a folder for each signature, two processes cannot give two signatures one file's name.
    key = repr((code, signature, _options(), settings, versions))
    return hashlib.sha256(key.encode()).hexdigest()[:20]


def _cache_in(folder: Path, dispatcher: Any) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "writable").touch()
    with _CONFIG_LOCK:
        before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            # For a zipped or frozen program Numba picks a folder of its own, without our key.
            trial = numba.njit(cache=True)(dispatcher.py_func)
            if not Path(trial.stats.cache_path).is_relative_to(folder):
                return
            dispatcher.enable_caching()
        finally:
            numba.config.CACHE_DIR = before
    with suppress(AttributeError, TypeError):
        _ignore_source_file(dispatcher._cache, folder / "shared")
    # Before it loads a function, Numba imports all that it can compile, which is a third of our
    # start-up. Code that allocates nothing needs none of it.
    if "_nrt" in _options():
        with suppress(AttributeError):
            dispatcher._cache.load_overload = dispatcher._cache._load_overload


def _ignore_source_file(numba_cache: Any, folder: Path) -> None:
    """Our key covers the code. Numba would also compile again for another path, line or date."""
    name = re.sub(r"-\d+\.", "-0.", numba_cache._impl.filename_base)
    files = type(numba_cache._cache_file)(
        cache_path=str(folder), filename_base=name, source_stamp=0
    )
    numba_cache._impl.locator._cache_path, numba_cache._cache_file = str(folder), files


def _type_of(example: object) -> object:
    if isinstance(example, np.ndarray) and example.flags.carray:
        return _array_type(example.dtype, example.ndim)
    return numba.typeof(example)


@cache
def _array_type(dtype: np.dtype[Any], dimensions: int) -> object:
    """Typing a record takes Numba longer than all the rest of making a Simulation."""
    return numba.typeof(np.zeros((1,) * dimensions, dtype))


@cache
def _notice(listener: Any) -> Any:
    class Notice(listener):  # type: ignore[misc]
        said = False

        def on_start(self, _: object) -> None:
            if not self.said:
                self.said = True
                print(_NOTICE, file=sys.stderr, flush=True)

        def on_end(self, _: object) -> None:
            pass

    return Notice()
