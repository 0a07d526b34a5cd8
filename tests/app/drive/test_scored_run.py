from contextlib import ExitStack

import pytest

from carsim import Controls, Simulation
from carsim.app.input.rumble import Rumble
from carsim.drivers.cruise import Cruise
from carsim.play.drive import Drive
from carsim.play.drive_session import DriveSession
from carsim.play.notices import Notices
from carsim.render.shake import Shake
from carsim.sim.start import Start
from carsim.units import KMH_PER_MPS
from carsim.world.gym_file import built_in_gyms
from tests.app.desktop import Window, python
from tests.render.scenes import looking

FRAME_S = 1 / 30
OFF_THE_ROAD = {"throttle": 1.0, "steer": 0.15}


@pytest.fixture
def open_session():
    with ExitStack() as stack:

        def opened(gym="road", overrides=None, driver=None, **options):
            sim = stack.enter_context(Simulation(gym, overrides=overrides, **options))
            return DriveSession(Drive(sim, driver=driver), overrides or {}, Notices())

        yield opened


def drive(session, seconds, **controls):
    for _ in range(round(seconds / FRAME_S)):
        session.advance(FRAME_S, lambda _: Controls(**controls))


def crash(session, straight_s=2.0):
    drive(session, straight_s, throttle=1.0)
    drive(session, 8.0, **OFF_THE_ROAD)
    return session.scored_run.result


def test_a_crash_stops_time_until_a_restart_and_its_score_is_the_best(open_session):
    session = open_session()
    result, tick = crash(session), session.sim.tick
    assert result.cause in ("Left the road", "Hit something by the road")
    assert result.new_best and result.score.score > 10
    drive(session, 1.0, throttle=1.0)
    assert session.halted and session.sim.tick == tick
    session.commands["restart"]()
    assert not session.halted and session.scored_run.score.score == 0
    assert session.scored_run.best == open_session().scored_run.best == result.score
    assert not crash(session, 0.5).new_best
    assert session.scored_run.best == result.score


@pytest.mark.parametrize("ending", ["restart", "next_spawn", "next_gym", None])
def test_a_run_that_is_given_up_counts_too(open_session, ending):
    session = open_session()
    drive(session, 3.0, throttle=1.0)
    score = session.scored_run.score
    session.commands.get(ending, session.keep_unsaved)()
    assert open_session().scored_run.best == score


@pytest.mark.parametrize(
    ("reason", "options"),
    [
        ("unsaved tune", {"overrides": {"inertia.pitch": 1.25}}),
        ("custom start", {"start": Start(velocity=(30, 0, 0))}),
        ("built-in driver", {"driver": Cruise(20.0)}),
    ],
)
def test_a_run_that_begins_unfairly_sets_no_best(open_session, carsim_home, reason, options):
    session = open_session(**options)
    drive(session, 3.0, throttle=1.0)
    session.keep_unsaved()
    assert session.scored_run.score.score > 1 and session.scored_run.unranked == reason
    assert not (carsim_home / "scores.json").exists()


def rewind(session):
    mark = session.sim.snapshot()
    drive(session, 0.2)
    session.sim.restore(mark)


def tweak_and_revert(session):
    session.editor.tune({"inertia.pitch": 1.25})
    drive(session, 0.1)
    session.editor.revert()


@pytest.mark.parametrize(
    ("reason", "meddle"),
    [
        ("rewound", rewind),
        ("tune changed", tweak_and_revert),
        ("tune changed", lambda session: session.commands["next_car"]()),
        ("put back", lambda session: session.commands["recover"]()),
        ("slow motion", lambda session: session.commands["slow_motion"]()),
        ("practice", lambda session: [session.commands["practice"]() for _ in range(2)]),
    ],
)
def test_meddling_with_a_run_keeps_it_from_the_best(open_session, carsim_home, reason, meddle):
    session = open_session()
    drive(session, 3.0, throttle=1.0)
    meddle(session)
    drive(session, 0.5, throttle=1.0)
    assert session.scored_run.unranked == reason
    session.commands["restart"]()
    assert session.scored_run.unranked is None and not (carsim_home / "scores.json").exists()


def test_a_road_that_is_edited_during_a_run_unranks_it(open_session, tmp_path):
    text = built_in_gyms()["road"].read_text()
    (path := tmp_path / "road.toml").write_text(text)
    session = open_session(path)
    drive(session, 2.0, throttle=1.0)
    path.write_text(text.replace("width_m = 14", "width_m = 20.5"))
    drive(session, 1.0, throttle=1.0)
    assert session.scored_run.unranked == "road changed"


