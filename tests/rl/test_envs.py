import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from carsim import CarsimError, Simulation
from carsim.car.tune import load_tune
from carsim.rl.observations import AHEAD_M, RAY_DEG
from tests.app.desktop import python, x_server

ROAD, CHECKPOINTS = "carsim.rl:carsim/Road-v0", "carsim.rl:carsim/Checkpoints-v0"
MANUAL = Path(__file__).parents[2] / "docs/gymnasium.md"
FORWARD = (0, 1, 0)


def episode(env, action, seed=0):
    """The sum of its rewards, and its last step."""
    env.reset(seed=seed)
    total = 0.0
    while True:
        step = env.step(action)
        total += step[1]
        if step[2] or step[3]:
            return total, step


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("gym", [None, "air", "flat", "road"])
def test_gymnasiums_checker_finds_nothing(gym):
    with gymnasium.make(CHECKPOINTS, gym=gym) if gym else gymnasium.make(ROAD) as env:
        check_env(env.unwrapped, skip_render_check=True)


def test_an_episode_depends_on_its_seed_and_not_on_the_ones_before():
    with gymnasium.make(ROAD, seconds=4) as used, gymnasium.make(ROAD, seconds=4) as new:
        other = episode(used, (1, 1, 1), seed=8)[1][0]
        seen = episode(used, FORWARD, seed=7)[1][0]
        assert np.array_equal(seen, episode(new, FORWARD, seed=7)[1][0])
        assert used.unwrapped.sim.digest() == new.unwrapped.sim.digest()
        assert not np.array_equal(seen, other)


def test_the_road_that_is_observed_is_the_road_of_that_seed():
    with gymnasium.make(ROAD) as env, Simulation("road", seed=5) as reference:
        sim, layout = env.unwrapped.sim, env.unwrapped.layout
        seen = env.reset(seed=5)[0].view(layout)[0]
        for _ in range(1000):
            seen = env.step(pilot(seen))[0].view(layout)[0]
        car = sim.cars[0]
        assert car["road_m"] > 500
        for ahead_m, shown in zip(AHEAD_M, seen["road"], strict=True):
            station = reference.road.stations(*[car["road_m"] + ahead_m] * 2)[0]
            gap_m = np.linalg.norm(station["position"] - car["position"])
            assert 100 * np.linalg.norm(shown["position"]) == approx(gap_m, abs=2.6)
            assert shown["curvature"] == approx(30 * station["curvature"], abs=1e-6)


def pilot(seen):
    x, y, _ = seen["road"]["position"][3]
    return np.clip([-3 * y / x, 10 * (0.4 - seen["car"]["velocity"][0]), 0], -1, 1)


def test_rays_measure_a_wall_on_the_left_and_tell_it_from_a_ramp(tmp_path):
    (tmp_path / "yard.toml").write_text(
        '[[piece]]\ntype = "plane"\n[[piece]]\ntype = "ramp"\nposition = [30, 0, 0]\n'
        '[[piece]]\ntype = "box"\nposition = [0, 21, 0]\nsize = [10, 2, 8]\n'
    )
    with gymnasium.make(CHECKPOINTS, gym=tmp_path / "yard.toml") as env:
        rays = env.reset(seed=0)[0].view(env.unwrapped.layout)[0]["rays"]
    left, ahead, right = (rays[RAY_DEG.index(angle)].tolist() for angle in (90, 0, -90))
    assert left == approx((0.2, 1), abs=0.01)
    assert ahead == approx((0.32, 1 - np.cos(np.radians(15))), abs=0.01)
    assert right == (1, 0)


def test_a_crash_terminates_and_the_rewards_add_up_to_the_score():
    with gymnasium.make(ROAD) as env:
        total, (_, _, terminated, truncated, info) = episode(env, FORWARD)
        assert (terminated, truncated, bool(info["crash"])) == (True, False, True)
        assert total == approx(0.1 * info["score"]) and total > 1
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step(FORWARD)


def test_time_truncates_on_the_exact_tick():
    with gymnasium.make(ROAD, seconds=1, ticks_per_step=7) as env:
        assert episode(env, FORWARD)[1][2:4] == (False, True)
        assert env.unwrapped.sim.tick == 120


