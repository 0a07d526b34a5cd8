from dataclasses import replace
from itertools import pairwise
from math import dist

import pytest

from carsim import Controls, Simulation, Start
from carsim.drivers.built_in import make_driver
from carsim.drivers.checkpoints import FELL, crash_of, with_checkpoints
from carsim.play.drive import Drive
from carsim.world.gym_file import built_in_gyms, load_gym


def driven(sim, driver, seconds):
    drive = Drive(sim, driver=make_driver(driver) if isinstance(driver, str) else driver)
    for _ in range(round(seconds * 120)):
        drive.tick()
    return sim.state


@pytest.mark.parametrize("name", built_in_gyms())
def test_every_gym_has_or_gets_checkpoints_that_lie_apart_and_can_be_reached(name):
    gym = with_checkpoints(load_gym(name), 3, 15)
    assert min(dist(*leg) for leg in pairwise(gym.checkpoints)) > 2 * gym.rules.checkpoint_radius_m
    with Simulation(gym, seed=3) as sim:
        state = driven(sim, "autopilot", 15)
    assert state.checkpoints >= 5
    assert state.resets == 0


@pytest.mark.parametrize("waypoints", [(), ((0, 0, 0), (-80, 0, 0), (-80, -80, 0))])
def test_the_autopilot_goes_for_checkpoints_that_no_waypoints_lead_to(waypoints):
    points = ((60, 10, 0), (90, 70, 0), (20, 110, 0), (-40, 50, 0))
    with Simulation(replace(load_gym("flat"), checkpoints=points, waypoints=waypoints)) as sim:
        assert driven(sim, "autopilot", 25).checkpoints > len(points)


@pytest.mark.parametrize("driver", ["autopilot", "human"])
def test_a_driver_flies_a_lap_of_the_rings(driver):
    with Simulation("air") as sim:
        state = driven(sim, driver, 60)
        assert state.checkpoints >= len(sim.gym.checkpoints)
    assert state.resets == 0


def test_a_ring_inside_the_tightest_turn_is_flown_away_from_and_then_reached():
    gym = replace(load_gym("air"), checkpoints=((0, 30, 60), (-900, 0, 60)))
    with Simulation(gym, overrides={"air.yaw.efficiency": 2.4}) as sim:  # turns in 50 m
        assert driven(sim, "autopilot", 25).checkpoints == 1


def test_with_no_rings_the_pilot_levels_out():
    start = Start(at=(0, -50, 60), rpy=(40, -20, 0))
    with Simulation(replace(load_gym("air"), checkpoints=()), start=start) as sim:
        state = driven(sim, "autopilot", 5)
    assert max(abs(state.roll_deg), abs(state.pitch_deg)) < 1


def test_the_human_flies_the_same_after_a_restore():
    with Simulation("air") as sim:
        driver = make_driver("human")
        driven(sim, driver, 3)
        moment, memory = sim.snapshot(), driver.snapshot()
        driven(sim, driver, 3)
        first, other = sim.digest(), make_driver("human")
        sim.restore(moment)
        other.restore(memory)
        driven(sim, other, 3)
        assert sim.digest() == first


@pytest.mark.parametrize(
    ("start", "controls", "cause"),
    [
        (Start(), Controls(air_roll=1), "Tilted too far"),
        (Start(), Controls(air_pitch=-1), "Tilted too far"),
        (Start(at=(0, 0, 120), rpy=(0, -30, 0)), Controls(), "Hit the ceiling"),
        (Start(at=(0, 0, -40), rpy=(0, 30, 0)), Controls(), FELL),
    ],
)
def test_the_air_gym_ends_an_attempt_and_says_why(start, controls, cause):
    with Simulation("air", start=start) as sim:
        while not crash_of(sim.cars[0]) and sim.tick < 600:
            sim.step(controls)
        assert crash_of(sim.cars[0]) == cause
