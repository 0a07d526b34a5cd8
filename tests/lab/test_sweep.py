import csv
import time
from concurrent.futures import BrokenExecutor
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carsim import CarsimError, InputError
from carsim.car.parameters import PARAMETERS
from carsim.car.tune import load_tune
from carsim.lab.sweep.grid import MAX_POINTS, Axis, Grid, parse_axes
from carsim.lab.sweep.points import Batch, measure_batch
from carsim.lab.sweep.sweep import Sweep
from carsim.lab.sweep.workers import local_workers

NUMBERS = [key for key, declared in PARAMETERS.items() if declared.is_number]


def braking_grid(*values):
    return Grid(load_tune(), (Axis("brakes.strength_mps2", values),), ("braking_100_m",))


def swept(grid, folder):
    """How many points were measured, and the table."""
    measured = []
    Sweep(grid, folder).run(local_workers(2), lambda: measured.append(1))
    return len(measured), list(csv.DictReader((folder / "results.csv").read_text().splitlines()))


@given(st.sampled_from(NUMBERS), st.integers(2, 200))
def test_a_range_gives_valid_values_from_end_to_end(key, count):
    declared = PARAMETERS[key]
    (axis,) = parse_axes([f"{key}={declared.low}:{declared.high}:{count}"])
    assert (axis.values[0], axis.values[-1]) == (declared.low, declared.high)
    assert [declared.parse(value) for value in axis.values] == sorted(set(axis.values))
    assert len(axis.values) == count or isinstance(declared.default, int)


def test_lists_choices_and_decimals_come_out_as_typed():
    axes = parse_axes(["drift.carry=0:1:11", "Grip.Model", "grip.hold=on,off", "inertia.yaw=4,1,4"])
    assert axes[0].values[3] == 0.3
    assert [axis.values for axis in axes[1:]] == [("averaged", "per_wheel"), (True, False), (4, 1)]


def test_the_size_limit_is_exact():
    assert len(parse_axes([f"inertia.yaw=1:2:{MAX_POINTS}"])[0].values) == MAX_POINTS
    with pytest.raises(InputError, match="limit is 100,000"):
        parse_axes([f"inertia.yaw=1:2:{MAX_POINTS // 2 + 1}", "grip.hold"])


def test_a_point_that_raises_is_noted_and_tried_again_and_the_rest_go_on(tmp_path):
    grid = braking_grid(8.0, -1.0, 12.0)
    _, (first, bad, last) = swept(grid, tmp_path)
    assert float(first["braking_100_m"]) > float(last["braking_100_m"])
    assert (bad["braking_100_m"], last["note"]) == ("", "")
    assert "Failed with InputError" in bad["note"]
    assert swept(grid, tmp_path)[0] == 1


@pytest.mark.parametrize("cut", [10, 1])
def test_a_journal_that_was_cut_short_loses_only_a_broken_line(tmp_path, cut):
    grid, journal = braking_grid(8.0, 10.0, 12.0), tmp_path / "journal.jsonl"
    _, whole = swept(grid, tmp_path)
    journal.write_bytes(journal.read_bytes()[:-cut])
    assert swept(grid, tmp_path) == (int(cut > 1), whole)
    assert swept(grid, tmp_path) == (0, whole)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"seed": 1}, "seed"),
        ({"tune": load_tune("drift")}, "car"),
        ({"metrics": ("zero_to_100_s",)}, "metrics"),
        ({"axes": braking_grid(9.0).axes}, "keys"),
    ],
)
def test_another_sweeps_folder_is_refused_and_left_as_it_is(tmp_path, change, named):
    swept(braking_grid(8.0), tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(InputError, match=f"differs in its {named}. .*--overwrite"):
        Sweep(replace(braking_grid(8.0), **change), tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("name", ["results.csv", "journal.jsonl"])
def test_a_file_that_no_sweep_wrote_is_not_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="--overwrite"):
        Sweep(braking_grid(8.0), tmp_path)
    assert (tmp_path / name).read_text() == "mine"


def test_ctrl_c_does_not_wait_for_the_work_under_way():
    with pytest.raises(KeyboardInterrupt), local_workers(1) as workers:
        work = workers.executor.submit(time.sleep, 5)
        raise KeyboardInterrupt
    assert isinstance(work.exception(), BrokenExecutor)


def test_a_worker_refuses_the_points_of_another_build():
    with pytest.raises(CarsimError, match="another version"):
        measure_batch(Batch(dict(load_tune().values), {0: {}}, ["braking_100_m"], 0, "other"))
