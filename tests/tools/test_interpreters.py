"""Which Python set-up takes on each kind of machine, and what it says when there is none."""

import subprocess
import sys
import tomllib

import installer
import interpreters
import pytest
from interpreters import Interpreter
from packaging.requirements import Requirement
from system_packages import SetUpError

from carsim import precompile

WINDOWS, LINUX = ("win32", "amd64"), ("linux", "x86_64")
APPLE, INTEL_MAC = ("darwin", "arm64"), ("darwin", "x86_64")


def python(minor, place, is_standard=True):
    return Interpreter(f"3.{minor}", (3, minor), *place, is_standard)


def chosen(monkeypatch, running, others):
    """`others` has the Python that each command starts."""
    commands = {sys.executable: running, **others}
    monkeypatch.setattr(interpreters, "describe", lambda *words: commands.get(" ".join(words)))
    monkeypatch.setattr(sys, "platform", running.system)
    return interpreters.best()


def test_a_real_python_is_described_and_anything_else_is_not(tmp_path):
    found = interpreters.describe(sys.executable)
    assert (found.version, found.system) == (sys.version_info[:2], sys.platform)
    assert not found.path.startswith(sys.prefix) or sys.prefix == sys.base_prefix
    assert interpreters.describe(str(tmp_path / "absent")) is None
    assert interpreters.describe(sys.executable, "--version") is None


@pytest.mark.parametrize(
    ("running", "others", "minor"),
    [
        (python(12, WINDOWS), {"py -3.13": python(13, WINDOWS)}, 12),
        (
            python(14, WINDOWS),
            {"py -3.13": python(13, WINDOWS), "py -3.11": python(11, WINDOWS)},
            13,
        ),
        (python(13, ("win32", "arm64")), {"py -3.12": python(12, WINDOWS)}, 12),
        (python(13, WINDOWS, is_standard=False), {"python": python(11, WINDOWS)}, 11),
        (python(9, APPLE), {"/opt/homebrew/bin/python3.13": python(13, APPLE)}, 13),
        (python(13, INTEL_MAC), {"python3.12": python(12, INTEL_MAC)}, 12),
        (python(13, LINUX), {}, 13),
        (python(13, LINUX), {"python3.11": python(11, LINUX)}, 11),
        (python(14, LINUX), {"python3.12": python(12, LINUX)}, 12),
        (python(14, LINUX), {}, 14),
        (python(10, LINUX), {"python3.14": python(14, LINUX)}, 14),
        (python(12, ("linux", "aarch64")), {}, 12),
    ],
)
def test_a_python_with_wheels_is_preferred(monkeypatch, running, others, minor):
    assert chosen(monkeypatch, running, others).version == (3, minor)


@pytest.mark.parametrize(
    ("running", "said"),
    [
        (python(14, WINDOWS), r"(?s)no wheel for this Python 3\.14.*install Python\.Python\.3\.13"),
        (python(13, ("win32", "win32")), r"(?s)\(32-bit\).*64-bit Windows"),
        (python(9, APPLE), r"(?s)this is 3\.9.*brew install python@3\.13"),
        (python(13, INTEL_MAC), r"brew install python@3\.12"),
        (python(10, LINUX), r"Install Python 3\.11, 3\.12 or 3\.13"),
    ],
)
def test_without_one_the_message_names_the_python_to_install(monkeypatch, running, said):
    with pytest.raises(SetUpError, match=said):
        chosen(monkeypatch, running, {})


@pytest.mark.parametrize("place", [WINDOWS, LINUX, APPLE, ("linux", "aarch64")])
@pytest.mark.parametrize("minor", [11, 12, 13, 14])
def test_each_platform_gets_one_pybullet_and_the_fork_only_where_it_is_needed(place, minor):
    project = tomllib.loads((installer.ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    machine = {"sys_platform": place[0], "platform_machine": place[1]}
    machine["python_version"] = f"3.{minor}"
    bullets = [Requirement(line) for line in project["dependencies"] if "pybullet" in line]
    needs_fork = place[0] != "linux" or (python(minor, place).has_wheels and minor != 11)
    wanted = ["pybullet-arm64" if needs_fork else "pybullet"]
    assert [each.name for each in bullets if each.marker.evaluate(machine)] == wanted


RETRY = "WARNING: Retrying (Retry(total=4)) after connection broken by 'NewConnectionError(...)'\n"
NOT_FOUND = "ERROR: No matching distribution found for DracoPy<3,>=2.0\n"
NOT_BUILT = (
    "error: subprocess-exited-with-error\n  ERROR: Failed building wheel for pybullet-arm64\n"
)


@pytest.mark.parametrize(
    ("output", "said"),
    [
        (RETRY + NOT_FOUND, "Check the network"),
        (NOT_FOUND, "DracoPy has no wheel for Python 3.14 on this machine.\nInstall Python 3.13"),
        (NOT_BUILT, "pybullet-arm64 has no wheel for Python 3.14 on this machine, and compiling"),
        (RETRY + NOT_BUILT, "and compiling it failed.\nInstall Python 3.13"),
        ("ERROR: [Errno 13] Permission denied", "Its message is above"),
    ],
)
def test_a_failed_install_blames_the_network_only_if_it_is_at_fault(output, said):
    message = installer.explain(output, python(14, WINDOWS))
    assert said in message
    assert ("network" in message) == ("network" in said)


def test_the_entries_that_compile_during_the_install_need_only_the_libraries_that_come_first():
    assert set(installer.EARLY_ENTRIES) <= set(precompile.entries())
    modules = ", ".join(f"carsim.{name.split(':')[0]}" for name in installer.EARLY_ENTRIES)
    code = f"""
import sys
sys.modules.update(scipy=None, yaml=None, colorama=None)
before = set(sys.modules)
import {modules}
print(*{{name.split(".")[0] for name in set(sys.modules) - before}} - sys.stdlib_module_names)"""
    used = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    allowed = {*installer.EARLY_LIBRARIES, "numpy", "llvmlite", "carsim"}
    assert "numba" in used
    assert {name for name in used if not name.startswith(("_", "cython"))} <= allowed
