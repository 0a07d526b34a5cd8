"""Rules for where code lives and what it is called."""

import ast
from collections import defaultdict
from pathlib import Path

import carsim
from tests import linux_only

PACKAGE = Path(carsim.__file__).parent


def test_every_module_of_the_app_is_in_the_folder_of_a_screen_or_a_shared_part():
    assert [path.name for path in (PACKAGE / "app").glob("*.py")] == ["__init__.py"]


def test_no_class_name_is_defined_twice():
    places = defaultdict(list)
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef):
                places[node.name].append(path.relative_to(PACKAGE).as_posix())
    assert "Simulation" in places
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}


def test_every_test_that_is_listed_as_needing_linux_exists():
    for name in linux_only.FILES:
        assert (linux_only.TESTS / name).exists()
    for name, starts in linux_only.SINGLE_TESTS.items():
        source = (linux_only.TESTS / name).read_text(encoding="utf-8")
        assert [start for start in starts if f"def test_{start}" not in source] == []


def test_no_kernel_unpacks_into_a_tuple():
    """Python 3.14 builds `(*a, *b)` in a list, and a kernel cannot allocate one."""
    kernels = [
        function
        for path in PACKAGE.rglob("*.py")
        if b"carsim.compiler" in (source := path.read_bytes())
        for function in ast.parse(source).body
        if {"kernel", "entry"} & set(map(ast.unparse, getattr(function, "decorator_list", ())))
    ]
    assert len(kernels) > 100
    for function in kernels:
        tuples = (node for node in ast.walk(function) if isinstance(node, ast.Tuple))
        parts = [part for each in tuples for part in each.elts]
        assert not any(isinstance(part, ast.Starred) for part in parts), function.name
