"""Reads a curve in a packed tune. Unused rows come after its points and have a negative speed."""

from carsim.compiler import kernel
from carsim.parameters import Curve


@kernel
def has_points(curve: Curve) -> bool:
    return curve[0][0] >= 0.0


@kernel
def value_at(curve: Curve, speed_mps: float) -> float:
    """Interpolates linearly between the points. The value is constant outside them."""
    value = curve[0][1]
    for index in range(1, len(curve)):
        from_mps, to_mps = curve[index - 1][0], curve[index][0]
        if to_mps < 0.0 or speed_mps <= from_mps:
            break
        share = min((speed_mps - from_mps) / (to_mps - from_mps), 1.0)
        value += (curve[index][1] - value) * share
    return value
