"""What a driver can do to a car."""

from typing import NamedTuple


class Controls(NamedTuple):
    """The inputs for one tick. A value past its range acts as the end of the range."""

    throttle: float = 0.0
    """-1..1; negative reverses."""
    brake: float = 0.0
    """0..1."""
    handbrake: float = 0.0
    """0..1."""
    steer: float = 0.0
    """-1..1; +1 is right, as on a stick."""
    air_roll: float = 0.0
    """-1..1; +1 rolls to the right (the left side rises)."""
    air_pitch: float = 0.0
    """-1..1; +1 lowers the nose."""
    air_yaw: float = 0.0
    """-1..1; +1 turns left."""


LOWEST = Controls(-1.0, 0.0, 0.0, -1.0, -1.0, -1.0, -1.0)
"""The low end of each control's range. The high end is always 1."""


NAMES = Controls._fields
"""Every control, in the order of a row of inputs. Files store the names, and never this order."""
