from itertools import pairwise
from math import atan2, degrees, dist

import numpy as np
import pytest

from carsim import Controls, Simulation
from carsim.sim.start import Start
from carsim.units import TICK_HZ
from carsim.world.gym_file import load_gym
from tests.collision.courses import log
from tests.world.geometry import gyms_with_gravity


def drive(sim, seconds, controls):
    """The car's record after every tick."""
    return log(sim, seconds, controls)[1:]


def flat_out(gym, spawn, seconds):
    with Simulation(gym, start=Start(spawn)) as sim:
        return drive(sim, seconds, Controls(throttle=1))


def flights(track):
    """The ticks at which each flight of over half a second began."""
    return np.flatnonzero(np.diff((track["air_s"] > 0.5).astype(int)) > 0) - TICK_HZ // 2


@pytest.mark.parametrize("name", gyms_with_gravity())
def test_a_braked_car_stands_on_four_wheels_at_every_spawn(name):
    with Simulation(name) as sim:
        for spawn in sim.gym.spawns:
            sim.restart(Start(spawn.name))
            car = drive(sim, 1, Controls(brake=1))[-1]
            assert (car["grounded"], car["scraping"]) == (4, 0), spawn
            assert dist(car["position"], spawn.position) < 0.8, spawn


@pytest.mark.parametrize("spawn", [spawn.name for spawn in load_gym("ramps").spawns])
def test_full_throttle_lands_each_ramp_without_a_scrape(spawn):
    track = flat_out("ramps", spawn, 13)
    assert len(flights(track)) >= 1
    assert not track["scraping"].any()
    assert np.abs(track["yaw_deg"]).max() < 3
    assert track["landing_tilt_deg"].max() < 25
    assert track[-1]["forward_mps"] > 35


@pytest.mark.parametrize("spawn", ["loop", "big-loop"])
def test_a_loop_needs_no_steering(spawn):
    track = flat_out("halfpipe", spawn, 15)
    assert np.abs(track["roll_deg"]).max() > 170
    assert track["grounded"][np.abs(track["pitch_deg"]) > 30].all()
    assert track["grounded"][track["position"][:, 2] > 3].all()
    assert np.abs(track[["roll_deg", "pitch_deg"]][-1].tolist()).max() < 3
    assert not track["scraping"].any()
    assert abs(track[-1]["yaw_deg"]) < 6


def test_the_playground_opens_with_a_jump_within_five_seconds_then_a_leap_and_a_loop():
    track = flat_out("playground", "start", 19)
    first, _ = flights(track)
    assert first < 5 * TICK_HZ
    assert track["air_s"][: 8 * TICK_HZ].max() > 1.5
    assert track["position"][np.abs(track["roll_deg"]) > 170, 2].max() > 30
    assert not track["scraping"].any()


@pytest.mark.parametrize("name", ["handling", "playground"])
def test_a_car_that_steers_at_each_waypoint_in_turn_laps_without_a_scrape(name):
    with Simulation(name) as sim:
        points = sim.gym.waypoints
        first = min(range(len(points)), key=lambda index: dist(points[index], (0, 0, 0)))
        lap = points[first:] + points[: first + 1]
        for before, (x, y, _) in pairwise(lap):
            deadline = sim.tick + 8 * TICK_HZ
            while dist((car := sim.cars[0])["position"][:2], (x, y)) > 9:
                bearing = degrees(atan2(y - car["position"][1], x - car["position"][0]))
                off_deg = (car["yaw_deg"] - bearing + 180) % 360 - 180
                sim.step(Controls(throttle=float(car["speed_mps"] < 20), steer=off_deg / 15))
                assert not sim.cars[0]["scraping"] and sim.tick < deadline, before


def test_flat_out_off_the_first_ramp_more_pitch_inertia_always_keeps_the_nose_higher():
    def landing_pitch_deg(inertia):
        with Simulation("ramps", overrides={"inertia.pitch": inertia}) as sim:
            while not sim.cars[0]["jumps"]:
                sim.step(Controls(throttle=1.0))
            return sim.state.pitch_deg

    pitches_deg = [landing_pitch_deg(inertia) for inertia in (0.5, 1, 2, 4, 6, 10)]
    assert pitches_deg == sorted(pitches_deg, reverse=True)
    assert pitches_deg[0] - pitches_deg[-1] > 15
