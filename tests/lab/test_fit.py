from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from carsim import InputError
from carsim.car.parameters import PARAMETERS
from carsim.car.tune import load_tune
from carsim.lab.catalogue import measure, measure_changed
from carsim.lab.fit.goal import parse_targets, parse_varied_keys, usual_keys
from carsim.lab.fit.search import Search
from carsim.lab.worlds import kept_worlds

NUMBERS = [key for key, declared in PARAMETERS.items() if declared.is_number]


@kept_worlds()
def fitted(targets, keys, trials, changes=None):
    base = load_tune().changed(changes or {})
    search = Search(
        base,
        parse_targets(targets),
        parse_varied_keys(keys, base),
        partial(measure_changed, base, seed=0),
    )
    best = search.run(trials)
    assert len(search.tried) <= trials
    return best


@given(st.sampled_from(NUMBERS), st.floats(0, 1))
def test_every_place_is_a_valid_value_that_leads_back_to_it(key, place):
    (varied,) = parse_varied_keys([key], load_tune())
    value = varied.value(place)
    assert PARAMETERS[key].parse(value) == value
    assert varied.place(value) == approx(place, abs=0.2 if varied.is_whole else 0.002)


def test_it_recovers_the_metrics_of_a_tune_that_it_was_not_shown():
    hidden = {"grip.gripping": 7.5, "steering.cornering_mps2": 16, "inertia.yaw": 1.8}
    names = ["step_rise_s", "step_radius_m", "step_slip_deg"]
    wanted = measure(load_tune().changed(hidden), names)
    usual = measure(load_tune(), names)
    assert all(usual[name] != approx(wanted[name], rel=0.15) for name in names)
    best = fitted([f"{name}={value}" for name, value in wanted.items()], list(hidden), 80)
    assert measure(load_tune().changed(best.changes), names) == approx(wanted, rel=0.05)


def test_what_does_not_help_stays_at_the_base_and_a_second_search_agrees():
    keys = ["brakes.strength_mps2", "drift.kick", "inertia.gyroscopic"]
    best, again = (fitted(["braking_100_m=35"], keys, 30) for _ in range(2))
    assert best.readings["braking_100_m"] == approx(35, rel=0.01)
    assert (best.changes["drift.kick"], best.changes["inertia.gyroscopic"]) == (3.5, False)
    assert again.changes == best.changes


def test_a_target_out_of_reach_does_not_spoil_the_others():
    keys = ["brakes.strength_mps2=5:12", "steering.frequency_hz"]
    best = fitted(["braking_100_m=1", "release_s=0.3"], keys, 50)
    assert best.changes["brakes.strength_mps2"] == approx(12, rel=0.02)
    assert best.readings["release_s"] == approx(0.3, rel=0.05)


def test_it_scales_a_curve_as_a_whole():
    key = "steering.radius_curve"
    best = fitted(["radius_40_m=15"], [key], 20, {key: [[0, 4], [20, 14]]})
    (_, slow), (speed, fast) = best.changes[key]
    assert best.readings["radius_40_m"] == approx(15, rel=0.01)
    assert (speed, fast / slow) == approx((20, 3.5))


@pytest.mark.parametrize(
    ("text", "said"),
    [("drivetrain.acceleration_curve", "no values"), ("steering.radius_curve=0:2", "factors")],
)
def test_a_curve_that_cannot_be_scaled_is_refused(text, said):
    with pytest.raises(InputError, match=said):
        parse_varied_keys([text], load_tune().changed({"steering.radius_curve": [[0, 4]]}))


def test_it_steers_clear_of_sizes_that_contradict_each_other():
    best = fitted(["radius_20_m=6"], ["body.wheelbase_m"], 25)
    assert best.readings["radius_20_m"] == approx(6, rel=0.02)


def test_it_searches_choices_too():
    assert fitted(["split_yaw_deg=12"], ["grip.model"], 20).changes == {"grip.model": "per_wheel"}


def test_by_default_it_varies_what_moves_the_targets_in_this_grip_model():
    targets = parse_targets(["braking_100_m=30"])
    assert usual_keys(targets, load_tune()) == ["brakes.strength_mps2", "grip.traction_mps2"]
    assert usual_keys(targets, load_tune("realistic"))[1:] == ["tire.static_friction"]
    targets = parse_targets(["radius_40_m=9"])
    assert usual_keys(targets, load_tune()) == ["steering.cornering_mps2"]
    assert usual_keys(targets, load_tune("kart")) == ["steering.radius_curve"]
