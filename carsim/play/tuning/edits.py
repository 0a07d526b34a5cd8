"""Undo and redo for a set of values."""

from collections import deque
from collections.abc import Mapping

from carsim.parameters import Value

MAX_STEPS = 1000

Values = Mapping[str, Value]


class Edits:
    """A step holds only what it changed, and is whatever happened between two `settle` calls."""

    def __init__(self, values: Values) -> None:
        self._settled = values
        self._done: deque[Values] = deque(maxlen=MAX_STEPS)
        self._undone: deque[Values] = deque()

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def settle(self, values: Values) -> None:
        """Ends a step, if anything changed."""
        if step := differences(self._settled, values):
            self._done.append(step)
            self._undone.clear()
        self._settled = values

    def pass_over(self, values: Values) -> None:
        """Takes up a change that is not to be undone."""
        self._settled = values

    def undo(self, values: Values) -> Values:
        """The changes that take the last step back. The caller applies them."""
        return self._move(values, self._done, self._undone)

    def redo(self, values: Values) -> Values:
        return self._move(values, self._undone, self._done)

    def _move(self, values: Values, source: deque[Values], target: deque[Values]) -> Values:
        self.settle(values)
        if not source:
            return {}
        step = source.pop()
        target.append({key: values[key] for key in step})
        self._settled = {**values, **step}
        return step


def differences(values: Values, other: Values) -> dict[str, Value]:
    """Those of `values` that `other` has otherwise."""
    return {key: value for key, value in values.items() if value != other[key]}
