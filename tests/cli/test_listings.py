import json
from pathlib import Path

from carsim.car.parameters import PARAMETERS
from carsim.car.tune import load_tune

DOCS = Path(__file__).parents[2] / "docs"


def test_params_json_describes_every_parameter_of_the_chosen_tune(carsim):
    result = carsim("params --json --car drift --set inertia.pitch=2 --set Inertia.Pitch=9.5")
    entries = json.loads(result.out)
    values = {key: entry["value"] for key, entry in entries.items()}
    assert PARAMETERS.check(values) == {**load_tune("drift").values, "inertia.pitch": 9.5}
    for key, entry in entries.items():
        assert entry["help"] and "unit" in entry
        if PARAMETERS[key].is_number:
            assert entry["min"] <= entry["value"] <= entry["max"]


def test_params_text_shows_a_changed_value_beside_its_default(carsim):
    lines = carsim("params --set grip.sliding=7.25").out.splitlines()
    settings = {line.split()[0]: line for line in lines if not line.startswith(" ")}
    assert list(settings) == list(PARAMETERS)
    assert settings["grip.sliding"].startswith("grip.sliding = 7.25 1/s")
    assert f"default {PARAMETERS['grip.sliding'].default:g}" in settings["grip.sliding"]


def test_the_reference_page_is_current(carsim):
    page = (DOCS / "parameters.md").read_text(encoding="utf-8")
    remedy = "python3 tools/run.py params --markdown > docs/parameters.md"
    assert page == carsim("params --markdown").out, f"Make it again: {remedy}"


def test_gyms_lists_the_built_in_gyms_and_their_spawns(carsim):
    gyms = json.loads(carsim("gyms --json").out)
    assert set(gyms) >= {"playground", "flat", "ramps", "halfpipe", "surfaces", "handling"}
    for name in ("surfaces", "road"):
        assert set(gyms[name]["surfaces"]) >= {"asphalt", "dirt", "ice", "bumpy"}
    words = carsim("gyms").out.replace(",", " ").split()
    for name, gym in gyms.items():
        assert gym["description"] and gym["spawns"]
        assert {name, *gym["spawns"]} <= set(words)
