import csv
import json
import time
from contextlib import nullcontext
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carsim import CarsimError, InputError
from carsim.car.parameters import PARAMETERS
from carsim.car.tune import load_tune
from carsim.lab.catalogue import METRICS, measure
from carsim.lab.pool import WorkerDied
from carsim.lab.scenario import Scenario, chosen_scenario
from carsim.lab.sweep.grid import MAX_POINTS, Axis, Grid, parse_axes
from carsim.lab.sweep.points import Point, PointBatch, build, measure_batch
from carsim.lab.sweep.spot_check import sample
from carsim.lab.sweep.sweep import Sweep
from carsim.lab.sweep.workers import local_workers
from carsim.world.gym import Gym
from carsim.world.surfaces import BUILT_IN_SURFACES

NUMBERS = [key for key, declared in PARAMETERS.items() if declared.is_number]


def braking_grid(*values):
    return Grid(load_tune(), (Axis("brakes.strength_mps2", values),), ("braking_100_m",))


def swept(grid, folder):
    """How many points were measured, and the table."""
    measured = []
    Sweep(grid, folder).run(local_workers(2), lambda _: nullcontext(lambda: measured.append(1)))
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


@pytest.mark.parametrize(
    ("given", "said"),
    [("", "whole curves"), ("1:2:3", "whole curves"), ("[[0,2]],[[9,2],[3,4]]", "bad point 2")],
)
def test_curves_that_cannot_be_read_are_refused(given, said):
    with pytest.raises(InputError, match=said):
        parse_axes([f"steering.radius_curve={given}"])


@pytest.mark.slow
def test_curves_and_contradicting_sizes_go_into_the_table_and_are_not_measured_again(tmp_path):
    axes = ["steering.radius_curve=[[0,6],[25,6]],[[0,9], [25,9]]", "body.wheelbase_m=1.3,9"]
    grid = Grid(load_tune("kart"), parse_axes(axes), ("radius_20_m",))
    count, rows = swept(grid, tmp_path)
    assert json.loads(rows[2]["steering.radius_curve"]) == [[0, 9], [25, 9]]
    assert [float(row["radius_20_m"]) for row in rows[::2]] == pytest.approx([6, 9], rel=0.03)
    assert all("body.wheelbase_m" in r["note"] and "body.length_m" in r["note"] for r in rows[1::2])
    assert (count, swept(grid, tmp_path)) == (4, (0, rows))
    assert Sweep(grid, tmp_path).draw()[0].stat().st_size > 0


def test_the_size_limit_is_exact():
    assert len(parse_axes([f"inertia.yaw=1:2:{MAX_POINTS}"])[0].values) == MAX_POINTS
    with pytest.raises(InputError, match="limit is 100,000"):
        parse_axes([f"inertia.yaw=1:2:{MAX_POINTS // 2 + 1}", "grip.hold"])


@pytest.mark.slow
def test_a_point_that_raises_is_noted_and_tried_again_and_the_rest_go_on(tmp_path):
    grid = braking_grid(8.0, -1.0, 12.0)
    _, (first, bad, last) = swept(grid, tmp_path)
    assert float(first["braking_100_m"]) > float(last["braking_100_m"])
    assert (bad["braking_100_m"], last["note"]) == ("", "")
    assert "Failed with InputError" in bad["note"]
    assert swept(grid, tmp_path)[0] == 1


@pytest.mark.slow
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
        ({"scenario": Scenario(speed_mps=9.0)}, "speed"),
        ({"scenario": Scenario(surface=BUILT_IN_SURFACES[1])}, "surface"),
        ({"scenario": Scenario(gym=Gym("mine", ()))}, "gym"),
    ],
)
def test_another_sweeps_folder_is_refused_and_left_as_it_is(tmp_path, change, named):
    Sweep(braking_grid(8.0), tmp_path).journal.add(Point(0, {"braking_100_m": 1.0}))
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


