from functools import partial

import pytest

from carsim import Simulation
from carsim.drivers.arrive import Arrive
from carsim.drivers.autopilot import Autopilot
from carsim.drivers.built_in import DRIVERS, make_driver
from carsim.drivers.cruise import Cruise
from carsim.drivers.line import line_through
from carsim.drivers.script import Script
from carsim.errors import InputError
from carsim.world.gym_file import load_gym

MAKERS = {
    **{name: partial(make_driver, name) for name in DRIVERS},
    "cruise": partial(Cruise, 20),
    "arrive": partial(Arrive, (300, 5), 14),
    "line": partial(Autopilot, line=line_through([(0, 0, 0), (300, 5, 0), (2000, 90, 0)])),
    "script": Script,
}


def drive(sim, driver, ticks):
    for _ in range(ticks):
        sim.step(driver.controls(sim))
    return sim.digest(), driver.snapshot()


@pytest.mark.parametrize("gym", ["road", "playground"])
@pytest.mark.parametrize("name", MAKERS)
def test_a_restored_driver_drives_the_same_whatever_it_had_seen(gym, name):
    driver, fresh = MAKERS[name](), MAKERS[name]()
    with Simulation(gym, seed=4) as sim, Simulation("flat", "drift", seed=9) as other:
        drive(sim, driver, 1001)
        world, mind = sim.snapshot(), driver.snapshot()
        expected = drive(sim, driver, 900)

        def replayed(sim, driver):
            sim.restore(world)
            driver.restore(mind)
            return drive(sim, driver, 900)

        assert replayed(sim, driver) == expected
        assert replayed(other, fresh) == expected
        sim.set("steering.cornering_mps2", 5)
        sim.set_gym(load_gym("handling"))
        drive(sim, driver, 10)
        assert replayed(sim, driver) == expected


def test_a_change_of_tune_reaches_the_plan_on_the_next_tick():
    driver, fresh = Autopilot(), Autopilot()
    with Simulation("handling") as sim:
        drive(sim, driver, 800)
        sim.set("steering.cornering_mps2", 5)
        sim.set("brakes.strength_mps2", 2)
        fresh.restore(driver.snapshot())
        assert (controls := driver.controls(sim)) == fresh.controls(sim)
        assert controls.brake > 0


@pytest.mark.parametrize("name", MAKERS)
def test_another_kind_of_snapshot_is_refused(name):
    with pytest.raises(InputError, match="same kind of driver"):
        MAKERS[name]().restore(b"abc")


@pytest.mark.parametrize("name", ["autopilot", "human", "cruise", "arrive"])
@pytest.mark.parametrize("number", [-1, 2])
def test_a_car_that_is_not_there_is_refused(name, number):
    driver = MAKERS[name](number=number)
    with Simulation("flat") as sim, pytest.raises(InputError, match="number from 0 to 0"):
        driver.controls(sim)