def test_checkpoints_pay_one_each_and_shaping_pays_for_ground_gained():
    totals = []
    for shaping in (False, True):
        with gymnasium.make(CHECKPOINTS, gym="air", seconds=4, shaping=shaping) as env:
            totals.append(episode(env, (0, 0, 0), seed=1)[0])
    assert totals[0] == 1
    assert totals[1] == approx(1 + 0.01 * 120, abs=0.1)


def test_a_fall_ends_the_episode_and_the_way_back_to_the_spawn_earns_nothing(tmp_path):
    (tmp_path / "pier.toml").write_text(
        '[[piece]]\ntype = "plane"\nsize = [30, 30]\n[[checkpoint]]\nposition = [-10, 0, 0]\n'
    )
    with gymnasium.make(CHECKPOINTS, gym=tmp_path / "pier.toml") as env:
        total, (_, reward, terminated, _, info) = episode(env, FORWARD)
    assert (terminated, info["crash"], reward) == (True, "Fell off the gym", 0)
    assert total < 0


@settings(max_examples=10)
@given(st.lists(st.tuples(*[st.floats(-3, 3)] * 3), min_size=1, max_size=6), st.integers(0, 2**40))
def test_any_actions_keep_observations_in_their_space(actions, seed):
    with gymnasium.make(ROAD, car="stunt", ticks_per_step=120) as env:
        env.reset(seed=seed)
        for action in actions:
            observation, reward, terminated, *_ = env.step(action)
            assert observation in env.observation_space and reward >= 0
            if terminated:
                break


def test_the_two_vector_wrappers_give_the_same_episodes_and_record_each(tmp_path):
    script = """
import sys, gymnasium, numpy as np
seen = []
for mode in ("sync", "async"):
    envs = gymnasium.make_vec(sys.argv[1], 2, mode, seconds=0.5, record=sys.argv[2])
    envs.reset(seed=3)
    seen.append([envs.step(np.tile(np.float32([0, 1, 0]), (2, 1)))[0] for _ in range(20)])
    envs.close()
assert np.array_equal(*seen) and not np.array_equal(*seen[0][-1])
"""
    done = python(None, "-c", script, ROAD, tmp_path)
    assert done.returncode == 0, done.stderr
    assert len(list(tmp_path.glob("*.mcap"))) == 8
    assert (
        python(None, "-m", "carsim", "replay", tmp_path / "seed-4-2.mcap", "--verify").returncode
        == 0
    )


def test_only_the_episode_that_is_asked_for_is_recorded(tmp_path):
    with gymnasium.make(CHECKPOINTS, gym="air") as env:
        for options in ({"record": tmp_path / "one.mcap"}, None):
            env.reset(seed=0, options=options)
            for _ in range(30):
                env.step((0, 0, 0))
    assert [path.name for path in tmp_path.iterdir() if path.stat().st_size] == ["one.mcap"]


def test_two_environments_draw_their_own_pictures_side_by_side():
    options = {"render_mode": "rgb_array", "size": (96, 54)}
    with gymnasium.make(CHECKPOINTS, gym="flat", **options) as flat:
        flat.reset(seed=0)
        before = flat.render()
        with gymnasium.make(CHECKPOINTS, gym="air", **options) as air:
            air.reset(seed=0)
            grass = air.render()
            assert np.array_equal(flat.render(), before)
        assert np.array_equal(flat.render(), before)
    assert (before.shape, before.dtype) == ((54, 96, 3), np.uint8)
    assert np.abs(before.astype(int) - grass).mean() > 10


@pytest.mark.slow
def test_a_fork_of_a_process_that_has_drawn_is_refused_a_picture_and_does_not_hang():
    script = """
import sys, gymnasium
for mode in ("async", "sync", "async"):
    how = {"context": "fork"} if mode == "async" else {}  # not the default from Python 3.14 on
    envs = gymnasium.make_vec(sys.argv[1], 1, mode, how, gym="flat", render_mode="rgb_array")
    envs.reset(seed=0)
    print(envs.render()[0].shape)
    envs.close()
"""
    done = python(None, "-c", script, CHECKPOINTS)
    assert done.stdout == "(360, 640, 3)\n" * 2
    assert '"context": "spawn"' in done.stderr


