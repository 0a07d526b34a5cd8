"""The background measuring, on real processes."""

import os
import signal
import tempfile
import time
from contextlib import closing
from pathlib import Path

import pytest

from carsim.car.tune import load_tune
from carsim.lab.catalogue import METRICS, measure, moved_by, needed
from carsim.lab.live.meter import Meter
from carsim.lab.live.rows import MetricRow, most_moved
from carsim.lab.live.stop_signal import Abandoned
from carsim.lab.live.watching import Watching
from carsim.lab.pool import Pool

PITCH, NOSE, BRAKING, ROAD = (
    "inertia.pitch",
    "ramp_pitch_rate_dps",
    "braking_100_m",
    "road_speed_mps",
)
SOME = (BRAKING, "step_rise_s", NOSE, "jump_tap_m")
PATIENCE_S = 180


def until(done, each=lambda: None):
    deadline = time.monotonic() + PATIENCE_S
    while each() or not done():
        assert time.monotonic() < deadline
        time.sleep(0.003)


def settle(meter, tune, saved, names=SOME):
    until(lambda: not meter.left, lambda: meter.follow(tune, saved, names))


@pytest.fixture(scope="module")
def pool():
    with Pool(2) as shared:
        yield shared


@pytest.fixture
def meter(pool):
    made = Meter()
    made.pool = pool
    yield made
    made.rest()


@pytest.fixture
def asked(pool, monkeypatch):
    """Each task's metric, tune and future, in the order of their submission."""
    tasks, submit = [], pool.submit

    def noting(task, tune, name, *more):
        tasks.append((name, tune, submit(task, tune, name, *more)))
        return tasks[-1][2]

    monkeypatch.setattr(pool, "submit", noting)
    return tasks


@pytest.fixture
def saved():
    return load_tune()


def test_its_values_are_the_report_s_and_are_stale_from_a_change_until_measured(meter, saved):
    settle(meter, saved, saved)
    before, tune = measure(saved, SOME), saved.changed({PITCH: 1})
    meter.follow(tune, saved, SOME)
    assert [meter.rows[name][1:4] for name in SOME] == [(v, v, True) for v in before.values()]
    settle(meter, tune, saved)
    after = measure(tune, SOME)
    assert [meter.rows[name][1:4] for name in SOME] == [(after[n], before[n], False) for n in SOME]
    assert most_moved(meter.rows.values())[:2] == ["ramp_pitch_deg", NOSE]
    assert meter.rows[ROAD].reading is None


def test_undo_and_paint_measure_nothing_again(meter, saved, asked):
    tune = saved.changed({PITCH: 1})
    settle(meter, tune, saved)
    asked.clear()
    for each in (saved, tune.changed({"body.color": "#102030"}), tune):
        meter.follow(each, saved, SOME)
        assert not meter.left
    assert not asked


@pytest.mark.parametrize("key", [PITCH, "brakes.strength_mps2", "grip.gripping"])
def test_what_a_slider_is_known_to_move_is_first_then_a_favourite_and_the_road_is_last(
    key, meter, saved, asked
):
    meter.follow(
        saved.changed({key: 0.9 * saved.number(key)}), saved, tuple(METRICS), ["release_s"]
    )
    meter.rest()
    order = [needed([name])[0] for name in dict.fromkeys(name for name, *_ in asked)]
    known = needed(moved_by(key))
    assert set(order[: len(known)]) == set(known)
    assert "release_s" in order[len(known)].names
    assert len(order) > 30 and ROAD in order[len(known) - 1 if ROAD in moved_by(key) else -1].names


def test_a_drag_that_never_rests_brings_every_quick_metric_along(meter, saved):
    settle(meter, saved, saved)
    first, steps = meter.rows[BRAKING].reading, iter(range(10**6))

    def drag():
        tune = saved.changed({"brakes.strength_mps2": 5, PITCH: 1 + next(steps) * 1e-6})
        meter.follow(tune, saved, SOME)

    until(lambda: meter.rows[BRAKING].reading > first and meter.rows[NOSE].change, drag)
    assert meter.rows[NOSE].is_stale


