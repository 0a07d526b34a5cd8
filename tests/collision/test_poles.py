"""Poles, cones and the ends of walls stay out of the body, and never hold the car."""

from itertools import product

import numpy as np
import pytest

from carsim import Controls, Simulation, Start
from carsim.vector import axes_of
from tests.collision.courses import (
    PRESETS,
    box,
    cone,
    course,
    depth_m,
    half_size,
    largest_gain_jpkg,
    log,
    rolling,
)

THINGS = {
    "pole": (box((10, 0, 2), (0.05, 0.05, 4)), 4),
    "cone": (cone((10, 0, 0)), 0.9),
    "end of a wall": (box((20, 0, 1), (20, 0.2, 2)), 2),
    "post": (box((10, 0, 0.25), (0.2, 0.2, 0.5)), 0.5),
}


def axis_of(name):
    return np.array([(10, 0, z) for z in np.linspace(0, THINGS[name][1], 20)])


def gets_away(sim):
    """Or else it has fallen over, which a crash may do."""
    car = sim.cars[0].copy()
    ahead, _, up = np.array(axes_of(car["orientation"]))
    throttle = -1 if ahead @ ((10, 0, 0) - car["position"]) > 0 else 1
    moved = log(sim, 2, Controls(throttle))["position"][-1] - car["position"]
    return np.linalg.norm(moved) > 2 or up[2] < 0.3


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("name", THINGS)
def test_a_hit_from_any_side_stays_out_of_the_body_and_adds_no_energy(name, preset):
    with Simulation(course(THINGS[name][0]), preset) as sim:
        for speed_mps, (yaw_deg, y) in product(
            (3, 80), ((0, 0), (40, 0.35), (90, 0.8), (180, 0.8))
        ):
            rolling(sim, 6, y * half_size(sim)[1] / 0.9, speed_mps, 0, yaw_deg)
            cars, case = log(sim, 1.5), (speed_mps, yaw_deg)
            assert depth_m(sim, cars, axis_of(name)) < 0.2, case
            assert largest_gain_jpkg(sim, cars) < 1, case
            assert gets_away(sim), case


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("name", ["cone", "post"])
def test_a_car_that_lands_on_one_is_not_impaled_or_beached(name, preset):
    with Simulation(course(THINGS[name][0]), preset) as sim:
        for speed_mps, (x, y) in product((3, 80), ((0, 0), (0.7, 0.5), (1.9, 0))):
            sim.restart(
                Start(
                    at=(10 + x * half_size(sim)[0] / 2.08, y * half_size(sim)[1] / 0.9, 3),
                    velocity=(0, 0, -speed_mps),
                )
            )
            assert depth_m(sim, log(sim, 2), axis_of(name)) < 0.2, (speed_mps, x)
            for _ in range(10):  # `realistic` bounces high
                if log(sim, 1)["velocity"][:, 2].min() > -1 and sim.state.z_m < 2:
                    break
            assert gets_away(sim), (speed_mps, x)


@pytest.mark.parametrize("speed_mps", [20, 80])
def test_a_pole_stops_the_car_at_its_bumper_and_a_near_miss_costs_nothing(speed_mps):
    with Simulation(course(THINGS["pole"][0])) as sim:
        rolling(sim, 0, 0, speed_mps)
        assert log(sim, 1)["position"][:, 0].max() == pytest.approx(10 - 0.025 - 2.08, abs=0.02)
        speeds = []
        for y in (0.95, 20):
            rolling(sim, 0, y, speed_mps)
            speeds.append(log(sim, 1)["speed_mps"][-1])
        assert speeds[0] == pytest.approx(speeds[1])
