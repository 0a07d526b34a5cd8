"""Editing a pack: its text, what is made again, undo, dropped files and saving."""

import tomllib
from contextlib import nullcontext
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from carsim.app.audition.pack_editor import PackEditor
from carsim.audio.cue import steady_cue
from carsim.audio.live.inspection import Preview, inspected
from carsim.audio.live.sound import LiveSound
from carsim.audio.mixer import Mixer
from carsim.audio.packs.editing import with_changes, with_tables, without, without_engine
from carsim.audio.packs.loader import PackLoader
from carsim.audio.packs.pack import load_pack
from carsim.audio.packs.pack_file import read_pack
from carsim.audio.samples import BLOCK, RATE_HZ
from carsim.errors import InputError
from carsim.play.notices import Notices
from tests.audio.engines import RATE, engine, pack_of, saved, tone
from tests.audio.listening import envelope_db, strongest_hz

TEXT = "# mine\nCylinders = 4\n[Recipe]\nRasp = 0.2 # a little\n"
TEXT += "".join(f"[[Layer]]\nrpm = {rpm}\n" for rpm in (2000, 4000, 8000))


@pytest.fixture
def editor(tmp_path):
    (tmp_path / "pack.toml").write_text(TEXT)
    notices = Notices()
    with LiveSound(read_pack(tmp_path), print, muted=True) as sound:
        editor = PackEditor(sound, partial(notices.reporting, "pack", "Not changed."))
        editor.problems = notices.problems
        yield editor


def test_an_edit_makes_again_what_sounds_first_and_only_what_changed_without_a_dip(editor):
    loader, file = PackLoader(), editor.pack
    packs = [loader.load(file)]
    edited = file.edited(with_changes(TEXT, {"recipe": {"rasp": 0.9}, ("layer", 0): {"rasp": 0.2}}))
    steps = list(loader.steps(edited, lambda: {"4000": 0.3, "8000": 0.7}))
    packs += [pack for pack, _ in steps]
    kept = [[a is b for a, b in zip(packs[0].layers, p.layers, strict=True)] for p in packs[1:]]
    assert kept == [[True, True, False], [True, False, False]]
    assert [is_whole for _, is_whole in steps] == [False, True]

    mixer, levels, blocks = Mixer(packs[0]), file.mix_levels().levels(), []
    for pack in packs:
        mixer.use(pack)
        blocks += [mixer.block(steady_cue(6000), levels) for _ in range(40)]
    assert np.ptp(envelope_db(np.concatenate(blocks[20:]), 0.06)) < 3


def test_undo_takes_back_each_drag_whole_and_saving_keeps_the_comments(editor):
    for rasp in (0.3, 0.4, 0.5):
        editor.change({"recipe": {"rasp": rasp}})
    editor.settle()
    editor.sound.mix_levels.gains_db["wind"] = -6.0
    editor.settle()
    editor.change({"curves": {"load_db": ((0.0, -9.0), (1.0, 0.0))}})
    editor.undo(), editor.undo()
    assert (editor.sound.mix_levels.gains_db["wind"], editor.pack.layers[0].source.rasp) == (0, 0.5)
    editor.undo()
    assert (editor.pack.text, editor.edits.can_undo, editor.unsaved) == (TEXT, False, [])
    editor.redo(), editor.redo(), editor.redo()
    stored = read_pack(editor.save())
    assert (stored.gains_db["wind"], stored.curves.load_db) == (-6, ((0, -9), (1, 0)))
    assert "# mine" in stored.text and "Rasp = 0.5 # a little" in stored.text
    editor.undo()
    assert editor.pack.curves.load_db == () and editor.unsaved == [stored.name]


def test_a_faulty_edit_is_reported_and_changes_nothing(editor):
    editor.change({("layer", 1): {"rpm": "fast"}})
    assert 'layer 2: "rpm"' in editor.problems["pack"] and editor.pack.text == TEXT


def test_edits_wait_while_another_pack_plays_and_never_overwrite_a_newer_file(editor):
    path = editor.pack.path
    editor.change({"recipe": {"rasp": 0.7}})
    editor.open(read_pack("v12").path), editor.open(path)
    assert editor.pack.layers[0].source.rasp == 0.7
    path.write_text(TEXT + "# newer")
    with pytest.raises(InputError, match="another program"):
        editor.save()
    assert path.read_text().endswith("# newer")


@pytest.mark.parametrize("start", [None, "v8"])
def test_dropped_files_replace_a_synthesised_engine_and_then_add_to_it(editor, tmp_path, start):
    if start:
        editor.open(read_pack(start).path)
    editor.drop([saved(tmp_path / "skid.wav", tone(900))])
    assert len(editor.pack.layers) >= 3
    editor.drop([saved(tmp_path / "V6_2000.wav", engine(2000, 6))])
    editor.drop([saved(tmp_path / "high.wav", engine(5000, 6)), tmp_path / "notes.txt"])
    before = editor.pack.text
    with pytest.raises(InputError, match=r"4000\.wav: it is silent"):
        editor.drop([saved(tmp_path / "4000.wav", np.zeros(RATE))])
    assert editor.pack.text == before
    pack = load_pack(editor.save())
    assert (pack.crossfade.rpms, pack.file.cylinders) == (approx([2000, 5000], rel=0.002), 6)
    assert len(pack.samples) == 1 and not pack.file.is_built_in
    editor.remove(("layer", 0)), editor.remove(("sample", 0)), editor.remove(("layer", 0))
    assert [path.name for path in editor.pack.files[1:]] == ["high.wav"]
    assert "needs a layer" in editor.problems["pack"]


