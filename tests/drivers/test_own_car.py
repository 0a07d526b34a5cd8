"""A driver reads the model and surfaces of its own car, and the sizes of the others."""

import pytest
from pytest import approx

from carsim import Controls, Simulation, Steered, make_driver
from carsim.car.model import build_model
from carsim.car.size import STANDARD
from carsim.car.tune import load_tune
from carsim.drivers.arrive import Arrive
from carsim.drivers.cruise import Cruise
from carsim.drivers.steering.racer import Racer

DRIVERS = {
    "autopilot": lambda: make_driver("autopilot", 1),
    "human": lambda: make_driver("human", 1),
    "roam": lambda: make_driver("roam", 1),
    "racer": lambda: Racer(1),
    "cruise": lambda: Cruise(4.0, 1),
    "arrive": lambda: Arrive((60.0, 30.0), 12.0, 1),
}
SLIPPERY = {"surface.asphalt.grip": 0.3, "surface.asphalt.traction": 0.3}


def decisions(name, first_car, changes):
    """What the driver of a `realistic` second car does in the same two seconds of states."""
    with (
        Simulation("road", "realistic", cars=2) as real,
        Simulation("road", cars=[first_car, "realistic"]) as seen,
    ):
        leader, driver, decided = make_driver("autopilot", 1), DRIVERS[name](), []
        for tick in range(240):
            if tick == 60:
                seen.set_tune(seen.tunes[1].changed(changes), car=1)
            seen.cars[:] = real.cars
            decided.append(driver.controls(seen))
            real.step(Controls(throttle=0.5), leader.controls(real))
        return decided


@pytest.mark.parametrize("name", DRIVERS)
def test_the_first_cars_tune_is_nothing_to_another_cars_driver(name):
    alone = decisions(name, "realistic", {})
    assert decisions(name, load_tune("stunt").changed(SLIPPERY), {}) == alone
    weaker = decisions(name, "realistic", {"drivetrain.power_wpkg": 60, **SLIPPERY})
    assert weaker[:60] == alone[:60] and weaker[60:] != alone[60:]


@pytest.mark.parametrize("length_m", [4.2, 12.0])
def test_a_driver_stops_a_metre_behind_a_car_of_any_length(length_m):
    class Onward(Steered):
        def velocity(self, sim):
            return 10.0, 0.0

    with Simulation("flat", cars=2) as sim:
        sim.models[0] = build_model(sim.tune.changed({"body.length_m": length_m}).values)[0]
        sim.cars["position"][1, :2] = sim.cars["position"][0, :2] - (30.0, 0.0)
        driver = Onward(1)
        while sim.tick < 60 or (sim.tick < 1000 and sim.states[1].speed_mps > 0.05):
            sim.step(Controls(brake=1), driver.controls(sim))
        apart_m = sim.states[0].x_m - sim.states[1].x_m
    assert apart_m - (length_m + STANDARD.length_m) / 2 == approx(1.0, abs=0.3)
