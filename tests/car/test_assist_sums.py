"""The running sums of what each assist added, which the panel plots."""

import math

import pytest

from carsim import Controls, Simulation
from carsim.sim.start import Start

SUMS = {
    "drift.kick": "kick_dps",
    "drift.control": "control_dps",
    "drift.carry": "carry_mps",
    "air.leveling": "leveling_dps",
}


def land_and_drift(overrides):
    start = Start(at=(0, 0, 2), rpy=(10, 0, 0), velocity=(25, 0, 0))
    with Simulation("flat", overrides=overrides, start=start) as sim:
        for ticks, steer, handbrake in ((120, 0, 0), (30, 1, 1), (120, 1, 0)):
            for _ in range(ticks):
                sim.step(Controls(throttle=1, steer=steer, handbrake=handbrake))
        return sim.cars[0].copy(), sim.tune


@pytest.mark.parametrize("key", SUMS)
def test_an_assist_that_is_off_adds_nothing_while_the_others_do(key):
    car, _ = land_and_drift({key: 0})
    assert [name for name in SUMS.values() if car[name] == 0] == [SUMS[key]]


def test_the_kick_s_sum_is_its_acceleration_over_the_time_that_it_acted():
    car, tune = land_and_drift({})
    assert car["kick_dps"] == pytest.approx(-math.degrees(tune.number("drift.kick")) / 4, rel=0.1)
