"""The export's own check script, for every preset, at 50, 60 and 120 Hz. And its linters."""

import re
import shutil
import subprocess
from pathlib import Path

import engines
import pytest
from node_project import write_adapter

from carsim.car.tune import load_tune, presets
from carsim.codegen.job import tune_json
from carsim.codegen.traces import trace_files

HERE = Path(__file__).parent


def run(folder, *command):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)


def write_traces(folder, tune):
    shutil.rmtree(folder / "traces", ignore_errors=True)
    (folder / "traces").mkdir()
    files = {**trace_files(tune), "traces/tune.json": tune_json(tune)}
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return {Path(name).stem for name in files if name.endswith(".txt")}


@pytest.mark.parametrize("name", presets())
def test_it_drives_as_in_carsim(adapter, name):
    traces = write_traces(adapter, load_tune(name))
    done = run(adapter, "node", "check/main.js")
    assert done.returncode == 0, done.stdout + done.stderr
    passed = set(re.findall(r"^ok +(\w+) +(\d+) Hz", done.stdout, re.MULTILINE))
    assert passed == {(trace, rate) for trace in traces for rate in ("50", "60", "120")}
    assert traces >= {"slalom", "drift", "braking", "jump"}


def test_the_check_fails_for_a_car_that_brakes_less(adapter):
    tune = load_tune()
    write_traces(adapter, tune)
    weaker = tune.changed({"brakes.strength_mps2": 0.8 * tune.number("brakes.strength_mps2")})
    (adapter / "traces/tune.json").write_bytes(tune_json(weaker))
    done = run(adapter, "npm", "run", "check", "60")
    assert done.returncode == 1 and re.findall(r"FAIL (\w+)", done.stdout) == ["braking"]


def test_eslint_and_typescript_find_nothing(adapter):
    for name in ("eslint.config.js", "tsconfig.json", "ambient.d.ts"):
        shutil.copy(HERE / name, adapter)
    eslint = "eslint", "--max-warnings=0", "carsim", "demo", "check", "vite.config.js"
    for program, *arguments in (eslint, ("tsc", "-p", ".")):
        done = run(adapter, adapter / "node_modules/.bin" / program, *arguments)
        assert (done.returncode, done.stdout + done.stderr) == (0, "")


def test_the_readme_s_example_runs_in_node_without_three_js(tmp_path):
    write_adapter(tmp_path)
    (tmp_path / "node_modules").unlink()
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/@dimforge").symlink_to(engines.node_modules() / "@dimforge")
    (tmp_path / "tune.json").write_bytes(tune_json(load_tune()))
    (example,) = re.findall(r"```js\n(.*?)```", (tmp_path / "README.md").read_text(), re.DOTALL)
    (tmp_path / "example.js").write_text(example)
    done = run(tmp_path, "node", "example.js")
    left_m, _, ahead_m, speed_mps = map(float, re.findall(r"-?\d+\.\d+", done.stdout))
    assert left_m > 0.5 and ahead_m > 5 and speed_mps > 5
