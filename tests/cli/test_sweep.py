import csv
import os
import signal
import socket
import sys
import time
from pathlib import Path

import psutil
import pytest
from PIL import Image

from carsim.car.tune import load_tune
from carsim.lab.catalogue import measure

GRID = "sweep drivetrain.power_wpkg=10:200:3 grip.model --metric zero_to_100_s,skidpad_bumpy_mps2"
LONG = "sweep brakes.strength_mps2=5:15:40 --metric braking_100_m -o out --jobs 2"


def rows(folder):
    return list(csv.DictReader(Path(folder, "results.csv").read_text().splitlines()))


@pytest.mark.slow
def test_each_row_is_what_the_report_measures_for_that_tune(carsim):
    status, out, _ = carsim(
        f"{GRID},boost_tank_s --car drift --set aero.drag=0.001 --seed 3 -o out"
    )
    assert status == 0
    assert "boost_tank_s: no number at 6 of 6 points" in out
    assert ["Driven at up to" in row["note"] for row in rows("out")] == [True] * 2 + [False] * 4
    names = ["zero_to_100_s", "skidpad_bumpy_mps2", "boost_tank_s"]
    for row in rows("out"):
        changes = {key: row[key] for key in ("drivetrain.power_wpkg", "grip.model")}
        tune = load_tune("drift").changed({**changes, "aero.drag": 0.001})
        for name, value in measure(tune, names, seed=3).items():
            if isinstance(value, str):
                assert (row[name], f"{name}: {value}" in row["note"]) == ("", True)
            else:
                assert float(row[name]) == value
    assert len(rows("out")) == 6


@pytest.mark.slow
@pytest.mark.parametrize(
    "axes",
    [
        "air.roll.efficiency=0:2:3",
        "grip.model",
        "air.roll.efficiency=0",
        "air.roll.efficiency=0 inertia.roll=1,2 grip.hold grip.model",
    ],
)
@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
def test_any_shape_of_grid_is_drawn_even_without_a_number(carsim, axes):
    assert carsim(f"sweep {axes} --metric air_roll_t_s -o out").status == 0
    with Image.open("out/air_roll_t_s.png") as picture:
        assert len(picture.convert("RGB").getcolors(1 << 24)) > 20


@pytest.mark.slow
def test_overwrite_replaces_another_sweep_and_its_plots(carsim):
    carsim("sweep grip.hold --metric braking_100_m -o out")
    other = "sweep inertia.pitch=1,2,3 --metric ramp_pitch_deg -o out"
    assert carsim(other).status == 2
    assert carsim(f"{other} --overwrite").status == 0
    assert [row["inertia.pitch"] for row in rows("out")] == ["1.0", "2.0", "3.0"]
    assert [path.name for path in Path("out").glob("*.png")] == ["ramp_pitch_deg.png"]


@pytest.mark.slow
def test_two_dask_workers_give_the_same_file_as_one_process_and_as_two(carsim, tmp_path):
    from distributed import LocalCluster

    grid = f"{GRID},lap_time_s --gym speedway --surface dirt"
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        local_directory=str(tmp_path / "dask"),
    ) as cluster:
        assert carsim(f"{grid} -o cluster --scheduler {cluster.scheduler_address}").status == 0
        done = sum(
            prefix.state_counts["memory"] for prefix in cluster.scheduler.task_prefixes.values()
        )
        assert (done, len(cluster.scheduler.workers)) == (6, 2)
    for jobs in (1, 2):
        carsim(f"{grid} -o local{jobs} --jobs {jobs}")
    assert len({Path(f, "results.csv").read_bytes() for f in ("cluster", "local1", "local2")}) == 1


