"""How large a car is."""

from dataclasses import dataclass

WHEEL_NAMES = ("fl", "fr", "rl", "rr")
"""The order of the wheels in every record."""


@dataclass(frozen=True)
class Size:
    length_m: float = 4.2
    width_m: float = 1.8
    height_m: float = 1.2
    wheelbase_m: float = 2.6
    track_m: float = 1.6
    wheel_radius_m: float = 0.34
    wheel_width_m: float = 0.26


STANDARD = Size()
