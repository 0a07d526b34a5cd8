"""A compiled driver's state: one record, so that a snapshot is a copy of its bytes."""

from typing import Any

import numpy as np

from carsim.compiler import Records
from carsim.drivers.driver import check_snapshot


class Memory:
    def __init__(self, layout: np.dtype[Any]) -> None:
        self._state: Records = np.zeros(1, layout)

    def snapshot(self) -> bytes:
        return bytes(self._state.view(np.uint8).data)

    def restore(self, snapshot: bytes) -> None:
        check_snapshot(snapshot, self._state.nbytes)
        self._state.view(np.uint8)[:] = np.frombuffer(snapshot, np.uint8)
