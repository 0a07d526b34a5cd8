"""The baked files, played by the manifest's rule alone, against the mixer."""

import io
import json
from itertools import pairwise

import numpy as np
import pytest
import soundfile
from pytest import approx

from carsim.audio.baking import MANIFEST, bake, baked_files
from carsim.audio.cue import SURFACES, Cue, steady_cue
from carsim.audio.offline import render
from carsim.audio.samples import BLOCK, BLOCK_S, RATE_HZ
from carsim.audio.voices.sampled import VOICES
from tests.audio.conftest import built_in
from tests.audio.listening import held, level_db, mean_hz, steady


def value(curve, fields):
    if "points" in curve:
        return np.interp(fields.get(curve["by"], 0.0), *zip(*curve["points"], strict=True))
    x, y = (fields[name] for name in curve["by"])
    rows = [np.interp(x, curve["xs"], row) for row in curve["values"]]
    return np.interp(y, curve["ys"], rows)


def played(files, cues, every=6):
    """As a game does that sets volumes and pitches once for so many ticks."""
    manifest, frames = json.loads(files[MANIFEST]), every * BLOCK
    seen = cues[every // 2 :: every]
    fields = [
        cue._asdict()
        | {"slip_mps": cue.slip_mps, "load": cue.load * (not cue.shifting)}
        | {"time_s": number * every * BLOCK_S % manifest["time_s_period"]}
        for number, cue in enumerate(seen)
    ]
    out = np.zeros((len(seen) * frames + RATE_HZ, 2))
    for loop in manifest["loops"]:
        gains = np.array([np.prod([value(c, f) for c in loop["gains"]]) for f in fields])
        if gains.any():
            sound = soundfile.read(io.BytesIO(files[loop["file"]]))[0]
            pitches = [np.prod([value(c, f) for c in loop["pitches"]]) for f in fields]
            places = np.cumsum(np.repeat(pitches, frames)).astype(int) % len(sound)
            out[: len(places)] += sound[places] * loop["gain"] * np.repeat(gains, frames)[:, None]
    shots = {shot["on"]: shot for shot in manifest["shots"]}
    for number, (last, cue) in enumerate(pairwise(seen), 1):
        knock_mps = cue.impacts_mps - last.impacts_mps
        events = {"landing": (cue.jumps > last.jumps) * cue.landing_mps, "impact": knock_mps}
        for name, strength in events.items():
            if strength > 0.8:
                sound = soundfile.read(io.BytesIO(files[shots[name]["files"][0]]))[0]
                gain = shots[name]["gain"] * value(
                    *shots[name]["gains"], {"strength_mps": strength}
                )
                out[number * frames :][: len(sound)] += gain * sound
    return out[:-RATE_HZ]


@pytest.fixture(scope="module")
def rally():
    return built_in("rally")


@pytest.fixture(scope="module")
def files(rally):
    return baked_files(rally)


def test_over_a_lap_the_files_are_as_loud_as_the_mixer_in_every_two_seconds(rally, files, lap):
    theirs, ours = (np.split(sound, 7) for sound in (played(files, lap), render(lap, rally)))
    assert list(map(level_db, theirs)) == approx(list(map(level_db, ours)), abs=2)


@pytest.mark.parametrize(("rpm", "load"), [(900, 0), (2450, 0.4), (7000, 1)])
def test_the_engine_has_its_pitch_and_its_level(rally, files, rpm, load):
    sound = played(files, held(steady_cue(rpm, load), 3))
    assert mean_hz(sound, rpm / 30) == approx(rpm / 30, rel=0.005)
    assert level_db(sound) == approx(level_db(steady(rally, steady_cue(rpm, load), 2.5)), abs=1)


@pytest.mark.parametrize("surface", SURFACES)
def test_a_slide_on_each_surface_is_as_loud_as_in_the_mixer(rally, files, surface):
    cue = steady_cue(0, 0, 18, 6, surface)
    assert level_db(played(files, held(cue, 2))) == approx(level_db(steady(rally, cue)), abs=1.5)


def test_a_toy_s_files_follow_its_size(rally):
    mix_levels = rally.file.mix_levels()
    mix_levels.solo("rolling")
    cue = Cue(speed_mps=10, asphalt=1, size=0.1)
    theirs = played(baked_files(rally, mix_levels, size=0.1), held(cue, 1))
    ours = steady(rally, cue, 1, "rolling")
    assert level_db(theirs) == approx(level_db(ours), abs=1)
    assert level_db(np.diff(theirs, axis=0)) == approx(level_db(np.diff(ours, axis=0)), abs=2)


def test_every_voice_has_a_file_and_every_loop_is_marked_and_seamless(files):
    manifest = json.loads(files[MANIFEST])
    assert {each["voice"] for each in manifest["loops"] + manifest["shots"]} > {"engine", *VOICES}
    named = [loop["file"] for loop in manifest["loops"]]
    assert {MANIFEST, *named, *(f for shot in manifest["shots"] for f in shot["files"])} == {*files}
    for name in named:
        sound = soundfile.read(io.BytesIO(files[name]))[0]
        assert b"smpl" in files[name][-68:] and 0.1 < np.abs(sound).max() < 0.8
        assert np.abs(sound[0] - sound[-1]).max() < np.abs(np.diff(sound, axis=0)).max()


def test_a_soloed_bus_or_layer_is_baked_alone(rally):
    for solo, voices in (("tire", {"squeal"}), ("2000_on", {"engine"})):
        mix_levels = rally.file.mix_levels()
        mix_levels.solo(solo)
        sounds = bake(rally, mix_levels).sounds
        assert {sound.voice for sound in sounds} == voices
    assert [sound.file for sound in sounds] == ["06_2000_on.wav"]
