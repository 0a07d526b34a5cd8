import random
from contextlib import ExitStack
from itertools import cycle, pairwise

import pytest

from carsim import Controls, Simulation
from carsim.app.input.bindings import load_bindings
from carsim.app.input.devices import InputDevices
from carsim.app.window.settings import SettingsFile
from carsim.car.tune import cars_folder, load_tune, presets
from carsim.errors import InputError
from carsim.play.drive import Drive
from carsim.play.drive_session import POLL_S, DriveSession
from carsim.play.notices import Notices
from carsim.render.interpolation import between
from carsim.sim.start import Start
from carsim.world.gym_file import built_in_gyms

GYM = """
[[spawn]]
name = "near"
[[spawn]]
name = "far"
position = [50, 0, 0]
[[piece]]
type = "plane"
size = [400, 400]
"""
BOX = '[[piece]]\ntype = "box"\nsize = [2, 2, 2]\nposition = [0, 30, 0]\n'


@pytest.fixture
def notices():
    return Notices()


@pytest.fixture
def open_session(notices):
    with ExitStack() as stack:

        def opened(gym="flat", car="arcade", overrides=None, **options):
            sim = stack.enter_context(Simulation(gym, car, overrides, **options))
            return DriveSession(Drive(sim), overrides or {}, notices)

        yield opened


@pytest.fixture
def gym_file(tmp_path):
    (tmp_path / "yard.toml").write_text(GYM)
    return tmp_path / "yard.toml"


@pytest.fixture
def car_file(tmp_path):
    (tmp_path / "mine.toml").write_text('# my note\nbase = "drift"\ninertia.pitch = 2\n')
    return tmp_path / "mine.toml"


def wait_for_files(session):
    for _ in range(3):
        session.advance(POLL_S, lambda _: Controls())


def digests(session, frames_s, ticks=600):
    """Of every tick, with keys that go down and up on given ticks."""
    devices, seen = InputDevices(load_bindings(), SettingsFile(), lambda _: None, print), []
    presses = {0: "w", 200: "d", 230: "space", 420: "a"}
    releases = {270: "space", 400: "d"}

    def controls(car):
        if key := presses.get(len(seen)):
            devices.key_pressed(key)
        if key := releases.get(len(seen)):
            devices.key_released(key)
        seen.append(session.sim.digest())
        return devices.controls(car)

    frames_s = cycle(frames_s)
    while len(seen) < ticks:
        session.advance(next(frames_s), controls)
    assert session.sim.state.distance_m > 20
    return seen[:ticks]


def test_digests_are_equal_across_frame_rates_stalls_and_slow_motion(open_session):
    expected = digests(open_session("ramps"), [1 / 120])
    uneven = [random.Random(seed).uniform(0.0, 0.06) for seed in range(50)]
    for frames_s in ([1 / 24], [1 / 60], [1 / 240], uneven, [0.01, 5.0]):
        assert digests(open_session("ramps"), frames_s) == expected
    slow = open_session("ramps")
    slow.commands["slow_motion"]()
    assert digests(slow, [1 / 60]) == expected


def test_a_car_at_a_steady_speed_is_drawn_moving_evenly_between_ticks(open_session):
    session, drawn = open_session(start=Start(velocity=(20, 0, 0))), []
    for _ in range(20):
        session.advance(1 / 165, lambda _: Controls())
        drawn.append(
            between(session.before, session.sim.cars, session.pacer.share, session.sim.tune)[0][
                "position"
            ][0]
        )
    steps = [after - before for before, after in pairwise(drawn)]
    assert steps == pytest.approx([20 / 165] * 19, rel=0.02)


def test_next_spawn_goes_round_and_restart_returns_to_it(open_session, gym_file):
    session, places = open_session(gym_file), []
    for command in ("next_spawn", "restart", "next_spawn"):
        session.advance(0.25, lambda _: Controls(throttle=1))
        session.commands[command]()
        places.append(session.sim.state.x_m)
    assert places == pytest.approx([50, 50, 0], abs=0.01)


def test_next_gym_visits_every_built_in_one_and_comes_back_to_the_users(open_session, gym_file):
    session, names = open_session(gym_file), []
    for _ in range(len(built_in_gyms()) + 1):
        session.commands["next_gym"]()
        names.append(session.sim.gym.name)
    assert names == [*built_in_gyms(), "yard"]


def test_a_saved_gym_appears_under_the_car_and_a_bad_one_leaves_the_last_good(
    open_session, gym_file, notices
):
    session = open_session(gym_file, start=Start(at=(20, 0, 0.5)))
    gym_file.write_text(GYM + BOX)
    wait_for_files(session)
    assert (len(session.sim.gym.pieces), round(session.sim.state.x_m)) == (2, 20)
    gym_file.write_text(GYM + BOX.replace("box", "bax"))
    wait_for_files(session)
    notices.age(600)
    assert len(session.sim.gym.pieces) == 2
    assert 'Did you mean "box"?' in notices.problems["gym"]
    gym_file.write_text(GYM)
    wait_for_files(session)
    assert (len(session.sim.gym.pieces), notices.problems) == (1, {})


