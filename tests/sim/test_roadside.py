"""Trees, rocks and posts beside the road are solid, and a hard hit is a crash."""

import math

import numpy as np
import pytest
from scipy.spatial import KDTree

from carsim import Controls, Simulation, Start
from carsim.drivers.built_in import make_driver
from carsim.render.road.scenery import scenery_vertices
from carsim.sim.state import CRASHES
from carsim.vector import DOWN
from carsim.world.road.land import land_of
from carsim.world.road.models import MODELS, SOLID_TO_M
from carsim.world.road.roadside import roadside_of, solid_mesh

HIT = "Hit something by the road"
SOLID = ("pine", "oak", "rock", "post", "pole")


@pytest.fixture(scope="module")
def sim():
    with Simulation("road", seed=3) as simulation:
        yield simulation


def lone(sim, model, count):
    """Large ones that a car can reach from the road, with nothing else within 6 m."""
    found = []
    for number in range(2, 60):
        land = land_of(sim.road, number)
        groups = [group for group in roadside_of(land) if group.model in SOLID_TO_M]
        others = np.vstack([group.places for group in groups if group.model != "pole"])
        for group in (group for group in groups if group.model == model):
            for place, size, row in zip(group.places, group.sizes, group.rows, strict=True):
                crowd = (np.linalg.norm(others - place, axis=1) < 6).sum() - (model != "pole")
                is_large = size >= (1.7 if model == "rock" else 1.0)
                if not crowd and is_large and land.gaps_m(place[None])[0] < 22 and 3 < row < 37:
                    found.append((place + land.origin, land.stations["heading_rad"][row]))
                    break
        if len(found) >= count:
            return found[:count]
    raise AssertionError(f"too few of {model}")


def drive_at(sim, place, heading, speed_mps, left_m=0.0, back_m=4.5, ticks=90):
    """Returns the crash, how far past the place the car got, and what the hull absorbed."""
    ahead = np.array([math.cos(heading), math.sin(heading), 0.0])
    at = place - back_m * ahead + left_m * np.array([-ahead[1], ahead[0], 0.0])
    sim.restart(Start(at=np.add(at, (0, 0, 30))))
    hit = sim.ray(np.add(at, (0, 0, 5)), DOWN, 20)
    normal = np.array(hit.normal)
    roll, pitch = math.asin(normal[0] * ahead[1] - normal[1] * ahead[0]), math.asin(normal @ ahead)
    velocity = speed_mps * (ahead - normal * (normal @ ahead))
    at[2] += 5 - hit.distance_m + 0.52
    sim.restart(Start(at=at, rpy=np.degrees([roll, pitch, heading]), velocity=velocity))
    before = sim.cars["impacts_mps"][0]
    for _ in range(ticks):
        sim.step(Controls(throttle=0.1))
        if sim.state.crashed:
            break
    past_m = (sim.cars["position"][0] - place) @ ahead
    return CRASHES[sim.state.crashed], past_m, sim.cars["impacts_mps"][0] - before


@pytest.mark.parametrize("model", SOLID)
def test_a_hard_hit_is_a_crash_and_the_car_is_put_back_on_the_road(sim, model):
    for place, heading in lone(sim, model, 2):
        for speed_mps in (15, 30, 60):
            crash, past_m, _ = drive_at(sim, place, heading, speed_mps, left_m=0.4)
            assert (crash, past_m < 0) == (HIT, True)
            sim.step()
            assert (sim.state.crashed, sim.state.grounded) == (0, 4)
            assert abs(sim.state.road_offset_m) < 0.1


@pytest.mark.parametrize("model", SOLID)
def test_a_slow_touch_stops_the_car_and_is_no_crash(sim, model):
    for place, heading in lone(sim, model, 2):
        crash, past_m, absorbed_mps = drive_at(sim, place, heading, 5, left_m=0.4, ticks=200)
        assert (crash, past_m < 0, absorbed_mps > 1) == ("", True, True)


