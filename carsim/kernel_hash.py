"""A hash of everything that Numba reads when it compiles a function.

Numba compiles bytecode, and freezes the value of each global that the bytecode names. The hash is
of the same live objects. So it does not matter how a name was imported, where a constant came from,
or what the source file says by now.
"""

import dis
import hashlib
import sys
from collections.abc import Iterator, Mapping
from enum import Enum
from types import CodeType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.extending import is_jitted

_LIBRARIES = sys.stdlib_module_names | {"numba", "numpy"}
"""Their versions are in the cache's key, so a name says enough about their contents."""
_LITERALS = (type(None), type(...), bool, int, float, complex, str, bytes, slice)
_IS_KERNEL = "_carsim_kernel"
_FIRST_SEEN = "_carsim_first_seen"


class Unhashable(Exception):
    """The function's compiled code cannot be predicted, so it must not be cached."""


def mark_kernel(function: object) -> None:
    """Says that Numba compiles this function's own body, and not some overload of it."""
    setattr(function, _IS_KERNEL, True)


def kernel_hash(function: Any) -> str:
    """A hash of a function, its constants, and everything that it calls. Raises Unhashable."""
    digest = hashlib.sha256()
    functions, numbers = [function], {function: 0}
    for current in functions:
        description = text, callees = _describe_function(current)
        if vars(current).setdefault(_FIRST_SEEN, description) != description:
            # Numba may link in what it compiled from the earlier values.
            raise Unhashable(f"{current.__qualname__} has changed since it was first compiled")
        for callee in callees:
            if callee not in numbers:
                numbers[callee] = len(functions)
                functions.append(callee)
        digest.update(repr((text, [numbers[callee] for callee in callees])).encode())
    return digest.hexdigest()


def _describe_function(function: Any) -> tuple[str, list[Any]]:
    """A text that differs if its compiled code could, and the functions that it calls."""
    code = function.__code__
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    closure = dict(zip(code.co_freevars, cells, strict=True))
    own = (code, function.__defaults__, tuple((function.__kwdefaults__ or {}).items()))
    scopes = (function.__globals__, closure)
    # Reading the instructions is slow. It is needed only to find what is taken from a module, or
    # if an attribute happens to have the name of a global that no kernel could use.
    try:
        return _describe_all((own, *_named_values(code, *scopes)))
    except Unhashable:
        return _describe_all((own, *_loaded_values(code, *scopes)))


def _describe_all(values: tuple[object, ...]) -> tuple[str, list[Any]]:
    callees: list[Any] = []
    return _describe(values, callees), callees


def _named_values(code: CodeType, *scopes: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    """Every variable from outside that the code could be reading."""
    for part in _with_nested(code):
        for name in (*part.co_names, *part.co_freevars):
            yield from ((name, scope[name]) for scope in scopes if name in scope)


def _loaded_values(
    code: CodeType, module: Mapping[str, object], closure: Mapping[str, object]
) -> list[tuple[str, object]]:
    """The variables that the code really reads, with `package.module.name` followed to its end."""
    scopes = {"LOAD_GLOBAL": module, "LOAD_DEREF": closure}
    values: list[tuple[str, object]] = []
    for part in _with_nested(code):
        last: object = None
        for step in dis.get_instructions(part):
            name = step.argval
            if step.opname in scopes and name in scopes[step.opname]:
                values.append((name, last := scopes[step.opname][name]))
            elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and _is_own_module(last):
                values[-1] = (name, last := getattr(last, name, None))
            elif step.opname != "EXTENDED_ARG":
                last = None
    return values


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)


def _describe(value: Any, callees: list[Any]) -> str:
    """A value as text. Functions to be compiled are added to `callees` instead."""
    if type(value) in _LITERALS:
        return repr(value)
    if isinstance(value, tuple):
        items = ",".join([_describe(item, callees) for item in value])
        return f"{getattr(value, '_fields', '')}({items})"
    if is_jitted(value):
        callees.append(value.py_func)
        return f"jit {value.targetoptions} {value.locals}"
    if callable(value) and getattr(value, _IS_KERNEL, False):
        callees.append(value)
        return "kernel"
    if isinstance(value, CodeType):
        names = (value.co_names, value.co_varnames, value.co_freevars, value.co_cellvars)
        counts = (value.co_argcount, value.co_kwonlyargcount, value.co_flags)
        body = (value.co_code, value.co_exceptiontable, _describe(_constants(value), callees))
        return repr((value.co_qualname, names, counts, body))
    if isinstance(value, frozenset):
        return repr(sorted(_describe(item, callees) for item in value))
    if isinstance(value, np.ndarray | np.generic):
        return f"{value.dtype!r} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, np.dtype | np.ufunc | numba.types.Type):
        return repr(value)
    if isinstance(value, Enum):
        return f"{_describe(type(value), callees)}.{value.name}"
    return _describe_named(value, callees)


def _constants(code: CodeType) -> tuple[object, ...]:
    """The code's constants without its docstring, so that rewording it costs no compile.

    A docstring is the first constant. It is kept if an instruction also loads it as a value.
    """
    instructions = zip(code.co_code[::2], code.co_code[1::2], strict=True)
    if any(argument == 0 and opcode in dis.hasconst for opcode, argument in instructions):
        return code.co_consts
    return code.co_consts[1:]


def _describe_named(value: Any, callees: list[Any]) -> str:
    """A module, a class or a library's function."""
    if isinstance(value, ModuleType) and not _is_own_module(value):
        return f"module {value.__name__}"
    if isinstance(value, type) and issubclass(value, Enum):
        members = tuple((name, member.value) for name, member in value.__members__.items())
        return f"enum {issubclass(value, int)} {_describe(members, callees)}"
    if isinstance(value, type) and hasattr(value, "_field_defaults"):
        named: Any = value
        return f"tuple {named._fields} {_describe(tuple(named._field_defaults.items()), callees)}"
    if hasattr(value, "__qualname__") and _is_library(getattr(value, "__module__", None)):
        return f"{value.__module__}.{value.__qualname__}"
    raise Unhashable(f"a kernel reads {value!r:.100}")


def _is_own_module(value: object) -> bool:
    return isinstance(value, ModuleType) and not _is_library(value.__name__)


def _is_library(module: str | None) -> bool:
    return module is not None and module.partition(".")[0] in _LIBRARIES
