import math
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from carsim.car.parameters import PARAMETERS
from carsim.car.tune import load_tune, presets
from carsim.lab import ranges
from carsim.lab.catalogue import GROUPS, MEASUREMENTS, METRICS, measure
from carsim.units import GRAVITY

NUMBERS = [key for key, declared in PARAMETERS.items() if declared.is_number]
TOO_GRIPPY = {"tire.static_friction": 2.5, "steering.cornering_mps2": 40}
MEASUREMENT_OF = {
    metric.name: measurement for measurement in MEASUREMENTS for metric in measurement.metrics
}


@cache
def _readings(number, car, changes):
    return MEASUREMENTS[number].attempt(load_tune(car).changed(dict(changes))).readings


def reading(name, car="arcade", changes=None):
    return _readings(MEASUREMENTS.index(MEASUREMENT_OF[name]), car, tuple((changes or {}).items()))[
        name
    ]


def digit(name):
    return 10.0 ** -METRICS[name].decimals


def test_each_metric_is_declared_once_with_unit_meaning_and_parameters():
    declared = [metric for group in GROUPS for metric in group.metrics]
    assert len(declared) == len(METRICS)
    assert all(metric.unit and metric.meaning and metric.moved_by for metric in declared)


@pytest.mark.parametrize(
    ("name", "key"),
    [(name, key) for name, m in METRICS.items() for key in m.rises_with + m.falls_with],
)
def test_a_parameter_moves_its_metric_the_declared_way(name, key):
    car = "realistic" if key.startswith("tire.") else "arcade"
    declared, usual = PARAMETERS[key], load_tune(car).number(key)
    # Another limit may bind on one side, as traction does on stronger brakes. So look both ways,
    # and then further. The first change that shows in the table decides.
    ends = (declared.low, declared.high)
    steps = [share * (end - usual) for share in (0.25, 0.9, 0.999) for end in ends]
    tried = ((step, reading(name, car, {key: usual + step})) for step in steps)
    changes = ((step, r - reading(name, car)) for step, r in tried if not isinstance(r, str))
    step, change = next(pair for pair in changes if abs(pair[1]) >= digit(name))
    assert (change * step > 0) == (key in METRICS[name].rises_with)


@pytest.mark.parametrize(
    ("name", "key"), [(name, key) for name, m in METRICS.items() for key in m.depends_on]
)
def test_a_parameter_without_a_direction_moves_its_metric(name, key):
    declared = PARAMETERS[key]
    tried = (declared.low, declared.default) if declared.is_number else ranges.choices(key)
    values = [reading(name, changes={key: value}) for value in tried]
    assert max(values) - min(values) >= digit(name)
    assert max(values) > 1.1 * min(values)


@pytest.mark.parametrize("car", presets())
def test_a_preset_lacks_a_number_only_for_what_it_cannot_do(car):
    lacking = {name for name in METRICS if isinstance(reading(name, car), str)}
    no_assists = {"drift_link_s", "air_roll_t_s", "air_pitch_t_s", "air_yaw_t_s"}
    assert lacking == (no_assists if car == "realistic" else set())


@pytest.mark.parametrize("car", presets())
def test_asphalt_corners_harder_than_dirt_and_dirt_than_ice(car):
    asphalt, dirt, ice = (reading(f"skidpad{on}_mps2", car) for on in ("", "_dirt", "_ice"))
    assert asphalt > dirt > 1.5 * ice > 0


def test_the_skidpad_finds_the_friction_of_real_tires():
    tires = {"tire.static_friction": 0.8, "tire.kinetic_share": 1.0}
    assert reading("skidpad_mps2", "realistic", tires) == approx(0.8 * GRAVITY, rel=0.08)


def test_the_stopping_distance_is_that_of_a_steady_deceleration():
    brakes_alone = dict.fromkeys(
        ("aero.drag", "drivetrain.engine_braking", "drivetrain.rolling_resistance"), 0
    )
    distance_m = reading("braking_100_m", changes={**brakes_alone, "brakes.strength_mps2": 10})
    assert distance_m == approx((100 / 3.6) ** 2 / 20, rel=0.01)


def test_k_and_t_follow_from_efficiency_and_damping():
    axis = {"air.yaw.efficiency": 3, "air.yaw.damping": 0.8}
    assert reading("air_yaw_k_dps", changes=axis) == approx(math.degrees(3 / 0.8), rel=0.001)
    assert reading("air_yaw_t_s", changes=axis) == approx(1 / 0.8, rel=0.001)


def test_every_step_up_in_pitch_inertia_drops_the_nose_less():
    rates = [reading("ramp_pitch_rate_dps", changes={"inertia.pitch": n}) for n in range(1, 9)]
    assert rates == sorted(rates, reverse=True)
    assert rates[-1] > 0


@pytest.mark.parametrize(
    ("name", "car", "changes", "why"),
    [
        ("zero_to_100_s", "arcade", {"drivetrain.top_gear_mps": 20}, "reaches only 72 km/h"),
        ("top_speed_mps", "arcade", {"drivetrain.power_wpkg": 15, "aero.drag": 0}, "still gaining"),
        ("step_slip_deg", "arcade", {"drivetrain.top_gear_mps": 20}, "does not reach 108 km/h"),
        ("step_tilt_deg", "realistic", TOO_GRIPPY, "rolls over"),
        ("skidpad_mps2", "realistic", TOO_GRIPPY, "rolls over"),
        ("patch_slip_deg", "arcade", {"steering.cornering_mps2": 5}, "never reaches the ice"),
        ("air_roll_k_dps", "arcade", {"air.roll.damping": 0}, "does not settle"),
        ("air_roll_k_dps", "stunt", {"air.roll.damping": 0}, "limit"),
        (
            "crashes_per_km",
            "arcade",
            {"drivetrain.power_wpkg": 10, "drivetrain.rolling_resistance": 0.2},
            "covers only",
        ),
    ],
)
def test_a_manoeuvre_that_is_not_completed_says_why(name, car, changes, why):
    assert why in reading(name, car, changes)


def test_a_spin_is_a_result():
    assert reading("handbrake_slip_deg", "realistic") > 170
    assert 0 < reading("drift_recovery_s", "realistic") < 5
    assert reading("patch_slip_deg", changes={"drift.control": 0, "grip.bias": 0.2}) > 90


def test_the_seed_decides_the_bumps():
    first, again, other = (measure(load_tune(), ["skidpad_bumpy_mps2"], n) for n in (1, 1, 2))
    assert first == again != other


@settings(max_examples=25)
@given(
    st.sampled_from(MEASUREMENTS),
    st.sampled_from(list(presets())),
    st.dictionaries(st.sampled_from(NUMBERS), st.sampled_from(["low", "high"]), min_size=15),
)
@pytest.mark.filterwarnings("error")
def test_an_extreme_tune_gets_a_finite_number_or_a_sentence(measurement, car, ends):
    tune = load_tune(car).changed({key: getattr(PARAMETERS[key], end) for key, end in ends.items()})
    for value in measurement.attempt(tune).readings.values():
        assert value.endswith(".") if isinstance(value, str) else math.isfinite(value)
