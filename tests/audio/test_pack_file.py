import codecs

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from carsim.audio.packs import cache, synthesis
from carsim.audio.packs.pack_file import named_packs, read_pack, tune_pack
from carsim.audio.packs.recipe import Recipe
from carsim.audio.packs.saving import save_pack
from carsim.car.tune import load_tune
from carsim.errors import InputError
from tests.audio.listening import recording, write_pack

SMALL = "cylinders = 4\n[recipe]\n[[layer]]\nrpm = 2000\n"


def test_the_built_in_packs_have_four_rpms_on_and_off_load():
    assert set(named_packs()) == {"inline4", "v8", "v12", "kart", "rally", "truck"}
    for name in named_packs():
        layers = {(layer.rpm, layer.load) for layer in read_pack(name.upper()).layers}
        assert layers >= {(rpm, on) for rpm in (1000, 2000, 4000, 8000) for on in ("on", "off")}


def test_a_pack_as_windows_saves_it_reads_like_a_clean_one(tmp_path):
    write_pack(tmp_path / "loops", {2000: recording(2000)})
    text = "Cylinders = 4\r\n[[Layer]]\r\nFile = 'loops\\2000.WAV'\r\nRPM = 2000\r\nload = 'ON'\r\n"
    (tmp_path / "Pack.toml").write_bytes(codecs.BOM_UTF8 + text.encode())
    (layer,) = read_pack(tmp_path).layers
    assert (layer.name, layer.source) == ("2000_on", tmp_path / "loops" / "2000.wav")


def test_a_loop_is_found_with_its_accents_apart_and_its_folder_in_another_case(tmp_path):
    loop = write_pack(tmp_path / "Ralenti e\u0301", {2000: recording(2000)}) / "2000.wav"
    text = "cylinders = 4\n[[layer]]\nfile = 'ralenti \u00e9/2000.wav'\nrpm = 2000"
    (tmp_path / "pack.toml").write_text(text, encoding="utf-8")
    assert read_pack(tmp_path).layers[0].source.samefile(loop)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", '"cylinders" is missing'),
        ("cylinders = 4", "no layers"),
        (SMALL.replace("= 4", "= 0"), '"cylinders" is 0'),
        (SMALL.replace("[recipe]", ""), 'layer 1: "file" is missing'),
        (SMALL.replace("2000", "nan"), 'layer 1: "rpm"'),
        (SMALL + "lod = 'on'", 'layer 1: unknown key "lod". Did you mean "load"'),
        (SMALL + "load = 'full'", '"load" is "full"'),
        (SMALL + "firing_order = [1, 2, 2, 4]", "each of 1 to 4 once"),
        (SMALL + "left_bank = [5]", "from 1 to 4"),
        (SMALL + "exhaust_hz = 100", "square brackets"),
        (SMALL + "name = 'Wind'", "is taken"),
        (SMALL + "file = 'a.wav'\npops = 0.5", '"pops" has no effect'),
        (SMALL + "load = 1.5", "a number from 0 to 1"),
        (SMALL + "exact = 'yes'", "true or false"),
        (SMALL + "bass_db = 3", 'is for a layer with a "file"'),
        (SMALL + "[tone]\nbass_db = 30", 'tone: "bass_db" is 30'),
        (SMALL + "[[ramp]]\nfile = 'a.wav'\nfrom_rpm = 900", 'ramp 1: "to_rpm" is missing'),
        (SMALL + "[[ramp]]\nfile = 'a'\nfrom_rpm = 900\nto_rpm = 910", "nearly the same"),
        (SMALL + "[[ramp]]\n" * 4, "a ramp counts as 8"),
        (SMALL + "[[sample]]\nvoice = 'squeel'\nfile = 'a'", 'Did you mean "squeal"'),
        (SMALL + "[[sample]]\nvoice = 'wind'\nfile = 'a.wav'", "sample 1: there is no file"),
        (SMALL + "[[sample]]\nvoice = 'wind'\nfile = 'a'\nsurface = 'ice'", '"surface" is for'),
        (SMALL + "[[layer]]\nrpm = 2000\n" * 40, "more than 32"),
        (SMALL + "[mix]\nwind = -3", 'Did you mean "wind_db"'),
    ],
)
def test_a_faulty_pack_file_says_where_and_why(tmp_path, text, complaint):
    (tmp_path / "pack.toml").write_text(text)
    with pytest.raises(InputError, match=complaint) as error:
        read_pack(tmp_path)
    assert str(tmp_path / "pack.toml") in str(error.value)


