"""The C and C# exports, built and run as their READMEs say."""

import csv
import subprocess
from pathlib import Path

import pytest

from carsim.car.tune import load_tune, presets
from carsim.codegen.export import export
from carsim.codegen.traces import trace_files
from carsim.world.gym_file import load_gym
from tests.engines.test_core import RUNNERS, output_of

WARNINGS = ("-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror")


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    made = {target: tmp_path_factory.mktemp(target) for target in ("c", "csharp")}
    for target, folder in made.items():
        export(target, load_tune("rocket"), load_gym("flat"), None, folder)
    for name in ("example", "check"):
        output_of(
            "gcc", "-std=c99", "-O2", *WARNINGS, f"{name}.c", "-o", name, "-lm", folder=made["c"]
        )
    sources = [path.name for path in made["csharp"].glob("*.cs")]
    strict = ("-warn:4", "-warnaserror", "-optimize")
    output_of("mcs", *strict, "-out:Example.exe", *sources, folder=made["csharp"])
    return made


@pytest.fixture(params=["c", "csharp"])
def programs(request, folders):
    """The commands of the example and of the check, and their folder."""
    folder = folders[request.param]
    if request.param == "c":
        return [folder / "example"], [folder / "check"], folder
    return ["mono", folder / "Example.exe"], ["mono", folder / "Example.exe", "check"], folder


def test_the_examples_jump_the_ramp_and_print_the_same(folders):
    text = output_of("./example", folder=folders["c"])
    rows = list(csv.DictReader(text.splitlines()))
    assert max(float(row["air_s"]) for row in rows) > 0.5
    assert float(rows[-1]["z_m"]) > 80 and rows[-1]["grounded"] == "4"
    assert output_of("mono", "Example.exe", folder=folders["csharp"]) == text


@pytest.mark.parametrize("preset", presets())
def test_every_preset_follows_its_traces_at_any_rate(folders, preset, tmp_path):
    (tmp_path / "traces").mkdir()
    for name, data in trace_files(load_tune(preset)).items():
        (tmp_path / name).write_bytes(data)
    checks = [[folders["c"] / "check", hz] for hz in ("30", "50", "60", "120", "240")]
    for check in (*checks, ["mono", folders["csharp"] / "Example.exe", "check", "50"]):
        verdicts = [line.split()[0] for line in output_of(*check, folder=tmp_path).splitlines()]
        assert set(verdicts) == {"ok"} and len(verdicts) >= 14


def test_the_check_fails_for_another_tune(programs, tmp_path):
    _, check, folder = programs
    (tmp_path / "traces").mkdir()
    for path in (folder / "traces").iterdir():
        (tmp_path / "traces" / path.name).write_bytes(path.read_bytes())
    (tmp_path / "traces" / "tune.json").write_text("{}")
    done = subprocess.run(check, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "FAIL" in done.stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\ufeff{\r\n"grip.sliding": 2\r\n}\r\n', ""),
        ('{\n"grip.sliding": 2,\n}', "line 3"),
        ('{"grip.sliding": 2} x', "line 1"),
        ('{"grip.sliding', "line 1"),
        ("", "line 1"),
        ("[1]", "line 1"),
        ('{"%s%n' + "x" * 500 + '": 2}', 'unknown key, "%s%n'),
        ('{"steering.radius_curve": ' + "[" * 100_000, "steering.radius_curve"),
        ('{"grip.sliding": 1e999}', "grip.sliding"),
    ],
    ids=range(9),
)
def test_a_tune_file_is_read_as_saved_or_its_fault_is_named(programs, text, message, tmp_path):
    (tmp_path / "tune.json").write_bytes(text.encode())
    done = subprocess.run(programs[0], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == (2 if message else 0) and message in done.stderr


def test_the_header_is_cpp_too_and_may_be_included_in_several_files(folders, tmp_path):
    (tmp_path / "other.cpp").write_text('#include "carsim.h"\n')
    sources = ("-x", "c++", folders["c"] / "example.c", "other.cpp")
    output_of("g++", "-std=c++11", *WARNINGS, "-I", folders["c"], *sources, folder=tmp_path)
    assert (tmp_path / "a.out").exists()


def test_c_never_allocates(folders):
    called = output_of("nm", "--undefined-only", "example", folder=folders["c"])
    assert "atan2" in called and "alloc" not in called


def test_a_csharp_step_allocates_nothing(folders, tmp_path: Path):
    folder, program = folders["csharp"], tmp_path / "Allocation.exe"
    output_of(
        "mcs", f"-out:{program}", RUNNERS / "Allocation.cs", "Carsim.cs", "World.cs", folder=folder
    )
    driving, one_object, distance_m = map(int, output_of("mono", program, folder=folder).split())
    assert driving == 0 < one_object and distance_m > 50
