import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.spatial import KDTree

from carsim import Simulation
from carsim.car.controls import LOWEST
from carsim.car.parameters import PARAMETERS
from carsim.car.size import contradictions
from carsim.car.tune import load_tune, presets
from carsim.car.warnings import rests_on_stops
from carsim.drivers.autopilot import Autopilot
from carsim.drivers.built_in import make_driver
from carsim.drivers.line import line_through
from carsim.errors import InputError
from carsim.sim.start import Start
from carsim.units import GRAVITY, TICK_HZ
from carsim.world.gym_file import built_in_gyms, load_gym
from tests.drivers.figures import PRESETS, trip
from tests.drivers.random_cars import random_car
from tests.sim.sizes import sized

RANDOM_CARS = [(base, seed, None) for base in ("arcade", "realistic") for seed in (2, 11, 12)]
PLANE = '[[piece]]\ntype = "plane"\nsize = [4000, 4000]\n'


def drive(sim, driver, seconds):
    """The car's record after every tick."""
    track = []
    for _ in range(seconds * TICK_HZ):
        sim.step(driver.controls(sim))
        track.append(sim.cars.tobytes())
    return np.frombuffer(b"".join(track), sim.cars.dtype)


def gym_file(folder, text, waypoints=()):
    text += "".join(f"[[waypoint]]\nposition = [{x}, {y}, 0]\n" for x, y in waypoints)
    (folder / "gym.toml").write_text(text)
    return folder / "gym.toml"


def possible(car, changes):
    """The car with each of the changes that does not contradict those before it."""
    tune = load_tune(car)
    for key, value in changes.items():
        if not any(contradictions(tune.values | {key: value})):
            tune = tune.changed({key: value})
    return tune


def gaps_m(points, line):
    return KDTree(line[:, :2]).query(points[:, :2])[0]


@pytest.mark.parametrize("seed", range(10))
def test_arcade_covers_five_kilometres_without_a_crash_at_25_mps_or_more(seed):
    speed_mps, crashes, widest_m = trip(Autopilot(), "arcade", seed, 5)
    assert crashes == 0
    assert speed_mps >= 25
    assert widest_m < 3


@pytest.mark.parametrize("car", PRESETS[1:])
def test_the_other_presets_keep_to_the_road_too(car):
    speed_mps, crashes, widest_m = trip(Autopilot(), car, 0, 5)
    assert (crashes, speed_mps > 25, widest_m < 3) == (0, True, True)


@pytest.mark.parametrize("car", [name for name in presets() if name not in PRESETS])
def test_the_karts_and_trucks_keep_to_the_road_on_several_seeds(car):
    trips = [trip(Autopilot(), car, seed, 1.5) for seed in range(3)]
    assert [(each.crashes, each.widest_m < 3) for each in trips] == [(0, True)] * 3


@pytest.mark.parametrize("layout", ["front", "rear"])
def test_it_eases_a_throttle_that_steers_the_car(layout):
    changes = {"drivetrain.layout": layout, "drift.throttle_steer": 0.7}
    _, crashes, widest_m = trip(Autopilot(), "rally", 0, 2, changes)
    assert (crashes, widest_m < 3) == (0, True)


@pytest.mark.parametrize(
    ("base", "seed", "length_m"),
    [
        ("arcade", 0, 0.4),
        ("realistic", 0, 0.4),
        ("arcade", 1, 12),
        ("realistic", 1, 12),
        *RANDOM_CARS,
    ],
)
def test_a_car_of_any_size_and_gravity_keeps_to_the_road(base, seed, length_m):
    speed_mps, crashes, widest_m = trip(Autopilot(), random_car(seed, base, length_m), seed, 1)
    assert (crashes, widest_m < 3, speed_mps > 4) == (0, True, True)


