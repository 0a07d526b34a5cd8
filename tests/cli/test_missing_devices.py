import csv
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.media.decoding import pictures, sound
from tools.benchmarks.sound_server import sound_server
from tools.virtual_screen import virtual_screen


@pytest.mark.slow
def test_with_no_display_carsim_writes_the_autopilot_s_jumps_as_telemetry_picture_and_video(
    carsim, no_display, carsim_home, monkeypatch
):
    monkeypatch.setattr("carsim.media.demo.VIDEO_SIZE", "128x72")
    monkeypatch.setattr("carsim.media.demo.VIDEO_FPS", 10)
    result = carsim("")
    telemetry, picture, video = map(Path, result.out.splitlines())
    assert result.status == 0
    assert "no display" in result.err
    assert telemetry.is_relative_to(carsim_home)

    rows = list(csv.DictReader(telemetry.read_text().splitlines()))
    wheels = [sum(int(row[f"{at}_contact"]) for at in ("fl", "fr", "rl", "rr")) for row in rows]
    assert wheels.count(0) > 240
    assert wheels[-1] == 4

    with Image.open(picture) as image:
        assert image.size == (1280, 720)
        assert len(np.unique(np.asarray(image.convert("L")))) > 100
    assert len(pictures(video)) == 150
    assert sound(video).std() > 0.02


def test_with_no_opengl_either_the_demo_is_telemetry_alone(carsim_process, no_display, no_opengl):
    result = carsim_process("")
    (telemetry,) = map(Path, result.out.splitlines())
    assert result.status == 0
    assert telemetry.read_text().startswith("tick,time_s,")
    assert "no picture" in result.err
    assert "OpenGL" in result.err
    assert "Traceback" not in result.err


def test_drive_with_no_display_says_so_and_points_to_run(carsim, no_display):
    result = carsim("drive flat --csv out.csv")
    assert (result.status, result.out) == (2, "")
    assert "no display" in result.err
    assert "carsim run" in result.err
    assert not Path("out.csv").exists()


@pytest.mark.slow
def test_doctor_finds_the_window_opengl_sound_and_the_tick_working(carsim_process, monkeypatch):
    with sound_server() as server, virtual_screen() as display:
        for name, value in (server.environment | {"DISPLAY": display}).items():
            monkeypatch.setenv(name, value)
        result = carsim_process("doctor --json")
    report = json.loads(result.out)
    assert result.status == 0
    assert {name for name, check in report.items() if not check["ok"]} <= {"gamepads"}
    assert {"tick", "display", "opengl", "sound"} <= set(report)


def test_doctor_names_each_fault_with_its_remedy(carsim, no_display, no_opengl, monkeypatch):
    Path("file").touch()
    monkeypatch.setenv("CARSIM_HOME", "file/home")
    result = carsim("doctor")
    faults = {line[4:19].strip() for line in result.out.splitlines() if line.startswith("NO")}
    assert faults >= {"Window", "OpenGL", "User folder"}
    assert "Compiled tick" not in faults
    assert all(remedy in result.out for remedy in ("xvfb-run", "libegl1", "CARSIM_HOME"))
    assert result.status == 0


def test_doctor_fails_when_a_crashing_library_stops_the_simulation(carsim, monkeypatch, tmp_path):
    Path("pybullet.py").write_text("import os\nos._exit(70)\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    result = carsim("doctor --json")
    report = json.loads(result.out)
    assert result.status == 1
    assert "exit status 70" in report["pybullet"]["detail"]
    assert report["python"]["ok"]