def test_the_original_and_the_loop_play_in_place_of_the_mix_without_a_click(tmp_path):
    layer = {"file": tone(200, 1.0), "rpm": 3000, "exact": True}
    close_up, sounds = inspected(load_pack(pack_of(tmp_path, layer=[layer])), "3000", 0.0)
    assert [np.std(close_up.seam), np.std(close_up.original)] == approx([1, 1], abs=0.05)
    preview, blocks = Preview(), []
    for sound in (None, sounds["original"], sounds["loop"], None):
        preview.play(sound)
        blocks += [preview.over(np.full((BLOCK, 2), 0.05), 1.0) for _ in range(30)]
    assert strongest_hz(np.concatenate(blocks[32:58])) == approx(200, rel=0.01)
    assert (blocks[-1] == 0.05).all()
    steepest = np.abs(blocks[40]).max() * 2 * np.pi * 200 / RATE_HZ
    assert np.abs(np.diff(np.concatenate(blocks), axis=0)).max() < 1.3 * steepest


LAYOUTS = (
    "cylinders = 4\n[[layer]]\nrpm = 1\n[[sample]]\nvoice = 'a'\n# two\n[[layer]]\nrpm = 2\n[mix]",
    "cylinders = 4\nmix.ice_db = 1\nlayer = [{rpm = 1}, {rpm = 2}]\nsample = []\nrecipe = {a = 1}",
    "mix.wind_db = 1\nCylinders = 4\nmix.ice_db = 2\n[Layer]\nRPM = 1\n[ RECIPE ] # a\n'rasp' = 1",
    "cylinders = 4\nlayer.rpm = 1\nlayer.gain_db = 2\ncurves = {}",
)
STEPS = ("top", "mix", "curves", "layer", "unset", "add", "add sample", "remove", "engine")


def lowered(value):
    if isinstance(value, dict):
        return {key.lower(): lowered(part) for key, part in value.items() if part not in ({}, [])}
    return [lowered(part) for part in value] if isinstance(value, list) else value


def plain(text):
    document = lowered(tomllib.loads(text))
    layers = document.get("layer", [])
    return document | {"layer": [layers] if isinstance(layers, dict) else layers}


@settings(max_examples=25)
@given(st.sampled_from(LAYOUTS), st.lists(st.sampled_from(STEPS), max_size=6))
def test_a_file_in_any_layout_says_after_each_edit_just_what_was_meant(text, steps):
    for number, step in enumerate(steps, 5):
        meant, last = plain(text), len(plain(text)["layer"]) - 1
        if step == "top":
            text, meant["cylinders"] = with_changes(text, {"": {"cylinders": number}}), number
        elif step in ("mix", "curves"):
            text = with_changes(text, {step: {"wind_db": ((number, 1),), "tire_db": 2}})
            meant[step] = meant.get(step, {}) | {"wind_db": [[number, 1]], "tire_db": 2}
        elif step in ("layer", "unset"):
            value = number if step == "layer" else None
            text = with_changes(text, {("layer", last): {"gain_db": value}})
            meant["layer"][last].pop("gain_db", None)
            meant["layer"][last] |= {"gain_db": value} if value else {}
        elif step == "remove" and last:
            text, meant["layer"] = without(text, ("layer", 0)), meant["layer"][1:]
        elif step == "engine":
            text = with_tables(without_engine(text, 6, keep_comments=True), "[[layer]]\nrpm = 3")
            meant = {k: v for k, v in meant.items() if k != "recipe"}
            meant |= {"cylinders": 6, "layer": [{"rpm": 3}]}
        elif step.startswith("add"):
            kind = "sample" if step == "add sample" else "layer"
            text = with_tables(text, f"[[{kind}]]\nrpm = {number}")
            meant[kind] = [*meant.get(kind, []), {"rpm": number}]
        assert plain(text) == meant


def test_edits_outlast_the_window_unless_the_file_has_changed_since(editor):
    def reopened():
        with LiveSound(read_pack(editor.pack.path), print, muted=True) as sound:
            again = PackEditor(sound, nullcontext)
            again.restore()
            texts = [again.pack.text]
            again.undo()
            return [*texts, again.pack.text]

    editor.change({"recipe": {"rasp": 0.9}})
    (kept,) = editor.close(keeping=True)
    assert reopened() == [editor.pack.text, TEXT] != [TEXT, TEXT]
    editor.pack.path.write_text(newer := f"# newer\n{TEXT}")
    assert reopened() == [newer, newer] and kept.exists()
