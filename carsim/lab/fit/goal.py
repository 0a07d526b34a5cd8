"""What a fit aims for, and what it may change."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from carsim.car.parameters import PARAMETERS
from carsim.car.tune import Tune
from carsim.errors import InputError
from carsim.lab import ranges
from carsim.lab.catalogue import find_metric
from carsim.lab.manoeuvre import Reading
from carsim.lab.measurement import Metric
from carsim.parameters import Value, number_of

TOLERANCE = 0.05
MAX_KEYS = 16
MAX_TARGET = 1e6
_AVERAGED_ONLY = ("grip.gripping", "grip.sliding", "grip.let_go", "grip.bias", "grip.traction")
NO_NUMBER_ERROR = 20.0
"""A metric without a number is as wrong as any can be."""


@dataclass(frozen=True)
class Target:
    metric: Metric
    value: float

    def error(self, reading: Reading) -> float:
        """As a share of the target. Near 0, one step of the last printed digit counts as 5%."""
        if isinstance(reading, str):
            return NO_NUMBER_ERROR
        scale = max(abs(self.value), 10.0**-self.metric.decimals / TOLERANCE)
        return (reading - self.value) / scale

    def is_met(self, reading: Reading) -> bool:
        return abs(self.error(reading)) <= TOLERANCE


@dataclass(frozen=True)
class VariedKey:
    """A parameter that may change. A number is searched by its place, 0..1, within its range."""

    key: str
    low: float
    high: float

    @property
    def is_number(self) -> bool:
        return PARAMETERS[self.key].is_number

    @property
    def is_whole(self) -> bool:
        return isinstance(PARAMETERS[self.key].default, int)

    def place(self, value: float) -> float:
        inside = min(max(value, self.low), self.high)
        return math.log1p((inside - self.low) / self._knee) / self._span

    def value(self, place: float) -> float:
        """Rounded as a person would write it, so that the file holds just what was measured."""
        exact = self.low + self._knee * math.expm1(place * self._span)
        rounded = round(exact) if self.is_whole else float(f"{exact:.4g}")
        inside = min(max(rounded, self.low), self.high)
        return int(inside) if self.is_whole else inside

    def distance(self, value: Value, base: Value) -> float:
        if self.is_number:
            return self.place(number_of(value)) - self.place(number_of(base))
        return 0.5 * (value != base)

    @property
    def _knee(self) -> float:
        # Most ranges reach far above their usual value, where a step matters less.
        return self.low if self.low > 0.0 else (self.high - self.low) / (10 if self.low == 0 else 1)

    @property
    def _span(self) -> float:
        return math.log1p((self.high - self.low) / self._knee)


def parse_targets(texts: Sequence[str]) -> tuple[Target, ...]:
    """Each is METRIC=VALUE."""
    targets: dict[str, Target] = {}
    for text in texts:
        name, _, number = text.partition("=")
        metric = find_metric(name, "--target")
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


def parse_varied_keys(texts: Sequence[str]) -> tuple[VariedKey, ...]:
    """Each is KEY, or KEY=LO:HI to keep it within a range."""
    varied_keys: dict[str, VariedKey] = {}
    for text in texts:
        spelled, equals, given = text.partition("=")
        key = ranges.physical_key(spelled, "--vary")
        low, high = PARAMETERS[key].low, PARAMETERS[key].high
        if equals:
            if given.count(":") != 1:
                raise InputError(f'--vary: write {key} or {key}=LOW:HIGH, not "{text:.80}".')
            first, _, last = given.partition(":")
            low, high = sorted(ranges.ends(key, first, last, "--vary"))
            if low == high:
                raise InputError(f'--vary: "{text:.80}" leaves no room. To fix it, use --set.')
        if key in varied_keys:
            raise InputError(f'--vary: "{key}" is given twice. Keep one.')
        varied_keys[key] = VariedKey(key, low, high)
    if len(varied_keys) > MAX_KEYS:
        raise InputError(
            f"--vary: {len(varied_keys)} keys, and the limit is {MAX_KEYS}. Name fewer."
        )
    return tuple(varied_keys.values())


def usual_keys(targets: Sequence[Target], tune: Tune) -> list[str]:
    """The parameters that are declared to move the targets, less the other grip model's."""
    unused = "tire." if tune.values["grip.model"] == "averaged" else _AVERAGED_ONLY
    keys = (key for target in targets for key in target.metric.moved_by)
    return [key for key in dict.fromkeys(keys) if not key.startswith(unused)]
