"""What a fit aims for, and what it may change."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from carsim.car.parameters import PARAMETERS
from carsim.car.tune import Tune
from carsim.errors import InputError
from carsim.lab import ranges
from carsim.lab.catalogue import find_metric
from carsim.lab.manoeuvre import Reading
from carsim.lab.measurement import Metric
from carsim.lab.scenario import USUAL, Scenario
from carsim.parameters import Curve, Value, number_of

TOLERANCE = 0.05
MAX_KEYS = 16
MAX_TARGET = 1e6
_PER_WHEEL_ONLY: tuple[str, ...] = ("tire.", "brakes.front_share")
_HOLD_ONLY = ("drift.hop_mps", "drift.tightness", "drift.least_steer", "drift.most_steer")
_AVERAGED_ONLY = ("grip.gripping", "grip.sliding", "grip.let_go", "grip.bias", "grip.traction")
_REPLACED_BY_CURVE = {
    "steering.radius_curve": ("steering.lock_deg", "steering.cornering_mps2"),
    "drivetrain.acceleration_curve": (
        "drivetrain.power_wpkg",
        "drivetrain.shift_s",
        "drivetrain.torque_peak",
    ),
}
FACTORS = (0.25, 4.0)
"""The usual range of the factor on a curve."""
NO_NUMBER_ERROR = 20.0
"""A metric without a number is as wrong as any can be."""
HELD_WEIGHT = 2.0


@dataclass(frozen=True)
class Target:
    metric: Metric
    value: float
    tolerance: float = TOLERANCE
    """As a share of the value."""
    is_held: bool = False
    """The base meets it, and so must the result."""
    slack: float = 0.0
    """It is also met within this much of the value."""

    def error(self, reading: Reading) -> float:
        """As a share of the target. Near 0, one step of the last printed digit is the tolerance."""
        if isinstance(reading, str):
            return NO_NUMBER_ERROR
        slack = max(self.slack, 10.0**-self.metric.decimals)
        scale = max(abs(self.value), slack / self.tolerance)
        return (reading - self.value) / scale

    def is_met(self, reading: Reading) -> bool:
        return abs(self.error(reading)) <= self.tolerance

    def residual(self, reading: Reading) -> float:
        """The error, squashed so that a target far out of reach doesn't drown out the others."""
        if isinstance(reading, str):
            return NO_NUMBER_ERROR
        weight = TOLERANCE / self.tolerance * (HELD_WEIGHT if self.is_held else 1.0)
        return min(max(weight * math.asinh(self.error(reading)), -NO_NUMBER_ERROR), NO_NUMBER_ERROR)


@dataclass(frozen=True)
class VariedKey:
    """A parameter that may change. A number is searched by its place, 0..1, within its range.

    So is a curve, whose number is a factor on all of its values.
    """

    key: str
    low: float
    high: float
    curve: Curve = ()
    """At a factor of 1."""

    @property
    def is_number(self) -> bool:
        return PARAMETERS[self.key].is_number or bool(self.curve)

    @property
    def is_whole(self) -> bool:
        return isinstance(PARAMETERS[self.key].default, int)

    @property
    def is_smooth(self) -> bool:
        return self.is_number and not self.is_whole

    def is_at_limit(self, value: Value) -> bool:
        return self.is_number and not 0.002 < self.place(value) < 0.998

    def number(self, value: Value) -> float:
        if isinstance(value, tuple):
            return sum(point[1] for point in value) / sum(point[1] for point in self.curve)
        return number_of(value)

    def place(self, value: Value) -> float:
        inside = min(max(self.number(value), self.low), self.high)
        return math.log1p((inside - self.low) / self._knee) / self._span

    def value(self, place: float) -> Value:
        """Rounded as a person would write it, so that the file holds just what was measured."""
        if not self.is_number:
            choices = ranges.choices(self.key)
            return choices[min(int(place * len(choices)), len(choices) - 1)]
        exact = self.low + self._knee * math.expm1(place * self._span)
        rounded = round(exact) if self.is_whole else float(f"{exact:.4g}")
        inside = min(max(rounded, self.low), self.high)
        if self.curve:
            allowed = PARAMETERS[self.key]
            return tuple(
                (speed, min(max(float(f"{inside * height:.6g}"), allowed.low), allowed.high))
                for speed, height in self.curve
            )
        return int(inside) if self.is_whole else inside

    def distance(self, value: Value, base: Value) -> float:
        if self.is_number:
            return self.place(value) - self.place(base)
        return 0.5 * (value != base)

    @property
    def _knee(self) -> float:
        # Most ranges reach far above their usual value, where a step matters less.
        return self.low if self.low > 0.0 else (self.high - self.low) / (10 if self.low == 0 else 1)

    @property
    def _span(self) -> float:
        return math.log1p((self.high - self.low) / self._knee)


