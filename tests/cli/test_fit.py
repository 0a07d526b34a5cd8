import json
import re
from pathlib import Path

import pytest
from pytest import approx

from carsim.car.tune import load_tune
from carsim.lab.catalogue import measure

BRAKES = "fit --target braking_100_m=30 --vary brakes.strength_mps2 --trials 15"


def test_the_file_gives_the_metrics_that_were_printed_and_keeps_its_comments(carsim):
    Path("mine.toml").write_text('# My car\nbase = "drift"\ninertia.yaw = 2.0\n')
    status, out, _ = carsim(f"{BRAKES} --car mine.toml --set aero.drag=0 -o mine.toml --json")
    document, tune = json.loads(out), load_tune("mine.toml")
    assert (status, document["missed"]) == (0, [])
    assert measure(tune, ["braking_100_m"]) == document["metrics"]
    assert document["metrics"]["braking_100_m"] == approx(30, rel=0.05)
    kept = {"inertia.yaw": 2, "aero.drag": 0}
    assert tune.values == load_tune("drift").changed(kept | document["changes"]).values
    assert Path("mine.toml").read_text().startswith("# My car\n")


def test_it_names_a_missed_target_and_what_else_would_move_it(carsim):
    status, out, err = carsim(f"{BRAKES} --target ramp_pitch_rate_dps=20 -o new.toml")
    assert (status, Path("new.toml").is_file()) == (0, True)
    assert re.search(r"braking_100_m .* met\nramp_pitch_rate_dps .* missed by -\d\d%", out)
    assert out.endswith("It misses ramp_pitch_rate_dps.\n")
    assert "--vary: inertia.pitch" in err


def test_it_suggests_nothing_of_the_other_grip_model(carsim):
    err = carsim(f"{BRAKES.replace('=30', '=1')} -o new.toml").err
    assert "--vary: grip.traction_mps2." in err


def test_one_option_may_be_followed_by_several_values(carsim):
    line = "fit --target braking_100_m=30 release_s=0.3 --vary brakes.strength_mps2"
    document = json.loads(carsim(f"{line} steering.frequency_hz -o a.toml --trials 30 --json").out)
    assert (len(document["metrics"]), len(document["changes"]), document["missed"]) == (2, 2, [])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "--target is missing"),
        ("--target braking_m=3", 'Did you mean "braking_100_m"?'),
        ("--target braking_100_m", "needs a number of m"),
        ("--target braking_100_m=inf", "needs a number of m"),
        ("--target release_s=1 --target release_s=2", "twice"),
        ("--target release_s=1 --vary grip.slidng", 'Did you mean "grip.sliding"?'),
        ("--target release_s=1 --vary grip.sliding=2", "LOW:HIGH"),
        ("--target release_s=1 --vary grip.sliding=2:2", "no room"),
        ("--target release_s=1 --vary grip.sliding=2:99", "from 0.1 to 30"),
        ("--target release_s=1 -o gym.toml", "only a car file can be replaced"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(carsim, words, message):
    Path("gym.toml").write_text("[[spawn]]")
    status, out, err = carsim(f"fit -o new.toml {words}")
    assert (status, out, message in err) == (2, "", True)
    assert [path.read_text() for path in Path().iterdir()] == ["[[spawn]]"]
