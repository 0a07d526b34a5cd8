"""A pack's own samples, curves and effects, as the mixer plays them."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from carsim.audio.baking import bake
from carsim.audio.cue import SIGNALS, Cue, steady_cue
from carsim.audio.curves import Curves, Effects
from carsim.audio.mixer import Mixer
from carsim.audio.samples import RATE_HZ
from carsim.audio.voices.looping import SoundLoop, joined
from carsim.audio.voices.sampled import VOICES, Sample
from tests.audio.listening import (
    above,
    db,
    envelope_db,
    held,
    level_db,
    play,
    spectrum,
    steady,
    strongest_hz,
)

PULLING = steady_cue(4500, 1, 25)
LASTING = {
    "squeal": (steady_cue(0, 0, 25, 8), "tire"),
    "rolling": (steady_cue(0, 0, 25, surface="sand"), "rolling"),
    "ice": (steady_cue(0, 0, 25, surface="ice"), "ice"),
    "wind": (steady_cue(0, 0, 40), "wind"),
    "scrape": (Cue(speed_mps=20, scraping=1), "impact"),
    "boost": (Cue(speed_mps=25, boosting=1), "engine"),
    "turbo": (PULLING, "engine"),
    "whine": (PULLING, "engine"),
}
EVENTS = {
    "impact": (Cue(), Cue(impacts_mps=9)),
    "landing": (Cue(), Cue(jumps=1, landing_mps=6)),
    "shift": (Cue(), Cue(gear=2)),
    "jump": (Cue(), Cue(hops=1)),
    "crack": (Cue(ice=1), Cue(ice=1, jumps=1, landing_mps=6)),
    "backfire": (steady_cue(6000, 1), steady_cue(6000, 0)),
    "blow_off": (steady_cue(6000, 1), steady_cue(6000, 0)),
}


def tone(hz, seconds=0.3137, peak=0.02):
    wave = peak * np.sin(2 * np.pi * hz * np.arange(round(seconds * RATE_HZ)) / RATE_HZ)
    return np.stack([wave, wave], axis=1).astype(np.float32)


def changed(pack, *samples, **tables):
    """Its layers are silent, so that the engine's bus has only the effects."""
    gains_db = dict(pack.file.gains_db) | dict.fromkeys(pack.layer_names, -200.0)
    return replace(pack, samples=samples, file=replace(pack.file, gains_db=gains_db, **tables))


def share_near(sound, wanted_hz):
    hz, power = spectrum(sound)
    return power[np.abs(hz / wanted_hz - 1) < 0.04].sum() / power.sum()


def test_every_voice_is_tried_here():
    assert dict.fromkeys(LASTING, True) | dict.fromkeys(EVENTS, False) == VOICES


@pytest.mark.parametrize("voice", LASTING)
def test_a_loop_replaces_its_voice_at_its_own_pitch_and_that_voice_s_level(v8, voice):
    cue, bus = LASTING[voice]
    effects = Effects(**{voice: 0.6} if voice in Effects.model_fields else {})
    usual = steady(changed(v8, effects=effects), cue, 3.0, bus)[RATE_HZ:]
    own = steady(changed(v8, Sample(voice, tone(777))), cue, 3.0, bus)[RATE_HZ:]
    assert share_near(own, 777) > (0.7 if voice == "ice" else 0.99)  # ice still cracks
    assert level_db(own) == approx(level_db(usual), abs=3)


@pytest.mark.parametrize("voice", EVENTS)
def test_a_one_shot_plays_at_its_event_and_not_before(v8, voice):
    before, after = EVENTS[voice]
    pack = changed(
        v8, Sample(voice, tone(5000)), effects=Effects(backfire=float(voice != "blow_off"))
    )
    sound = above(play(pack, held(before, 1) + held(after, 0.3)), 4000)
    assert share_near(sound[RATE_HZ:], 5000) > 0.9
    assert level_db(sound[RATE_HZ:]) > -35
    assert voice == "crack" or level_db(sound[:RATE_HZ]) < -100


