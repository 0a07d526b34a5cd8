"""The set-up's decisions. Scripts that log their arguments stand in for the programs it runs."""

import ast
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

TOOLS = Path(__file__).parents[2] / "tools"
ALL_INSTALLED = 'for name in "$@"; do echo "installed $name"; done'
NO_EGL = 'for name in "$@"; do [ "$name" = libegl1 ] || echo "installed $name"; done'


class Checkout:
    def __init__(self, root):
        self.root = root
        shutil.copytree(TOOLS, root / "tools", ignore=shutil.ignore_patterns("__pycache__"))
        (root / "pyproject.toml").write_text("# first")
        for name in ("ruff", "mypy", "lint-imports"):
            self.program(f".venv/bin/{name}")
        self.python()
        self.program(".venv/uv/bin/uv")
        self.program(".venv/bin/pytest", 'echo "on $DISPLAY"')
        self.program("bin/dpkg-query", ALL_INSTALLED)
        self.program("bin/apt-get")
        self.program("bin/Xvfb", "echo 77")
        self.program("bin/sudo", '"$@"')
        for name in ("env", "true"):
            (root / "bin" / name).symlink_to(shutil.which(name))

    def program(self, name, body=""):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#!/bin/sh\necho "{path.name} $*" >> "{self.root}/log"\n{body}\n')
        path.chmod(0o755)

    def python(self, body="", name=".venv/bin/python", version=(3, 11)):
        about = json.dumps([str(self.root / name), version, "linux", "x86_64", True])
        self.program(name, f"[ \"$1\" != -I ] || {{ echo '{about}'; exit; }}\n{body}")

    def run(self, tool, *arguments, user=0, **variables):
        (self.root / "log").write_text("")
        code = (
            f"import os, runpy, sys; os.geteuid = lambda: {user}; sys.path[0] = 'tools'; "
            f"runpy.run_path('tools/{tool}.py', run_name='__main__')"
        )
        done = subprocess.run(
            [sys.executable, "-S", "-c", code, *arguments],  # -S leaves the standard library alone
            cwd=self.root,
            env={"PATH": str(self.root / "bin"), "DISPLAY": "desktop", **variables},
            capture_output=True,
            text=True,
        )
        self.log = (self.root / "log").read_text()
        return done


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


def test_the_project_is_installed_once_and_again_when_pyproject_changes(checkout):
    checkout.run("run", "gyms")
    assert "--only-binary=:all: pip --editable .\n" in checkout.log
    assert checkout.run("run").stderr == ""
    assert "pip" not in checkout.log
    (checkout.root / "pyproject.toml").write_text("# second")
    checkout.run("run")
    assert "--editable .\n" in checkout.log


def test_run_hands_on_arguments_and_status_and_keeps_set_up_off_stdout(checkout):
    checkout.python('echo "$4"; [ "$4" != gyms ] || exit 2')
    done = checkout.run("run", "gyms", "--json")
    assert (done.returncode, done.stdout) == (2, "gyms\n")
    assert checkout.log.endswith("-m carsim gyms --json\n")


def test_a_failed_install_is_reported_and_tried_again(checkout):
    checkout.program(".venv/uv/bin/uv", "exit 1")
    checkout.python('[ "$2" != pip ] || { echo No space left on device; exit 1; }')
    for _ in range(2):
        done = checkout.run("run")
        assert done.returncode == 2
        assert "pip could not install carsim. The disk is full." in done.stderr
        assert "install --prefer-binary" in checkout.log


def test_root_installs_just_the_missing_packages(checkout):
    checkout.program("bin/dpkg-query", NO_EGL)
    checkout.run("run")
    assert "install --yes --no-install-recommends libegl1\n" in checkout.log
    assert "sudo " not in checkout.log


def test_a_user_is_told_of_sudo_and_is_not_asked_on_every_start(checkout):
    checkout.program("bin/dpkg-query", NO_EGL)
    assert "with sudo and apt-get: libegl1" in checkout.run("run", user=1000).stderr
    assert "sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq install" in checkout.log
    assert "sudo apt-get install libegl1" in checkout.run("run", user=1000).stderr
    assert "sudo " not in checkout.log
    assert "-m carsim" in checkout.log


