"""The demo as a user runs it: in Godot's window, straight after the export, with real keys."""

import json
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import godot_project
import numpy as np
import tomlkit
from PIL import Image
from pytest import approx
from virtual_screen import virtual_screen

from carsim import Controls, Simulation
from carsim.car.tune import load_tune
from carsim.codegen.export import export, write_tune
from carsim.media.gltf.document import Document, linear
from carsim.meshes.parts import MeshPart
from carsim.units import TICK_HZ
from carsim.world.gym_file import load_gym

HERE = Path(__file__).parent
SIZE = 640, 360
PATIENCE_S = 180


class Demo:
    def __init__(self, project, process, variables):
        self.project, self.process, self.variables = project, process, variables

    def until(self, condition):
        deadline, report = time.monotonic() + PATIENCE_S, None
        while not (report and condition(report)):
            assert self.process.poll() is None and time.monotonic() < deadline, (report, self.log)
            time.sleep(0.05)
            if (path := self.project / "report.json").exists():
                report = json.loads(path.read_text())
        return report

    def xdotool(self, *words):
        subprocess.run(["xdotool", *words], env=self.variables, check=True, timeout=PATIENCE_S)

    def picture(self, name):
        (self.project / "shot.txt").touch()
        self.until(lambda _: not (self.project / "shot.txt").exists())
        path = (self.project / "shot.png").rename(self.project / f"{name}.png")
        return np.asarray(Image.open(path).convert("RGB"), int)

    @property
    def log(self):
        return (self.project / "log.txt").read_text()


@contextmanager
def running(project):
    shutil.copy(HERE / "probe.gd", project)
    godot_project.configure(project, {"autoload/Probe": "*res://probe.gd"})
    options = "--audio-driver", "Dummy", "--resolution", "{}x{}".format(*SIZE), "--position", "0,0"
    with virtual_screen(SIZE) as display, (project / "log.txt").open("w") as log:
        variables = godot_project.variables(project, DISPLAY=display)
        command = godot_project.command(project, *options)
        with subprocess.Popen(command, env=variables, stdout=log, stderr=log) as process:
            try:
                yield Demo(project, process, variables)
            finally:
                process.kill()


def redness_around(picture, report):
    x, y = (np.array(report["on_screen"]) * SIZE).astype(int)
    red, green, blue = picture[y - 25 : y + 25, x - 40 : x + 40].T
    return np.mean((red > 120) & (red > 2 * green) & (red > 2 * blue))


def test_keys_drive_drift_restart_and_reverse_and_a_new_tune_arrives(project):
    with running(project) as demo:
        start = demo.until(lambda now: now["frame"] > 2)
        demo.xdotool("search", "--name", "carsim demo", "windowfocus", "--sync")
        standing = demo.picture("standing")
        assert redness_around(standing, start) > 0.2
        sky = standing[:20].mean(axis=(0, 1))
        assert sky[2] > sky[0] + 30

        demo.xdotool("keydown", "w")
        demo.until(lambda now: now["forward_mps"] > 15)
        demo.xdotool("keydown", "a", "keydown", "space")
        demo.until(lambda now: now["drifting"])
        demo.xdotool("keyup", "space")
        drift = demo.until(lambda now: now["marks"] > 20 and now["position"][0] > 4)
        assert drift["steer"] == -1 and drift["on_screen"] == approx([0.5, 0.6], abs=0.15)
        sliding = demo.picture("drifting")
        assert redness_around(sliding, drift) > 0.15
        dial = np.s_[-90:-20, -95:-25]
        lit = [(picture[dial].min(axis=2) > 220).sum() for picture in (standing, sliding)]
        assert lit[1] > 1.2 * lit[0] > 0  # the speedometer has two digits now

        demo.xdotool("keyup", "w", "keyup", "a", "key", "r")
        demo.until(lambda now: now["position"] == approx(start["position"], abs=0.3))
        demo.xdotool("keydown", "s")
        demo.until(lambda now: now["forward_mps"] < -2)
        demo.xdotool("keyup", "s", "key", "n")
        demo.until(lambda now: np.hypot(now["position"][0], now["position"][2]) > 25)

        write_tune(project, load_tune().changed({"body.mass_kg": 777}))
        demo.until(lambda now: now["mass"] == 777)
        assert "ERROR" not in demo.log
        (project / "tune.json").write_text('{"grip.slidin": 1}')
        assert demo.until(lambda now: '"grip.slidin"' in now["tune_error"])["mass"] == 777
        demo.picture("refused")