def test_at_rest_it_begins_nothing_more(meter, saved, asked):
    meter.follow(saved, saved, tuple(METRICS))
    meter.rest()
    assert all(future.done() or future.running() for *_, future in asked)
    assert sum(future.cancelled() for *_, future in asked) > len(asked) / 2


@pytest.mark.parametrize("hidden", [False, True])
def test_a_road_trip_that_nobody_wants_is_stopped_and_leaves_no_file(
    hidden, meter, saved, asked, tmp_path, monkeypatch
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    meter.follow(saved, saved, (ROAD,))
    ((*_, trip),) = asked
    until(trip.running)
    if hidden:
        meter.rest()
    else:
        meter.follow(other := saved.changed({PITCH: 1}), other, (ROAD,))
    assert isinstance(trip.exception(PATIENCE_S), Abandoned)
    until(lambda: not list(tmp_path.iterdir()))
    meter.follow(saved, saved, (ROAD,))
    assert meter.rows[ROAD].reading is None and len(asked) == 2


def test_a_process_that_is_killed_is_started_again(meter, saved, pool):
    settle(meter, saved, saved)
    os.kill(killed := pool.pids[0], signal.SIGKILL)
    pitches = iter(range(1, 1000))
    while killed in pool.pids:
        settle(meter, tune := saved.changed({PITCH: 1 + next(pitches) / 1000}), saved)
    assert [meter.rows[name].reading for name in SOME] == list(measure(tune, SOME).values())


def test_its_own_processes_have_the_lowest_priority_and_end_when_it_closes(saved):
    with closing(Meter()) as meter:
        assert meter.pool is None
        meter.follow(saved, saved, ())
        assert meter.pool is None
        meter.follow(saved, saved, SOME)
        until(lambda: len(meter.pool.pids) == 2)
        pids = meter.pool.pids
        until(lambda: all(os.getpriority(os.PRIO_PROCESS, pid) >= 10 for pid in pids))
    until(lambda: not any(Path(f"/proc/{pid}").exists() for pid in pids))


def test_watching_has_a_clip_of_each_tune_and_says_why_a_car_has_none(meter, saved):
    tune = saved.changed({PITCH: 1})
    watching = Watching(meter, NOSE, tune, saved)
    until(lambda: watching.new.clip and watching.old.clip, lambda: watching.follow(tune, saved, 0))
    for take, each in ((watching.new, tune), (watching.old, saved)):
        run = needed([NOSE])[0].attempt(each).run
        assert take.clip.track.tobytes() == run.track.tobytes()
    watching.follow(tune, saved, watching.seconds)
    assert watching.time_s == watching.seconds > 1
    watching.follow(saved, saved, 1.5)
    assert watching.time_s == 0 and watching.old is None and watching.new.is_stale

    watching = Watching(meter, "jump_tap_m", saved, saved)
    until(lambda: watching.new.problem, lambda: watching.follow(saved, saved, 0.1))
    assert watching.new.problem == measure(saved, ["jump_tap_m"])["jump_tap_m"]


def test_the_largest_share_moved_is_first_and_what_no_digit_shows_has_not_moved():
    rows = [
        MetricRow(METRICS[name], reading, saved)
        for name, reading, saved in (
            ("top_speed_mps", 60.0, 50.0),
            ("slope_creep_m", 0.002, 0.001),
            (BRAKING, 30.01, 30.02),
            ("zero_to_100_s", 2.0, 4.0),
            ("step_rise_s", "It rolls over.", 0.3),
            ("jump_tap_m", "No jump.", "None either."),
            ("release_s", 0.3, None),
        )
    ]
    assert most_moved(rows) == ["step_rise_s", "zero_to_100_s", "top_speed_mps", "slope_creep_m"]