def test_it_slows_for_a_bend_that_a_radius_curve_or_a_high_load_cannot_take(tmp_path):
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    gym = gym_file(tmp_path, PLANE, 30 * np.column_stack([np.sin(angles), 1 - np.cos(angles)]))

    def circling_mps(changes):
        with Simulation(gym, overrides=changes) as sim:
            track = drive(sim, Autopilot(), 12)
        assert np.hypot(*(track[-1]["position"][:2] - (0, 30))) == pytest.approx(30, abs=1)
        assert np.abs(track["roll_deg"]).max() < 15
        return track[-1]["speed_mps"]

    # With 30% of the lock in reserve, the bend needs a radius of 21 m.
    assert circling_mps({"steering.radius_curve": [[0, 5], [20, 45]]}) == pytest.approx(8, rel=0.05)
    assert 7 < circling_mps({"body.mass_height_m": 0.8, "grip.roll_lever": 1}) < 10


def test_a_bus_that_faces_the_wrong_way_turns_round_within_the_road():
    start = Start(at=(30, 0, 0.8), rpy=(0, 0, 180))
    with Simulation("road", sized(load_tune(), "bus"), start=start) as sim:
        last = drive(sim, Autopilot(), 25)[-1]
    assert (last["resets"], last["forward_mps"] > 15) == (0, True)


@pytest.mark.parametrize(("gravity", "hz"), [(1.35, 1.12), (1, 0.98), (2, 1.4)])
def test_it_slows_for_springs_so_soft_that_the_car_leans_on_its_stops(gravity, hz):
    soft = {"body.gravity_scale": gravity, "suspension.frequency_hz": hz}
    _, crashes, widest_m = trip(
        Autopilot(), "realistic", 1, 2, soft | {"suspension.travel_m": 0.27}
    )
    assert (crashes, widest_m < 4) == (0, True)


@settings(max_examples=9)
@given(st.sampled_from(("arcade", "drift", "stunt")), st.integers(0, 10**6))
@example("realistic", 1)  # Not every seed holds with per-wheel tires: see docs/drivers.md.
@example("realistic", 3)
@example("realistic", 9)
@example("realistic", 29)
@example("realistic", 38)
@example("realistic", 571)
def test_a_tune_with_every_number_changed_by_up_to_half_keeps_to_the_road(car, seed):
    random, changes = np.random.default_rng(seed), {}
    for key, value in load_tune(car).values.items():
        if isinstance(value, float) and key != "body.front_weight":
            low, high = PARAMETERS[key].low, PARAMETERS[key].high
            changes[key] = float(np.clip(value * 1.5 ** random.uniform(-1, 1), low, high))
    changes["grip.bias"] = random.uniform(-0.25, 0.25)
    changes["tire.rear_grip"] = random.uniform(1.0, 1.3)
    changes["body.front_weight"] = random.uniform(0.4, 0.6)
    tune = possible(car, changes)
    if rests_on_stops(tune, GRAVITY):  # per-wheel tires then grip only by what the springs carry
        tune = tune.changed(dict.fromkeys(("body.gravity_scale", "rear.spring", "rear.travel"), 1))
    _, crashes, widest_m = trip(Autopilot(), tune, seed, 2)
    assert (crashes, widest_m < 4) == (0, True)


def test_it_slows_for_a_tighter_bend_and_for_ice(tmp_path):
    def circling_mps(radius_m, surface):
        angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
        circle = radius_m * np.column_stack([np.sin(angles), 1 - np.cos(angles)])
        with Simulation(gym_file(tmp_path, f'{PLANE}surface = "{surface}"\n', circle)) as sim:
            last = drive(sim, Autopilot(), 20)[-1]
        assert np.hypot(*(last["position"][:2] - (0, radius_m))) == pytest.approx(radius_m, abs=1)
        return last["speed_mps"]

    wide = circling_mps(120, "asphalt")
    assert circling_mps(30, "asphalt") == pytest.approx(wide / 2, rel=0.05)
    assert circling_mps(120, "ice") < 0.7 * wide