def parse_targets(texts: Sequence[str], scenario: Scenario = USUAL) -> tuple[Target, ...]:
    """Each is METRIC=VALUE."""
    targets: dict[str, Target] = {}
    for text in texts:
        name, _, number = text.partition("=")
        metric = find_metric(name, "--target", scenario)
        try:
            value = float(number)
        except ValueError:
            value = math.nan
        if not abs(value) <= MAX_TARGET:
            raise InputError(
                f'--target: "{text:.80}" needs a number of {metric.unit} within ±{MAX_TARGET:,.0f}'
                f", as in {metric.name}=2.5."
            )
        if metric.name in targets:
            raise InputError(f'--target: "{metric.name}" is given twice. Keep one.')
        targets[metric.name] = Target(metric, value)
    if not targets:
        raise InputError("--target is missing. Say what to reach, as in --target zero_to_100_s=3.")
    return tuple(targets.values())


def parse_varied_keys(texts: Sequence[str], base: Tune) -> tuple[VariedKey, ...]:
    """Each is KEY, or KEY=LO:HI to keep it within a range. A curve's range is of its factor."""
    varied_keys: dict[str, VariedKey] = {}
    for text in texts:
        spelled, equals, given = text.partition("=")
        key = ranges.physical_key(spelled, "--vary")
        curve = _curve_to_scale(key, base)
        low, high = FACTORS if curve else (PARAMETERS[key].low, PARAMETERS[key].high)
        if equals:
            if given.count(":") != 1:
                raise InputError(f'--vary: write {key} or {key}=LOW:HIGH, not "{text:.80}".')
            first, _, last = given.partition(":")
            ends = _factors(key, first, last) if curve else ranges.ends(key, first, last, "--vary")
            low, high = sorted(ends)
            if low == high:
                raise InputError(f'--vary: "{text:.80}" leaves no room. To fix it, use --set.')
        if key in varied_keys:
            raise InputError(f'--vary: "{key}" is given twice. Keep one.')
        varied_keys[key] = VariedKey(key, low, high, curve)
    if len(varied_keys) > MAX_KEYS:
        raise InputError(
            f"--vary: {len(varied_keys)} keys, and the limit is {MAX_KEYS}. Name fewer."
        )
    return tuple(varied_keys.values())


def usual_keys(targets: Sequence[Target], tune: Tune) -> list[str]:
    """The parameters declared to move the targets, less those that this car doesn't use."""
    keys = (key for target in targets for key in target.metric.moved_by)
    return [key for key in dict.fromkeys(keys) if is_used(key, tune.values)]


def is_used(key: str, values: Mapping[str, Value]) -> bool:
    """Not if it belongs to another grip model or drift mode, or if a curve replaces it."""
    unused = _PER_WHEEL_ONLY if values["grip.model"] == "averaged" else _AVERAGED_ONLY
    unused += () if values["drift.mode"] == "hold" else _HOLD_ONLY
    ignored = [each if values[curve] else (curve,) for curve, each in _REPLACED_BY_CURVE.items()]
    return not key.startswith(sum(ignored, unused))


def _curve_to_scale(key: str, base: Tune) -> Curve:
    """Empty for a parameter that is no curve."""
    if not isinstance(curve := base.values[key], tuple):
        return ()
    if not any(height for _, height in curve):
        raise InputError(
            f'--vary: "{key}" has no values to scale. Give it a shape, as in '
            f"--set {key}=[[0,5],[25,15]]."
        )
    return curve


def _factors(key: str, low: str, high: str) -> tuple[float, float]:
    with suppress(ValueError):
        if all(0.01 <= float(end) <= 100.0 for end in (low, high)):
            return float(low), float(high)
    raise InputError(
        f"--vary: the range of a curve is two factors from 0.01 to 100, as in {key}=0.5:2."
    )
