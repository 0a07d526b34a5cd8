"""Compiled code is reused while it is right, and never after. Each run is a new process."""

import compileall
import importlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest
from numba.extending import is_jitted, overload

import carsim
from carsim.compiler import bound, entry, kernel
from carsim.kernel_hash import Unhashable, kernel_hash

PROGRAM = Path(__file__).with_name("compiler_program.py")
CALLEE = "from carsim.compiler import kernel\n@kernel\ndef get(): return {value}\n"
CONSTANT = "VALUE = {value}\n"

# The lines above an entry, what the entry returns, and the file that is edited with its text.
FORMS = {
    "from_import": ("from toy.a import get", "get()", "a.py", CALLEE),
    "dotted": ("import toy.b", "toy.b.get()", "b.py", CALLEE),
    "renamed": ("import toy.c as other", "other.VALUE", "c.py", CONSTANT),
    "relative": ("from .d import VALUE", "VALUE", "d.py", CONSTANT),
    "relative_module": ("from . import e", "e.get()", "e.py", CALLEE),
    "star": ("from toy.f import *", "get()", "f.py", CALLEE),
    "in_if": ("if True:\n    from toy.g import get", "get()", "g.py", CALLEE),
    "in_function": (
        "def load():\n    from toy.h import VALUE\n    return VALUE\nLOADED = load()",
        "LOADED",
        "h.py",
        CONSTANT,
    ),
    "package": ("from toy.i import VALUE", "VALUE", "i/__init__.py", CONSTANT),
    "by_name": (
        "import importlib\nj = importlib.import_module('toy.j')",
        "j.get()",
        "j.py",
        CALLEE,
    ),
    "callee_of_callee": (
        "from toy import k\n@kernel\ndef middle(): return k.get()",
        "middle()",
        "k.py",
        CALLEE,
    ),
    "other_entry": ("from toy.m import get", "get()", "m.py", CALLEE.replace("kernel", "entry")),
    "closure": (
        "import toy.n\ndef make(n): return kernel(lambda: n.VALUE)\nget = make(toy.n)",
        "get()",
        "n.py",
        CONSTANT,
    ),
    "default": (
        "from toy.o import VALUE\n@kernel\ndef get(value=VALUE): return value",
        "get()",
        "o.py",
        CONSTANT,
    ),
    "array_from_data": (
        "import numpy\nTABLE = numpy.loadtxt(__file__.rpartition('array')[0] + 'p.txt')",
        "TABLE[1]",
        "p.txt",
        "0 {value}",
    ),
    "enum": (
        "from toy.q import Gear",
        "Gear.TOP.value",
        "q.py",
        "import enum\nclass Gear(enum.IntEnum): TOP = {value}\n",
    ),
}
ENTRY = (
    "from carsim.compiler import entry, kernel\n{}\n@entry\ndef answer(zero): return zero + {}\n"
)


