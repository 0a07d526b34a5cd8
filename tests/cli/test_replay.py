import json
import re
from pathlib import Path
from unittest.mock import ANY

import pytest

from carsim import Simulation
from carsim.car import tune
from carsim.drivers.built_in import make_driver
from carsim.play.drive import Drive
from carsim.recording.library import Library
from carsim.recording.messages import Topic
from tests.recording.drives import drive_on, record, rewrite

PAGE = (Path(__file__).parents[2] / "docs/recordings.md").read_text(encoding="utf-8")


@pytest.mark.slow
def test_five_minutes_of_road_with_a_tune_a_reset_and_a_rewind_verify_in_a_new_process(
    carsim_process, tmp_path, monkeypatch
):
    # Recorded with a preset that then differs from the one that the new process has.
    (tmp_path / "arcade.toml").write_text("aero.drag = 0.0\ninertia.yaw = 1.3\n")
    monkeypatch.setattr(tune, "PRESET_FOLDER", tmp_path)
    with (
        Simulation("road", seed=3) as sim,
        Drive(sim, driver=make_driver("human"), record=Path("a.mcap"), history_s=5) as drive,
    ):
        assert sim.tune.values["inertia.yaw"] == 1.3
        for change in (lambda: sim.set("grip.sliding", 3), sim.put_back, lambda: drive.rewind(500)):
            drive_on(drive, 9007)
            change()
        drive_on(drive, 8979)
    status, out, err = carsim_process("replay a.mcap --verify --json")
    result = json.loads(out)
    assert (status, result["verified"], result["time_s"]) == (0, True, 300), err
    assert result["digest"] == sim.digest() and result["distance_m"] > 5000


def test_csv_equals_the_live_telemetry_and_a_range_is_a_part_of_it(carsim):
    carsim("run ramps --driver demo --seconds 4 --csv live.csv --record a.mcap")
    live = Path("live.csv").read_text().splitlines()
    assert carsim("replay a.mcap --csv again.csv").err == ""
    assert Path("again.csv").read_text().splitlines() == live
    carsim("replay a --csv part.csv --from -3 --to 1.5")
    assert Path("part.csv").read_text().splitlines() == [live[0], *live[121:182]]


def test_changed_physics_fails_verify_at_its_tick_and_csv_warns_and_gives_the_track(carsim):
    seen = record(Path("a.mcap"))
    rewrite(Path("a.mcap"), lambda _, data: re.sub(rb'(gravity_mps2":)9', rb"\g<1>8", data))
    rewrite(Path("a.mcap"), lambda _, data: data.replace(b'"build":"', b'"build":"0.'))
    status, _, err = carsim("replay a.mcap --verify")
    assert status == 1 and "first differs at tick 1 " in err and "recorded by carsim 0.0." in err
    status, _, err = carsim("replay a.mcap --csv track.csv")
    rows = Path("track.csv").read_text().splitlines()
    assert status == 0 and err.count("recorded track") == 1 and len(rows) == 302
    assert float(rows[201].split(",")[2]) == pytest.approx(seen[200, 0]["position"][0], abs=0.01)


def test_set_gives_what_a_run_with_that_tune_gives_and_can_be_recorded(carsim):
    Path("in.csv").write_text("time_s,throttle,steer\n0,1,0\n1,1,0.5\n3,0,0\n")
    first = json.loads(carsim("run flat --inputs in.csv --record a.mcap --json").out)
    for change in ("--set grip.gripping=3", "--car stunt"):
        direct = json.loads(carsim(f"run flat --inputs in.csv {change} --json").out)
        again = json.loads(carsim(f"replay a.mcap {change} --record b.mcap --json").out)
        assert again == direct != first
        assert direct["digest"] in carsim("replay b.mcap --verify").out


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("replay last", "`carsim drive` records one"),
        ("replay nothing.mcap", "no recording at"),
        ("replay a.mcap --csv a.mcap", "would overwrite"),
        ("replay a.mcap --verify --set aero.drag=0", "as it was"),
        ("replay a.mcap --record b.mcap", "driven again"),
        ("replay a.mcap --from 9", "lasts only 0.50 s"),
        ("replay a.mcap --from 0.4 --to 0.2", "before --from"),
        ("replay a.mcap --to nan", "number of seconds"),
        ("replay a.mcap --set grip.slidng=1", 'Did you mean "grip.sliding"'),
        ("run flat --seconds 1 --csv b --record b", "would overwrite"),
        ("runs --keep a.mcap", "never pruned anyway"),
        ("runs --limit-mb -1", "from 0 to"),
    ],
)
def test_bad_input_gets_a_message(carsim, line, told):
    record(Path("a.mcap"), 60)
    status, out, err = carsim(line)
    assert (status, out) == (2, "") and told in err


def test_runs_lists_keeps_and_prunes(carsim):
    assert "No runs" in carsim("runs").out
    for ticks in (60, 240, 61, 120):
        record(Library(), ticks)
    (Library().folder / "junk.mcap").write_text("junk")
    name = json.loads(carsim("runs --json").out)[0]["name"]
    status, out, err = carsim(f"runs --keep {name} --limit-mb 0")
    assert status == 0 and "Deleted 1 " in err and "junk.mcap: it is not an MCAP" in err
    assert [line.split()[3:] for line in out.splitlines()[1:4]] == [
        ["flat", "arcade", "0:00.5", ANY, "m", "0", "quit", "kept"],
        ["flat", "arcade", "0:02.0", ANY, "m", "0", "quit", "best"],
        ["flat", "arcade", "0:01.0", ANY, "m", "0", "quit"],
    ]
    assert json.loads(carsim("replay best --json").out)["ticks"] == 240


def test_the_manual_names_every_channel():
    assert [topic for topic in Topic if f"`/{topic.name.lower()}`" not in PAGE] == []