def test_it_slows_for_crests_that_would_launch_the_car(tmp_path):
    gym = gym_file(tmp_path, "[road]\ncurviness = 0\ncrests = 2\ndirt = 0\nice = 0\nbumpy = 0\n")

    def longest_flight_s(pace):
        with Simulation(gym) as sim:
            return drive(sim, Autopilot(pace=pace), 40)["air_s"].max()

    assert longest_flight_s(1) < 0.1
    assert longest_flight_s(2) > 0.5


@pytest.mark.parametrize("car", PRESETS)
@pytest.mark.parametrize(("yaw_deg", "speed_mps"), [(25, 25), (90, 15), (170, 15), (180, 0)])
def test_it_recovers_from_a_slide_a_spin_and_the_wrong_way(car, yaw_deg, speed_mps):
    start = Start(at=(5, 0, 0.6), rpy=(0, 0, yaw_deg), velocity=(speed_mps, 0, 0))
    with Simulation("road", car, start=start) as sim:
        last = drive(sim, Autopilot(), 14)[-1]
    assert (last["resets"], last["forward_mps"] > 15) == (0, True)
    assert abs(last["road_offset_m"]) < 1.5


@pytest.mark.parametrize("car", PRESETS)
def test_it_laps_the_circuit_through_every_waypoint(car):
    with Simulation("handling", car) as sim:
        track = drive(sim, Autopilot(), 65)
        assert gaps_m(np.array(sim.gym.waypoints), track["position"]).max() < 2
    assert not track["scraping"].any()


def test_it_laps_the_playground_over_its_jumps():
    with Simulation("playground") as sim:
        track = drive(sim, Autopilot(), 60)
        assert gaps_m(np.array(sim.gym.waypoints), track["position"]).max() < 4
    assert track[-1]["jumps"] >= 2
    assert not track["scraping"].any()


@pytest.mark.parametrize("name", ["flat", "ramps", "halfpipe", "surfaces"])
def test_without_waypoints_it_circles_on_clear_ground(name):
    with Simulation(name) as sim:
        track = drive(sim, Autopilot(), 30)
    assert track[-1]["distance_m"] > 200
    assert np.abs(track["yaw_deg"] - track["yaw_deg"][0]).max() > 170
    assert not track["scraping"].any()


@pytest.mark.parametrize("waypoints", [[(5, 5)], [(5, 5)] * 3, [(0, 0), (80, 0)], [(0, 0), (2, 0)]])
def test_waypoints_that_make_no_proper_lap_still_get_the_car_moving(tmp_path, waypoints):
    with Simulation(gym_file(tmp_path, PLANE, waypoints)) as sim:
        assert drive(sim, Autopilot(), 20)[-1]["distance_m"] > 15


def test_it_carries_on_when_the_gym_changes_under_it():
    driver = Autopilot()
    with Simulation("road") as sim:
        for name in (*built_in_gyms(), "road"):
            sim.set_gym(load_gym(name))
            drive(sim, driver, 1)
            sim.restart()
            assert drive(sim, driver, 3)[-1]["distance_m"] > 5, name


def test_it_is_stuck_on_its_roof_until_it_is_put_back():
    with Simulation("handling", "realistic") as sim:
        driver = Autopilot()
        sim.restart(Start(at=(20, 0, 1), rpy=(180, 0, 0)))
        drive(sim, driver, 1)
        assert not driver.stuck
        drive(sim, driver, 3)
        assert driver.stuck
        sim.put_back()
        sim.step(driver.controls(sim))
        assert not driver.stuck


def test_at_a_wall_it_backs_up_and_tries_again_and_then_gives_up(tmp_path):
    wall = '[[piece]]\ntype = "box"\nposition = [8, 0, 0]\nsize = [2, 200, 6]\n'
    driver = Autopilot(line=line_through([(0, 0, 0), (100, 0, 0)]))
    with Simulation(gym_file(tmp_path, PLANE + wall)) as sim:
        assert drive(sim, driver, 20)["throttle"].min() < 0
    assert driver.stuck


