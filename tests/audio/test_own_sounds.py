"""Samples, loads, stacks and tone; and exporting all of it."""

import json
import struct

import numpy as np
import pytest
import soundfile
from pytest import approx

from carsim.audio.cue import steady_cue
from carsim.audio.packs import loader
from carsim.audio.packs.exporting import export_pack
from carsim.audio.packs.pack import check_loops, load_pack
from carsim.audio.packs.pack_file import read_pack
from carsim.audio.samples import RATE_HZ
from carsim.errors import InputError
from tests.audio.engines import RATE, engine, pack_of, saved, sweep, tone
from tests.audio.listening import distance_db, level_db, spectrum, steady, strongest_hz
from tests.recording.drives import disk_full_at


def order(number, rpm=3000, **keys):
    """A layer that is told from others by its one tone."""
    return {"file": tone(number * rpm / 120, 0.6), "rpm": rpm, "exact": True, **keys}


def levels_db(sound, *tones_hz):
    hz, power = spectrum(sound)
    return np.array([10 * np.log10(power[np.abs(hz - each) < 8].sum()) for each in tones_hz])


def test_layers_fade_by_any_load(tmp_path):
    layers = [order(8, load="off"), order(12, load=0.3), order(16, load="MID"), order(20, load=1)]
    pack = load_pack(pack_of(tmp_path, layer=layers))
    assert pack.layer_names == ("3000_off", "3000_0.3", "3000_mid", "3000_on")
    for load, hz in ((0, 200), (0.3, 300), (0.5, 400), (1, 500)):
        assert strongest_hz(steady(pack, steady_cue(3000, load), 0.3)) == approx(hz, rel=0.01)


@pytest.mark.parametrize("second", [{}, {"load": "on"}, {"rpm": 3300, "stack": 2}])
def test_stacked_layers_sound_together_each_at_its_gain(tmp_path, second):
    pack = load_pack(pack_of(tmp_path, layer=[order(8), order(20, **second, gain_db=-6)]))
    exhaust, intake = levels_db(steady(pack, steady_cue(3000), 0.5), 200, 500)
    assert (exhaust - intake, pack.warnings) == (approx(6, abs=0.3), ())


@pytest.mark.parametrize(
    ("keys", "change_db"),
    [
        ({"high_cut_hz": 1000}, -24),
        ({"low_cut_hz": 200}, 24),
        ({"bass_db": 10}, -7.9),
        ({"treble_db": 10}, 3.9),
        ({"mid_db": -9, "mid_hz": 2000}, -9),
    ],
)
def test_tone_changes_the_balance_and_not_the_level(tmp_path, keys, change_db):
    layer = order(4) | {"file": tone(100, 0.6) + tone(2000, 0.6)}
    plain = steady(load_pack(pack_of(tmp_path, layer=[layer])), steady_cue(3000), 0.3)
    for tables in (
        {"tone": keys},
        {"tone": dict.fromkeys(keys, 0) if "bass_db" in keys else {}, "layer": [layer | keys]},
    ):
        pack = load_pack(pack_of(tmp_path, **{"layer": [layer]} | tables))
        toned = steady(pack, steady_cue(3000), 0.3)
        low, high = levels_db(toned, 100, 2000) - levels_db(plain, 100, 2000)
        assert (high - low, level_db(toned)) == approx((change_db, level_db(plain)), abs=0.3)


def test_samples_are_read_at_their_pitch_without_the_silence_around_them(tmp_path):
    hush = np.zeros(4000)
    saved(tmp_path / "a.flac", np.r_[hush, tone(900, rate=44_100), hush], 44_100)
    saved(tmp_path / "b.mp3", tone(1300, rate=32_000), 32_000)
    samples = [
        {"voice": "Impact", "file": ["a.flac", "b.mp3"], "gain_db": -3},
        {"voice": "rolling", "surface": "dirt", "file": np.r_[hush, tone(700)]},
    ]
    pack = load_pack(pack_of(tmp_path, layer=[order(8)], sample=samples))
    found = [(s.voice, s.surface, s.gain_db, round(strongest_hz(s.sound))) for s in pack.samples]
    assert found == [
        ("impact", None, -3, 900),
        ("impact", None, -3, 1300),
        ("rolling", "dirt", 0, 700),
    ]
    assert [len(each.sound) / RATE_HZ for each in pack.samples] == approx([0.3] * 3, abs=0.01)


def test_a_pack_of_only_samples_has_the_default_engine(tmp_path):
    saved(tmp_path / "a.wav", tone(900))
    (tmp_path / "pack.toml").write_text('[[sample]]\nvoice = "wind"\nfile = "a.wav"')
    pack, default = read_pack(tmp_path), read_pack()
    assert (pack.layers, pack.effects) == (default.layers, default.effects)
    assert [sample.voice for sample in pack.samples] == ["wind"]


