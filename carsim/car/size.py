"""How large a car is, and which sizes contradict each other."""

from collections.abc import Iterator, Mapping
from dataclasses import astuple, dataclass
from typing import Any

WHEEL_NAMES = ("fl", "fr", "rl", "rr")
"""The order of the wheels in every record."""


@dataclass
class Size:
    """The main dimensions. The wheel sizes and the track are those of the front axle."""

    length_m: float = 4.2
    width_m: float = 1.8
    height_m: float = 1.2
    wheelbase_m: float = 2.6
    track_m: float = 1.6
    wheel_radius_m: float = 0.34
    wheel_width_m: float = 0.26

    def as_values(self) -> dict[str, float]:
        """The dimensions by parameter key."""
        return dict(zip(SIZE_KEYS, astuple(self), strict=True))


STANDARD = Size()
SIZE_KEYS = (
    *("body.length_m", "body.width_m", "body.height_m", "body.wheelbase_m", "body.track_m"),
    *("wheels.radius_m", "wheels.width_m"),
)


def contradictions(values: Mapping[str, Any]) -> Iterator[str]:
    """Yields a message for each impossible combination of sizes in a complete tune."""

    def said(*keys: str) -> str:
        shown = [
            f'"{key}" = {values[key]:g}' for key in keys if key[:5] != "rear." or values[key] != 1
        ]
        return f"{', '.join(shown[:-1])} and {shown[-1]}"

    size = Size(*(values[key] for key in SIZE_KEYS))
    if size.wheelbase_m > size.length_m:
        keys = said("body.wheelbase_m", "body.length_m")
        yield f"{keys} put the axles outside the body. Shorten the wheelbase, or lengthen the body."
    if size.wheel_radius_m * (1 + values["rear.wheel_radius"]) > size.wheelbase_m:
        keys = said("wheels.radius_m", "rear.wheel_radius", "body.wheelbase_m")
        yield f"{keys} make the front and rear wheels overlap. Shrink them, or move them apart."
    if (
        size.wheel_width_m * max(values["rear.wheel_width"] / values["rear.track"], 1)
        > size.track_m
    ):
        keys = said("wheels.width_m", "rear.wheel_width", "rear.track", "body.track_m")
        yield f"{keys} make the left and right wheels overlap. Narrow them, or move them apart."
    if values["body.mass_height_m"] <= -size.wheel_radius_m:
        keys = said("body.mass_height_m", "wheels.radius_m")
        yield f"{keys} put the centre of mass under the ground. Raise it."
    if values["body.mass_height_m"] > 0.75 * size.height_m:
        keys = said("body.mass_height_m", "body.height_m")
        yield f"{keys} put the centre of mass above the roof. Lower it."
