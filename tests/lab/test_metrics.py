import json
import math
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from carsim.car.parameters import PARAMETERS
from carsim.car.size import contradictions
from carsim.car.tune import load_tune, presets
from carsim.lab import ranges
from carsim.lab.catalogue import GROUPS, MEASUREMENTS, METRICS, SECTIONS, measure
from carsim.lab.manoeuvre import COASTING
from carsim.lab.worlds import kept_worlds
from carsim.units import GRAVITY
from tests.drivers.figures import PRESETS
from tests.sim.sizes import sized

NUMBERS = [key for key, declared in PARAMETERS.items() if declared.is_number]
TOO_GRIPPY = {"tire.static_friction": 2.5, "steering.cornering_mps2": 40}
MOVES = {
    **{"boost.strength_mps2": 15, "boost.top_speed_mps": 80},
    **{"jump.speed_mps": 4, "jump.hold_mps2": 12, "jump.double_mps": 3},
    **{"drift.mode": "hold", "drift.level3.after_s": 5, "drivetrain.top_gear_mps": 25},
    **{"drift.level1.after_s": 1, "drift.level2.after_s": 3},
}
OF_MOVES = {m.name for group in SECTIONS["Arcade moves"] for m in group.metrics}
RELEASED = json.loads(Path(__file__).with_name("released_metrics.json").read_text("utf-8"))
CHANCE = {"crashes_per_km": 0.3}
"""One crash more or fewer in a trip of 8 km says nothing about a tune."""
MEASUREMENT_OF = {
    metric.name: measurement for measurement in MEASUREMENTS for metric in measurement.metrics
}


@pytest.fixture(scope="module", autouse=True)
def _worlds():
    with kept_worlds():
        yield


@cache
def _readings(number, car, changes):
    return MEASUREMENTS[number].attempt(load_tune(car).changed(dict(changes))).readings


def reading(name, car="arcade", changes=None):
    if problem := next(contradictions(load_tune(car).values | (changes or {})), None):
        return problem
    number = MEASUREMENTS.index(MEASUREMENT_OF[name])
    return _readings(number, car, tuple((changes or {}).items()))[name]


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
    base = MOVES if name in OF_MOVES else {}
    declared, usual = PARAMETERS[key], load_tune(car).changed(base).number(key)
    # Another limit may bind on one side, as traction does on stronger brakes. So look both ways,
    # and then further. The first change that shows in the table decides.
    ends = (declared.low, declared.high)
    steps = [share * (end - usual) for share in (0.25, 0.9, 0.999) for end in ends]
    tried = ((step, reading(name, car, base | {key: usual + step})) for step in steps)
    changes = ((step, r - reading(name, car, base)) for step, r in tried if not isinstance(r, str))
    step, change = next(pair for pair in changes if abs(pair[1]) >= CHANCE.get(name, digit(name)))
    assert (change * step > 0) == (key in METRICS[name].rises_with)


@pytest.mark.parametrize(
    ("name", "key"), [(name, key) for name, m in METRICS.items() for key in m.depends_on]
)
def test_a_parameter_without_a_direction_moves_its_metric(name, key):
    declared = PARAMETERS[key]
    tried = (declared.low, declared.default) if declared.is_number else ranges.choices(key)
    tried = ((), ((0, 3), (30, 60))) if declared.is_curve else tried
    values = [reading(name, changes={key: value}) for value in tried]
    assert max(values) - min(values) >= digit(name)
    assert max(values) > 1.1 * min(values)


@pytest.mark.parametrize("car", presets())
def test_a_preset_lacks_a_number_only_for_what_it_cannot_do(car):
    lacking = {name for name in METRICS if isinstance(reading(name, car), str)}
    no_assists = {"drift_link_s", "air_roll_t_s", "air_pitch_t_s", "air_yaw_t_s"}
    if car in PRESETS:
        assert lacking == OF_MOVES | (no_assists if car == "realistic" else set())
    for name in lacking - no_assists:
        assert "has no" in reading(name, car), name


@pytest.mark.parametrize("car", RELEASED)
def test_a_released_preset_keeps_its_numbers(car):
    found = {name: reading(name, car) for name in RELEASED[car]}
    numbers = {name: r for name, r in found.items() if not isinstance(r, str)}
    pinned = {name: number for name, number in RELEASED[car].items() if number is not None}
    # The last of its climb is calculated, where it used to be driven.
    assert numbers.pop("top_speed_mps") == approx(pinned.pop("top_speed_mps"), rel=2e-5)
    assert numbers == approx(pinned, rel=1e-6, abs=1e-6)


