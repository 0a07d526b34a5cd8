import pytest
from pytest import approx

from carsim import InputError
from carsim.car.tune import load_tune
from carsim.lab.catalogue import measure
from carsim.lab.fit.reach import reach


def test_it_raises_both_limits_where_either_alone_would_do_nothing():
    base, seen = load_tune(), []
    found = reach(base, "braking_100_m", 15, progress=lambda *counts: seen.append(counts))
    assert (found.met, found.message) == (True, "Reached 15.0 m.")
    assert set(found.changes) == {"brakes.strength_mps2", "grip.traction_mps2"}
    assert measure(base.changed(found.changes), ["braking_100_m"]) == found.readings
    assert [done for done, _ in seen] == list(range(1, found.trials + 1))
    assert all(done <= most <= 30 for done, most in seen)


def test_another_slider_puts_back_a_held_metric_that_the_first_would_move():
    base, held = load_tune(), "air_roll_k_dps"
    found = reach(base, "air_roll_t_s", 0.5, [held])
    assert found.readings == approx({"air_roll_t_s": 0.5, held: found.before[held]}, rel=0.02)
    assert set(found.changes) == {"air.roll.damping", "air.roll.efficiency"}


def test_it_stops_short_rather_than_move_a_held_metric():
    found = reach(load_tune(), "air_roll_t_s", 0.5, ["air_roll_k_dps"], keys=["air.roll.damping"])
    assert (found.met, found.blocked_by) == (False, ("air_roll_k_dps",))
    assert found.readings == approx(found.before, rel=0.02)
    assert "without changing what is pinned" in found.message


def test_it_says_how_near_it_came_and_which_slider_ran_out():
    found = reach(load_tune(), "braking_100_m", 2)
    assert (found.met, found.changes["brakes.strength_mps2"]) == (False, 40)
    assert f"closest is {found.readings['braking_100_m']:.1f} m, with brakes." in found.message


def test_cancelling_gives_the_best_so_far():
    seen = []
    found = reach(
        load_tune(), "braking_100_m", 2,
        progress=lambda done, _: seen.append(done), cancelled=lambda: len(seen) >= 2,
    )  # fmt: skip
    assert (found.cancelled, found.met, found.trials) == (True, False, 2)
    assert found.readings["braking_100_m"] < found.before["braking_100_m"]


@pytest.mark.parametrize(("metric", "value"), [("braking", 3), ("braking_100_m", float("nan"))])
def test_a_bad_target_is_refused(metric, value):
    with pytest.raises(InputError):
        reach(load_tune(), metric, value)