def test_each_of_several_cars_keeps_its_own_lane_and_pace():
    lanes, paces = (0.0, -3.0, 3.0), (0.9, 0.7, 0.5)
    drivers = [Autopilot(n, lane_m=lanes[n], pace=paces[n]) for n in range(3)]
    with Simulation("road", cars=3) as sim:
        for _ in range(30 * TICK_HZ):
            sim.step(*(driver.controls(sim) for driver in drivers))
        assert sim.cars["road_offset_m"] == pytest.approx(lanes, abs=1)
        assert (np.diff(sim.cars["road_m"]) < -50).all()


def test_a_lane_wider_than_the_road_keeps_to_its_edge():
    with Simulation("road") as sim:
        last = drive(sim, Autopilot(lane_m=50, pace=0.5), 15)[-1]
    assert 4 < last["road_offset_m"] < 7 - 0.9


@pytest.mark.parametrize(("gym", "car"), [("road", "stunt"), ("handling", "arcade")])
def test_it_follows_a_recorded_line_at_its_speeds_and_stops_after_it(gym, car):
    with Simulation(gym) as sim:
        first = drive(sim, Autopilot(pace=0.85, lane_m=2), 60)
    driver = Autopilot(line=line_through(first["position"], first["speed_mps"]))
    with Simulation(gym, car) as sim:
        second = drive(sim, driver, 59)
        assert not driver.finished
        assert drive(sim, driver, 10)[-1]["speed_mps"] < 0.1
    assert gaps_m(second["position"], first["position"]).max() < 1.5
    assert second[-1]["distance_m"] == pytest.approx(first[len(second)]["distance_m"], rel=0.02)
    assert (driver.finished, driver.stuck) == (True, False)


@pytest.mark.parametrize(
    ("points", "speeds", "said"),
    [
        ([(0, 0), (9, 9)], None, "rows of x, y, z"),
        ([(0, 0, 0), (np.nan, 0, 0)], None, "rows of x, y, z"),
        ([(0, 0, 0), "far"], None, "must be numbers"),
        ([(0, 0, 0), (0, 0, 50)], None, "two points at least"),
        ([(0, 0, 0), (9, 0, 0)], [1], "for each point"),
        ([(0, 0, 0), (9, 0, 0)], [1, -1], "for each point"),
    ],
)
def test_a_line_that_cannot_be_followed_is_refused(points, speeds, said):
    with pytest.raises(InputError, match=said):
        line_through(points, speeds)


@pytest.mark.parametrize("setting", [{"pace": 0}, {"pace": np.nan}, {"lane_m": np.inf}])
def test_an_impossible_pace_or_lane_is_refused(setting):
    with pytest.raises(InputError, match="must be from"):
        Autopilot(**setting)


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_any_tune_and_gravity_get_controls_within_their_ranges(tmp_path, seed):
    random, changes = np.random.default_rng(seed), {}
    for key, known in PARAMETERS.items():
        if known.choices:
            changes[key] = str(random.choice(known.choices))
        elif isinstance(known.default, float):
            changes[key] = float(random.choice([known.low, known.default, known.high]))
    rules = f"[rules]\ngravity_mps2 = {random.choice([0, 1.6, 9.81, 100])}\n"
    driver = make_driver(random.choice(["autopilot", "human"]))
    gym = gym_file(tmp_path, rules + random.choice([PLANE, "[road]\n"]))
    with Simulation(gym, possible("arcade", changes), start=Start(velocity=(15, 3, 0))) as sim:
        for _ in range(3 * TICK_HZ):
            sim.step(controls := driver.controls(sim))
            assert all(low <= value <= 1 for low, value in zip(LOWEST, controls, strict=True))
