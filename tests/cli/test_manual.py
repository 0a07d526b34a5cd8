"""The examples in docs/commands.md work as printed."""

import json
import re
from pathlib import Path

from carsim.sim.telemetry import COLUMNS

PAGE = (Path(__file__).parents[2] / "docs/commands.md").read_text(encoding="utf-8")


def example(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_the_input_file_drives_the_car_file_and_the_page_names_all_that_comes_out(carsim):
    Path("car.toml").write_text(example("toml"))
    Path("in.csv").write_text(example("csv"))
    summary = json.loads(carsim("run flat --car car.toml --inputs in.csv --json").out)
    assert summary["distance_m"] > 50
    names = {re.sub(r"^[fr][lr]_", "", name) for name in (*summary, *COLUMNS)}
    assert [name for name in names if f"`{name}`" not in PAGE] == []
