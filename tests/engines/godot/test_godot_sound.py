"""What Godot's mixer really puts out, beside carsim's own sound."""

import json
import shutil
from pathlib import Path

import godot_project
import pytest
import soundfile
from virtual_screen import virtual_screen

from carsim.audio.samples import RATE_HZ
from carsim.car.tune import load_tune
from carsim.codegen.export import export
from carsim.world.gym_file import load_gym
from tests.engines import sound_lap


@pytest.mark.parametrize("preset", ["arcade", "rally"])
def test_a_lap_has_carsims_pitch_and_level(preset, tmp_path):
    tune = load_tune(preset)
    export("godot", tune, load_gym("flat"), None, tmp_path)
    for name in ("worlds.gd", "lap.gd"):
        shutil.copy(Path(__file__).with_name(name), tmp_path)
    size = {f"display/window/size/viewport_{side}": 64 for side in ("width", "height")}
    godot_project.configure(tmp_path, size | {"editor/movie_writer/mix_rate": RATE_HZ})
    (tmp_path / "movie").mkdir()
    lap = json.dumps({"seconds": sound_lap.SECONDS, "script": sound_lap.script_rows()})
    recording = "--write-movie", "movie/lap.png", "--fixed-fps", 60, "--quit-after", 1000
    with virtual_screen((64, 64)) as display:
        done = godot_project.run(tmp_path, *recording, "-s", "lap.gd", "--", lap, DISPLAY=display)
    assert "SCRIPT ERROR" not in done.stdout
    captured, rate_hz = soundfile.read(tmp_path / "movie/lap.wav")
    assert rate_hz == RATE_HZ
    sound_lap.assert_sounds_like_carsim(captured, tune)


def test_the_comparison_hears_a_wrong_pitch_and_a_wrong_level():
    tune = load_tune("arcade")
    right = sound_lap.carsim_sound(tune)
    sharp = sound_lap.carsim_sound(tune, rpm_scale=1.015)
    assert sound_lap.pitch_ratios(sharp, right).mean() == pytest.approx(1.015, abs=0.004)
    assert sound_lap.level_gaps_db(right / 2, right, 1)[0] == pytest.approx(-6.02, abs=0.01)
