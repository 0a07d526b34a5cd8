import csv
import json
from pathlib import Path

import pytest
from pytest import approx

from carsim import Controls, Simulation


def rows(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def test_with_no_driver_the_car_stands_for_the_time_asked(carsim):
    result = carsim("run flat --seconds 0.5 --json")
    summary = json.loads(result.out)
    assert (result.status, summary["ticks"], summary["resets"], summary["score"]) == (0, 60, 0, 0)
    assert summary["distance_m"] < 0.001


def test_the_command_and_the_python_api_reach_the_same_digest(carsim):
    Path("in.csv").write_text("time_s,throttle,steer\n0,1,0\n1,0.5,-1\n2,0,0\n")
    result = carsim("run surfaces --inputs in.csv --car drift --set grip.sliding=3 --seed 7 --json")
    with Simulation("surfaces", "drift", {"grip.sliding": 3}, seed=7) as sim:
        for controls in [Controls(throttle=1.0)] * 120 + [Controls(0.5, steer=-1.0)] * 120:
            sim.step(controls)
        assert json.loads(result.out)["digest"] == sim.digest()
        assert json.loads(result.out)["distance_m"] == sim.state.distance_m > 1


def test_a_telemetry_file_replays_to_the_same_digest_and_the_same_file(carsim):
    first = carsim("run playground --driver demo --seconds 9 --csv first.csv --json")
    again = carsim("run playground --inputs first.csv --csv again.csv --json")
    assert json.loads(first.out)["jumps"] >= 1
    assert (again.out, again.err) == (first.out, "")
    assert Path("again.csv").read_bytes() == Path("first.csv").read_bytes()


def test_the_start_options_are_the_first_row_of_the_telemetry(carsim):
    start = "--at -5,2,30 --rpy 10,-20,30 --velocity -1,2,3 --spin 40,50,-60"
    carsim(f"run flat --seconds 0 --csv out.csv {start}")
    (row,) = rows("out.csv")
    names = "x_m y_m z_m roll_deg pitch_deg yaw_deg vx_mps vy_mps vz_mps"
    names += " roll_rate_dps pitch_rate_dps yaw_rate_dps"
    values = [float(row[name]) for name in names.split()]
    assert values == approx([-5, 2, 30, 10, -20, 30, -1, 2, 3, 40, 50, -60])


def test_a_named_spawn_is_where_the_car_starts(carsim):
    Path("park.toml").write_text(
        '[[piece]]\ntype = "plane"\nsize = [99, 99]\n'
        '[[spawn]]\nname = "first"\n[[spawn]]\nname = "far"\nposition = [20, -30, 0]\n'
    )
    summary = json.loads(carsim("run park.toml --seconds 0.1 --spawn far --json").out)
    assert (summary["x_m"], summary["y_m"]) == approx((20, -30), abs=0.01)


def test_an_unknown_column_is_a_warning_on_stderr(carsim):
    Path("in.csv").write_text("time_s,throtle,brake\n0,1,1\n")
    result = carsim("run flat --inputs in.csv --seconds 0.1 --json")
    assert (result.status, json.loads(result.out)["ticks"]) == (0, 12)
    assert 'ignoring the unknown column "throtle". Did you mean "throttle"?' in result.err


def test_the_summary_for_people_has_the_digest_and_the_file(carsim):
    digest = json.loads(carsim("run flat --seconds 1 --json").out)["digest"]
    words = carsim("run flat --seconds 1 --csv out.csv").out.split()
    assert {digest, "120", "out.csv"} <= set(words)


@pytest.mark.parametrize("car", ["arcade", "drift", "realistic", "stunt"])
def test_the_demo_driver_gets_every_preset_going(carsim, car):
    summary = json.loads(carsim(f"run flat --driver demo --seconds 3 --car {car} --json").out)
    assert summary["car"] == car
    assert summary["x_m"] > 8


def test_a_recording_that_did_not_fit_on_the_disk_is_status_2(carsim):
    result = carsim("run flat --seconds 1 --record /dev/full")
    assert result.status == 2 and "No space left" in result.err


def test_the_summary_gives_the_score_where_there_is_one(carsim):
    command = "run road --driver autopilot --seconds 3"
    score = json.loads(carsim(f"{command} --json").out)["score"]
    assert score > 5 and f"score      {score:.0f}\n" in carsim(command).out
    assert "score" not in carsim("run flat --seconds 0").out
