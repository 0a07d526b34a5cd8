"""Roam and the rivals leave the room that their size needs."""

import numpy as np
import pytest

from carsim import Simulation, make_driver, make_rivals
from carsim.car.tune import load_tune
from tests.drivers.steering.yards import Wanting, wall, watch, yard
from tests.sim.sizes import sized

CARS = {
    "toy": sized(load_tune(), "toy"),
    "bus": sized(load_tune(), "bus"),
    "truck": load_tune("truck"),
    "kart": load_tune("kart"),
}


@pytest.mark.parametrize("name", CARS)
def test_it_sees_a_wall_and_drives_round_it(tmp_path, name):
    with Simulation(yard(tmp_path, wall(96, 0, 12, 20)), CARS[name]) as sim:
        track = watch(sim, 14, Wanting(lambda _: (20.0, 0.0)))[:, 0]
    assert track["position"][-1, 0] > 120 and track["impacts_mps"][-1] == 0


def test_a_toy_drives_round_a_kerb_that_is_nothing_to_a_truck(tmp_path):
    kerb = 'type = "box"\nposition = [60, 0, 0.15]\nsize = [2, 10, 0.3]'

    def aside_m(name):
        with Simulation(yard(tmp_path, kerb), CARS[name]) as sim:
            track = watch(sim, 10, Wanting(lambda _: (10.0, 0.0)))["position"][:, 0]
        assert track[-1, 0] > 65
        return np.abs(track[:, 1]).max()

    assert aside_m("truck") < 1 and aside_m("toy") > 5


def test_a_flock_keeps_further_apart_the_larger_its_cars_and_never_touches():
    def nearest_m(name):
        with Simulation("flat", CARS[name], cars=5) as sim:
            track = watch(sim, 25, Wanting(lambda _: (12.0, 0.0)), make_rivals(4))
        assert not track["impacts_mps"].any()
        places = track["position"][100:, :, :2]
        apart = np.linalg.norm(places[:, :, None] - places[:, None], axis=-1)
        return np.median(np.sort(apart)[..., 1])

    toy, bus = nearest_m("toy"), nearest_m("bus")
    assert 1 < toy < 6 and bus > 18


def test_racers_of_every_size_share_the_road_without_touching():
    cars = [CARS[name] for name in ("kart", "bus", "truck", "toy", "kart")]
    with Simulation("road", cars=cars) as sim:
        end = watch(sim, 30, make_driver("autopilot"), make_rivals(4))[-1]
    assert not end["resets"].any() and end["road_m"].min() > 200
    # The toy's floor meets the road's bumps, but a touch would show in the other car too.
    assert not np.delete(end["impacts_mps"], 3).any()


@pytest.mark.parametrize("car", ["arcade", "kart"])
def test_the_demo_holds_its_drift_in_either_mode(car):
    with Simulation("flat", car) as sim:
        assert watch(sim, 14, make_driver("demo"))["drifting"][-25:].all()
