import math

import pytest

from carsim import Controls, Simulation
from carsim.play.stunts import DRIFT_SHOWN_S, JUMP_SHOWN_S, LINK_S, Stunts
from carsim.sim.start import Start
from carsim.units import GRAVITY, TICK_HZ

DROP_M = 5.0
FALL_S = math.sqrt(2 * DROP_M / GRAVITY)


def follow(sim, stunts, seconds, **controls):
    for _ in range(round(seconds * TICK_HZ)):
        sim.step(Controls(**controls))
        stunts.follow(sim.cars[0])


def dropped(roll_deg, height_m=DROP_M):
    start = Start(at=(0, 0, height_m + 0.6), rpy=(roll_deg, 0, 0), velocity=(10, 0, 0))
    return Simulation("flat", overrides={"aero.drag": 0, "air.leveling": 0}, start=start)


def test_a_jump_is_reported_live_then_as_ballistics_predicts_and_then_no_more():
    with dropped(0) as sim:
        stunts = Stunts(sim.cars[0])
        follow(sim, stunts, 0.5)
        assert (stunts.jump.air_s, stunts.jump.landing) == (pytest.approx(0.5, abs=0.02), None)
        follow(sim, stunts, 1.5)
        jump = stunts.jump
        assert (jump.air_s, jump.distance_m) == pytest.approx((FALL_S, 10 * FALL_S), rel=0.03)
        assert jump.landing == "Perfect"
        assert jump.touchdown[1] == pytest.approx(GRAVITY * FALL_S, rel=0.03)
        follow(sim, stunts, JUMP_SHOWN_S)
        assert (stunts.jump, stunts.stranded) == (None, False)


def test_a_landing_is_graded_by_its_tilt():
    with dropped(14) as sim:
        stunts = Stunts(sim.cars[0])
        follow(sim, stunts, FALL_S + 0.1)
        assert stunts.jump.landing == "Clean"
        assert stunts.jump.touchdown[0] == pytest.approx(14, abs=1)


def test_a_hop_is_no_jump():
    with dropped(0, height_m=0.3) as sim:
        stunts = Stunts(sim.cars[0])
        follow(sim, stunts, 1.0)
        assert stunts.jump is None


def test_landing_on_the_roof_is_a_crash_that_strands_the_car_until_it_is_put_back():
    with dropped(180) as sim:
        stunts = Stunts(sim.cars[0])
        follow(sim, stunts, 2.0)
        assert stunts.jump.landing == "Crash"
        assert stunts.jump.air_s == pytest.approx(FALL_S, abs=0.1)
        follow(sim, stunts, 5.0)
        assert stunts.stranded
        sim.recover()
        follow(sim, stunts, 0.5)
        assert (stunts.jump, stunts.stranded) == (None, False)


def test_cornering_is_no_drift_and_a_handbrake_slide_is():
    with Simulation("flat", start=Start(velocity=(30, 0, 0))) as sim:
        stunts = Stunts(sim.cars[0])
        follow(sim, stunts, 1.0, steer=1)
        assert stunts.drift is None
        follow(sim, stunts, 0.4, steer=1, handbrake=1)
        follow(sim, stunts, 2.0, steer=1, throttle=1)
        assert stunts.drift.peak_deg >= abs(stunts.drift.slip_deg) == abs(sim.state.slip_deg) > 15


def test_a_quick_change_of_side_links_two_slides_and_a_slow_one_does_not(car):
    stunts = Stunts(car)
    car["speed_mps"] = 20.0

    def slide(slip_deg, seconds):
        car["slip_deg"] = slip_deg
        for _ in range(round(seconds * TICK_HZ)):
            stunts.follow(car)
        return stunts.drift

    slide(40, 1.0)
    slide(0, LINK_S / 2)
    linked = slide(-25, 1.0)
    assert (linked.time_s, linked.peak_deg) == pytest.approx((2.0 + LINK_S / 2, 40))
    assert slide(0, 2 * LINK_S).over
    assert slide(20, 1.0).peak_deg == 20
    assert slide(180, DRIFT_SHOWN_S + 0.1) is None  # reversing


@pytest.mark.parametrize("held", [0.0, 1.0])
def test_a_spin_is_no_drift_on_its_way_round_or_afterward(car, held):
    stunts, shown = Stunts(car), []
    car["speed_mps"], car["drift_side"] = 20.0, held
    for turned_deg in range(0, 345):
        car["slip_deg"] = (turned_deg + 180) % 360 - 180
        stunts.follow(car)
        shown.append(stunts.drift and stunts.drift.slip_deg)
    assert shown[100] == 100 and not any(shown[101:])
    for slip_deg in (0, *[30] * 60):
        car["slip_deg"] = slip_deg
        stunts.follow(car)
    assert stunts.drift.peak_deg == 30
