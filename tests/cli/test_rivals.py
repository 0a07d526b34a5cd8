import json
from pathlib import Path

import pytest

from carsim.car.tune import load_tune
from carsim.play.playback import Playback


def test_each_kind_of_rival_gives_its_own_run_which_verifies(carsim):
    digests = set()
    for kind in ("flock", "chasers", "runaways"):
        line = f"run ramps --driver roam --rivals 3 --rival-kind {kind} --seconds 3 --json"
        digests.add(json.loads(carsim(f"{line} --record {kind}.mcap").out)["digest"])
        assert carsim(f"replay {kind}.mcap --verify").status == 0
    assert len(digests) == 3


@pytest.mark.parametrize("command", ["run flat --seconds 1", "drive"])
@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ("--rivals 65", "64"),
        ("--rivals 2 --rival-kind flok", '"flock"'),
        ("--rival-kind flock", "--rivals 4"),
        ("--rivals 1 --rival-car drift --rival-car stunt", "--rivals 2"),
        ("--rival-car drift " * 65, "at most 64"),
        ("--rival-car drift --rival-car stnut", "--rival-car 2 of 2"),
        ("--rival-car stnut", '"stunt"'),
    ],
)
def test_bad_rivals_are_refused_with_the_remedy(carsim, no_display, command, options, remedy):
    result = carsim(f"{command} {options}")
    assert result.status == 2 and remedy in result.err


@pytest.mark.parametrize(
    ("options", "names"),
    [("", ["drift", "stunt"]), ("--rivals 3", ["drift", "stunt", "drift"])],
)
def test_rival_cars_are_dealt_in_turn_and_set_leaves_them_alone(carsim, options, names):
    cars = f"--rival-car drift --rival-car stunt {options} --set body.mass_kg=777"
    assert carsim(f"run flat --seconds 1 {cars} --record a.mcap").status == 0
    assert carsim("replay a.mcap --verify").status == 0
    assert carsim("replay a.mcap --set body.mass_kg=888 --record b.mcap").status == 0
    for path, mass_kg in (("a.mcap", 777), ("b.mcap", 888)):
        with Playback(Path(path)) as playback, playback.take_over(60) as drive:
            player, *rivals = drive.sim.tunes
        assert player.number("body.mass_kg") == mass_kg
        assert [tune.values for tune in rivals] == [load_tune(name).values for name in names]


@pytest.mark.parametrize("command", ["run flat --seconds 1", "drive"])
@pytest.mark.parametrize("output", ["--csv mine.toml", "--record base.toml"])
def test_no_output_overwrites_a_rivals_car_or_its_base(carsim, no_display, command, output):
    files = {"mine.toml": 'base = "base.toml"', "base.toml": "body.mass_kg = 900"}
    for name, text in files.items():
        Path(name).write_text(text)
    result = carsim(f"{command} --rival-car mine.toml {output}")
    assert result.status == 2 and "would overwrite" in result.err
    assert {name: Path(name).read_text() for name in files} == files
