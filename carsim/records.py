"""Named types for the NumPy records that kernels work on.

    class Sphere(Struct):
        centre: Vector3
        radius_m: float

`np.zeros(3, Sphere.dtype)` holds three of them, and a kernel reads `spheres[0].radius_m`. The class
itself is never instantiated: it gives NumPy the layout, and lets mypy check each field.

A record has no padding, so its bytes can be hashed. A `bool` is
stored as the integer 0 or 1. A subclass has its bases' fields first, in one flat record.
"""

from collections.abc import Iterator
from dataclasses import fields
from typing import Annotated, Any, ClassVar, Protocol, TypeVar, get_args, get_origin, overload

import numpy as np

T = TypeVar("T", covariant=True)
S = TypeVar("S", bound=np.generic)

Array1D = np.ndarray[tuple[int], np.dtype[S]]
"""An array of numbers, as in `Array1D[np.float32]`. Unlike `NDArray`, it states its dimensions."""
Array2D = np.ndarray[tuple[int, int], np.dtype[S]]
Array3D = np.ndarray[tuple[int, int, int], np.dtype[S]]

_SCALARS = {float: "f8", int: "i8", bool: "i8"}


class Array(Protocol[T]):
    """As a field, give its length: `Annotated[Array[Wheel], 4]`."""

    @overload
    def __getitem__(self, index: int, /) -> T: ...

    @overload
    def __getitem__(self, part: slice, /) -> "Array[T]": ...

    def __setitem__(self, index: int, value: Any, /) -> None: ...

    def __iter__(self) -> Iterator[T]: ...

    def __len__(self) -> int: ...


Vector2 = Annotated[Array[float], 2]
Vector3 = Annotated[Array[float], 3]
"""Read it with `vector.load`, and write it with `vector.store`."""
Quaternion = Annotated[Array[float], 4]
"""x, y, z, w."""
Float32 = Annotated[float, np.dtype("f4")]
"""Half the size. Not for a car's state, which is stored as eight-byte parts."""


class Struct:
    dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        bases = [base.dtype for base in cls.__bases__ if hasattr(base, "dtype")]
        inherited = [(name, dtype[name]) for dtype in bases for name in dtype.names or ()]
        own = [(name, _dtype_of(kind)) for name, kind in cls.__annotations__.items()]
        cls.dtype = np.dtype(inherited + own)


def _dtype_of(kind: Any) -> np.dtype[Any]:
    if get_origin(kind) is not Annotated:
        return np.dtype(_SCALARS.get(kind) or kind.dtype)
    described, detail = get_args(kind)
    if isinstance(detail, np.dtype):  # a type, and what it is packed into
        return detail
    element = _dtype_of(get_args(described)[0])
    return np.dtype((element.base, (detail, *element.shape)))


def float_fields(kind: Any) -> np.dtype[Any]:
    """The record for a dataclass of numbers and switches. Fill it with `dataclasses.astuple`."""
    return np.dtype([(field.name, "f8") for field in fields(kind)])


def example_of(kind: Any) -> object:
    """A value of the type that an entry's parameter is annotated with."""
    origin, details = get_origin(kind), get_args(kind)
    if kind in (float, int, bool):
        return kind()
    if origin is tuple:
        return tuple(example_of(part) for part in details)
    if origin is Annotated:
        return example_of(details[0])
    if origin is Array:
        if get_origin(inner := details[0]) in (Array, Annotated):
            return np.array([example_of(inner)])
        return np.zeros(1, _dtype_of(inner))
    if origin is np.ndarray and set(shape := get_args(details[0])) == {int}:
        return np.zeros((1,) * len(shape), get_args(details[1])[0])
    raise TypeError(f"{kind} is too vague to compile for. Use Array, Array1D or the like.")
