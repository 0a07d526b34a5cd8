import math

import numpy as np
import pytest
from pytest import approx

from carsim import Controls, Simulation, Start
from carsim.sim.state import CRASHES


def follow(sim, seconds, speed_mps=18.0):
    """Steers for a point ahead, or behind at a negative speed. Returns each second's digest."""
    digests = []
    for tick in range(round(seconds * 120)):
        state = sim.state
        if tick % 4 == 0:
            aim_m = state.road_m + 0.8 * speed_mps
            x, y, _ = sim.road.stations(aim_m, aim_m)["position"][0]
            bearing = math.atan2(y - state.y_m, x - state.x_m) - math.radians(state.yaw_deg)
        sim.step(Controls(throttle=speed_mps - state.forward_mps, steer=-3 * math.sin(bearing)))
        if tick % 120 == 119:
            digests.append(sim.digest())
    return digests


def start_at(sim, road_m, left_m=0.0, speed_mps=0.0, roll_deg=0.0, height_m=0.6):
    station = sim.road.stations(road_m, road_m)[0]
    cosine, sine = math.cos(station["heading_rad"]), math.sin(station["heading_rad"])
    at = station["position"] + (-sine * left_m, cosine * left_m, height_m)
    rpy = (roll_deg, 0, math.degrees(station["heading_rad"]))
    return Start(at=tuple(at), rpy=rpy, velocity=(cosine * speed_mps, sine * speed_mps, 0))


def until_crash(sim, controls):
    while not sim.state.crashed:
        sim.step(controls)
        assert sim.tick < 3000
    return CRASHES[sim.state.crashed]


@pytest.fixture
def sim():
    with Simulation("road", seed=3) as simulation:
        yield simulation


def test_the_road_is_there_going_forward_and_in_reverse(sim):
    follow(sim, 50)
    furthest = sim.state
    assert furthest.road_m > 800
    follow(sim, 60, -12)
    assert sim.state.road_m < 300
    assert (sim.state.resets, sim.state.grounded) == (0, 4)
    assert sim.state.score == approx(furthest.score, abs=15), "only new road scores"


def test_score_grows_with_distance_and_speed():
    def points_a_metre(speed_mps):
        with Simulation("road", start=Start(velocity=(speed_mps, 0, 0))) as sim:
            follow(sim, 4, speed_mps)
            return sim.state.score / sim.state.road_m

    assert (points_a_metre(10), points_a_metre(30)) == approx((0.5, 1.5), rel=0.03)


def test_digests_do_not_depend_on_what_was_loaded_before(sim):
    follow(sim, 30)
    mark, expected = sim.snapshot(), follow(sim, 20)
    with Simulation("road", seed=9) as other:
        other.restart(start_at(other, 50_000, roll_deg=180, height_m=1))
        follow(other, 3)
        for target in (sim, other):
            target.restore(mark)
            assert follow(target, 20) == expected


def test_a_slide_on_the_roof_resumes_bit_for_bit_from_any_tick(sim):
    sim.restart(start_at(sim, 1270, speed_mps=45, roll_deg=170, height_m=1.2))
    marks = []
    for _ in range(200):
        marks.append(sim.snapshot())
        sim.step()
    assert sim.cars["impacts_mps"][0] > 3
    for mark in marks[10::25]:
        with Simulation("road") as other:
            other.restore(mark)
            while other.tick < sim.tick:
                other.step()
            assert other.digest() == sim.digest()


def test_a_crash_in_a_tight_bend_gives_pybullet_only_the_road_under_the_car(sim):
    stations = sim.road.stations(0, 30_000)
    for road_m in stations["distance_m"][np.abs(stations["curvature"]) > 1 / 45][::20]:
        sim.restart(start_at(sim, road_m, roll_deg=180, height_m=1))
        before = set(sim._bullet.loaded)
        follow(sim, 0.5)
        assert sim.state.scraping
        assert len(set(sim._bullet.loaded) - before) <= 2


def test_leaving_the_road_for_good_is_a_crash_and_the_next_tick_puts_the_car_back(sim):
    follow(sim, 2)
    sim.cars["position"][0, 1] += 15  # between the posts and the trees
    assert until_crash(sim, Controls(throttle=0.3)) == "Left the road"
    crash, mark = sim.state, sim.snapshot()
    assert (crash.resets, abs(crash.road_offset_m) > 8) == (0, True)
    for _ in range(2):
        sim.step()
        back = sim.state
        assert (back.resets, back.crashed, back.grounded) == (1, 0, 4)
        assert (back.score, back.road_m) == approx((crash.score, crash.road_m), abs=2.6)
        assert abs(back.road_offset_m) < 0.1
        sim.restore(mark)


def test_a_short_trip_over_the_verge_is_no_crash_and_scores_nothing(sim):
    sim.restart(start_at(sim, 20, left_m=12, speed_mps=15))
    follow(sim, 0.3)
    assert (sim.state.score, sim.state.fl_surface) == (0, "grass")
    follow(sim, 8)
    assert (sim.state.resets, sim.state.score > 50) == (0, True)


def test_ending_on_the_roof_is_a_crash(sim):
    sim.restart(start_at(sim, 50, roll_deg=180, height_m=1.2))
    assert until_crash(sim, Controls()) == "Ended on the roof"


def test_a_start_200_km_along_finds_the_road_and_earns_nothing(sim):
    sim.restart(start_at(sim, 200_000))
    follow(sim, 5, 10)
    assert sim.state.road_m == approx(200_045, abs=10)
    assert sim.state.score < 30
    roadside = (sim._terrain.roadside["skip"] == 1).sum()
    assert len(sim.cars) * 5 * 1120 >= len(sim._terrain.triangles) - roadside


def test_bumps_blend_in_without_a_step_and_show_in_the_telemetry(sim):
    stations = sim.road.stations(0, 5000)
    edge_m = stations["distance_m"][np.flatnonzero(stations["surface"] == 3)[0]]
    sim.restart(start_at(sim, edge_m - 30, speed_mps=10))
    bumps = []
    for _ in range(720):
        follow(sim, 1 / 120, 10)
        bumps.append(sim.cars["wheels"]["bump_m"][0, 0])
    assert np.std(bumps[400:]) > 3 * np.std(bumps[:300]) > 0
    assert np.abs(np.diff(bumps[300:400])).max() < 1.5 * np.abs(np.diff(bumps[400:])).max()
