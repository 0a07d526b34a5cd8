"""What counts as a lap, and how long it took. The car is carried, so each time is known."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carsim import Drive, Simulation, Start
from carsim.sim.laps.course import lap_course
from carsim.sim.state import VOIDS
from carsim.world.gym import Rules
from carsim.world.gym_file import load_gym
from tests.laps.courses import SQUARE, glide, level, on_flat, track_on_flat

ROUND = [*SQUARE[1:], (10, 0)]
EIGHT = [(0, 0), (80, 0), (80, 40), (40, 40), (40, -40), (-40, -40), (-40, 0)]
STAGE = [(-20, 0), (60, 0), (60, 100)]
GYMS = {
    "track": lambda: track_on_flat(SQUARE, gates_m=(0, 90, 200)),
    "waypoints": lambda: on_flat(waypoints=level(SQUARE)),
}
each_line = pytest.mark.parametrize("kind", GYMS)


@pytest.fixture
def driving(request):
    def opened(gym, **options):
        sim = Simulation(gym, **options)
        request.addfinalizer(sim.close)
        return Drive(sim, history_s=20)

    return opened


@each_line
@pytest.mark.parametrize("speed_mps", [47.3, 83.1])
def test_laps_and_sectors_are_timed_to_a_small_part_of_a_tick(driving, kind, speed_mps):
    drive = driving(GYMS[kind]())
    glide(drive, [*SQUARE[1:], *ROUND], speed_mps)
    assert [lap.time_s for lap in drive.laps] == pytest.approx([360 / speed_mps] * 2, abs=2e-4)
    sectors_m = np.array([90, 110, 160] if kind == "track" else [120] * 3)
    assert drive.laps[1].sectors_s == pytest.approx(sectors_m / speed_mps, abs=2e-4)
    assert drive.sim.state.laps == 2


@each_line
def test_the_clock_waits_for_the_line_and_begins_again_after_backing_over_it(driving, kind):
    drive = driving(GYMS[kind]())
    for _ in range(60):
        drive.tick()
    assert (drive.sim.state.on_lap, drive.sim.state.lap_s) == (0, 0)
    glide(drive, [(30, 0), (-30, 0), (30, 0), (-30, 0), *ROUND])
    assert [(lap.time_s, lap.void) for lap in drive.laps] == [(pytest.approx(6, abs=1e-3), "")]


@each_line
def test_going_round_backward_warns_and_makes_no_lap(driving, kind):
    drive = driving(GYMS[kind]())
    glide(drive, [*SQUARE[:0:-1], (-20, 0)])
    assert drive.sim.cars[0]["wrong_way_s"] > 5 and not drive.laps
    glide(drive, [(10, 0)])
    assert drive.sim.cars[0]["wrong_way_s"] == 0 and not drive.laps


@each_line
@pytest.mark.parametrize(
    ("way", "void", "counted"),
    [
        ([(57, 3), (57, 57)], "", 1),  # the inside of each corner, on the course
        ([(60, 0), (90, 0), (90, 30), (60, 60)], "", 1),  # wide, and far off it
        ([(10, 0), (10, 60)], "cut the course", 0),
    ],
)
def test_only_a_gain_voids_a_lap_and_a_long_cut_does_not_count(driving, kind, way, void, counted):
    drive = driving(GYMS[kind]())
    glide(drive, [*way, *SQUARE[3:], *ROUND])
    assert [lap.void for lap in drive.laps] == [void, ""]
    assert drive.sim.state.laps == counted + 1
    assert drive.sim.state.best_lap_s == min(lap.time_s for lap in drive.laps if not lap.void)


def test_a_short_cut_voids_a_lap_that_still_counts_in_a_race(driving):
    drive = driving(track_on_flat(SQUARE))
    glide(drive, [(40, 0), (60, 20), *SQUARE[2:], (10, 0)])
    assert [lap.void for lap in drive.laps] == ["cut the course"] and drive.sim.state.laps == 1


def test_a_cut_that_comes_out_past_the_line_ends_a_void_lap(driving):
    drive = driving(track_on_flat(SQUARE))
    glide(drive, [*SQUARE[1:4], (-60, 25), (10, 25), (25, 0), *ROUND, *ROUND], 30)
    assert [bool(lap.void) for lap in drive.laps] == [True, True, False]


@pytest.mark.parametrize("as_track", [True, False])
def test_a_course_that_crosses_itself_is_one_lap_and_turning_off_is_a_cut(driving, as_track):
    drive = driving(track_on_flat(EIGHT) if as_track else on_flat(waypoints=level(EIGHT)))
    glide(drive, [*EIGHT[1:], (40, 0), *EIGHT[4:], (10, 0)], 40)
    assert drive.laps[0][1:4:2] == (pytest.approx(10, abs=1e-3), "")
    assert [lap.void for lap in drive.laps] == ["", "cut the course"]


def test_running_wide_into_a_crossing_and_coming_back_loses_no_lap(driving):
    drive = driving(track_on_flat(EIGHT))
    glide(drive, [(40, 0), (40, -14), (46, 0), *EIGHT[1:], (10, 0)], 30)
    assert [lap.void for lap in drive.laps] == [""]


def test_an_open_stage_is_timed_from_start_to_finish_and_again_after_driving_back(driving):
    drive = driving(track_on_flat(STAGE, closed=False))
    glide(drive, STAGE[1:])
    state = drive.sim.state
    assert (state.laps, state.on_lap) == (1, 0)
    assert state.lap_s == state.last_lap_s == pytest.approx(138 / 60, abs=1e-3)
    glide(drive, [(60, 0), (-10, 0)])
    assert drive.sim.cars[0]["wrong_way_s"] < 1 and len(drive.laps) == 1
    glide(drive, STAGE[1:], 30)
    assert drive.laps[1].time_s == pytest.approx(138 / 30, abs=1e-3)


def test_checkpoints_make_a_lap_from_the_first_and_to_miss_one_voids_it(driving):
    corners = SQUARE[1:]
    drive = driving(on_flat(checkpoints=level(corners), rules=Rules(checkpoint_radius_m=5)))
    glide(drive, [*corners, *corners[:1]], 47.3)
    assert drive.laps[0][1:4:2] == (pytest.approx(360 / 47.3, abs=2e-4), "")
    glide(drive, [corners[2]])
    assert VOIDS[drive.sim.state.lap_void] == "missed a checkpoint"
    glide(drive, [(30, 60), corners[1], (110, 60)], 30)
    assert drive.sim.cars[0]["wrong_way_s"] > 1


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"waypoints": level([(5, 5)] * 3)},
        {"checkpoints": level([(5, 5)])},
        {"checkpoints": level([(5, 5), (6, 6)])},
    ],
)
def test_points_that_make_no_lap_make_no_course(fields):
    assert lap_course(on_flat(**fields)) is None


def test_the_built_in_gyms_with_points_have_laps_and_the_road_has_none():
    has_laps = {name: bool(lap_course(load_gym(name))) for name in ("air", "handling", "road")}
    assert has_laps == {"air": True, "handling": True, "road": False}


def test_two_waypoints_are_a_lap_out_and_back(driving):
    drive = driving(on_flat(waypoints=level([(0, 0), (80, 0)])))
    glide(drive, [(80, 0), (0, 0), (20, 0)], 40)
    assert [lap.time_s for lap in drive.laps] == [pytest.approx(4, abs=0.01)]


@pytest.mark.parametrize(("x_m", "void"), [(0.0, ""), (0.8, ""), (12.0, "began past the line")])
def test_a_car_that_starts_on_or_just_past_the_line_is_on_its_first_lap(driving, x_m, void):
    drive = driving(track_on_flat(SQUARE, spawn=(x_m, 0)))
    for _ in range(30):
        drive.tick()
    assert drive.sim.state.on_lap == bool(void)
    glide(drive, [*SQUARE[1:], (20, 0)])
    assert [lap.void for lap in drive.laps] == [void]


def test_a_car_that_starts_elsewhere_has_no_lap_until_the_line(driving):
    drive = driving(track_on_flat(SQUARE), start=Start(at=(0, 60, 1), rpy=(0, 0, 180)))
    glide(drive, [*SQUARE[3:], *ROUND])
    assert [lap.time_s for lap in drive.laps] == [pytest.approx(6, abs=1e-3)]


def test_rewind_retry_snapshots_and_restart_take_the_laps_with_them(driving):
    drive = driving(track_on_flat(SQUARE))
    sim = drive.sim
    glide(drive, SQUARE[1:])
    before = sim.snapshot()
    glide(drive, [(10, 0)])
    first = drive.laps
    drive.mark()
    drive.rewind(60)
    assert (drive.laps, sim.state.laps, sim.state.best_lap_s) == ((), 0, 0)
    glide(drive, [(10, 0)], 20)
    assert drive.laps[0].time_s > first[0].time_s + 0.5 and len(drive.laps) == 1
    sim.restore(before)
    assert drive.laps == () and sim.state.lap_s == pytest.approx(5, abs=0.02)
    sim.restart()
    assert (sim.state.on_lap, sim.state.lap_m) == (0, pytest.approx(-6))
    drive.retry()
    assert drive.laps == first and sim.state.best_lap_s == first[0].time_s


def test_a_reloaded_gym_keeps_the_lap_unless_its_course_has_changed(driving):
    drive = driving(track_on_flat(SQUARE))
    glide(drive, [*ROUND, (40, 0)])
    drive.sim.set_gym(track_on_flat(SQUARE))
    assert drive.sim.state.on_lap and len(drive.laps) == 1
    drive.sim.set_gym(track_on_flat(EIGHT))
    assert not drive.sim.state.on_lap and drive.laps == ()


@pytest.mark.parametrize("command", ["recover", "put_back"])
def test_on_a_track_a_car_is_put_back_where_it_left_it_and_the_lap_is_void(driving, command):
    drive = driving(track_on_flat(SQUARE))
    glide(drive, [(60, 0), (60, 20), (30, 40)])
    getattr(drive.sim, command)()
    state = drive.sim.state
    assert (state.x_m, state.y_m, state.yaw_deg) == pytest.approx((60, 24, 90), abs=2)
    glide(drive, [*SQUARE[2:], *ROUND])
    assert [bool(lap.void) for lap in drive.laps] == [True, False] and drive.sim.state.laps == 2


def test_a_car_that_fell_into_a_gap_is_put_on_its_far_side(driving):
    drive = driving(track_on_flat(SQUARE, gaps=range(40, 48)))
    glide(drive, [(60, 0), (60, 25)])
    drive.sim.put_back()
    assert 38 < drive.sim.state.y_m < 50


def test_with_waypoints_a_car_still_goes_back_to_its_spawn_and_begins_anew(driving):
    drive = driving(GYMS["waypoints"]())
    glide(drive, SQUARE[1:3])
    drive.sim.put_back()
    assert drive.sim.state.x_m == pytest.approx(0, abs=0.1)
    glide(drive, ROUND)
    assert [(lap.time_s, lap.void) for lap in drive.laps] == [(pytest.approx(6, abs=1e-3), "")]


@pytest.mark.parametrize(("corners", "closed"), [(SQUARE, True), (STAGE, False)])
def test_the_grid_follows_the_road_and_every_car_can_finish(corners, closed):
    with Simulation(track_on_flat(corners, closed), cars=21) as sim:
        places, course = sim.cars["position"][:, None, :2], sim.gym.course
        assert np.linalg.norm(places - course.points[:, :2], axis=2).min(axis=1).max() < 3.1
        apart_m = np.linalg.norm(places - places[:, 0], axis=2) + 9 * np.eye(21)
        assert apart_m.min() > 3 and ((sim.cars["lap_m"] <= 0) | (sim.cars["on_lap"] > 0)).all()
        assert not closed or sim.cars["yaw_deg"][-1] == pytest.approx(-90, abs=0.1)


_places = st.tuples(st.floats(-75, 95), st.floats(-55, 75))


@settings(max_examples=12)
@given(st.lists(_places, min_size=2, max_size=6), st.booleans())
def test_no_way_across_the_infield_sets_a_time_that_the_road_could_not(way, as_track):
    gym = track_on_flat(EIGHT) if as_track else on_flat(waypoints=level(EIGHT))
    with Simulation(gym) as sim, Drive(sim) as drive:
        glide(drive, [(15, 0), *way, (-30, 0), (20, 0)], 120)
        assert all(lap.void or lap.time_s * 120 > 0.75 * 400 for lap in drive.laps)
        assert math.isfinite(sim.state.lap_m) and abs(sim.state.lap_m) <= 400
