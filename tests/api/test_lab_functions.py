import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import carsim
from carsim.car.tune import load_tune
from carsim.lab.catalogue import measure
from carsim.lab.scenario import chosen_scenario

PITCH, BRAKING, BRAKES = "ramp_pitch_rate_dps", "braking_100_m", "brakes.strength_mps2"
SLOW_DIRT = chosen_scenario(10, "dirt")


def test_a_report_is_a_table_that_escapes_names():
    Path("<b>&.toml").write_text('base = "kart"')
    report = carsim.report("<b>&.toml", {"inertia.pitch": 2}, speed="36km/h", surface="dirt")
    assert {PITCH: report.metrics[PITCH]} == measure(report.tune, [PITCH], 0, SLOW_DIRT)
    assert report.tune.values["inertia.pitch"] == 2
    assert (report.speeds_mps[BRAKING], report.as_dict()["surface"]) == (approx(10), "dirt")
    frame = pd.DataFrame(report).set_index("metric")
    assert frame["value"][PITCH] == report.metrics[PITCH]
    assert frame["note"]["jump_tap_m"] == report.reasons["jump_tap_m"]
    html = report._repr_html_()
    assert ("<b>" in html, "&lt;b&gt;&amp;" in html) == (False, True)
    assert html.count("<tr>") == 1 + len(report.metrics)


def test_a_sweep_gives_a_dict_for_each_point_and_takes_arrays():
    grid, seen = {"inertia.pitch": np.array([1, 4]), "grip.hold": None}, []
    rows = carsim.sweep(
        grid, [PITCH, "jump_tap_m"], "kart", jobs=1, progress=lambda *n: seen.append(n)
    )
    assert isinstance(rows, list) and seen == [(done, 4) for done in range(5)]
    point = {"inertia.pitch": 4, "grip.hold": False}
    measured = measure(load_tune("kart").changed(point), [PITCH])
    assert rows[2] == point | measured | {"jump_tap_m": None, "note": rows[0]["note"]}
    assert pd.DataFrame(rows).shape == (4, 5) and rows._repr_html_().count("<tr>") == 5


def test_a_fit_gives_changes_that_meet_the_target_and_writes_nothing_unasked():
    fit = carsim.fit({BRAKING: np.float64(30)}, vary={BRAKES: (5, 20)})
    assert measure(load_tune().changed(fit.changes), [BRAKING]) == fit.metrics
    assert (fit.metrics[BRAKING], fit.missed) == (approx(30, rel=0.01), [])
    assert pd.DataFrame(fit)[["target", "met"]].values.tolist() == [[30, True]]
    assert BRAKES in fit._repr_html_() and list(Path().iterdir()) == []
    fit.save("mine.toml")
    assert load_tune("mine.toml").values == fit.tune.values


def test_a_fit_is_made_at_the_given_speed_on_the_given_surface(command):
    line = f"fit --target {BRAKING}=8 --vary {BRAKES} --speed 10 --surface dirt -o a.toml --json"
    strength = json.loads(command(line).out)["changes"][BRAKES]
    assert strength == approx(10**2 / (2 * 8), rel=0.25)
    reached = measure(load_tune("a.toml"), [BRAKING], 0, SLOW_DIRT)
    assert reached[BRAKING] == approx(8, rel=0.02)


def test_a_fit_can_aim_at_a_lap_time():
    Path("ring.toml").write_text(
        '[[piece]]\ntype = "track"\nclosed = true\nwidth_m = 12\n'
        "points = [[0, 0, 0], [30, 30, 0], [0, 60, 0], [-30, 30, 0]]"
    )
    fit = carsim.fit({"lap_time_s": 14}, "steering.cornering_mps2", gym="ring.toml", trials=10)
    (row,) = fit
    assert row["before"] < 13 and row["reached"] == approx(14, rel=0.05)


@pytest.mark.parametrize(
    ("call", "line"),
    [
        (lambda: carsim.report("kat"), "report --car kat"),
        (lambda: carsim.report(overrides={"inertia.pich": 2}), "report --set inertia.pich=2"),
        (lambda: carsim.report(gym="road"), "report --gym road"),
        (lambda: carsim.sweep({"grip.bias": [0, 9]}), "sweep grip.bias=0,9 --metric all -o x"),
        (lambda: carsim.sweep({"grip.bias": 0}, "brak"), "sweep grip.bias=0 --metric brak -o x"),
        (lambda: carsim.fit({BRAKING: "far"}), f"fit --target {BRAKING}=far -o x"),
        (lambda: carsim.fit(match="no.csv"), "fit --match no.csv -o x"),
        (lambda: carsim.fit(match="a.csv", speed=9), "fit --match a.csv --speed 9 -o x"),
        (lambda: carsim.load_run("last"), "replay last --json"),
        (lambda: carsim.drive("flat", driver="nobody"), "drive flat --driver nobody"),
    ],
)
def test_bad_input_raises_the_commands_message(command, call, line):
    with pytest.raises(carsim.InputError) as raised:
        call()
    assert command(line) == (2, "", f"{raised.value}\n")


@pytest.mark.parametrize(
    "call",
    [
        lambda: carsim.report(3),
        lambda: carsim.report(overrides=["inertia.pitch=2"]),
        lambda: carsim.report(seed=-1),
        lambda: carsim.report(gym=3),
        lambda: carsim.sweep({}),
        lambda: carsim.sweep({"inertia.pitch": []}),
        lambda: carsim.sweep({"inertia.pitch": [1, None]}),
        lambda: carsim.sweep({"inertia.pitch": range(10**12)}),
        lambda: carsim.sweep({"inertia.pitch": 1}, []),
        lambda: carsim.sweep({"inertia.pitch": 1}, jobs=0),
        lambda: carsim.fit(),
        lambda: carsim.fit({BRAKING: np.nan}),
        lambda: carsim.fit({BRAKING: 30}, {BRAKES: (1, 2, 3)}),
        lambda: carsim.fit({BRAKING: 30}, trials=0),
        lambda: carsim.load_run(None),
        lambda: carsim.drive(driver=3),
        lambda: carsim.drive(on_tick=3),
        lambda: carsim.drive(seconds=0),
        lambda: carsim.drive(laps="three"),
    ],
)
def test_arguments_that_no_command_line_could_give_are_refused_too(call):
    with pytest.raises(carsim.InputError):
        call()


@pytest.mark.slow
def test_a_script_with_no_guard_runs_once_even_where_workers_cannot_be_forked():
    """A second thread rules out a fork, as in a notebook."""
    Path("script.py").write_text(
        "import threading, carsim\n"
        "threading.Thread(target=threading.Event().wait, daemon=True).start()\n"
        "print('begun')\n"
        f"print(len(carsim.sweep({{'inertia.pitch': [1, 2]}}, '{PITCH}', jobs=1)))\n"
    )
    done = subprocess.run(
        [sys.executable, "script.py"], capture_output=True, text=True, timeout=300
    )
    assert (done.stdout, done.stderr) == ("begun\n2\n", "")