def test_human_rendering_shows_the_car_in_a_window():
    script = """
import sys, gymnasium, numpy as np
from PIL import ImageGrab
with gymnasium.make(sys.argv[1], gym="flat", render_mode="human", size=(320, 180)) as env:
    env.reset(seed=0)
    for _ in range(5):
        env.step((0, 1, 0))
    red, green, _ = np.array(ImageGrab.grab(), int)[:180, :320, :3].T
    print((red > green + 100).mean())
"""
    with x_server() as display:
        done = python(display, "-c", script, CHECKPOINTS)
    assert done.returncode == 0, done.stderr
    assert 0.01 < float(done.stdout) < 0.2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"gym": "flat"}, "has no .road."),
        ({"actions": ["stear"]}, 'Did you mean "steer"'),
        ({"actions": ["pedal", "brake"]}, "already includes throttle and brake"),
        ({"actions": []}, "at least one"),
        ({"ticks_per_step": 0.5}, "whole number"),
        ({"seconds": float("nan")}, "seconds"),
        ({"size": 64}, "width and a height"),
        ({"overrides": {"grip.slidng": 1}}, "grip.sliding"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(CarsimError, match=message):
        gymnasium.make(ROAD, **options)


@pytest.mark.parametrize("action", [(0, np.nan, 0), (0, 1), 1.0, "abc", None, [[0, 1, 0]]])
def test_a_bad_action_is_refused_and_changes_nothing(action):
    with gymnasium.make(ROAD, disable_env_checker=True) as env:
        env.reset(seed=0)
        with pytest.raises(CarsimError, match="steer, pedal, handbrake"):
            env.step(action)
        assert env.unwrapped.sim.tick == 0


def test_the_manuals_example_drives_for_a_minute_without_a_crash(capsys):
    exec(re.search("```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1], names := {})
    assert (names["terminated"], names["truncated"]) == (False, True)
    assert float(capsys.readouterr().out.split()[0]) > 800


def test_boost_and_jump_are_actions_only_when_named_and_are_then_observed():
    with gymnasium.make("carsim.rl:carsim/Checkpoints-v0", gym="flat", car="rocket") as env:
        assert (env.action_space.shape, env.observation_space.shape) == ((3,), (44,))
    options = {"gym": "flat", "car": "rocket", "actions": ("boost", "jump")}
    with gymnasium.make("carsim.rl:carsim/Checkpoints-v0", **options) as env:
        env.reset(seed=1)
        resting = [env.step([-1, -1]) for _ in range(3)][-1][0]
        observation = [env.step([1, 1]) for _ in range(15)][-1][0]
        assert observation in env.observation_space
        before, after = (each.view(env.unwrapped.layout)[0] for each in (resting, observation))
    assert before["moves"].tolist() == (1, 0, 0, 0)
    assert after["moves"].tolist() == pytest.approx((1 - 0.5 / 3, 0, 0, 0.5), abs=0.01)
    assert not after["car"]["contact"].any()


def test_the_same_gap_to_a_wall_reads_the_same_in_a_car_of_any_size(tmp_path):
    path, readings = tmp_path / "wall.toml", []
    for car in ("rocket", "arcade", "truck"):
        wall_m = load_tune(car).values["body.length_m"] / 2 + 3.0
        path.write_text(
            '[[piece]]\ntype = "box"\nposition = [0, 0, -1]\nsize = [200, 200, 2]\n'
            f'[[piece]]\ntype = "box"\nposition = [{wall_m + 1}, 0, 3]\nsize = [2, 40, 6]\n'
        )
        with gymnasium.make("carsim.rl:carsim/Checkpoints-v0", gym=path, car=car) as env:
            seen = env.reset(seed=1)[0].view(env.unwrapped.layout)[0]
        readings.append(100 * seen["rays"]["distance"][4])
    assert readings == pytest.approx([3.0 + 4.2 / 2] * 3, abs=0.05)