def test_a_glancing_touch_at_speed_is_no_crash(sim):
    place, heading = lone(sim, "post", 1)[0]
    drive_at(sim, place, heading, 0, ticks=1)
    side = -math.copysign(1, sim.state.road_offset_m)
    passes = [
        drive_at(sim, place, heading, 30, side * left_m, ticks=36)
        for left_m in np.arange(0.9, 1.2, 0.02)
    ]
    assert any(not crash and past_m > 2 and absorbed > 0.05 for crash, past_m, absorbed in passes)
    assert passes[-1][0] == "" and passes[-1][2] == 0


def test_a_hard_landing_beside_a_post_is_no_hit(sim):
    place, heading = lone(sim, "post", 1)[0]
    beside = place + 1.1 * np.array([-math.sin(heading), math.cos(heading), 0]) + (0, 0, 1)
    sim.restart(Start(at=beside, rpy=(0, 0, math.degrees(heading)), velocity=(0, 0, -20)))
    before = sim.cars["impacts_mps"][0]
    for _ in range(30):
        sim.step()
        assert not sim.state.crashed
    assert sim.cars["impacts_mps"][0] > before + 8


def test_a_hit_resumes_bit_for_bit_in_a_simulation_that_has_loaded_nothing(sim):
    place, heading = lone(sim, "oak", 1)[0]
    drive_at(sim, place, heading, 7, left_m=0.4, ticks=0)
    marks = []
    for _ in range(100):
        marks.append(sim.snapshot())
        sim.step()
    assert sim.state.speed_mps < 4
    for mark in marks[::20]:
        with Simulation("road") as other:
            other.restore(mark)
            while other.tick < sim.tick:
                other.step()
            assert other.digest() == sim.digest()


@pytest.mark.parametrize("number", [-1, 0, 7, 10, 57, 2000])
def test_every_solid_corner_is_one_that_is_drawn_or_a_tip_within_the_model(sim, number):
    land = land_of(sim.road, number)
    drawn = np.vstack(scenery_vertices(land))[:, :3]
    tips = [
        group.places + np.outer(group.sizes, (0, 0, SOLID_TO_M[group.model]))
        for group in roadside_of(land)
        if group.model in SOLID
    ]
    corners = np.unique(solid_mesh(land).vertices - land.origin, axis=0)
    apart_m = KDTree(np.vstack([drawn, *tips])).query(corners)[0]
    assert len(corners) > 200 and apart_m.max() < 1e-3
    assert all(top_m <= MODELS[name][-1][1][-1][1] for name, top_m in SOLID_TO_M.items())


def test_the_roadside_is_where_the_first_release_drew_it(sim):
    tall, small = scenery_vertices(land_of(sim.road, 10))
    assert (len(tall), len(small)) == (3906, 2670)
    assert tall[:, :3].mean(axis=0, dtype=float) == pytest.approx(
        (-6.079, -6.5292, 13.3272), abs=1e-3
    )
    assert small[:, :3].mean(axis=0, dtype=float) == pytest.approx(
        (2.6962, 0.2063, -0.255), abs=1e-3
    )


@pytest.mark.parametrize("steer", [0.08, -0.3, 1.0])
def test_loading_the_roadside_late_changes_nothing(steer):
    ends = []
    for looks in (False, True):
        with Simulation("road", seed=2) as sim:
            driver = make_driver("autopilot")
            while not sim.state.crashed:
                if sim.tick == 1800:
                    assert bool(len(sim._terrain.roadside)) == looks
                if looks:
                    sim.ray((0, 0, 1), DOWN, 1)
                sim.step(driver.controls(sim) if sim.tick < 1800 else Controls(1, steer=steer))
            ends.append((sim.digest(), sim.cars["impacts_mps"][0] > 5))
    assert ends[0] == ends[1] and ends[0][1]
