"""Works out the parameters that fit a car to its 3D model: size, springs and speeds."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from carsim.car.parameters import PARAMETERS
from carsim.car.size import SIZE_KEYS
from carsim.errors import InputError
from carsim.parameters import Value, number_of

if TYPE_CHECKING:
    from carsim.meshes.car_mesh import CarMesh

_UNITS_M = {"centimetres": 0.01, "millimetres": 0.001, "inches": 0.0254, "100 m": 100.0}
_USUAL_LENGTH_M = (2.5, 13.0)
_SPEEDS = ("drivetrain.first_gear_mps", "drivetrain.top_gear_mps", "drivetrain.power_wpkg")
_TOY = 0.45
"""A car shorter than this share of its base's length also gets lower speeds."""


@dataclass(frozen=True)
class Sizing:
    values: dict[str, Value]
    warning: str
    """A warning about the model's units, or an empty string."""


def sizing(
    mesh: "CarMesh", path: Path, base: Mapping[str, Value], length_m: float | None = None
) -> Sizing:
    """Sizes a car for a mesh.

    Without `length_m`, the mesh is assumed to be in metres if that gives an allowed length.
    """
    measures = (mesh.length, mesh.width, mesh.height, mesh.wheelbase, mesh.tracks[0])
    sizes = dict(
        zip(SIZE_KEYS, (*measures, mesh.wheel_radii[0], mesh.wheel_widths[0]), strict=True)
    )
    scale, warning = _scale(mesh.length, path, number_of(base["body.length_m"]), length_m)
    values = {key: _allowed(key, size * scale) for key, size in sizes.items()}
    rears = (mesh.tracks, mesh.wheel_radii, mesh.wheel_widths)
    for name, (front, rear) in zip(("track", "wheel_radius", "wheel_width"), rears, strict=True):
        values[f"rear.{name}"] = _allowed(f"rear.{name}", rear / front)
    _part_the_wheels(values)
    return Sizing({**values, **_to_suit(values, base)}, warning)


def _scale(length: float, path: Path, base_m: float, wanted_m: float | None) -> tuple[float, str]:
    allowed = PARAMETERS["body.length_m"]
    if wanted_m is not None:
        if allowed.parse(wanted_m) is None:
            raise InputError(f"--length: must be {allowed.rule}, not {wanted_m:g}.")
        return wanted_m / length, ""
    if allowed.parse(length) is not None:
        return 1.0, ""
    shortest, longest = _USUAL_LENGTH_M
    unit = next((name for name, m in _UNITS_M.items() if shortest <= length * m <= longest), None)
    scale = _UNITS_M[unit] if unit else base_m / length
    return scale, (
        f"{path}: it is {length:.4g} units long, so it is not in metres. It was scaled to "
        f"{length * scale:.3g} m long{f', as if its unit were {unit}' if unit else ''}. "
        "To choose its length, use `carsim import car` with --length."
    )


def _part_the_wheels(values: dict[str, float]) -> None:
    """Shrinks wheels that overlap because of rounding, the allowed ranges or the model itself."""
    values["body.wheelbase_m"] = min(values["body.wheelbase_m"], values["body.length_m"])
    room_m = {
        "wheels.radius_m": values["body.wheelbase_m"] / (1 + values["rear.wheel_radius"]),
        "wheels.width_m": values["body.track_m"]
        / max(values["rear.wheel_width"] / values["rear.track"], 1),
    }
    for key, most_m in room_m.items():
        values[key] = min(values[key], _allowed(key, 0.99 * most_m))


def _to_suit(values: Mapping[str, float], base: Mapping[str, Value]) -> dict[str, float]:
    """Scales springs, mass and speeds to suit the size.

    As in a scale model, times grow with the square root of the size. The car then sags and leans in
    the same proportions as its base.
    """

    def ratio(key: str) -> float:
        return values[key] / number_of(base[key])

    # A narrow car gets short springs, or it would stand too high to take a corner.
    size = min(ratio("wheels.radius_m"), ratio("body.track_m"))
    factors = {
        "suspension.travel_m": size,
        "suspension.frequency_hz": 1 / math.sqrt(size),
        "body.mass_kg": math.prod(map(ratio, SIZE_KEYS[:3])),
        "body.mass_height_m": min(ratio("wheels.radius_m"), ratio("body.height_m")),
    }
    if ratio("body.length_m") < _TOY:
        factors |= dict.fromkeys(_SPEEDS, math.sqrt(ratio("body.length_m")))
    return {key: _allowed(key, number_of(base[key]) * factor) for key, factor in factors.items()}


def _allowed(key: str, value: float) -> float:
    return min(max(float(f"{value:.4g}"), PARAMETERS[key].low), PARAMETERS[key].high)
