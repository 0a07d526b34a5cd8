"""The values that a what-if fans a parameter out into, for one car."""

from dataclasses import replace

from carsim.car.parameters import PARAMETERS
from carsim.car.size import contradictions
from carsim.car.tune import Tune
from carsim.parameters import Value, in_short
from carsim.play.tuning.curves import curve_of, scaled
from carsim.play.what_if import fanned

CURVE_FACTORS = (0.5, 0.75, 1.0, 1.5, 2.0)
_HALVINGS = 16


def fan_of(key: str, tune: Tune) -> dict[Value, str]:
    """Each value, and how to write it. A curve is scaled, and a size fits the car's others."""
    declared = PARAMETERS[key]
    if declared.is_curve:
        curve = curve_of(key, tune)
        return {scaled(declared, curve, factor): f"× {factor:g}" for factor in CURVE_FACTORS}
    if declared.is_number:
        low, high = (_furthest(key, tune, end) for end in (declared.low, declared.high))
        declared = replace(declared, low=low, high=high)
    return {value: in_short(value) for value in fanned(declared) if _fits(key, tune, value)}


def _fits(key: str, tune: Tune, value: Value) -> bool:
    return not any(contradictions({**tune.values, key: value}))


def _furthest(key: str, tune: Tune, end: float) -> float:
    """The value nearest to this end of the range that contradicts no other size."""
    if _fits(key, tune, end):
        return end
    good, bad = tune.number(key), end
    for _ in range(_HALVINGS):
        middle = float(f"{(good + bad) / 2:.3g}")
        good, bad = (middle, bad) if _fits(key, tune, middle) else (good, middle)
    return good