def test_a_pack_that_is_not_there_gets_a_remedy(tmp_path):
    with pytest.raises(InputError, match='Did you mean "inline4"'):
        read_pack("inline")
    with pytest.raises(InputError, match=r"has no pack\.toml"):
        read_pack(tmp_path)


def test_a_car_file_names_its_pack_from_its_own_folder(tmp_path):
    write_pack(tmp_path / "growl", {2000: recording(2000)})
    (tmp_path / "car.toml").write_text('sound.pack = "growl"')
    assert tune_pack(load_tune(tmp_path / "car.toml")).path == tmp_path / "growl" / "pack.toml"
    assert tune_pack(load_tune()).name == "v8"


def test_saving_changes_the_gains_and_keeps_the_comments(tmp_path):
    (tmp_path / "pack.toml").write_text("# mine\n" + SMALL + "Gain_dB = 1 # a bit more\n")
    pack = read_pack(tmp_path)
    gains_db = {**pack.gains_db, "wind": -6.0, "2000": 3.5}
    assert save_pack(pack, gains_db).gains_db == gains_db
    assert "# mine" in pack.path.read_text() and "# a bit more" in pack.path.read_text()


def test_a_built_in_pack_is_saved_as_a_new_copy_each_time():
    v8 = read_pack("v8")
    names = [save_pack(v8, {"4000_on": gain_db}).name for gain_db in (-3.0, -9.0)]
    assert [read_pack(name).gains_db["4000_on"] for name in ("v8", *names)] == [0, -3, -9]
    assert read_pack(names[0]).layers == v8.layers


def test_a_loop_is_synthesised_once_and_a_damaged_cache_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("CARSIM_CACHE", str(tmp_path))
    made, synthesise = [], synthesis.synthesise
    monkeypatch.setattr(synthesis, "synthesise", lambda *a: made.append(a) or synthesise(*a))
    first, second = (cache.synthesised_loop(Recipe(), 4, 3000.0) for _ in range(2))
    assert len(made) == 1
    (path,) = (tmp_path / "sounds").iterdir()
    path.write_bytes(path.read_bytes()[:5000])
    third = cache.synthesised_loop(Recipe(), 4, 3000.0)
    assert np.array_equal(first.sound, second.sound) and np.array_equal(first.sound, third.sound)
    assert not np.allclose(cache.synthesised_loop(Recipe(rasp=0.9), 4, 3000.0).sound, first.sound)


@pytest.mark.parametrize(("cylinders", "rpm"), [(1, 300.0), (24, 16_000.0)])
@pytest.mark.parametrize("share", [0.0, 0.9])
def test_recipes_at_the_ends_of_their_ranges_make_sound(cylinders, rpm, share):
    shares = ("unevenness", "variation", "rasp", "intake", "clatter", "pops", "body")
    table = dict.fromkeys(shares, share) | {"exhaust_hz": [], "intake_hz": []}
    recipe = Recipe.read(table | {"pulse_deg": 180 if share else 2}, "test")
    assert np.std(synthesis.synthesise(recipe, cylinders, rpm).sound) == approx(1)


@settings(max_examples=150)
@given(st.floats(0, 0.999), st.integers(0, 30), st.text('[]{}=.,"\\\n0e-a', max_size=3))
def test_a_damaged_pack_file_reads_or_is_refused_by_name(tmp_path, share, lost, added):
    text = named_packs()["v8"].read_text(encoding="utf-8")
    at = int(share * len(text))
    (tmp_path / "pack.toml").write_text(text[:at] + added + text[at + lost :], encoding="utf-8")
    try:
        assert read_pack(tmp_path).layers
    except InputError as error:
        assert "pack.toml" in str(error)
