import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from carsim import Controls, Simulation
from carsim.car.parameters import PARAMETERS
from carsim.car.tune import cars_folder, is_preset, load_preset, load_tune
from carsim.errors import InputError
from carsim.play.drive import Drive
from carsim.play.tuning.curves import formula_curve, with_point_added, with_point_moved
from carsim.play.tuning.fan import fan_of
from carsim.play.what_if import FAN, WhatIf
from carsim.units import TICK_HZ
from tests.play.tuning.test_editor import Shop

RADIUS, ACCELERATION = "steering.radius_curve", "drivetrain.acceleration_curve"
LENGTH, WHEELBASE = "body.length_m", "body.wheelbase_m"
CURVE = ((0.0, 3.0), (12.5, 8.25), (40.0, 30.0))


@given(st.lists(st.tuples(st.integers(0, 30), st.floats(-50, 300), st.floats(-50, 5000))))
def test_any_edits_leave_a_curve_that_the_parameter_allows(edits):
    declared, curve = PARAMETERS[RADIUS], ((0.0, 1.0), (0.03, 2.0), (0.07, 2.0), (0.26, 2.0))
    for index, *point in edits:
        if index < len(curve):
            curve = with_point_moved(declared, curve, index, *point)
        else:
            curve, _ = with_point_added(declared, curve, *point)
        assert declared.parse(curve) == curve


@pytest.mark.parametrize("car", ["arcade", "realistic", "truck"])
@pytest.mark.parametrize(
    ("key", "controls", "figure"),
    [
        (ACCELERATION, Controls(throttle=1), "speed_mps"),
        (RADIUS, Controls(throttle=0.3, steer=0.4), "yaw_rate_dps"),
    ],
)
def test_a_curve_from_the_formula_drives_like_the_formula(car, key, controls, figure):
    tune, figures = load_tune(car), []
    for each in (tune, tune.changed({key: formula_curve(key, tune)})):
        with Simulation("flat", each) as sim:
            for _ in range(5 * TICK_HZ):
                sim.step(controls)
            figures.append(getattr(sim.state, figure))
    assert figures[1] == pytest.approx(figures[0], rel=0.1)


def test_a_curve_and_a_colour_are_undone_swapped_drafted_and_saved():
    shop = Shop("kart")
    original = shop.value(RADIUS)
    shop.drag(RADIUS, CURVE)
    shop.drag(ACCELERATION, ())
    shop.drag("body.color", "#123456")
    edited = shop.fitted.values
    shop.swap()
    assert shop.value(RADIUS) == original
    shop.swap()
    shop.undo(), shop.undo(), shop.undo()
    assert shop.fitted.values == load_tune("kart").values
    shop.redo(), shop.redo(), shop.redo()
    shop.settle()
    later = Shop("kart")
    later.restore()
    later.save("mine")
    assert load_tune("mine").values == edited


def test_a_contradiction_names_its_keys_and_keeps_the_last_good_tune():
    shop = Shop()
    shop.drag(LENGTH, 3.5, 2.7, 2.0, 0.3)
    said = shop.notices.news["refused"].text
    assert shop.value(LENGTH) == 2.7 and LENGTH in said and WHEELBASE in said
    shop.undo()
    assert shop.value(LENGTH) == 4.2 and "refused" not in shop.notices.news


def test_a_draft_that_contradicts_the_sliders_stays_on_offer():
    Shop().drag(LENGTH, 2.7)
    shop = Shop()
    shop.drag(WHEELBASE, 4.0)
    shop.restore()
    assert shop.value(LENGTH) == 4.2 and shop.leftover.changes == {LENGTH: 2.7}


def test_another_tune_that_contradicts_a_slot_loses_neither():
    car = Shop().car
    car.other.tune = car.tune.changed({WHEELBASE: 4.0})
    short, before = car.saved.changed({LENGTH: 3.0}), car.tune
    with pytest.raises(InputError, match=WHEELBASE):
        car.rebase(short)
    assert car.tune is before
    car.set_recorded(short, {WHEELBASE: 3.5})
    assert [slot.tune.values[WHEELBASE] for slot in (car.slot, car.other)] == [3.5, 4.0]


@pytest.mark.parametrize("car", ["arcade", "rocket", "truck"])
def test_every_number_and_curve_fans_out_into_values_that_the_car_takes(car):
    tune = load_tune(car)
    for key, declared in PARAMETERS.items():
        values = list(fan_of(key, tune))
        assert [tune.changed({key: value}).values[key] for value in values] == values
        if declared.is_curve or isinstance(declared.default, float):
            assert len(values) == FAN, key


def test_a_what_if_takes_a_size_that_contradicts_the_start_of_its_segment():
    with Simulation("flat") as sim:
        drive = Drive(sim, history_s=5)
        for tick in range(60):
            if tick == 30:
                sim.set(LENGTH, 8.0)
            drive.tick(Controls(throttle=1, steer=1))
        segment = drive.recent(5)
        with segment.simulation() as other:
            what_if = WhatIf(segment, other)
            what_if.ask({WHEELBASE: 6.0})
            what_if.finish()
    turned = [np.abs(t.cars["yaw_deg"][-1]) for t in (what_if.original, *what_if.traces)]
    assert turned[1] < 0.7 * turned[0]


@pytest.mark.parametrize("name", ["arcade", "Kart", "rocket.toml"])
def test_a_car_that_is_saved_under_a_presets_name_gets_one_that_loads_it(name):
    shop = Shop()
    shop.drag(LENGTH, 5.0)
    shop.save(name)
    assert shop.fitted.name == name.removesuffix(".toml") + "-2"
    assert load_tune(shop.fitted.name).values[LENGTH] == 5.0


def test_a_users_own_kart_loads_saves_and_is_offered_beside_the_preset():
    cars_folder().mkdir()
    (cars_folder() / "kart.toml").write_text('base = "drift"')
    shop = Shop("kart")
    shop.drag(LENGTH, 5.0)
    shop.save("")
    assert (load_tune("kart").values[LENGTH], load_tune("kart").preset) == (5.0, "drift")
    paths = {label: path for path, label in shop.car_list.labels.items()}
    assert not is_preset(paths["kart (yours)"]) and "arcade" in paths
    shop.choose_car(paths["kart (built-in)"])
    assert shop.fitted.values == load_preset("kart").values
