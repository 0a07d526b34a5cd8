"""The autopilot and rivals on real tracks, and their places."""

import numpy as np
import pytest

from carsim import Drive, Simulation, Start, make_driver, make_rivals
from carsim.drivers.autopilot import Autopilot
from carsim.drivers.track_line import add_shoulders, track_line
from tests.laps.courses import SQUARE, ring, track_on_flat


def race(drive, seconds):
    """Until all have finished. Returns whether any car scraped, and any lap was void."""
    cars, trouble = drive.sim.cars, False
    while (cars["laps"] < drive.lap_race.laps).any():
        for _ in range(10):
            drive.tick()
        trouble |= bool(cars["scraping"].any() or cars["lap_void"].any() or cars["resets"].any())
        assert drive.clock < seconds * 120
    return trouble


@pytest.mark.parametrize(
    ("gym", "car", "rivals"), [("kart-track", "kart", 1), ("speedway", "arcade", 1),
                               ("rally-stage", "stunt", 0)]
)  # fmt: skip
def test_the_autopilot_and_rivals_lap_the_built_in_circuits_cleanly(gym, car, rivals):
    drivers = {"driver": make_driver("autopilot"), "rivals": make_rivals(rivals)}
    with Simulation(gym, car, cars=1 + rivals) as sim, Drive(sim, race_laps=1, **drivers) as drive:
        assert not race(drive, 75) and (sim.cars["best_lap_s"] > 25).all()


def test_rivals_pass_a_slow_player_and_places_go_by_the_finish_and_back_with_a_rewind():
    driver = Autopilot(pace=0.5)
    drivers = {"driver": driver, "rivals": make_rivals(2), "history_s": 15}
    with Simulation(ring(width_m=14), cars=3) as sim, Drive(sim, race_laps=1, **drivers) as drive:
        lap_race = drive.lap_race
        assert lap_race.place == 1
        assert not race(drive, 20)
        times_s = [standing.finished_s for standing in lap_race.standings]
        assert lap_race.place == 3 and np.all(np.diff(times_s) > 0)
        drive.rewind(drive.clock - round(times_s[0] * 120) - 2)
        assert [s.finished_s for s in lap_race.standings] == [times_s[0], None, None]


@pytest.mark.parametrize(
    ("car", "width_m", "passed"), [("kart", 10, 4), ("truck", 10, 4), ("truck", 7, 0)]
)
def test_rivals_never_touch_a_parked_player_and_wait_where_there_is_no_room(car, width_m, passed):
    with Simulation(track_on_flat(SQUARE, width_m=width_m), car, cars=5) as sim:
        drive = Drive(sim, rivals=make_rivals(4))
        for _ in range((14 if car == "truck" and passed else 10) * 120):  # trucks must shunt out
            drive.tick()
        assert drive.lap_race.place == 1 + passed and sim.state.distance_m < 0.05
        assert not sim.cars["impacts_mps"].any() and not sim.cars["resets"].any()


@pytest.mark.parametrize(
    ("keys", "shoulder_m"),
    [("", 1.5), ("verge_m = 0", 0), ("walls = 'left'\nverge_m = 0.5\nland = 'grass'", 0)],
)
def test_a_verge_is_for_passing_only_if_it_has_ground_and_no_wall(tmp_path, keys, shoulder_m):
    text = f"[[piece]]\ntype = 'track'\npoints = [[0, 0], [200, 0]]\nwidth_m = 10\n{keys}"
    (path := tmp_path / "narrow.toml").write_text(text)
    with Simulation(path) as sim:
        add_shoulders(stations := track_line(sim.gym.course).stations, sim, needed_m=6.5)
    assert stations["shoulder_m"][5:-5] == pytest.approx(shoulder_m)


def test_on_a_track_the_autopilot_laps_a_slow_car_without_touching_it():
    drivers = {"driver": Autopilot(), "rivals": [Autopilot(1, pace=0.3, lane_m=0.1)]}
    with Simulation(ring(width_m=14), cars=2) as sim, Drive(sim, **drivers) as drive:
        for _ in range(14 * 120):
            drive.tick()
        laps = sim.cars["laps"] + sim.cars["lap_m"] / sim.course.length_m
        assert laps[0] > laps[1] + 1.05 and not sim.cars["impacts_mps"].any()


def test_a_racer_that_comes_on_a_slow_car_at_speed_brakes_and_never_reverses():
    fast = Start(velocity=(30, 0, 0))
    with Simulation(track_on_flat(SQUARE, width_m=20), cars=2, start=fast) as sim:
        racer = make_rivals(1)[0]
        racer.controls(sim)
        sim.cars["velocity"][0, 0] = 2.0
        sim.cars["position"][0, :2] = sim.cars["position"][1, :2] + (4.6, -2.0)
        controls = [racer.controls(sim) for _ in range(4)][-1]
    assert controls.brake > 0 and controls.throttle >= 0
