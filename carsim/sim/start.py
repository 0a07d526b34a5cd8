"""Where and how a car begins."""

from dataclasses import dataclass

Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Start:
    """By default the car starts at rest on the gym's first spawn."""

    spawn: str | None = None
    at: Triple | None = None
    """The position of the centre of mass. It replaces the spawn."""
    rpy: Triple | None = None
    """Roll, pitch and yaw in degrees."""
    velocity: Triple | None = None
    """In world space, in m/s. The wheels and the gear match that speed."""
    spin: Triple | None = None
    """Angular velocity about the car's axes, in deg/s."""

    def __post_init__(self) -> None:
        # Copy to tuples: a list or an array could change later, and an array has no truth value.
        for name in ("at", "rpy", "velocity", "spin"):
            value = getattr(self, name)
            value = value.tolist() if hasattr(value, "tolist") else value
            if isinstance(value, list):
                object.__setattr__(self, name, tuple(value))
