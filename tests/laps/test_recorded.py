"""Laps in recordings, in their ghosts and on the command line."""

import json
from pathlib import Path

import pytest

from carsim import Controls, Drive, Simulation, make_driver
from carsim.cli.commands import app
from carsim.errors import InputError
from carsim.play.ghost_race import GhostRace
from carsim.play.playback import Playback
from carsim.play.replay.marks import LAP_KINDS, marks_of
from carsim.recording.contents import read_summary
from carsim.recording.library import Library, best_runs
from carsim.recording.run import Run
from carsim.recording.verify import verify
from tests.laps.courses import glide, level, on_flat, ring

GYM = """
[[piece]]
type = "plane"
size = [400, 400]
""" + "".join(
    f"[[waypoint]]\nposition = [{x}, {y}, 0]\n" for x, y in ((0, 0), (20, 20), (0, 40), (-20, 20))
)


def drive_until(drive, laps):
    while len(drive.laps) < laps:
        drive.tick()


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """Two laps, of which the second is rewound and driven more slowly; then a restart and one."""
    path, driver = tmp_path_factory.mktemp("laps") / "run.mcap", make_driver("autopilot")
    with Simulation(ring()) as sim, Drive(sim, driver=driver, record=path, history_s=3) as drive:
        drive_until(drive, 2)
        drive.rewind(200)
        driver.pace = 0.9
        drive_until(drive, 2)
        laps = drive.laps
        sim.restart()
        drive_until(drive, 1)
        return path, [lap.time_s for lap in (*laps, *drive.laps)]


def test_a_recording_verifies_and_lists_the_laps_that_stand_even_if_it_is_cut_off(
    recorded, tmp_path
):
    path, laps_s = recorded
    with Run(path) as run:
        assert verify(run).differs_at is None
        assert run.summary.laps_s == [lap.size for lap in run.laps] == laps_s
        marks = [mark for mark in marks_of(run.events) if mark.kind in LAP_KINDS]
    assert len(marks) == 4 and marks[1].text.startswith("lap 2, 0:0")
    assert (marks[1].last - marks[1].first) / 120 == pytest.approx(marks[1].size, abs=0.01)
    (cut := tmp_path / "cut.mcap").write_bytes(path.read_bytes()[: path.stat().st_size * 9 // 10])
    assert (read_summary(cut).ending, read_summary(cut).laps_s) == ("cut off", laps_s[:2])


@pytest.mark.parametrize("simulate", [True, False])
def test_a_run_that_is_taken_over_goes_on_with_its_lap(recorded, simulate):
    path, laps_s = recorded
    with Playback(path, simulate=simulate) as playback:
        tick = playback.run.laps[0].tick - 60
        with playback.take_over(tick - tick % 6, driver=make_driver("autopilot")) as drive:
            drive_until(drive, 1)
    assert drive.laps[0].time_s == pytest.approx(laps_s[0], abs=0.02)


def test_the_ghost_of_a_run_is_its_best_lap_and_leaves_the_line_with_the_player(recorded):
    path, laps_s = recorded
    with Playback(path) as playback, Simulation(ring()) as sim, Drive(sim) as drive:
        race, car, driver = GhostRace(playback), sim.cars[0], make_driver("autopilot")
        for _ in range(120):
            drive.tick()
        assert race.ghost_at(car, drive.clock, 1.0).car["position"][0] == pytest.approx(0, abs=0.05)
        while not drive.laps:
            gap_s = race.gap_s(sim, drive.clock)
            drive.tick(driver.controls(sim))
    assert gap_s == pytest.approx(drive.laps[0].time_s - min(laps_s), abs=0.01) and gap_s > 0.1


def test_the_best_run_in_a_gym_has_the_best_lap_and_not_the_most():
    corners = [(20, 0), (20, 30), (-20, 30), (-20, 0), (6, 0)]
    with (
        Simulation(on_flat(waypoints=level(corners))) as sim,
        Drive(sim, record=Library()) as drive,
    ):
        glide(drive, corners, 140)
        sim.restart()
        glide(drive, corners * 2, 120)
    (best,) = best_runs(Library().entries())
    assert best.summary.laps_s == [pytest.approx(1, abs=0.01)]


@pytest.mark.parametrize(("cars", "listed"), [((240, 30), "arcade"), ((70, 200), "drift")])
def test_a_run_is_listed_under_the_car_that_drove_the_most_of_it(tmp_path, cars, listed):
    with Simulation("flat") as sim, Drive(sim, record=tmp_path / "run.mcap") as drive:
        for ticks, then in zip(cars, ("drift", "truck"), strict=True):
            for _ in range(ticks):
                drive.tick(Controls(throttle=1))
            sim.set_tune(then)
    assert read_summary(tmp_path / "run.mcap").car == listed


def test_run_and_runs_show_laps(tmp_path, capsys):
    def printed(line):
        assert not app(line.split(), standalone_mode=False)
        return capsys.readouterr().out

    (gym := Path(tmp_path / "ring.toml")).write_text(GYM)
    record = Library().folder / "race.mcap"
    race = json.loads(
        printed(f"run {gym} --driver autopilot --laps 2 --rivals 1 --json --record {record}")
    )
    assert race["best_lap_s"] == race["laps_s"][1] < race["laps_s"][0] and race["place"] == 1
    assert [sum(sectors) for sectors in race["sectors_s"]] == pytest.approx(race["laps_s"])
    assert 0 <= race["time_s"] - race["race_s"] < 1 / 120
    assert json.loads(printed("runs --json"))[0]["laps_s"] == race["laps_s"]
    assert f" 2  0:{race['best_lap_s']:06.3f}" in printed("runs")
    with Run(record) as run:
        assert (run.header.rival_kind, run.header.race_laps) == ("race", 2)
    idle = json.loads(printed("run flat --seconds 0.1 --json"))
    assert (idle["laps_s"], idle["best_lap_s"], idle["place"]) == ([], None, None)
    with pytest.raises(InputError, match="flat has no lap"):
        printed("run flat --driver autopilot --laps 2")
