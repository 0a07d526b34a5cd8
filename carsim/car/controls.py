"""The driver's inputs: pedals, steering, air control, boost and jump."""

from collections.abc import Iterable
from typing import Any, NamedTuple, NoReturn, Self

_new = tuple.__new__


class _Seven(NamedTuple):
    throttle: float = 0.0
    brake: float = 0.0
    handbrake: float = 0.0
    steer: float = 0.0
    air_roll: float = 0.0
    air_pitch: float = 0.0
    air_yaw: float = 0.0


class Controls(_Seven):
    """The inputs for one tick. Values are clamped to their range.

    throttle: -1..1; negative reverses.
    brake, handbrake: 0..1.
    steer: -1..1; +1 is right, as on a stick.
    air_roll: -1..1; +1 rolls to the right (the left side rises).
    air_pitch: -1..1; +1 lowers the nose.
    air_yaw: -1..1; +1 turns left.
    boost, jump: 0..1.

    As a tuple it holds only the first seven controls. `row` holds all nine.
    """

    extra: tuple[float, float] = (0.0, 0.0)
    """The controls that are not in the tuple."""

    def __new__(
        cls,
        throttle: float = 0.0,
        brake: float = 0.0,
        handbrake: float = 0.0,
        steer: float = 0.0,
        air_roll: float = 0.0,
        air_pitch: float = 0.0,
        air_yaw: float = 0.0,
        *,
        boost: float = 0.0,
        jump: float = 0.0,
    ) -> Self:
        self = _new(cls, (throttle, brake, handbrake, steer, air_roll, air_pitch, air_yaw))
        if boost != 0.0 or jump != 0.0:
            self.__dict__["extra"] = (boost, jump)
        return self

    @property
    def boost(self) -> float:
        return self.extra[0]

    @property
    def jump(self) -> float:
        return self.extra[1]

    @property
    def row(self) -> tuple[float, ...]:
        """A value for each of NAMES."""
        return (*self, *self.extra)

    @classmethod
    def _make(cls, iterable: Iterable[Any]) -> Self:  # type: ignore[override]
        """Takes the first seven values, or a whole `row`."""
        values = iterable.row if isinstance(iterable, Controls) else tuple(iterable)
        if len(values) not in (len(cls._fields), len(NAMES)):
            raise TypeError(
                f"Expected {len(cls._fields)} or {len(NAMES)} values, got {len(values)}"
            )
        self = _new(cls, values[: len(cls._fields)])
        if any(values[len(cls._fields) :]):
            self.__dict__["extra"] = values[len(cls._fields) :]
        return self

    def _asdict(self) -> dict[str, float]:
        """The first seven controls, and any other that is not 0."""
        pairs = zip(NAMES, self.row, strict=True)
        return {name: value for name, value in pairs if value or name in self._fields}

    def _replace(self, **changes: float) -> Self:
        if unknown := changes.keys() - NAMES:
            raise ValueError(f"Got unexpected field names: {sorted(unknown)}")
        return type(self)(**self._asdict() | changes)

    __replace__ = _replace

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"Controls cannot change. Use _replace({name}=...) for a copy.")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, tuple):
            return NotImplemented  # let the other object compare, as pytest.approx does
        return tuple.__eq__(self, other) and self.extra == getattr(other, "extra", (0, 0))

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__

    def __repr__(self) -> str:
        return f"Controls({', '.join(f'{k}={v!r}' for k, v in self._asdict().items())})"


NAMES = (*Controls._fields, "boost", "jump")
"""Every control, in the order of `state.Inputs`. Files store the names, and never this order."""
LOWEST = Controls(-1.0, 0.0, 0.0, -1.0, -1.0, -1.0, -1.0)
"""The low end of each control's range. The high end is always 1."""
