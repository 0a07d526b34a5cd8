"""Which parameters a log can show, and so which a match may change."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from carsim.car.controls import NAMES
from carsim.car.parameters import PARAMETERS
from carsim.car.tune import Tune
from carsim.lab import ranges
from carsim.lab.fit.goal import FACTORS, VariedKey, is_used, parse_varied_keys
from carsim.lab.fit.match.drive_log import DriveLog
from carsim.parameters import Value

Values = Mapping[str, Value]

_SHOWN_BY = {
    "throttle": (
        "drivetrain.power_wpkg", "drivetrain.torque_peak", "drivetrain.acceleration_curve",
        "drivetrain.gears", "drivetrain.first_gear_mps", "drivetrain.top_gear_mps",
        "drivetrain.shift_s", "drivetrain.layout", "drivetrain.engine_braking",
        "drivetrain.rolling_resistance", "aero.drag", "grip.model", "grip.traction_mps2",
        "tire.static_friction",
    ),
    "brake": ("brakes.strength_mps2", "brakes.front_share"),
    "steer": (
        "steering.lock_deg", "steering.cornering_mps2", "steering.radius_curve",
        "steering.frequency_hz", "steering.counter_steer", "inertia.yaw", "grip.gripping",
        "grip.sliding", "grip.let_go_mps", "grip.bias", "tire.kinetic_share", "tire.peak_slip_deg",
        "tire.rear_grip", "aero.downforce", "drift.power_slide", "drift.carry", "drift.angle_deg",
        "drift.control", "drift.throttle_steer",
    ),
    "handbrake": (
        "brakes.handbrake_mps2", "drift.kick", "drift.mode", "drift.hop_mps", "drift.tightness",
        "drift.least_steer", "drift.most_steer", "boost.fade_mps2",
    ),
    "boost": (
        "boost.strength_mps2", "boost.top_speed_mps", "boost.tank_s", "boost.refill_time",
        "boost.fade_mps2",
    ),
}  # fmt: skip
"""By control. A path on level ground says little of the body, the springs or the air."""
_NEVER_TAKEN: tuple[str, ...] = (
    "air.", "sound.", "surface.", "boost.pad.", "body.style", "body.color", "body.model"
)  # fmt: skip
_SIZE = ("body.", "wheels.", "rear.")


@dataclass(frozen=True)
class MatchKeys:
    varied: tuple[VariedKey, ...]
    shaped_curves: tuple[str, ...] = ()
    """Their points move one by one. They may also be dropped, or taken from a preset."""

    @property
    def are_usual(self) -> bool:
        """False if the user has said what may change."""
        return bool(self.shaped_curves)

    @property
    def names(self) -> list[str]:
        return [*(varied.key for varied in self.varied), *self.shaped_curves]

    def taken_from(self, other: Values, base: Values) -> dict[str, Value]:
        """The base, with as much of another tune as may change."""
        values = {**base, **{key: other[key] for key in self.shaped_curves}}
        for varied in (varied for varied in self.varied if not varied.curve):
            values[varied.key] = value = other[varied.key]
            if varied.is_number and not varied.low <= varied.number(value) <= varied.high:
                values[varied.key] = varied.value(varied.place(value))
        return values

    def whole(self, preset: Values, base: Values) -> dict[str, Value]:
        """The base, with all that decides how a preset drives on the ground, even its size."""
        if not self.are_usual:
            return self.taken_from(preset, base)
        kept = _NEVER_TAKEN + (_SIZE if base["body.model"] else ())
        return {key: (base if key.startswith(kept) else preset)[key] for key in base}

    def smooth(self, values: Values) -> list[VariedKey]:
        """Those that have a slope in this tune. A curve's point is a curve of one point."""
        keys = [varied for varied in self.varied if varied.is_smooth]
        for key in self.shaped_curves:
            curve = values[key]
            assert isinstance(curve, tuple)
            keys += [VariedKey(key, *FACTORS, (point,)) for point in curve if point[1]]
        return [varied for varied in keys if is_used(varied.key, values)]

    def alternatives(self, values: Values) -> Iterator[dict[str, Value]]:
        """The tune with each other choice, and with each whole number one up and one down."""
        for varied in (varied for varied in self.varied if not varied.is_smooth):
            now, others = values[varied.key], ranges.choices(varied.key)
            if varied.is_whole:
                steps = (int(varied.number(now)) + step for step in (-1, 1))
                others = tuple(number for number in steps if varied.low <= number <= varied.high)
            yield from ({**values, varied.key: other} for other in others if other != now)


def match_keys(texts: Sequence[str], base: Tune, logs: Sequence[DriveLog]) -> MatchKeys:
    """Those given with `--vary`, or else those that the controls in the log bring out."""
    if texts:
        return MatchKeys(parse_varied_keys(texts, base))
    used = (name for n, name in enumerate(NAMES) if any(log.controls[:, n].any() for log in logs))
    keys = dict.fromkeys(key for name in ("throttle", *used) for key in _SHOWN_BY.get(name, ()))
    plain = (key for key in keys if not PARAMETERS[key].is_curve)
    return MatchKeys(
        tuple(VariedKey(key, PARAMETERS[key].low, PARAMETERS[key].high) for key in plain),
        tuple(key for key in keys if PARAMETERS[key].is_curve),
    )


def place_in(values: Values, varied: VariedKey) -> float:
    if isinstance(value := values[varied.key], tuple):
        value = tuple(point for point in value if point[0] in dict(varied.curve))
    return varied.place(value)


def moved(values: Values, places: Mapping[VariedKey, float]) -> dict[str, Value]:
    changed = dict(values)
    for varied, place in places.items():
        old, new = changed[varied.key], varied.value(place)
        if isinstance(old, tuple) and isinstance(new, tuple):
            new = tuple((dict(old) | dict(new)).items())
        changed[varied.key] = new
    return changed