def test_a_scheduler_that_does_not_answer_is_a_plain_message(carsim, monkeypatch):
    monkeypatch.setattr("carsim.lab.sweep.workers.CONNECT_S", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        status, _, err = carsim(f"{GRID} -o out --scheduler 127.0.0.1:{reserved.getsockname()[1]}")
    assert (status, "no Dask scheduler answers" in err) == (2, True)


def test_without_dask_the_message_names_the_extra(carsim, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, err = carsim(f"{GRID} -o out --scheduler unused")
    assert (status, "pip install 'dask" in err) == (2, True)


def test_a_folder_that_a_sweep_is_writing_is_refused_to_a_second(carsim, monkeypatch):
    monkeypatch.setattr("carsim.api.sweep.LOCK_WAIT_S", 0.0)
    seen = []

    def second_sweep(job):
        seen.append(carsim("sweep grip.model --metric braking_100_m -o ./out --overwrite"))
        return []

    monkeypatch.setattr("carsim.lab.sweep.sweep.Sweep.draw", second_sweep)
    assert carsim("sweep grip.hold --metric braking_100_m -o out").status == 0
    assert (seen[0].status, "another carsim is writing" in seen[0].err) == (2, True)
    assert [row["grip.hold"] for row in rows("out")] == ["false", "true"]


def test_a_home_that_cannot_hold_a_lock_stops_no_sweep(carsim, carsim_home):
    (carsim_home / "locks").write_text("in the way")
    assert carsim("sweep grip.hold --metric braking_100_m -o out").status == 0


@pytest.mark.slow
@pytest.mark.parametrize("stop", ["ctrl-c", "kill", "worker dies"])
def test_a_stopped_sweep_leaves_no_process_and_resumes(carsim, start, stop):
    process, journal = start(LONG), Path("out/journal.jsonl")
    while process.poll() is None and not (journal.exists() and journal.read_text().count("\n") > 3):
        time.sleep(0.002)
    workers = psutil.Process(process.pid).children()
    if stop == "ctrl-c":  # a terminal sends it to them all
        for pid in (process.pid, *(worker.pid for worker in workers)):
            os.kill(pid, signal.SIGINT)
    else:
        (process if stop == "kill" else workers[0]).kill()
    _, err = process.communicate(timeout=60)  # which waits for all who hold its stderr
    assert len(workers) == 2
    assert process.returncode == {"ctrl-c": 130, "kill": -9, "worker dies": 0}[stop]
    assert "Traceback" not in err
    assert stop == "kill" or not any(worker.is_running() for worker in workers)
    if stop == "ctrl-c":
        assert f"Stopped with {len(rows('out'))} of 40 points" in err
        assert {path.name for path in Path("out").iterdir()} == {"journal.jsonl", "results.csv"}

    assert "Resuming" in carsim(LONG).err
    assert journal.read_text().count("\n") == 41
    distances = [float(row["braking_100_m"]) for row in rows("out")]
    assert (len(distances), distances) == (40, sorted(distances, reverse=True))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("inertia.ptch=1:2:3", 'Did you mean "inertia.pitch"?'),
        ("inertia.pitch=1:2", "LOW:HIGH:COUNT"),
        ("inertia.pitch", "LOW:HIGH:COUNT"),
        ("inertia.pitch=1:99:3", "from 0.5 to 10"),
        ("inertia.pitch=1:nan:3", "from 0.5 to 10"),
        ("inertia.pitch=1:2:0", "whole number"),
        ("inertia.pitch=1:2:2.5", "whole number"),
        ("inertia.pitch=1:2:99999999999999", "limit is 100,000"),
        ("inertia.pitch=1:2:1000 inertia.yaw=1:2:1000", "1,000,000 points"),
        ("inertia.pitch=1,2 inertia.pitch=3", "twice"),
        ("grip.hold=0:1:2", "true or false"),
        ("sound.pack=v8", "changes no handling"),
        ("grip.hold --metric top_speed", 'Did you mean "top_speed_mps"?'),
        ("grip.hold --jobs 2 --scheduler unused", "only one"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(carsim, words, message):
    status, out, err = carsim(f"sweep {words} --metric braking_100_m -o out")
    assert (status, out, Path("out").exists()) == (2, "", False)
    assert message in err