def test_one_shots_take_turns_each_at_its_gain_and_a_long_one_plays_to_its_end(v8):
    samples = (Sample("shift", tone(500)), Sample("shift", tone(900, peak=0.9), gain_db=-6))
    cues = [Cue(gear=1 + (tick + 59) // 60) for tick in range(240)]
    parts = np.split(play(changed(v8, *samples), cues), 4)
    assert list(map(strongest_hz, parts)) == approx([500, 900, 500, 900], rel=0.01)
    assert level_db(parts[0]) - level_db(parts[1]) == approx(6, abs=0.5)
    long = play(changed(v8, Sample("shift", tone(500, 3.0))), [Cue(), *held(Cue(gear=2), 3.2)])
    assert level_db(long[round(2.8 * RATE_HZ) : 3 * RATE_HZ]) > -30
    assert not long[-4800:].any()


def test_loops_take_turns_without_a_click_or_a_dip(v8):
    pack = changed(v8, Sample("squeal", tone(500, 0.9)), Sample("squeal", tone(900, 0.7, 0.8)))
    sound = steady(pack, LASTING["squeal"][0], 3.6, "tire")
    assert {round(strongest_hz(part), -2) for part in np.split(sound, 18)} == {500, 900}
    assert np.ptp(envelope_db(sound, 0.05)) < 1
    assert db(np.abs(above(sound, 3000)[4800:]).max()) < -80


@settings(max_examples=30, deadline=None)
@given(hz=st.floats(150, 3000), seconds=st.floats(0.05, 1))
def test_a_tone_of_any_length_loops_at_an_even_level(hz, seconds):
    sound = SoundLoop.of(joined([tone(hz, seconds, 1.0)])).sound
    assert envelope_db(np.tile(sound, (3, 1)), 0.03) == approx(-3, abs=0.5)


def test_a_surface_s_own_sample_comes_before_the_one_for_all(v8):
    samples = (Sample("rolling", tone(500)), Sample("rolling", tone(900), surface="grass"))
    pack = changed(v8, *samples, Sample("squeal", tone(700), surface="dirt"))
    for surface, bus, hz in (
        ("grass", "rolling", 900),
        ("ice", "rolling", 500),
        ("dirt", "tire", 700),
    ):
        assert share_near(steady(pack, steady_cue(0, 0, 25, 8, surface), 0.3, bus), hz) > 0.99
    assert share_near(steady(pack, steady_cue(0, 0, 25, 8), 0.3, "tire"), 700) < 0.01


def test_a_change_of_samples_while_they_play_has_no_click(v8):
    packs = [changed(v8, Sample("squeal", tone(hz))) for hz in (500, 900, 610)]
    mixer, levels, sound = Mixer(packs[0]), packs[0].file.mix_levels(), []
    levels.solo("tire")
    for pack in packs:
        mixer.use(pack)
        sound += [mixer.block(cue, levels.levels()) for cue in held(LASTING["squeal"][0], 0.3)]
    assert db(np.abs(above(np.concatenate(sound), 3000)).max()) < -65
    assert share_near(np.concatenate(sound[-20:]), 610) > 0.99


def test_a_sample_is_baked_in_place_of_its_voice(v8):
    pack = changed(v8, Sample("squeal", tone(777), -4), Sample("impact", tone(500)))
    mix_levels = pack.file.mix_levels()
    mix_levels.muted = {"engine", "rolling", "ice", "wind"}
    baked = {sound.file: sound for sound in bake(pack, mix_levels).sounds}
    assert strongest_hz(baked["squeal.wav"].sound) == approx(777, rel=0.01)
    assert baked["squeal.wav"].gain_db == approx(-4, abs=0.1)
    assert strongest_hz(baked["landing_1.wav"].sound) == approx(500, rel=0.01)


@pytest.mark.parametrize(
    ("curve", "bus"),
    [
        ("rpm_db", "engine"),
        ("load_db", "engine"),
        ("squeal_db", "tire"),
        ("rolling_db", "rolling"),
        ("wind_db", "wind"),
    ],
)
def test_a_loudness_curve_sets_its_voice_s_level_and_its_bottom_is_silence(v8, curve, bus):
    def sound(*points):
        pack = replace(v8, file=replace(v8.file, curves=Curves(**{curve: points})))
        return steady(pack, steady_cue(3000, 1, 30, 6), 0.2, bus)

    assert level_db(sound((0, -2))) - level_db(sound((0, 0), (1, -9))) == approx(7, abs=0.01)
    assert not sound((0, -60)).any()


def test_a_turbo_spools_up_slowly_and_blows_off_once_but_not_on_the_limiter(v8):
    turbo = changed(v8, effects=Effects(turbo=1, backfire=0))
    early, late = np.split(play(turbo, held(PULLING, 2), "engine"), 8)[1::6]
    assert level_db(late) > level_db(early) + 3
    assert strongest_hz(late) == approx(4300, rel=0.05)
    assert strongest_hz(early) < 0.9 * strongest_hz(late)
    valve = changed(v8, effects=Effects(blow_off=1, backfire=0))
    closed = PULLING._replace(load=0)
    sound = play(valve, held(PULLING, 1) + held(closed, 1.5), "engine")
    assert np.abs(sound[RATE_HZ:]).max() > 0.1 > 1e-6 > np.abs(sound[-RATE_HZ // 2 :]).max()
    limited = held(PULLING, 1) + held(closed._replace(limiting=1), 0.3)
    assert np.abs(play(valve, limited, "engine")).max() < 1e-6


def test_gear_whine_follows_the_car_s_speed_and_not_the_rpm(v8):
    pack = changed(v8, effects=Effects(whine=1))
    for rpm, speed_mps in ((6000, 15), (3000, 30), (6000, 30)):
        sound = steady(pack, steady_cue(rpm, 1, speed_mps), 0.5, "engine")
        assert strongest_hz(sound) == approx(46 * speed_mps, rel=0.02)


def test_each_signal_of_a_race_has_its_own_tone_even_as_the_car_is_placed(v8):
    tunes = set()
    for name in SIGNALS:
        signalled = Cue(placements=1, **{name: 1})
        sound = play(v8, [Cue(), *held(signalled, 0.6)])
        assert np.abs(sound).max() > 0.1 and not play(v8, held(signalled, 0.1)).any()
        tunes.add((round(strongest_hz(sound[:4800]), -1), np.flatnonzero(sound[:, 0])[-1] // 4800))
    assert len(tunes) == len(SIGNALS)
