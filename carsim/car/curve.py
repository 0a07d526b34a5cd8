"""A curve in a packed tune: its points, and then rows whose speed is negative."""

from carsim.compiler import kernel
from carsim.parameters import Curve


@kernel
def has_points(curve: Curve) -> bool:
    return curve[0][0] >= 0.0


@kernel
def value_at(curve: Curve, speed_mps: float) -> float:
    """Straight lines between the points, and level beyond the first and the last."""
    value = curve[0][1]
    for index in range(1, len(curve)):
        from_mps, to_mps = curve[index - 1][0], curve[index][0]
        if to_mps < 0.0 or speed_mps <= from_mps:
            break
        share = min((speed_mps - from_mps) / (to_mps - from_mps), 1.0)
        value += (curve[index][1] - value) * share
    return value