def test_a_gamepad_drives_it(project):
    found, printed = godot_project.run_script(project, HERE / "gamepad.gd")
    throttle, steer, left_m, handbrake, restarted_m = found
    assert "SCRIPT ERROR" not in printed
    assert (throttle, steer, handbrake) == approx((1, -0.5, 1)) and left_m > 0.3
    assert restarted_m < 0.1


def test_a_users_gym_brings_its_surfaces_props_gravity_and_names(tmp_path):
    name = 'a"] \\ [node] $x %s <b> é'
    gym = {
        "name": name,
        "rules": {"gravity_mps2": 6},
        "spawn": [{"name": name}],
        "surface": [{"name": name, "like": "dirt", "roughness": "C"}],
        "piece": [
            {"type": "plane", "size": [300, 300]},
            {"type": "plane", "size": [6, 20], "position": [10, 0, 0], "surface": name},
        ],
        "prop": [{"type": "box", "position": [20, 0, 0.5], "size": [1, 1, 1], "mass_kg": 20}],
    }
    (tmp_path / "gym.toml").write_text(tomlkit.dumps(gym), encoding="utf-8")
    notes = export("godot", load_tune(), load_gym(tmp_path / "gym.toml"), None, tmp_path / "game")
    assert ["bumps" in note for note in notes] == [True]
    for physics in godot_project.PHYSICS_ENGINES:
        godot_project.configure(tmp_path / "game", {"physics/3d/physics_engine": physics})
        found, printed = godot_project.run_script(tmp_path / "game", HERE / "own_gym.gd")
        assert not printed
        assert (found["spawn"], found["surfaces"], found["gravity"]) == (
            name,
            ["asphalt", name],
            -6,
        )
        began_m, hit_m, reset_m = found["props"]
        assert (began_m, reset_m) == approx((20, 20), abs=0.01) and hit_m > 25


def test_the_camera_follows_the_playgrounds_jumps_and_loop_until_a_new_export(physics_project):
    found, printed = godot_project.run_script(physics_project, HERE / "opening.gd")
    assert "SCRIPT ERROR" not in printed, printed
    with Simulation("playground") as sim:
        for _ in range(18 * TICK_HZ):
            sim.step(Controls(throttle=1))
        end, distance_m = sim.cars["position"][0, [1, 2, 0]], sim.state.distance_m
    assert np.linalg.norm(found["end"] - end) < 0.02 * distance_m and found["height_m"] > 30
    assert found["unseen"] == 0 and found["swing_deg"] < 5
    assert found["rival"] == ["AudioStreamPlayer3D", True]
    assert found["restarted_m"] == approx(0, abs=0.1)


def test_a_mesh_gets_the_normals_and_the_srgb_colours_that_godot_needs(project):
    level, grey = np.array([(0.0, 0, 0), (1, 0, 0), (0, 1, 0)]), linear(np.full((3, 3), 0.5))
    document, part = Document(), MeshPart(level, np.array([(0, 1, 2)]), colors=grey)
    node = document.node("bare", document.mesh("bare", [part]))
    (project / "bare.glb").write_bytes(document.glb("bare", [node]))
    found, _ = godot_project.run_script(project, HERE / "bare_mesh.gd")
    assert found == approx([0, 1, 0, 0.5], abs=0.01)