def stored_by_another_build(folder, grid, factor):
    """A journal with two of the grid's points, whose readings are `factor` times the true ones."""
    _, whole = swept(grid, folder)
    head, *points = map(json.loads, (folder / "journal.jsonl").read_text().splitlines())
    points = sorted(points, key=lambda point: point["index"])[:2]
    points[1]["readings"]["braking_100_m"] *= factor
    lines = [head | {"version of carsim": "other"}, *points]
    (folder / "journal.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return whole


@pytest.mark.slow
def test_another_builds_points_are_kept_if_they_measure_the_same(tmp_path):
    grid = braking_grid(8.0, 10.0, 12.0)
    stored_by_another_build(tmp_path, grid, 1 + 1e-9)
    assert Sweep(grid, tmp_path).journal.is_of_another_build
    assert Sweep(grid, tmp_path).journal.is_of_another_build, "opening it checks nothing"
    assert swept(grid, tmp_path)[0] == 1
    assert not Sweep(grid, tmp_path).journal.is_of_another_build
    assert not (tmp_path / "earlier-1").exists()


@pytest.mark.slow
def test_the_points_of_other_physics_are_set_aside_and_measured_again(tmp_path):
    grid, told = braking_grid(8.0, 10.0, 12.0), []
    whole = stored_by_another_build(tmp_path, grid, 1.001)
    before = (tmp_path / "journal.jsonl").read_text()
    Sweep(grid, tmp_path).run(local_workers(1), tell=told.append)
    assert "measured again" in told[0] and "earlier-1" in told[0]
    assert swept(grid, tmp_path) == (0, whole)
    assert (tmp_path / "earlier-1/journal.jsonl").read_text() == before
    assert len((tmp_path / "earlier-1/results.csv").read_text().splitlines()) == 3


def test_a_sweep_of_all_metrics_goes_on_with_those_that_it_began_with(tmp_path, monkeypatch):
    grid = replace(braking_grid(8.0, 9.0), metrics=tuple(METRICS))
    Sweep(grid, tmp_path).journal.add(Point(0, dict.fromkeys(METRICS, 1.0)))
    monkeypatch.setattr("carsim.lab.sweep.journal.METRICS", more := {"new_s": None, **METRICS})
    resumed = Sweep(replace(grid, metrics=tuple(more)), tmp_path)
    assert (resumed.grid, resumed.journal.missing) == (grid, [1])


@pytest.mark.slow
def test_a_slow_cars_rows_say_their_speed_unless_the_sweep_began_with_the_usual_ones(tmp_path):
    grid, journal = braking_grid(8.0, 10.0), tmp_path / "journal.jsonl"
    grid = replace(grid, tune=load_tune("kart"))
    _, slowed = swept(grid, tmp_path)
    assert all("up to 81 km/h" in row["note"] for row in slowed)
    assert swept(grid, tmp_path) == (0, slowed)

    head = json.loads(journal.read_text().splitlines()[0])
    head = {key: head[key] for key in ("keys", "metrics", "car", "seed", "version of carsim")}
    journal.write_text(f'{json.dumps(head)}\n{{"index": 0, "readings": {{"braking_100_m": 1.0}}}}')
    count, (kept, new) = swept(grid, tmp_path)
    assert (count, kept["braking_100_m"], new["note"]) == (1, "1.0", "")
    assert float(new["braking_100_m"]) > 1.4 * float(slowed[1]["braking_100_m"])
    assert swept(grid, tmp_path) == (0, [kept, new])


@pytest.mark.slow
def test_workers_get_the_speed_the_surface_and_the_gym(tmp_path):
    scenario, names = chosen_scenario(10, "dirt", "handling"), ("braking_100_m", "sector2_s")
    grid = replace(braking_grid(8.0), metrics=names, scenario=scenario)
    _, (row,) = swept(grid, tmp_path)
    here = measure(grid.tune.changed(grid.point(0)), names, 0, scenario)
    assert {name: float(row[name]) for name in names} == here
    assert all(path.stat().st_size for path in Sweep(grid, tmp_path).draw())


def test_the_build_follows_a_new_package_but_not_line_ends(tmp_path, monkeypatch):
    monkeypatch.setattr("carsim.lab.sweep.points.PACKAGE", tmp_path)
    (tmp_path / "collision").mkdir()
    builds = []
    for text in (b"a = 1\n", b"a = 1\r\n", b"a = 2\n"):
        (tmp_path / "collision/tree.py").write_bytes(text)
        builds.append(build.__wrapped__())
    assert builds[0] == builds[1] != builds[2]


def test_the_sample_is_small_and_has_every_choice_and_both_ends_of_a_range():
    grid = Grid(load_tune(), parse_axes(["inertia.yaw=1:2:99", "drivetrain.layout"]), ())
    points = [grid.point(index) for index in sample(grid, list(range(grid.size)))]
    assert len(points) <= 6
    assert {point["drivetrain.layout"] for point in points} == set(grid.axes[1].values)
    assert {point["inertia.yaw"] for point in points} >= {1, 1.5, 2}


def test_ctrl_c_does_not_wait_for_the_work_under_way():
    with pytest.raises(KeyboardInterrupt), local_workers(1) as workers:
        work = workers.executor.submit(time.sleep, 5)
        raise KeyboardInterrupt
    assert work.cancelled() or isinstance(work.exception(), WorkerDied)


def test_a_worker_refuses_the_points_of_another_build():
    with pytest.raises(CarsimError, match="another version"):
        measure_batch(PointBatch(dict(load_tune().values), {0: {}}, ["braking_100_m"], 0, "other"))
