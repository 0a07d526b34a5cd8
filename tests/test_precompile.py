"""`carsim compile` leaves nothing for a later command to compile.

Every other test helps: conftest.py makes an entry refuse types that it was not compiled for.
"""

import ast
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import carsim
from carsim import precompile
from carsim.errors import CarsimError
from carsim.recording.layout import _add_halves

PACKAGE = Path(carsim.__file__).parent
SMALL = "recording.layout:_add_halves"


def python(code, **variables):
    command = [sys.executable, "-c", code]
    return subprocess.Popen(command, env=os.environ | variables, stdout=subprocess.PIPE, text=True)


def test_the_jobs_hold_every_entry_once():
    found = []
    for path in PACKAGE.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        module = ".".join(path.relative_to(PACKAGE).with_suffix("").parts)
        if "import numba" in source or "from numba" in source:
            assert module.startswith(("compiler", "kernel_"))
        if "carsim.compiler import" not in source:
            continue
        tree = ast.parse(source)
        if any(isinstance(node, ast.alias) and node.name == "entry" for node in ast.walk(tree)):
            uses = [node for node in ast.walk(tree) if getattr(node, "id", "") == "entry"]
            marked = [n for n in tree.body if set(getattr(n, "decorator_list", ())) & set(uses)]
            assert len(marked) == len(uses), f"{module} makes an entry that cannot be found"
            found += [f"{module}:{function.name}" for function in marked]
    assert sorted(name for job in precompile.jobs() for name in job) == sorted(found)
    assert SMALL in found


def test_in_tests_an_entry_refuses_types_that_it_was_not_compiled_for():
    words = np.zeros((1, 1, 1), np.int64)
    words.flags.writeable = False
    with pytest.raises(TypeError, match=r"_add_halves is given readonly .* for `words`"):
        _add_halves(words, np.zeros(1, np.uint32))


def test_a_job_fills_the_cache_and_a_failed_one_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("CARSIM_CACHE", str(tmp_path))
    done = []
    with pytest.raises(CarsimError, match=r"Could not compile recording\.layout:absent"):
        precompile.run_jobs([[SMALL, "recording.layout:absent"]], lambda: done.append(1))
    assert done == [1]
    assert len(list(tmp_path.rglob("*.nbc"))) == 1


@pytest.mark.slow
def test_two_processes_that_want_the_same_entry_compile_it_once(tmp_path):
    code = """
from carsim.collision.bvh import _split
from carsim.compiler import compile_entry
compile_entry(_split)
print(len(_split.stats.cache_hits))"""
    both = [python(code, CARSIM_CACHE=str(tmp_path)) for _ in range(2)]
    assert sorted(each.communicate()[0] for each in both) == ["0\n", "1\n"]


@pytest.mark.slow
def test_the_first_frame_needs_just_the_entries_that_are_compiled_before_it():
    code = """
import contextlib, sys
from carsim import cli, precompile
sys.argv = "carsim drive --frames 1 --mute".split()
with contextlib.suppress(SystemExit):
    cli.main()
for name in precompile.entries():
    module, function = name.split(":")
    if (loaded := sys.modules.get(f"carsim.{module}")) and getattr(loaded, function).signatures:
        print(name)"""
    ready, *used = python(code).communicate()[0].split()
    assert ready == "ready"
    assert "sim.tick:before_step" in used
    assert set(used) <= {name for job in precompile.jobs(window_only=True) for name in job}