def test_a_car_chosen_on_the_start_line_has_a_best_of_its_own(open_session):
    session = open_session()
    session.commands["next_car"]()
    assert crash(session).new_best
    assert open_session().scored_run.best is None


def test_practice_puts_the_car_back_even_from_a_result(open_session):
    session = open_session()
    score = crash(session).score
    session.commands["practice"]()
    assert crash(session) is None and session.car["resets"] >= 2
    session.commands["restart"]()
    assert session.scored_run.best == score and session.scored_run.unranked == "practice"


def test_a_built_in_driver_goes_on_after_a_crash(open_session):
    session = open_session(driver=Cruise(30.0), start=Start(rpy=(0, 0, 40)))
    drive(session, 8.0)
    assert session.car["resets"] and not session.halted


def test_the_next_road_is_that_of_the_next_seed(open_session):
    session = open_session(seed=4)
    crash(session)
    session.commands["next_spawn"]()
    roads = (each.sim.road.stations(0, 900).tobytes() for each in (session, open_session(seed=5)))
    assert len(set(roads)) == 1 and not session.halted and session.scored_run.best is None


def test_cruise_control_holds_its_speed_yields_to_throttle_and_ends_with_the_brake(open_session):
    session = open_session("flat")
    session.commands["cruise"]()
    assert session.cruise_control.kmh is None
    drive(session, 3.0, throttle=1.0)
    session.commands["cruise"]()
    kmh = session.cruise_control.kmh
    drive(session, 1.0, throttle=1.0)
    assert session.car["speed_mps"] * KMH_PER_MPS > kmh + 5
    drive(session, 10.0)
    assert session.car["speed_mps"] * KMH_PER_MPS == pytest.approx(kmh, abs=1)
    drive(session, 0.1, brake=0.3)
    assert session.cruise_control.kmh is None


def test_a_rougher_road_shakes_the_view_and_the_pad_more(open_session, tmp_path):
    view, shakes, rumbles = looking((0, 0, 0), (1, 0, 0)), [], []
    for roughness in "ABD":
        path = tmp_path / f"{roughness}.toml"
        path.write_text(f'[[piece]]\ntype = "plane"\nsize = [900, 90]\nroughness = "{roughness}"')
        session = open_session(path, driver=Cruise(28.0), start=Start(velocity=(28, 0, 0)))
        shake, rumble, nod, heavy = Shake(), Rumble(session.car), 0.0, 0.0
        for _ in range(90):
            drive(session, FRAME_S)
            shake.follow(session.car, FRAME_S)
            nod += abs(shake.applied(view, 1.0).forward[2]) / 90
            heavy += rumble.motors(session.before[0], session.car, FRAME_S)[0] / 90
        shakes.append(nod)
        rumbles.append(heavy)
    pixel_rad = 1 / 700
    assert shakes[0] < shakes[1] < shakes[2] and shakes[0] < pixel_rad / 4 < pixel_rad < shakes[2]
    assert rumbles[0] < 0.02 < rumbles[1] < rumbles[2] and rumbles[2] > 0.2


@pytest.mark.slow
def test_in_the_window_a_crash_shows_the_result_and_one_key_drives_again(display, carsim_home):
    with Window(display, carsim_home, "tests.app.probed_carsim", "drive", "road") as window:
        window.shows("No best score yet")
        with window.holding("w"):
            window.shows("0.02 km")
            window.press("e")
        window.shows("CRUISE")
        with window.holding("w", "d"):
            window.shows(" the road")  # it left it, or hit something by it
        window.shows("NEW BEST")
        window.press("r")
        assert "0.00 km" in window.shows("Best ")["texts"]


def test_bad_bindings_are_reported_before_the_simulation_is_loaded(display, carsim_home):
    (carsim_home / "bindings.toml").write_text('[keyboard]\nthrottle = "nokey"')
    done = python(display, "-X", "importtime", "-m", "carsim", "drive")
    assert done.returncode == 2 and "nokey" in done.stderr
    assert "carsim.sim.simulation" not in done.stderr


def test_a_crash_away_from_the_road_counts_checkpoints_and_offers_no_next_road(
    display, carsim_home
):
    command = ("tests.app.probed_carsim", "drive", "air", "--spin", "0,400,0")
    with Window(display, carsim_home, *command) as window:
        texts = window.shows("Tilted too far")["texts"]
        assert {"CHECKPOINTS", "drive again"} <= set(texts)
        assert not {"BEST", "next road", "practice"} & set(texts)
