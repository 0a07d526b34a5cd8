import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from carsim import Simulation

ROOT = Path(__file__).parents[1]


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done


def files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder) for path in paths if "__pycache__" not in path.parts}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder with carsim installed from its wheel. The libraries are those of this Python."""
    folder = tmp_path_factory.mktemp("wheel")
    python("-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=ROOT)
    (wheel,) = folder.glob("*.whl")
    alone = ("--no-deps", "--no-index", "--no-compile")
    python("-m", "pip", "install", *alone, "--target", folder / "site", wheel)
    return folder / "site"


def test_the_wheel_holds_every_file_of_the_package_and_every_gym(site):
    gyms = {"gyms" / path for path in files(ROOT / "gyms")}
    assert files(site / "carsim") >= files(ROOT / "carsim") | gyms


@pytest.mark.manual
def test_the_installed_command_runs_outside_the_checkout_and_writes_nothing_there(site, tmp_path):
    def carsim(line):
        variables = {**os.environ, "PYTHONPATH": str(site), "CARSIM_CACHE": str(tmp_path)}
        return python(site / "bin/carsim", *line.split(), cwd=tmp_path, env=variables)

    before = files(site)
    assert Path(json.loads(carsim("gyms --json").stdout)["ramps"]["file"]).is_relative_to(site)
    first = carsim("run ramps --car stunt --seconds 0.1 --json")
    assert "Compiling" in first.stderr
    with Simulation("ramps", "stunt") as sim:
        for _ in range(12):
            sim.step()
        assert json.loads(first.stdout)["digest"] == sim.digest()
    carsim("export godot --gym flat -o game")
    assert {Path("addons/carsim/core.gd"), Path("demo/gym.glb.import")} < files(tmp_path / "game")
    assert files(site) == before
    assert not list(site.rglob("*.nb[ic]"))
