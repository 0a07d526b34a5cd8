import json
import shutil
import sys
from pathlib import Path

import pytest

from carsim.cli import main

STORED = Path(__file__).parent / "stored"


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A copy of the released user folder is in use, and the user's own files are at hand."""
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("CARSIM_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "home"


@pytest.fixture
def command(monkeypatch, capfd):
    """Runs a command line in this process. It must end with one of the `statuses`."""

    def run(line, statuses=(0,)):
        monkeypatch.setattr(sys, "argv", ["carsim", *line.split()])
        with pytest.raises(SystemExit) as ending:
            main()
        printed = capfd.readouterr()
        assert ending.value.code in statuses, printed.err
        return printed

    return run


@pytest.fixture
def document(command):
    """What a command line prints with --json."""
    return lambda line, statuses=(0,): json.loads(command(f"{line} --json", statuses).out)
