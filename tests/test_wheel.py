"""carsim works when it is installed from a wheel or a git URL, with no checkout at hand."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from carsim import Simulation
from carsim.cli.commands import app
from carsim.codegen.targets import TARGETS

ROOT = Path(__file__).parents[1]

ALONE = ("--no-deps", "--no-index", "--no-compile")


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done


def files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder) for path in paths if "__pycache__" not in path.parts}


def contents(folder):
    return {name: (folder / name).read_bytes() for name in files(folder)}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder with carsim installed from its wheel. The libraries are those of this Python."""
    folder = tmp_path_factory.mktemp("wheel")
    python("-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=ROOT)
    (wheel,) = folder.glob("*.whl")
    python("-m", "pip", "install", *ALONE, "--target", folder / "site", wheel)
    return folder / "site"


def test_the_wheel_holds_every_file_of_the_package_and_every_gym_and_sound(site):
    shipped = {name / path for name in ("gyms", "sounds") for path in files(ROOT / name)}
    assert files(site / "carsim") >= files(ROOT / "carsim") | shipped


@pytest.mark.manual
def test_a_git_url_installs_the_same_files_as_the_wheel(site, tmp_path):
    """The repository is a new one, with all that git would take of this checkout."""
    repository, author = tmp_path / "carsim.git", ("-c", "user.name=a", "-c", "user.email=a@b.c")
    subprocess.run(["git", "init", "-q", "--bare", repository], check=True)
    git = ["git", "--git-dir", repository, "--work-tree", ROOT, *author]
    for step in (["add", "-A"], ["commit", "-q", "--no-verify", "--no-gpg-sign", "-m", "All"]):
        subprocess.run([*git, *step], cwd=ROOT, check=True)
    url, target = f"git+{repository.as_uri()}", tmp_path / "site"
    python("-m", "pip", "install", *ALONE, "--no-build-isolation", "--target", target, url)
    assert contents(target / "carsim") == contents(site / "carsim")


@pytest.mark.manual
def test_the_installed_command_runs_and_exports_as_the_checkout_does(site, tmp_path):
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
    for target in TARGETS:  # in this test, so that the physics is compiled only once
        line, ours = f"export {target} --gym flat -o", tmp_path / f"{target}-from-checkout"
        carsim(f"{line} {target}")
        app([*line.split(), str(ours)], standalone_mode=False)
        assert {Path("tune.json"), Path("README.md")} < files(ours)
        assert contents(tmp_path / target) == contents(ours), target
    assert files(site) == before
    assert not list(site.rglob("*.nb[ic]"))
