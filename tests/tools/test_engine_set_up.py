import engines
import pytest


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """A machine with no engine, whose PATH is this folder."""
    for name in ("PATH", "CARSIM_ENGINES"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.delenv("GODOT", raising=False)
    return tmp_path


def test_a_missing_engine_is_an_error_that_says_how_to_install_it(bare):
    for engine in (engines.godot, engines.gdlint, engines.node_modules):
        with pytest.raises(engines.MissingEngine, match=r"tools/engines\.py"):
            engine()


def test_a_godot_on_the_path_is_used_unless_it_is_too_old(bare):
    program = bare / "godot4"
    program.write_text("#!/bin/sh\necho 4.10.stable\n")
    program.chmod(0o755)
    assert engines.godot() == program
    program.write_text("#!/bin/sh\necho 4.2.2.stable\n")
    with pytest.raises(engines.MissingEngine):
        engines.godot()


def test_an_install_that_failed_starts_again_and_one_that_ended_does_not(bare):
    def fail(folder):
        (folder / "half").touch()
        raise engines.MissingEngine

    with pytest.raises(engines.MissingEngine):
        engines._fill(bare / "engine", fail)
    engines._fill(bare / "engine", lambda folder: (folder / "whole").touch())
    engines._fill(bare / "engine", fail)
    assert {path.name for path in (bare / "engine").iterdir()} == {"whole", "installed.txt"}
