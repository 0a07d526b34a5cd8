from pathlib import Path

import pytest
from node_project import run_script, write_adapter

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def adapter(tmp_path_factory):
    return write_adapter(tmp_path_factory.mktemp("three"))


@pytest.fixture(scope="session")
def scenes(adapter):
    """Runs a scene of scenes.js, once for each set of arguments, and gives what each returns."""
    return lambda name, *cases: run_script(adapter, HERE / "scenes.js", name, cases)
