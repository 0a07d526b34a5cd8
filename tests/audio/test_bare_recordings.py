"""Sound files and folders with no pack file, and `carsim import pack`."""

import os
import shlex
from pathlib import Path

import numpy as np
import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from typer.testing import CliRunner

from carsim.audio.packs.file_names import NameClues, clues_in
from carsim.audio.packs.guessing import guessed_pack
from carsim.audio.packs.pack import load_pack
from carsim.audio.packs.pack_file import read_pack, tune_pack
from carsim.audio.packs.saving import save_pack
from carsim.car.tune import load_tune
from carsim.cli import import_pack
from carsim.errors import InputError
from tests.audio.engines import RATE, engine, saved, sweep, tone


@pytest.mark.parametrize(
    ("name", "clues"),
    [
        ("V6_3.3_2000_mid", NameClues((2000,), True, "mid", 6)),
        ("Engine 3120 RPM Off-Load 44100Hz", NameClues((3120,), True, "off")),
        ("911_flat6_turbo_4.5k_Accel", NameClues((4500,), True, "on", 6)),
        ("on/2000", NameClues((2000,), True, "on")),
        ("4cyl_1600cc_rpm2500_load25", NameClues((2500,), True, 0.25, 4)),
        ("3000_75%_v2", NameClues((3000,), True, 0.75)),
        ("EngineIdle", NameClues(load="off", is_idle=True)),
        ("944", NameClues((944,))),
        ("engine 2,500 rpm", NameClues((2500,), True)),
        ("V8_7.4_12.000rpm", NameClues((12_000,), True, cylinders=8)),
        ("S2000_idle", NameClues((2000,), False, "off", is_idle=True)),
        ("on3000_gt500", NameClues((3000,), True, "on")),
        ("sweep_6500_1500", NameClues((6500, 1500), True)),
        ("EngineStart", NameClues(is_unused=True)),
        ("pull 1500-6500", NameClues((1500, 6500), True)),
        ("coast_6k_to_2k", NameClues((6000, 2000), True, "off")),
        ("tire_squeal_01", NameClues(voice="squeal")),
        ("Skids on gravel", NameClues(voice="squeal", surface="dirt")),
        ("tyre-roll-grass", NameClues(voice="rolling", surface="grass")),
        ("turbo_blow_off", NameClues(voice="blow_off")),
        ("exhaust_pop2", NameClues(voice="backfire")),
        ("crashes/03", NameClues(voice="impact")),
    ],
)
def test_a_name_tells_the_rpm_the_load_or_the_voice(name, clues):
    assert clues_in(Path("loops", f"{name}.wav"), Path("loops")) == clues


@given(st.text("0123456789k.,-_% rpmloadvto", min_size=1, max_size=20))
def test_any_name_gives_clues_that_a_pack_accepts(name):
    clues = clues_in(Path(f"a{name}.wav"), Path())
    assert all(300 <= rpm <= 16_000 for rpm in clues.rpms)
    assert isinstance(clues.load, str) or 0 <= clues.load <= 1


@pytest.mark.parametrize(
    ("name", "rpm", "cylinders"),
    [("engine.wav", 2750, 8), ("911.flac", 5200, 6), ("idle.ogg", 850, 4), ("a.MP3", 3300, 12)],
)
def test_a_bare_file_is_measured(tmp_path, name, rpm, cylinders):
    pack = load_pack(saved(tmp_path / name, engine(rpm, cylinders, 2.0)))
    assert (pack.crossfade.rpms, pack.warnings) == (approx([rpm], rel=0.002), ())
    assert (pack.file.cylinders, pack.file.name) == (cylinders, Path(name).stem)


@pytest.mark.parametrize("ends", [(1500, 6000), (5000, 2000)])
def test_a_bare_sweep_becomes_a_ramp(tmp_path, ends):
    pack = load_pack(saved(tmp_path / "take.wav", engine(sweep(*ends))))
    (layer,) = pack.file.layers
    assert ((layer.rpm, layer.to_rpm), pack.warnings) == (approx(ends, rel=0.15), ())


SKID = 'skid "é".wav' if os.name == "posix" else "skid 'é'.wav"


