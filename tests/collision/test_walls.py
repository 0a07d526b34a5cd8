"""Walls, ceilings and the surface under a sliding hull."""

import math
from itertools import product

import pytest

from carsim import Controls, Simulation, Start
from tests.collision.courses import (
    PRESETS,
    box,
    course,
    half_size,
    largest_gain_jpkg,
    log,
    rolling,
    roof_m,
    solid,
)

WALL = course(box((300, 2.5, 2), (1000, 1, 4)))
TILED = {
    "flush": course(*(box((2 * n, 2.5, 2), (2, 1, 4)) for n in range(-3, 90))),
    "overlapping, of any height": course(
        *(box((1.5 * n, 2.5, 2), (2, 1, 4 + n % 3)) for n in range(-3, 120))
    ),
    "in courses, with gaps": course(
        *(box((n / 2, 2.5, 0.4 + 0.8 * (n % 4)), (1.99, 1, 0.795)) for n in range(-12, 360))
    ),
}


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("tiles", TILED)
def test_tiles_cost_what_one_wall_does_and_no_wall_lifts_the_car(tiles, preset):
    with Simulation(WALL, preset) as one, Simulation(TILED[tiles], preset) as many:
        for speed_mps, (angle_deg, steer) in product((3, 30, 80), ((5, -1), (15, 0), (40, 0))):
            ends, case = [], (speed_mps, angle_deg)
            for sim in (one, many):
                turned = math.radians(angle_deg)
                across_m = half_size(sim)[:2] @ (math.sin(turned), math.cos(turned))
                rolling(sim, 0, 1.9 - across_m, speed_mps, angle_deg)
                cars = log(sim, 1.5, Controls(1, steer=steer))
                assert cars["scraping"].any() and largest_gain_jpkg(sim, cars) < 0.5, case
                assert cars["position"][:, 2].max() < cars["position"][0, 2] + 0.5, case
                ends.append(cars[-1])
            # Full lock may put a tire on the very edge of a slide, which then decides all.
            if not (steer and (ends[0]["wheels"]["sliding"] != ends[1]["wheels"]["sliding"]).any()):
                # Grinding at full lock takes tens of m/s, of which the two agree to a twentieth.
                most_mps = max(1, 0.05 * (speed_mps - ends[0]["speed_mps"]) * abs(steer))
                assert abs(ends[1]["speed_mps"] - ends[0]["speed_mps"]) < most_mps, case


@pytest.mark.parametrize("preset", PRESETS)
def test_full_lock_into_a_wall_of_two_metres_never_climbs_it(preset):
    with Simulation(course(box((300, 2.5, 1), (1000, 1, 2))), preset) as sim:
        for speed_mps in (3, 20, 80):
            rolling(sim, 0, 1.6 - half_size(sim)[1], speed_mps, 5)
            heights = log(sim, 4, Controls(1, steer=-1))["position"][:, 2]
            assert heights.max() < heights[0] + 0.5, speed_mps


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(("yaw_deg", "steer"), [(90, 1), (90, -1), (75, -1)])
def test_a_car_that_is_nosed_into_a_wall_can_be_steered_off_it(preset, yaw_deg, steer):
    with Simulation(WALL, preset) as sim:
        rolling(sim, 0, 1.4 - half_size(sim)[0], 3, yaw_deg)
        log(sim, 1, Controls(1))
        cars = log(sim, 2.5, Controls(1, steer=steer))
    assert cars["speed_mps"][0] < 2 and ((yaw_deg - cars["yaw_deg"]) * steer).max() > 60


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(
    ("mouth", "inside"), [(0.57, 0.57), (0.78, 0.78), (0.92, 0.92), (1.6, 0.4), (1.05, 0.7)]
)
def test_a_low_ceiling_stops_the_car_and_lets_it_reverse_out(preset, mouth, inside):
    with Simulation(course(), preset) as sim:
        top_m, on_stops_m = roof_m(sim), sim.tune.number("wheels.radius_m")
        profile = ((10, mouth), (20, inside), (70, inside), (70, 3), (10, 3))
        sim.set_gym(course(solid([(x, y, z * top_m) for y in (-30, 30) for x, z in profile])))
        for speed_mps in (8, 80):
            rolling(sim, 6, 0, speed_mps)
            cars = log(sim, 2, Controls(0.3))
            assert sim.state.x_m < 20 and cars["position"][:, 2].min() > 0.94 * on_stops_m
            assert log(sim, 2, Controls(-1))["position"][-1, 0] < cars["position"][-1, 0] - 3


@pytest.mark.parametrize(("surface", "traction"), [(0, 1), (1, 0.6), (2, 0.22)])
def test_a_slide_on_the_roof_is_as_long_as_the_surface_makes_it(surface, traction):
    start = Start(at=(0, 0, 0.9), rpy=(180, 0, 0), velocity=(5, 0, 0))
    with Simulation(course(surface=surface), start=start) as sim:
        log(sim, 7)
    assert sim.state.x_m == pytest.approx(5**2 / (2 * 0.35 * traction * 9.81), rel=0.05)
