import json

import numpy as np
import pandas as pd
import pytest

import carsim
from carsim.api import recorded


def test_its_telemetry_is_the_csv_of_the_drive(command, monkeypatch):
    monkeypatch.setattr(recorded, "BATCH_ROWS", 100)
    command("run surfaces --driver demo --rivals 1 --seconds 2 --csv a.csv --record a.mcap")
    run, written = carsim.load_run("a"), pd.read_csv("a.csv")
    telemetry = run.telemetry()
    pd.testing.assert_frame_equal(pd.DataFrame(telemetry), written, check_dtype=False)
    assert (telemetry["speed_mps"].dtype, telemetry["tick"].dtype) == (np.float64, np.int64)
    assert run.as_dict() == json.loads(command("replay a.mcap --json").out)
    assert (run.cars, run.time_s, run.distance_m) == (2, 2, telemetry["distance_m"][-1])
    assert run.telemetry(car=1)["y_m"][0] != telemetry["y_m"][0]
    assert "241 rows in all" in telemetry._repr_html_() and "surfaces" in run._repr_html_()
    with pytest.raises(carsim.InputError, match="from 0 to 1"):
        run.telemetry(car=2)
