import pytest

from carsim import Controls, Simulation, Start
from carsim.media.crashes import AFTER, BEFORE, HOLD, find_crashes
from carsim.play.drive import Drive

UPSIDE_DOWN = Start(at=(0, 0, 2), rpy=(180, 0, 0), velocity=(10, 0, 0))


@pytest.fixture
def crashes(tmp_path):
    def crashes(gym, start, play):
        path = tmp_path / "run.mcap"
        with Simulation(gym, start=start) as sim, Drive(sim, record=path, history_s=3) as drive:
            play(drive)
        return find_crashes(path)

    return crashes


def hold(drive, ticks, **controls):
    for _ in range(ticks):
        drive.tick(Controls(**controls))


def leave_the_road(drive):
    while not drive.sim.cars["crashed"][0]:
        drive.tick(Controls(throttle=1.0))
    return drive.sim.tick


def test_jumps_hard_landings_on_the_wheels_and_a_loop_are_no_crashes(crashes):
    upside_down = []

    def through_the_loop(drive):
        for _ in range(2100):
            drive.tick(Controls(throttle=1.0))
            upside_down.append(abs(drive.sim.state.roll_deg) > 150)

    assert crashes("playground", Start(), through_the_loop) == []
    assert any(upside_down)
    assert crashes("flat", Start(at=(0, 0, 12)), lambda drive: hold(drive, 300)) == []


def test_a_slide_on_the_roof_is_one_crash_in_a_gym_without_rules(crashes):
    (crash,) = crashes("flat", UPSIDE_DOWN, lambda drive: hold(drive, 600))
    assert (crash.what, crash.first, crash.hold) == ("On the roof", 0, 0)
    assert 30 < crash.tick < 90 and crash.last == crash.tick + AFTER


def test_a_wall_is_a_hard_hit_at_speed_but_not_at_a_crawl(crashes, tmp_path):
    gym = tmp_path / "wall.toml"
    gym.write_text(
        'spawn = [{ name = "a", position = [0, 0, 0] }]\n'
        'piece = [{ type = "plane", size = [99, 99] },'
        ' { type = "box", position = [5, 0, 0], size = [2, 30, 4] }]'
    )
    slow, fast = (crashes(gym, Start(velocity=(v, 0, 0)), lambda d: hold(d, 200)) for v in (6, 25))
    assert [crash.what for crash in slow + fast] == ["Hard hit"] and not slow


@pytest.mark.parametrize("answer", ["stop", "drive on", "rewind"])
def test_a_crash_by_the_rules_ends_its_clip_whatever_the_player_does_next(crashes, answer):
    ticks = []

    def play(drive):
        ticks.append(leave_the_road(drive))
        drive.rewind(300 if answer == "rewind" else 0)
        hold(drive, 0 if answer == "stop" else 20, brake=1.0)

    (crash,) = crashes("road", Start(at=(0, 15, 0.3)), play)  # between the posts and the trees
    assert (crash.tick, crash.what, crash.hold) == (ticks[0], "Left the road", HOLD)
    assert (crash.first, crash.last) == (ticks[0] - BEFORE, ticks[0] - (answer == "rewind"))


def test_no_clip_reaches_across_a_restart(crashes):
    def play(drive):
        hold(drive, 200)
        drive.sim.restart(UPSIDE_DOWN)
        hold(drive, 200)

    found = crashes("flat", UPSIDE_DOWN, play)
    assert [(crash.first, crash.last) for crash in found] == [(0, 199), (200, 400)]
