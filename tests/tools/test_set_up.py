"""The set-up's decisions. Scripts that log their arguments stand in for pip, apt-get and Xvfb."""

import shutil
import subprocess
import sys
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
        for name in ("python", "ruff", "mypy", "lint-imports", "carsim"):
            self.program(f".venv/bin/{name}")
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

    def run(self, tool, *arguments, user=0):
        (self.root / "log").write_text("")
        code = (
            f"import os, runpy, sys; os.geteuid = lambda: {user}; sys.path[0] = 'tools'; "
            f"runpy.run_path('tools/{tool}.py', run_name='__main__')"
        )
        done = subprocess.run(
            [sys.executable, "-S", "-c", code, *arguments],  # -S leaves the standard library alone
            cwd=self.root,
            env={"PATH": str(self.root / "bin"), "DISPLAY": "desktop"},
            capture_output=True,
            text=True,
        )
        self.log = (self.root / "log").read_text()
        return done


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


def test_the_project_is_installed_once_and_again_when_pyproject_changes(checkout):
    checkout.run("run")
    assert "--editable .\n" in checkout.log
    assert "compileall" in checkout.log
    assert checkout.run("run").stderr == ""
    assert "pip" not in checkout.log
    (checkout.root / "pyproject.toml").write_text("# second")
    checkout.run("run")
    assert "--editable .\n" in checkout.log


def test_run_hands_on_arguments_and_status_and_keeps_set_up_off_stdout(checkout):
    checkout.program(".venv/bin/python", 'echo "$3"; [ "$3" != carsim ] || exit 2')
    done = checkout.run("run", "gyms", "--json")
    assert (done.returncode, done.stdout) == (2, "carsim\n")
    assert checkout.log.endswith("-m carsim gyms --json\n")


def test_a_failed_install_is_reported_and_tried_again(checkout):
    checkout.program(".venv/bin/python", '[ "$2" != pip ]')
    for _ in range(2):
        done = checkout.run("run")
        assert done.returncode == 2
        assert "pip could not install carsim" in done.stderr


def test_root_installs_just_the_missing_packages(checkout):
    checkout.program("bin/dpkg-query", NO_EGL)
    checkout.run("run")
    assert "install --yes --no-install-recommends libegl1\n" in checkout.log
    assert "sudo" not in checkout.log


def test_a_user_is_told_of_sudo_and_is_not_asked_on_every_start(checkout):
    checkout.program("bin/dpkg-query", NO_EGL)
    assert "with sudo and apt-get: libegl1" in checkout.run("run", user=1000).stderr
    assert "sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq install" in checkout.log
    assert "sudo apt-get install libegl1" in checkout.run("run", user=1000).stderr
    assert "sudo" not in checkout.log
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
    done = checkout.run("test")
    assert done.returncode == 1
    assert f"FAILED: {name}" in done.stderr
    assert "pytest" in checkout.log
