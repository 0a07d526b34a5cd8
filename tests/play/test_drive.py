import csv
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carsim import Controls, InputError, Simulation
from carsim.drivers.script import Script, read_script
from carsim.play.drive import Drive

HEADER = """
    tick time_s x_m y_m z_m roll_deg pitch_deg yaw_deg vx_mps vy_mps vz_mps speed_mps
    roll_rate_dps pitch_rate_dps yaw_rate_dps slip_deg
    throttle brake handbrake steer air_roll air_pitch air_yaw rpm gear grip distance_m score
    accel_long_mps2 accel_lat_mps2 steer_torque_nm
"""
OF_A_WHEEL = "contact surface compression_m load_n sliding grip bottomed steer_deg ground_z_m"


@pytest.fixture
def sim():
    with Simulation("flat") as sim:
        yield sim


@pytest.fixture
def path(tmp_path):
    return tmp_path / "out.csv"


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_telemetry_has_the_public_columns_with_exact_floats_and_flags_as_digits(sim, path):
    with Drive(sim, csv=path) as drive:
        for _ in range(30):
            drive.tick(Controls(throttle=1.0))
    last = rows(path)[-1]
    wheels = [f"{at}_{name}" for at in ("fl", "fr", "rl", "rr") for name in OF_A_WHEEL.split()]
    assert list(last) == [*HEADER.split(), *wheels, "boost", "jump", "boost_left", "drift_level"]
    assert float(last["x_m"]) == sim.state.x_m > 0
    assert (last["fl_contact"], last["fl_bottomed"], last["fl_surface"]) == ("1", "0", "asphalt")


def test_a_row_has_the_controls_applied_from_its_time_on(sim, path):
    with Drive(sim, csv=path) as drive:
        drive.tick(Controls(throttle=0.25))
        drive.tick(Controls(throttle=7))
    seen = [(row["tick"], row["throttle"]) for row in rows(path)]
    assert seen == [("0", "0.25"), ("1", "1.0"), ("2", "1.0")]


def test_a_driver_overrides_the_player(sim):
    script = Script()
    script.add(0, Controls(steer=0.5))
    with Drive(sim, driver=script) as drive:
        drive.tick(Controls(throttle=1.0))
    assert (sim.cars[0]["steer"], sim.cars[0]["throttle"]) == (0.5, 0.0)


def test_a_drive_that_fails_keeps_its_telemetry_up_to_there(sim, path):
    with pytest.raises(InputError), Drive(sim, csv=path) as drive:
        drive.tick()
        drive.tick(Controls(steer=math.nan))
    assert [(row["tick"], row["steer"]) for row in rows(path)] == [("0", "0.0"), ("1", "0.0")]


def test_a_drive_that_never_began_leaves_the_earlier_file(sim, path):
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), Drive(sim, csv=path):
        raise KeyboardInterrupt
    assert [file.read_text() for file in path.parent.iterdir()] == ["earlier"]


@settings(max_examples=15)
@given(st.lists(st.builds(Controls, *[st.floats(-2, 2)] * 7), min_size=1, max_size=4))
def test_telemetry_of_any_controls_replays_to_the_same_digest(path, held):
    with Simulation("flat") as sim, Drive(sim, csv=path) as drive:
        for controls in held:
            for _ in range(10):
                drive.tick(controls)
        digest = sim.digest()
    script = read_script(path, pytest.fail)
    with Simulation("flat") as sim, Drive(sim, driver=script) as drive:
        for _ in range(script.last_tick):
            drive.tick()
        assert sim.digest() == digest
