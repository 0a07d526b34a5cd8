"""The tests that need Linux: its virtual screen, sound server, shell, signals or process limits.

On Windows and macOS, conftest.py leaves them out. Every other test runs there too.
"""

from pathlib import Path

TESTS = Path(__file__).parent

FIXTURES = {"display", "no_display", "no_opengl", "start"}
FILES = (
    "app/window/test_closing.py",
    "test_compiler.py",
    "tools/test_engine_set_up.py",
    "tools/test_set_up.py",
)
SINGLE_TESTS = {}


def has_file(path):
    return any(path.is_relative_to(TESTS / name) for name in FILES)


def has_test(item):
    names = SINGLE_TESTS.get(item.path.relative_to(TESTS).as_posix(), ())
    is_named = item.originalname.removeprefix("test_").startswith(tuple(names))
    return has_file(item.path) or is_named or not FIXTURES.isdisjoint(item.fixturenames)