def test_another_linux_is_told_what_is_missing(checkout):
    (checkout.root / "bin/dpkg-query").unlink()
    assert "Missing: xdotool, pulseaudio, parec." in checkout.run("test").stderr
    assert "apt-get" not in checkout.log


def test_the_tests_get_their_libraries_their_arguments_and_their_own_display(checkout):
    checkout.run("run")
    done = checkout.run("test", "-k", "drift")
    assert done.returncode == 0
    assert "--editable .[dev]\n" in checkout.log
    assert checkout.log.endswith(" -k drift\n")
    assert "on :77" in done.stdout


@pytest.mark.parametrize("name", ["ruff", "mypy", "lint-imports", "carsim", "pytest"])
def test_any_failing_step_fails_the_test_command_and_pytest_still_runs(checkout, name):
    checkout.program(f".venv/bin/{name}", "exit 1")
    checkout.python('[ "$4" != compile ]' if name == "carsim" else "")
    done = checkout.run("test")
    assert done.returncode == 1
    assert f"FAILED: {name}" in done.stderr
    assert "pytest" in checkout.log


def test_everything_is_compiled_once_and_again_when_the_code_changes(checkout):
    checkout.run("run", "--help")
    assert "carsim compile" not in checkout.log
    for _ in range(2):
        checkout.run("run", "report")
        assert checkout.log.endswith("-m carsim compile\npython -P -m carsim report\n")
        checkout.run("run", "report")
        assert "compile" not in checkout.log
        checkout.program("carsim/new.py")


def test_the_window_waits_only_for_what_it_needs_and_the_rest_follows(checkout):
    checkout.python(f'[ "${{1##*/}}" != environment.py ] || exec {sys.executable} "$@"')
    checkout.run("run", "--car", "kart")
    assert checkout.log.index("compile --window-only") < checkout.log.index("carsim --car kart")
    deadline = time.monotonic() + 60
    while not (checkout.root / ".venv/carsim-compiled.txt").exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)
    assert "carsim compile --workers=" in (checkout.root / "log").read_text()


def test_uv_takes_the_index_that_pip_is_set_to_and_leaves_a_proxy_to_pip(checkout):
    checkout.program(".venv/uv/bin/uv", 'echo "from $UV_DEFAULT_INDEX"')
    settings = "echo \":env:.index-url='ours'\"; echo \"global.index-url='theirs'\""
    checkout.python(settings)
    assert "from ours" in checkout.run("run", "gyms").stderr
    (checkout.root / "pyproject.toml").write_text("# second")
    checkout.python("echo \"global.proxy='ours'\"")
    assert "from" not in checkout.run("run", "gyms").stderr
    assert "install --prefer-binary" in checkout.log


@pytest.mark.parametrize(
    ("arguments", "folder"),
    [
        (["--python", "3.13"], ".venv-3.13"),
        (["--oldest", "--python", "python3.13"], ".venv-3.13-oldest"),
    ],
)
def test_another_python_or_the_oldest_libraries_get_an_environment_of_their_own(
    checkout, arguments, folder
):
    make = f'[ "$2" != venv ] || {shutil.which("cp")} -r "{checkout.root}/.venv" "$5"'
    checkout.python(make, "bin/python3.13", (3, 13))
    checkout.program(".venv/bin/pytest", 'echo "as $0"')
    done = checkout.run("test", *arguments)
    assert done.returncode == 0, done.stderr
    assert f"{folder}/bin/pytest\n" in done.stdout
    assert ("--resolution=lowest-direct" in checkout.log) == ("--oldest" in arguments)
    assert 'No Python "3.12" was found' in checkout.run("test", "--python", "3.12").stderr


def test_a_failed_set_up_is_begun_again_once_a_python_with_wheels_is_there(checkout):
    checkout.python("exit 1", version=(3, 14))
    checkout.program(".venv/uv/bin/uv", "exit 1")
    checkout.run("run")
    checkout.python("", "bin/python3.13", (3, 13))
    assert "with Python 3.13" in checkout.run("run", CARSIM_PYTHON="3.13").stderr


def test_an_old_python_can_read_the_set_up_and_so_say_that_it_is_too_old():
    for name in ("run", "test", "environment", "installer", "interpreters", "system_packages"):
        source = (TOOLS / f"{name}.py").read_text(encoding="utf-8")
        ast.parse(source, feature_version=(3, 8))
        assert "from __future__ import annotations" in source
