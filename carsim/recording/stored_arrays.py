"""The plain arrays that follow a stored gym's description."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def plain(values: ArrayLike, kind: str) -> NDArray[Any]:
    """Its bytes are what is stored. There is no copy if it is already of that kind."""
    return np.ascontiguousarray(values, kind)


def within(values: ArrayLike, low: float, high: float) -> bool:
    """NaN is never within the limit."""
    array = np.asarray(values)
    return not array.size or bool(low <= array.min() and array.max() <= high)


class ArrayReader:
    """Takes them in their order."""

    def __init__(self, data: bytes, offset: int) -> None:
        self._data, self._offset = data, offset

    def take(self, kind: str, *shape: int) -> NDArray[Any]:
        """Raises ValueError."""
        count, offset = math.prod(shape), self._offset
        self._offset += count * np.dtype(kind).itemsize
        if self._offset > len(self._data):
            raise ValueError("an array is cut short")
        return np.frombuffer(self._data, kind, count, offset).reshape(shape).copy()
