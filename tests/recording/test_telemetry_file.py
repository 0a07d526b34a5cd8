import csv
from pathlib import Path

import pytest

from carsim.errors import InputError
from carsim.recording.telemetry_file import TelemetryFile
from carsim.sim.telemetry import COLUMNS


def test_a_surface_name_stays_text_in_a_spreadsheet(tmp_path):
    names = {"fl_surface": "=1+1", "fr_surface": 'wet, "old"'}
    file = TelemetryFile(tmp_path / "out.csv")
    file.write([names.get(name, "ice" if "surface" in name else -1.5) for name in COLUMNS])
    file.close()
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert (row["fl_surface"], row["fr_surface"], row["x_m"]) == ("'=1+1", 'wet, "old"', "-1.5")


def test_a_full_disk_is_reported_with_the_path():
    file = TelemetryFile(Path("/dev/full"))
    with pytest.raises(InputError, match=r"/dev/full: cannot write it \(No space left"):
        for _ in range(1000):
            file.write([0.123456789] * len(COLUMNS))
    assert not file.is_open