def test_a_saved_mesh_reloads_its_gym(open_session, gym_file):
    mesh, triangle = gym_file.with_name("bit.obj"), "v 0 0 0\nv {} 0 0\nv 0 0 1\nf 1 2 3\n"
    mesh.write_text(triangle.format(1))
    gym_file.write_text(GYM + '[[piece]]\ntype = "mesh"\nfile = "bit.obj"\n')
    session = open_session(gym_file)
    mesh.write_text(triangle.format(25))
    wait_for_files(session)
    assert session.sim.gym.pieces[1].mesh.vertices.max() == 25


def test_a_reload_keeps_overrides_and_sliders_unless_the_file_changed_that_slider(
    open_session, car_file
):
    session = open_session(car=car_file, overrides={"inertia.yaw": 3.0})
    session.editor.tune({"inertia.roll": 5.0, "inertia.pitch": 5.0})
    car_file.write_text('base = "drift"\n[inertia]\npitch = 7\nyaw = 7\n')
    wait_for_files(session)
    assert [session.sim.tune.values[f"inertia.{axis}"] for axis in ("roll", "pitch", "yaw")] == [
        5,
        7,
        3,
    ]


@pytest.mark.parametrize(
    "text", ["inertia.pitch = nan", "inertia.pitch =", 'base = "mine.toml"', None]
)
def test_a_bad_or_deleted_car_file_leaves_the_last_good_tune(open_session, car_file, notices, text):
    session = open_session(car=car_file)
    good = session.sim.tune
    car_file.unlink() if text is None else car_file.write_text(text)
    wait_for_files(session)
    assert session.sim.tune == good
    assert "mine.toml" in notices.problems["car"]


def test_saving_a_preset_makes_a_new_car_and_never_replaces_a_file(open_session):
    for pitch in (2.0, 3.0):
        session = open_session()
        session.editor.tune({"inertia.pitch": pitch})
        session.editor.save("light")
    saved = {path.stem: load_tune(path).values["inertia.pitch"] for path in cars_folder().iterdir()}
    assert saved == {"light": 2.0, "light-2": 3.0}
    assert (session.sim.tune.name, session.editor.car.changes) == ("light-2", {})


def test_saving_a_users_car_keeps_its_file_and_comments(open_session, car_file):
    session = open_session(car=car_file)
    session.editor.tune({"inertia.pitch": 6.0})
    session.editor.save("ignored")
    assert car_file.read_text().startswith('# my note\nbase = "drift"')
    assert load_tune(car_file).values == session.sim.tune.values


def test_saving_never_wipes_out_edits_that_did_not_load(open_session, car_file, notices):
    session = open_session(car=car_file)
    car_file.write_text(edits := "inertia.roll = 3\ninertia.pich = 3\n")
    session.editor.save("ignored")
    assert car_file.read_text() == edits
    assert "inertia.pich" in notices.problems["save"]


@pytest.mark.parametrize("name", ["../up", "a/b", ".", "x" * 100])
def test_a_name_that_is_no_file_name_is_refused_and_loses_nothing(open_session, notices, name):
    session = open_session()
    session.editor.tune({"inertia.pitch": 2.0})
    session.editor.save(name)
    assert "cannot name a file" in notices.problems["save"]
    assert session.editor.car.changes == {"inertia.pitch": 2.0}


def test_next_car_offers_presets_and_saved_cars_and_passes_over_a_broken_one(open_session, notices):
    cars_folder().mkdir()
    (cars_folder() / "broken.toml").write_text("what")
    (cars_folder() / "kept.toml").write_text('base = "stunt"')
    session, names = open_session(), []
    session.editor.tune({"inertia.pitch": 9.0})
    for _ in range(len(presets()) + 2):
        session.commands["next_car"]()
        names.append("problem" if notices.problems else session.sim.tune.name)
    assert names == [*list(presets())[1:], "problem", "kept", "arcade"]
    assert session.sim.tune.values["inertia.pitch"] == 9.0


def test_quitting_keeps_moved_sliders_aside_but_not_mere_overrides(open_session, carsim_home):
    session = open_session(overrides={"inertia.yaw": 3.0})
    session.keep_unsaved()
    assert not (carsim_home / "unsaved").exists()
    session.editor.tune({"inertia.pitch": 9.0})
    session.keep_unsaved()
    assert load_tune(carsim_home / "unsaved" / "arcade.toml").values == session.sim.tune.values


def test_settings_are_saved_around_what_the_user_wrote_meanwhile():
    settings = SettingsFile()
    settings.path.write_text("# mine\n[gamepad]\ncurve = 3\n")
    settings.set("camera.fov_deg", 80)
    settings.save()
    again = SettingsFile().current
    assert (again.gamepad.curve, again.camera.fov_deg) == (3, 80)
    assert settings.path.read_text().startswith("# mine")


def test_a_bad_setting_names_its_file_and_rule(carsim_home):
    (carsim_home / "settings.toml").write_text("gamepad.dead_zone = 1")
    with pytest.raises(InputError, match=r"settings\.toml.*from 0 to 0\.6"):
        SettingsFile()
