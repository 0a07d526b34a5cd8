import math

import numpy as np
import pytest
from benchmarks.tracks import CIRCUIT, shake_mps2

from carsim import Controls, Simulation, Start
from carsim.drivers.autopilot import Autopilot
from carsim.units import TICK_HZ
from carsim.world.gym_file import load_gym
from tests.world.track.courses import Probe, circle, track


def driven(sim, seconds, controls):
    seen = bytearray()
    for tick in range(round(seconds * TICK_HZ)):
        sim.step(controls(sim))
        if tick % 4 == 0:
            seen += sim.cars.tobytes()
    return np.frombuffer(seen, sim.cars.dtype)


def test_at_60_mps_a_track_shakes_a_car_far_less_than_a_new_motorway_does(read):
    smooth, motorway = (shake_mps2(read(CIRCUIT.format(kind))) for kind in ("none", "A"))
    assert smooth.std() < motorway.std() / 10
    assert np.abs(smooth).max() < motorway.std() / 2


@pytest.mark.parametrize(("angle_deg", "least_mps"), [(4, 50), (20, 30), (80, 0)])
def test_a_wall_holds_a_car_at_60_mps_and_a_glancing_one_slides_on(read, angle_deg, least_mps):
    gym = read(track(circle(600), closed=True, walls=True, verge="asphalt"))
    angle = math.radians(-angle_deg)
    velocity = (60 * math.cos(angle), 60 * math.sin(angle), 0)
    with Simulation(
        gym, start=Start(at=(0, -4, 0.6), rpy=(0, 0, -angle_deg), velocity=velocity)
    ) as sim:
        seen = driven(sim, 1.5, lambda _: Controls(throttle=1))
    radii_m = np.hypot(*(seen["position"][:, :2] - (0, 600)).T)
    assert 605 < radii_m.max() < 608 and seen["position"][:, 2].max() < 1.5
    assert seen["speed_mps"][-1] >= least_mps


@pytest.mark.parametrize(
    ("name", "car", "seconds", "surfaces"),
    [
        ("kart-track", "kart", 44, {"asphalt", "boost"}),
        ("rally-stage", "rally", 85, {"asphalt", "dirt", "ice", "bumpy", "sand"}),
        ("speedway", "stunt", 36, {"asphalt"}),
    ],
)
def test_the_autopilot_laps_each_built_in_track_on_the_road(name, car, seconds, surfaces):
    with Simulation(name, car) as sim:
        seen, gym = driven(sim, seconds, Autopilot().controls), sim.gym
    gates_m = gym.course.gates_m
    lap_m = gym.course.along_m[-1] if gym.course.closed else gates_m[-1] - gates_m[0]
    assert seen["distance_m"][-1] > lap_m
    seen = seen[seen["distance_m"] < lap_m]
    touched = set(seen["wheels"]["surface"].ravel().tolist()) - {-1}
    assert {gym.surfaces[number].name for number in touched} == surfaces
    assert not seen["scraping"].any()
    assert (seen["air_s"].max() > 1) == (name == "speedway")


def test_the_slowest_preset_and_a_very_fast_car_both_clear_the_speedways_gap():
    gym = load_gym("speedway")
    assert Probe(gym).height(52, 240) < -1
    for car, speed_mps in (("rocket", 14), ("arcade", 58)):
        start = Start(at=(105, 240, 0.6), rpy=(0, 0, 180), velocity=(-speed_mps, 0, 0))
        with Simulation(gym, car, start=start) as sim:
            last = driven(sim, 170 / speed_mps, lambda _: Controls(throttle=1))[-1]
        assert last["grounded"] == 4 and last["forward_mps"] > 0.9 * speed_mps


def test_a_users_file_keeps_its_name_from_a_built_in_track(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "speedway.toml").write_text(track())
    assert not load_gym("speedway").course.closed
    assert load_gym("built-in:speedway").course.closed
