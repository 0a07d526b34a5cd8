"""Every released command, flag, JSON key, parameter, metric, gym and column is still there."""

from pathlib import Path

import pytest
from typer.main import get_command

from carsim.cli.commands import app
from tests.released.listing import commands, json_types, lost, released

DOCUMENTS = released("documents")
"""By command line: what it printed with --json. That of `report` names every metric."""
VALUES = released("values")


def test_every_command_keeps_its_flags_and_needs_no_more():
    before, now = released("commands"), commands(get_command(app))
    assert lost(before, now) == []
    for line, flags in before.items():
        assert all("optional" in now[line][flag] for flag in now[line].keys() - flags.keys()), line


@pytest.mark.parametrize("line", DOCUMENTS)
def test_a_json_document_keeps_its_keys(home, document, line):
    assert lost(DOCUMENTS[line], json_types(document(line, (0, 1)))) == []


def test_every_parameter_keeps_its_default_and_unit_and_allows_what_it_did(document):
    now = document("params")
    for key, before in released("parameters").items():
        entry = now[key]
        assert entry["help"] and entry["value"] == entry["default"] == before["default"], key
        assert entry["unit"] == before["unit"], key
        if "min" in before:
            assert entry["min"] <= before["min"] and entry["max"] >= before["max"], key
        if "choices" in before:
            assert set(entry["choices"]) >= set(before["choices"]), key


@pytest.mark.parametrize("car", VALUES["presets"])
def test_a_preset_keeps_its_values(document, car):
    defaults = {key: entry["default"] for key, entry in released("parameters").items()}
    now = {key: entry["value"] for key, entry in document(f"params --car {car}").items()}
    assert lost(defaults | VALUES["presets"][car], now) == []


def test_every_gym_keeps_its_spawns_and_its_default_one(document):
    now = document("gyms")
    for name, spawns in VALUES["spawns"].items():
        assert now[name]["spawns"][0] == spawns[0] and set(now[name]["spawns"]) >= set(spawns)
        assert now[name].keys() >= {"description", "surfaces", "file"}


@pytest.mark.parametrize("line", ["run flat --seconds 0.1", "replay clean.mcap --to 0.1"])
def test_telemetry_begins_with_the_released_columns_in_their_order(home, command, line):
    command(f"{line} --csv out.csv")
    head, *rows = (row.split(",") for row in Path("out.csv").read_text("utf-8").splitlines())
    assert head[: len(VALUES["columns"])] == VALUES["columns"]
    assert [len(row) for row in rows] == [len(head)] * 13


@pytest.mark.parametrize("camera", ["chase", "bonnet"])
def test_a_study_takes_the_released_cameras(home, command, camera):
    command(f"study new new.json arcade drift --gym flat --camera {camera}")
    assert f'"{camera}"' in Path("new.json").read_text("utf-8")
