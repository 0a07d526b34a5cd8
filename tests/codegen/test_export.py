import json

import numpy as np
import pytest
from pytest import approx

from carsim import Controls, Simulation
from carsim.car.parameters import PARAMETERS
from carsim.car.tune import load_tune
from carsim.cli.commands import app
from carsim.codegen.export import write_tune
from carsim.codegen.folder import write_folder
from carsim.codegen.job import tune_json
from carsim.codegen.traces import SPIN_DEG, reference_traces
from carsim.errors import InputError


def export(*words):
    app(["export", *map(str, words)], standalone_mode=False)


def test_the_command_writes_the_tune_and_traces_that_repeat_in_carsim(tmp_path, capsys):
    (tmp_path / "README.md").write_text("mine")
    export("C", "--car", "drift", "--set", "inertia.pitch=2.5", "--gym", "flat", "-o", tmp_path)
    said = capsys.readouterr()
    assert "Kept your" in said.err and "README.md.new" in said.err and "takes no gym" in said.err
    assert (tmp_path / "README.md").read_text() == "mine"
    tune = load_tune("drift").changed({"inertia.pitch": 2.5})
    assert PARAMETERS.check(json.loads((tmp_path / "tune.json").read_text())) == tune.values

    rows = [line.split() for line in (tmp_path / "traces/drift.txt").read_text().splitlines()]
    script, path = (
        np.array([row[1:] for row in rows if row[0] == word], float)
        for word in ("controls", "path")
    )
    with Simulation("flat", tune) as sim:
        for tick in range(round(path[-1, 0] * 120)):
            sim.step(Controls._make(script[script[:, 0] < (tick + 0.5) / 120][-1, 1:].tolist()))
        assert path[-1, 1:] == approx([sim.state.y_m, sim.state.z_m, sim.state.x_m], abs=0.001)


def test_a_bad_target_or_car_writes_nothing(tmp_path):
    with pytest.raises(InputError, match='Did you mean "godot"'):
        export("godo", "-o", tmp_path / "out")
    with pytest.raises(InputError, match=r"inertia\.pitch"):
        export("godot", "--set", "inertia.pitch=99", "-o", tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_a_slider_rewrites_only_the_tune_and_never_one_that_was_edited(tmp_path):
    tune = load_tune()
    with pytest.raises(InputError, match="no export here"):
        write_tune(tmp_path, tune)
    write_folder(tmp_path, "c", {"tune.json": tune_json(tune), "carsim.h": b"code"})
    for mass_kg in (500, 600):
        assert write_tune(tmp_path, tune.changed({"body.mass_kg": mass_kg})) == []
        assert json.loads((tmp_path / "tune.json").read_text())["body.mass_kg"] == mass_kg
    (tmp_path / "tune.json").write_text("{}")
    assert "Kept your" in write_tune(tmp_path, tune)[0]
    assert (tmp_path / "tune.json").read_text() == "{}"
    assert write_folder(tmp_path, "c", {"carsim.h": b"newer"}).written == ["carsim.h"]


def test_the_tune_names_no_folder_of_this_machine():
    tune = load_tune().changed({"body.model": "/home/ada/van.glb", "sound.pack": "/home/ada/motor"})
    assert b"ada" not in tune_json(tune)


def test_a_car_that_spins_gets_a_gentler_drift():
    wild = {
        "drift.control": 0,
        "drift.kick": 12,
        "grip.sliding": 0.3,
        "aero.downforce": 0,
    }
    traces = {trace.name: trace for trace in reference_traces(load_tune().changed(wild))}
    assert -1 < traces["drift"].script[1][1].steer < 0
    assert traces["drift"].figures["drift_deg"][0] < SPIN_DEG


def test_a_car_too_slow_for_the_loop_gets_no_trace_of_it():
    slow = load_tune().changed({"drivetrain.power_wpkg": 10})
    assert [t.name for t in reference_traces(slow)] == ["slalom", "drift", "braking", "jump"]