@pytest.mark.parametrize(
    ("sounds", "cause"),
    [([np.zeros(RATE)], "silent"), ([tone(900, 0.01)], "too short"), ([tone(900)] * 4, "in all")],
)
def test_a_faulty_sample_is_named_with_the_cause(tmp_path, monkeypatch, sounds, cause):
    monkeypatch.setattr(loader, "MAX_ALL_S", 1.0)
    samples = [{"voice": "wind", "file": sound} for sound in sounds]
    with pytest.raises(InputError, match=rf"sample{len(sounds)}\.wav: .*{cause}"):
        check_loops(read_pack(pack_of(tmp_path, layer=[order(8)], sample=samples)))


def test_an_export_has_every_voice_and_the_curves_and_plays_as_the_pack_did(tmp_path):
    layers = [{"rpm": 2000, "load": "off"}, {"rpm": 4000}, {"rpm": 4000, "seed": 1, "gain_db": -4}]
    curves = {"wind_db": [[0, -30], [50, 3]]}
    pack = load_pack(pack_of(tmp_path, 6, recipe={"rasp": 0.4}, curves=curves, layer=layers))
    paths = export_pack(pack, out := tmp_path / "out")
    for path, layer in zip(paths, pack.file.layers, strict=False):
        sound, rate = soundfile.read(path)
        assert len(sound) / rate * layer.rpm / 120 == approx(
            round(len(sound) / rate * layer.rpm / 120)
        )
        assert np.abs(sound[0] - sound[-1]).max() < np.abs(np.diff(sound, axis=0)).max()
        assert struct.unpack("<II", path.read_bytes()[-16:-8]) == (0, len(sound) - 1)
    again = load_pack(out)
    voices = {sample.voice for sample in again.samples}
    assert voices >= {"squeal", "rolling", "ice", "wind", "impact", "shift", "backfire", "boost"}
    assert (again.crossfade.rpms, again.warnings) == (approx(pack.crossfade.rpms, rel=0.001), ())
    assert (again.stacks, again.file.curves.wind_db) == ((0, 0, 1), ((0, -30), (50, 3)))
    for solo in ("engine", "wind", "tire"):
        sounds = [steady(p, steady_cue(4000, 1, 30, 8), 2.0, solo) for p in (pack, again)]
        assert distance_db(*sounds) < 2 and np.ptp([level_db(each) for each in sounds]) < 2
    with pytest.raises(InputError, match="already there"):
        export_pack(pack, out)


@pytest.mark.parametrize(("solo", "voices"), [("tire", {"squeal"}), ("3000", {"engine"})])
def test_an_export_has_only_what_is_soloed(tmp_path, solo, voices):
    pack = load_pack(pack_of(tmp_path, layer=[order(8), order(8, 5000)]))
    mix_levels = pack.file.mix_levels()
    mix_levels.solo(solo)
    names = {path.name for path in export_pack(pack, tmp_path / "out", mix_levels)}
    loops = json.loads((tmp_path / "out" / "sound.json").read_text())["loops"]
    assert {loop["voice"] for loop in loops} == voices and "02_5000.wav" not in names
    assert names == {"pack.toml", "sound.json", *(loop["file"] for loop in loops)}


def test_ramps_with_more_slices_than_a_pack_may_have_layers_are_exported_playable(tmp_path):
    pull = {"file": engine(sweep(1500, 6500)), "from_rpm": 1500, "to_rpm": 6500}
    pack = load_pack(pack_of(tmp_path, ramp=[pull | {"load": "on"}, pull | {"load": "off"}]))
    mix_levels = pack.file.mix_levels()
    mix_levels.soloed |= set(mix_levels.layers)
    assert len(export_pack(pack, tmp_path / "out", mix_levels)) - 2 == len(pack.layers) > 32
    loads = [layer.load for layer in read_pack(tmp_path / "out").layers]
    assert (loads.count("on"), loads.count("off")) == (16, 16)


def test_an_export_that_fills_the_disk_leaves_nothing_in_the_way_of_the_next(tmp_path):
    layers = [order(8), {"file": engine(4000), "rpm": 4000}]
    pack, out = load_pack(pack_of(tmp_path, layer=layers)), tmp_path / "out"
    mix_levels = pack.file.mix_levels()
    mix_levels.soloed |= set(mix_levels.layers)
    with disk_full_at(150_000), pytest.raises(InputError, match=r"02_4000\.wav: cannot write it"):
        export_pack(pack, out, mix_levels)
    assert len(export_pack(pack, out, mix_levels)) == 4