@pytest.mark.parametrize("size", ["toy", "bus"])
def test_a_toy_and_a_bus_get_through_the_ramp_the_landing_and_the_pipe(size):
    names = ["ramp_pitch_deg", "landing_speed_kept", "half_pipe_turn_deg", "half_pipe_speed_kept"]
    pitch_deg, landed, turn_deg, kept = measure(sized(load_tune(), size), names).values()
    assert (-15 < pitch_deg < 0, landed > 0.9, turn_deg > 170, kept > 0.8) == (True,) * 4


@pytest.mark.parametrize("gravity", [0.5, 3.0])
def test_a_cars_own_gravity_changes_neither_its_speed_off_the_ramp_nor_its_air_control(gravity):
    tune = load_tune().changed({"body.gravity_scale": gravity, "suspension.frequency_hz": 3})
    run = MEASUREMENT_OF["ramp_pitch_deg"].attempt(tune).run
    assert run["speed_mps"][(run["position"][:, 0] > 26).argmax()] == approx(20, rel=0.03)
    assert measure(tune, ["air_roll_t_s"])["air_roll_t_s"] == approx(0.25, rel=0.01)


def test_the_moves_measure_what_their_formulas_give():
    tune = load_tune().changed(MOVES | dict(COASTING) | {"boost.tank_s": 1.7})
    found = measure(tune.changed({"suspension.damping_ratio": 0.05}), OF_MOVES)
    assert (found["boost_top_speed_mps"], found["boost_tank_s"]) == approx((80, 1.7), rel=0.01)
    assert found["jump_tap_m"] < found["jump_held_m"]
    # The second kick of 3 m/s comes as the push of 0.2 s ends.
    left_m = found["jump_held_m"] - 0.2 * 4.3
    gained_m = (math.sqrt(2 * GRAVITY * left_m) + 3) ** 2 / (2 * GRAVITY) - left_m
    assert found["jump_double_m"] - found["jump_held_m"] == approx(gained_m, rel=0.05)
    assert [found[f"drift_level{n}_s"] for n in (1, 2, 3)] == approx([1, 3, 5], abs=0.02)
    assert [found[f"drift_bonus{n}_mps"] for n in (1, 2, 3)] == approx([4.5, 6.5, 9], abs=0.1)


def test_the_turning_radius_is_that_of_the_curve():
    curve = {"steering.radius_curve": ((0, 5), (25, 30)), "grip.gripping": 40}
    radii = [reading(f"radius_{kmh}_m", changes=curve) for kmh in (20, 40, 80)]
    assert radii == approx([5 + kmh / 3.6 for kmh in (20, 40, 80)], rel=0.03)


def test_more_lock_shows_a_loss_of_turn_that_the_skidpad_hides():
    lets_go = {"grip.let_go_mps": 1.2, "grip.sliding": 0.3, "drift.control": 0, "grip.bias": -0.2}
    assert reading("more_lock_ratio") == approx(1 / 0.8, rel=0.02)
    assert reading("more_lock_ratio", changes=lets_go) < 0.7
    assert reading("skidpad_mps2", changes=lets_go) > 9


@pytest.mark.parametrize("car", PRESETS)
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
        ("top_speed_mps", "arcade", {"drivetrain.power_wpkg": 15, "aero.drag": 0}, "still gaining"),
        ("boost_tank_s", "arcade", {}, "no boost"),
        ("jump_double_m", "arcade", {"jump.speed_mps": 3}, "no double jump"),
        ("drift_level3_s", "arcade", {"drift.mode": "hold"}, "no level 3"),
        ("drift_level1_s", "kart", {"drift.charge_from_mps": 60}, "does not reach level 1"),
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
    tune = load_tune(car)
    for key, end in ends.items():
        change = {key: getattr(PARAMETERS[key], end)}
        tune = tune if any(contradictions(tune.values | change)) else tune.changed(change)
    for value in measurement.attempt(tune).readings.values():
        assert value.endswith(".") if isinstance(value, str) else math.isfinite(value)