class Toy:
    """A package with an entry for each of some forms, and a cache of its own."""

    def __init__(self, folder, *forms):
        self.folder, self.package, self.forms = folder, folder / "toy", forms
        self.write("__init__.py", "from toy import hud")
        self.write("hud.py", "SIZE = 1")
        for form in forms:
            self.write(f"{form}.py", ENTRY.format(*FORMS[form][:2]))
        self.set(1)

    def write(self, name, text):
        (self.package / name).parent.mkdir(parents=True, exist_ok=True)
        (self.package / name).write_text(text)

    def set(self, value):
        for form in self.forms:
            name, text = FORMS[form][2:]
            self.write(name, text.format(value=value))

    def run(self, steps="import call", hidden="", **variables):
        """Gives each call's answers, each with whether it came from the cache."""
        variables |= {"CARSIM_CACHE": str(self.folder / "cache"), "HIDDEN": hidden}
        variables |= {"XDG_CACHE_HOME": str(self.folder / "elsewhere"), "STEPS": steps}
        done = subprocess.run(
            [sys.executable, "-B", PROGRAM, *self.forms],
            env=os.environ | variables,
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        self.said = done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    def all(self, value, source):
        return {form: [value, source] for form in self.forms}


@pytest.fixture
def toy(tmp_path):
    return Toy(tmp_path, "from_import")


def test_an_edit_is_noticed_however_it_is_imported_and_an_unrelated_one_is_not(tmp_path):
    toy = Toy(tmp_path, *FORMS)
    assert toy.run() == [toy.all(1, "compiled")]
    assert toy.said.count("Compiling") == 1
    toy.write("hud.py", "SIZE = 2")
    toy.write("c.py", "VALUE = 1\nUNUSED = 2")
    toy.write("dotted.py", "# A new comment.\n" + (toy.package / "dotted.py").read_text())
    assert toy.run() == [toy.all(1, "cached")]
    assert not toy.said
    toy.set(2)
    assert toy.run() == [toy.all(2, "compiled")]


def test_a_source_edited_after_its_import_is_not_taken_for_what_was_compiled(toy):
    assert toy.run("import_callee edit import call") == [toy.all(1, "compiled")]
    assert toy.run() == [toy.all(2, "compiled")]


def test_a_damaged_cache_or_a_full_disk_only_costs_a_compile(toy):
    steps = "import call damage fill_disk import call free_disk import call import call"
    assert toy.run(steps) == [toy.all(1, "compiled")] * 3 + [toy.all(1, "cached")]


def test_another_library_version_or_compiler_setting_compiles_again(toy):
    steps = "import call new_numpy import call new_numba import call check_bounds import call"
    assert toy.run(steps) == [toy.all(1, "compiled")] * 4


def test_an_install_without_sources_is_never_stale(toy):
    for value in (1, 2):
        toy.set(value)
        compileall.compile_dir(toy.package, quiet=1, legacy=True, force=True)
        for source in toy.package.glob("*.py"):
            source.unlink()
        assert toy.run()[0]["from_import"][0] == value


def test_a_zipped_install_is_not_cached_where_the_key_does_not_count(toy):
    shutil.make_archive(toy.folder / "toy", "zip", toy.folder, "toy")
    shutil.rmtree(toy.package)
    assert toy.run("import call import call") == [toy.all(1, "compiled")] * 2


@pytest.mark.parametrize(
    ("hidden", "again"),
    [
        ("_cache", "cached"),
        ("_load_overload", "cached"),
        ("_nrt", "cached"),
        ("_cache_file", "cached"),
        ("FunctionCache no_cfunc_wrapper install_listener Listener", "cached"),
        ("targetdescr numba.core.event", "cached"),
        ("enable_caching", "compiled"),
    ],
)
def test_without_a_private_name_of_numba_it_works_and_is_never_stale(toy, hidden, again):
    answers = toy.run("import call damage import call import call edit import call", hidden)
    first = toy.all(1, "compiled")
    assert answers == [first, first, toy.all(1, again), toy.all(2, "compiled")]


def test_with_numba_switched_off_an_entry_runs_as_python(monkeypatch):
    monkeypatch.setattr(numba.config, "DISABLE_JIT", True)
    assert bound(entry(lambda number: 2 * number), 1)(21) == 42


def test_a_constant_that_changes_after_a_compile_cannot_spoil_the_cache():
    """Numba would link the callee as it was first compiled, under the hash of the new value."""
    value = 1
    callee = kernel(lambda: value)
    kernel_hash(lambda: callee())
    value = 2
    with pytest.raises(Unhashable, match="has changed"):
        kernel_hash(lambda: callee() + 1)


def test_what_cannot_be_hashed_is_compiled_every_time(monkeypatch, tmp_path):
    def answer(value):
        overload(get)(lambda: lambda: value)
        return entry(lambda: get())()

    monkeypatch.setenv("CARSIM_CACHE", str(tmp_path))
    for value in (1, 2):
        monkeypatch.setitem(globals(), "get", lambda: None)
        assert answer(value) == value


get = None


def test_values_that_compile_differently_have_different_hashes():
    def returning(value):
        return lambda: value

    values = [0, 0.0, -0.0, False, "0", (0,), (0, 0), ((0,), 0), np.float32(0), np.int32(0)]
    values += [np.zeros(2), np.zeros((2, 1)), np.zeros(5000), np.eye(1, 5000, 2500)[0]]
    values += [np.dtype([("a", "f8")]), np.dtype([("b", "f8")]), np.sin, np.cos, min, max]
    hashes = {kernel_hash(returning(value)) for value in values}
    assert len(hashes) == len(values)


def test_a_docstring_is_part_of_the_hash_only_if_the_code_uses_the_same_text():
    def hashed(docstring, result):
        scope = {}
        exec(f"def law():\n    {docstring!r}\n    return {result!r}", scope)
        return kernel_hash(scope["law"])

    assert hashed("Old words.", 1.5) == hashed("New words.", 1.5) != hashed("New words.", 2.5)
    assert hashed("a", "a") != hashed("b", "b")


def test_every_entry_of_carsim_can_be_cached():
    root = Path(carsim.__file__).parent
    entries = []
    for path in root.rglob("*.py"):
        if "\n@entry" in path.read_text(encoding="utf-8"):
            name = ".".join(path.relative_to(root.parent).with_suffix("").parts)
            entries += filter(is_jitted, vars(importlib.import_module(name)).values())
    assert len({kernel_hash(each.py_func) for each in entries}) == len(set(entries)) > 20
