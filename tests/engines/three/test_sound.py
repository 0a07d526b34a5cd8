"""What Chromium's Web Audio renders of the exported car and pack, beside carsim's own sound."""

import shutil
from pathlib import Path

import engines
import numpy as np
import pytest
from node_project import link_packages, run_script

from carsim.car.tune import load_tune
from carsim.codegen.export import export
from carsim.world.gym_file import load_gym
from tests.engines.sound_lap import SECONDS, assert_sounds_like_carsim, script_rows
from tests.engines.three.static_host import static_host


@pytest.mark.parametrize("name", ["arcade", "kart", "rally"])
def test_a_lap_has_carsim_s_pitch_and_level(tmp_path, name):
    tune, raw = load_tune(name), tmp_path / "lap.raw"
    export("three", tune, load_gym("flat"), None, tmp_path)
    (tmp_path / "blank.html").write_text('<link rel="icon" href="data:,">')
    shutil.copy(engines.node_modules() / "@dimforge/rapier3d-compat/dist/rapier.mjs", tmp_path)
    used = "throttle", "brake", "handbrake", "steer"
    rows = [[time_s, {key: controls[key] for key in used}] for time_s, controls in script_rows()]
    with static_host(link_packages(tmp_path)) as address:
        script = Path(__file__).with_name("sound_lap.js")
        assert run_script(tmp_path, script, address, rows, SECONDS, raw) == {"logged": []}
    assert_sounds_like_carsim(np.fromfile(raw, np.float32).reshape(2, -1).T.astype(float), tune)
