"""Where and how a car begins."""

from dataclasses import dataclass

Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Start:
    """By default the car stands settled on the gym's first spawn."""

    spawn: str | None = None
    at: Triple | None = None
    """The centre of mass, in place of a spawn."""
    rpy: Triple | None = None
    """Roll, pitch and yaw in degrees."""
    velocity: Triple | None = None
    """In the world's frame, m/s. The wheels roll at that speed, in the matching gear."""
    spin: Triple | None = None
    """About the car's axes, deg/s."""

    def __post_init__(self) -> None:
        # A list or an array could change later, and an array has no truth value.
        for name in ("at", "rpy", "velocity", "spin"):
            value = getattr(self, name)
            value = value.tolist() if hasattr(value, "tolist") else value
            if isinstance(value, list):
                object.__setattr__(self, name, tuple(value))