@pytest.fixture
def loops(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, rpm in (("2000_on", 2000), ("2000_off", 2000), ("on/4000", 4000)):
        saved(tmp_path / "loops" / f"{name}.wav", engine(rpm, 6))
    saved(tmp_path / "loops" / SKID, tone(900))
    (tmp_path / "loops" / "._2000_on.wav").write_bytes(b"what macOS leaves on a stick")
    (tmp_path / "loops" / "notes.txt").write_text("mine")
    return tmp_path / "loops"


def summary(pack):
    layers = [(layer.name, layer.source.name) for layer in pack.layers]
    return pack.cylinders, layers, [sample.voice for sample in pack.samples]


LAYERS = [("2000_off", "2000_off.wav"), ("2000_on", "2000_on.wav"), ("4000_on", "4000.wav")]


def test_a_folder_is_a_pack_for_a_car_too_and_saving_gives_it_a_file(loops):
    Path("car.toml").write_text('sound.pack = "loops"')
    pack = tune_pack(load_tune("car.toml"))
    assert summary(pack) == (6, LAYERS, ["squeal"])
    stored = save_pack(pack, {"2000_on": -3.0})
    assert (stored.path, stored.gains_db["2000_on"]) == (loops / "pack.toml", -3)


def test_a_horn_in_a_folder_is_left_out_and_named_but_plays_when_asked_for(loops):
    horn = saved(loops / "horn.wav", tone(400))
    assert summary(read_pack(loops))[1] == LAYERS
    assert "horn.wav: left out" in " ".join(guessed_pack([loops]).findings)
    assert [layer.source for layer in read_pack(horn).layers] == [horn]


def test_a_sound_file_is_known_by_its_contents_whatever_its_name(loops):
    assert read_pack((loops / "2000_on.wav").rename("2000.take")).layers[0].rpm == 2000


def test_saving_a_bare_file_overwrites_nothing(loops):
    (loops / "2000_on.toml").write_text("mine")
    assert save_pack(read_pack("loops/2000_on.wav"), {}).path == loops / "2000_on-1.toml"
    assert (loops / "2000_on.toml").read_text() == "mine"


def test_a_folder_with_a_built_in_s_name_plays_only_where_it_is_asked_for(loops):
    loops.rename("truck")
    assert summary(read_pack("truck"))[1] == LAYERS
    assert tune_pack(load_tune().changed({"sound.pack": "truck"})).is_built_in


def run(line):
    app = typer.Typer()
    app.command()(import_pack.pack)
    return CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)


def test_import_writes_a_pack_that_stands_alone(loops):
    printed = run("loops/ -o my-motor --cylinders 12").stdout
    assert "4000.wav: a loop at 4000 rpm (from its name), load on" in printed
    loops.rename("gone")
    assert summary(load_pack("my-motor").file) == (12, LAYERS, ["squeal"])
    assert "# from its name" in Path("my-motor/pack.toml").read_text()
    with pytest.raises(InputError, match="it exists"):
        run("gone -o my-motor")
    run("gone -o my-motor --force")
    assert read_pack("my-motor").cylinders == 6


@pytest.mark.parametrize(("line", "path"), [("", "loops/pack.toml"), ("-o a.toml", "a.toml")])
def test_import_without_a_folder_points_to_the_sounds(loops, line, path):
    before = set(Path().rglob("*"))
    run(f"loops {line}")
    assert set(Path().rglob("*")) - before == {Path(path)}
    assert summary(read_pack(path)) == (6, LAYERS, ["squeal"])


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("nowhere", "no such file"),
        ("loops/notes.txt", "no sound file"),
        ("empty", "no WAV"),
        ("loops --cylinders 0", "from 1 to 24"),
        ("loops silent.wav", r"silent\.wav: it is silent"),
        ("loops tiny_3000.wav", r"tiny_3000\.wav: too short"),
        ("broken.mp3", r"broken\.mp3: cannot read it as sound"),
        ("many", "33 recordings"),
    ],
)
def test_import_refuses_bad_input_and_writes_nothing(loops, line, complaint):
    saved(Path("silent.wav"), np.zeros(RATE))
    saved(Path("tiny_3000.wav"), tone(200, 0.02))
    Path("broken.mp3").write_text("an engine")
    Path("empty").mkdir(), Path("many").mkdir()
    for number in range(33):
        Path(f"many/{1000 + 100 * number}.wav").touch()
    with pytest.raises(InputError, match=complaint):
        run(f"{line} -o out")
    assert not Path("out").exists()
