import re
import struct

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from carsim.audio.cue import steady_cue
from carsim.audio.packs.pack import load_pack
from carsim.audio.packs.sound_file import MAX_FILE_BYTES, read_sound
from carsim.audio.packs.tracking import recorded_loop
from carsim.audio.samples import RATE_HZ
from carsim.errors import InputError
from tests.audio.listening import (
    envelope_db,
    level_db,
    recording,
    steady,
    strongest_hz,
    unwavering,
    write_pack,
)


@pytest.mark.parametrize(
    ("container", "kind", "rate", "channels"),
    [
        ("WAV", "PCM_U8", 8000, 1),
        ("WAV", "PCM_16", 44_100, 2),
        ("WAV", "PCM_24", 96_000, 1),
        ("WAV", "PCM_32", 22_050, 2),
        ("WAV", "FLOAT", 48_000, 2),
        ("WAV", "DOUBLE", 11_025, 1),
        ("WAVEX", "PCM_24", 192_000, 2),
        ("FLAC", "PCM_16", 44_100, 2),
        ("OGG", "VORBIS", 44_100, 1),
        ("MP3", "MPEG_LAYER_III", 44_100, 2),
        ("AIFF", "PCM_16", 88_200, 6),
    ],
)
def test_every_format_gives_the_same_loop(tmp_path, container, kind, rate, channels):
    sound = np.tile(recording(2000, rate=rate)[:, None], channels)
    soundfile.write(tmp_path / "loop", sound, rate, kind, format=container)
    loop, report = recorded_loop(tmp_path / "loop", 2000, 4)
    assert (loop.rpm, report.warnings) == (approx(2000, rel=0.001), ())
    assert level_db(loop.sound) == approx(level_db(sound), abs=0.3)


def with_loop_points(path, start, last):
    body = path.read_bytes()[8:] + b"smpl" + struct.pack("<I", 60)
    body += struct.pack("<15I", 0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, start, last, 0, 0)
    path.write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)


def test_only_what_lies_between_the_loop_points_is_used(tmp_path):
    parts = [recording(2600, 1.0), 0.3 * recording(2000, 0.5), recording(1500, 1.0)]
    write_pack(tmp_path, {2000: np.concatenate(parts)})
    with_loop_points(tmp_path / "2000.wav", 48_000, 71_999)
    pack = load_pack(tmp_path)
    assert (pack.crossfade.rpms, pack.warnings) == (approx([2000], rel=0.001), ())


@settings(max_examples=25)
@given(rpm=st.floats(700, 9000), error=st.floats(0.55, 1.8), seconds=st.floats(0.6, 1.2))
def test_the_true_rpm_is_measured_whatever_the_label(tmp_path, rpm, error, seconds):
    hiss = np.random.default_rng(0).normal(0, 0.03, round(seconds * 16_000))
    soundfile.write(tmp_path / "a.wav", recording(rpm, seconds, 16_000) + hiss, 16_000)
    loop, report = recorded_loop(tmp_path / "a.wav", rpm * error, 4)
    assert loop.rpm == approx(rpm, rel=0.002)
    if not 0.025 < abs(1 / error - 1) < 0.035:
        assert bool(report.warnings) == (abs(1 / error - 1) > 0.03)


def test_a_recording_without_its_fundamental_is_followed_by_a_harmonic(tmp_path):
    thin = recording(1100) - recording(1100, harmonics=1)
    assert load_pack(write_pack(tmp_path, {1000: thin})).crossfade.rpms == approx([1100], rel=0.002)


def test_a_whole_mix_with_half_orders_and_road_noise_is_measured(pack, tmp_path):
    soundfile.write(
        tmp_path / "a.wav", steady(unwavering(pack), steady_cue(7200, 1, 20), 1.0), RATE_HZ
    )
    for error in (0.75, 0.9, 1.0, 1.3):
        loop, _ = recorded_loop(tmp_path / "a.wav", 7200 * error, pack.file.cylinders)
        assert loop.rpm == approx(7200, rel=0.002)


@pytest.mark.parametrize("phase", [0.0, 0.25, 0.5])
def test_mislabelled_wandering_loops_neither_beat_nor_cancel(tmp_path, phase):
    loops = {
        2000: recording(2170, 2.0, wobble=0.02),
        4000: recording(3930, 1.7, wobble=0.015, phase=phase),
    }
    pack = load_pack(write_pack(tmp_path, loops))
    low, between, high = (steady(pack, steady_cue(rpm), 3.0) for rpm in (2170, 2920, 3930))
    assert np.ptp(envelope_db(between, 0.1)) < 0.5
    assert level_db(between) == approx((level_db(low) + level_db(high)) / 2, abs=0.3)
    assert strongest_hz(between) == approx(2920 / 30, rel=0.005)
    (warning,) = pack.warnings
    assert "2000.wav: labelled 2000 rpm" in warning and "which is 217" in warning


@pytest.mark.parametrize("name", ["inline4", "v8"])
def test_a_label_of_half_the_rpm_is_warned_of_though_its_harmonics_fit(packs, name, tmp_path):
    pack = unwavering(packs[name])
    soundfile.write(tmp_path / "a.wav", steady(pack, steady_cue(7000), 1.0), RATE_HZ)
    (warning,) = recorded_loop(tmp_path / "a.wav", 3500, pack.file.cylinders)[1].warnings
    assert float(re.search(r"(?:which is|may be at) (\d+) rpm", warning)[1]) == approx(7000, 0.005)


ENGINE = recording(2000, 2.0)
HISS = np.random.default_rng(0).normal(0, 0.003, RATE_HZ)


@pytest.mark.parametrize(
    "sound",
    [
        pytest.param(np.r_[0 * HISS, ENGINE, 0 * HISS[:40_000]], id="silence around it"),
        pytest.param(np.r_[HISS, HISS[:40_000], ENGINE], id="a long wait"),
        pytest.param(np.r_[ENGINE[:30_000], HISS[:9000], ENGINE[30_000:]], id="a dropout"),
        pytest.param(ENGINE * np.hanning(len(ENGINE)) ** 0.5, id="fades"),
        pytest.param(ENGINE * np.geomspace(1, 0.3, len(ENGINE)), id="driving away"),
        pytest.param(np.outer(ENGINE, [0.001, 1]), id="one microphone"),
        pytest.param(np.outer(ENGINE, [0, 0, 1, 0, 0, 0]), id="the centre of 5.1"),
    ],
)
def test_an_untidy_recording_plays_evenly_in_tune_and_in_both_ears(tmp_path, sound):
    pack = load_pack(write_pack(tmp_path, {2000: sound}))
    assert (pack.crossfade.rpms, pack.warnings) == (approx([2000], rel=0.001), ())
    played = steady(pack, steady_cue(4000), 3.0)
    assert np.ptp(envelope_db(played, 0.1)) < 1.5
    assert level_db(played[:, 0]) == approx(level_db(played[:, 1]), abs=0.1)


@pytest.mark.parametrize("quirk", ["no size", "no end", "counts its header", "unset loop"])
def test_a_wav_file_with_a_writer_s_quirk_gives_the_same_loop(tmp_path, quirk):
    path = tmp_path / "a.wav"
    soundfile.write(path, ENGINE, RATE_HZ)
    clean, data = recorded_loop(path, 2000, 4)[0], path.read_bytes()
    if quirk == "unset loop":
        with_loop_points(path, 0, 0)
    else:
        size = {"no size": 0, "no end": 2**32 - 1, "counts its header": len(data)}[quirk]
        path.write_bytes(data[:40] + struct.pack("<I", size) + data[44:])
    assert np.array_equal(recorded_loop(path, 2000, 4)[0].sound, clean.sound)


def test_the_highest_rate_is_brought_down_before_any_work_is_done(tmp_path):
    soundfile.write(tmp_path / "a.wav", recording(2000, 0.3, 768_000), 768_000)
    sound, rate_hz, *_ = read_sound(tmp_path / "a.wav")
    assert 44_100 <= rate_hz <= 48_000 and len(sound) / rate_hz == approx(0.3, rel=0.001)


def test_stereo_in_opposite_phase_is_kept(tmp_path):
    wide = np.outer(recording(2100), [1, -1])
    pack = load_pack(write_pack(tmp_path, {2000: wide}))
    assert pack.crossfade.rpms == approx([2100], rel=0.001)
    assert np.corrcoef(steady(pack, steady_cue(2000)).T)[0, 1] < -0.99


def test_noise_plays_at_its_label_with_a_warning(tmp_path):
    pack = load_pack(write_pack(tmp_path, {2000: np.random.default_rng(0).normal(0, 0.1, RATE_HZ)}))
    assert pack.crossfade.rpms == approx([2000], rel=0.001)
    assert "no firing frequency" in pack.warnings[0]


def test_a_loop_of_just_two_cycles_plays_in_tune(tmp_path):
    pack = load_pack(write_pack(tmp_path, {1000: recording(1000, 0.24)}))
    assert strongest_hz(steady(pack, steady_cue(1500))) == approx(50, rel=0.005)


def write(sound):
    return lambda path: soundfile.write(path, sound, RATE_HZ, "FLOAT")


def grow(path):
    with path.open("ab") as file:
        file.truncate(MAX_FILE_BYTES + 1)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.unlink(), "no file"),
        (write(np.zeros(RATE_HZ)), "silent"),
        (write(np.full(RATE_HZ, 0.5)), "silent"),
        (write(recording(2000, 0.05)), "too short"),
        (write(np.r_[0 * HISS, ENGINE[:2000], 0 * HISS]), "too short"),
        (write(np.zeros(0)), "too short"),
        (write(np.full(RATE_HZ, np.nan)), "not numbers"),
        (lambda path: path.write_text("an engine"), "cannot read it as sound"),
        (lambda path: path.write_bytes(b""), "cannot read it as sound"),
        (lambda path: path.write_bytes(path.read_bytes()[:90_000]), "cut off"),
        (lambda path: with_loop_points(path, 100, 900_000), "loop points"),
        (grow, "limit"),
    ],
)
def test_a_faulty_file_is_named_with_its_fault(tmp_path, spoil, cause):
    spoil(write_pack(tmp_path, {2000: recording(2000)}) / "2000.wav")
    with pytest.raises(InputError, match=cause) as error:
        load_pack(tmp_path)
    assert "2000.wav" in str(error.value)


def assert_loads_or_is_refused(path):
    try:
        loop, _ = recorded_loop(path, 3000, 4)
    except InputError as error:
        assert str(path) in str(error)
    else:
        assert np.isfinite(loop.sound).all()


@given(
    container=st.sampled_from(["WAV", "FLAC", "OGG", "MP3"]),
    at=st.integers(0, 120),
    byte=st.binary(min_size=1, max_size=4),
)
def test_a_damaged_header_loads_or_is_refused(tmp_path, container, at, byte):
    path = tmp_path / "loop"
    soundfile.write(path, recording(3000, 0.3, 8000), 8000, format=container)
    data = path.read_bytes()
    path.write_bytes(data[:at] + byte + data[at + len(byte) :])
    assert_loads_or_is_refused(path)


@pytest.mark.parametrize("container", ["WAV", "FLAC", "OGG", "MP3"])
@settings(max_examples=15)
@given(share=st.floats(0, 0.999), damage=st.binary(max_size=4))
def test_a_loop_that_is_cut_or_damaged_anywhere_loads_or_is_refused(
    tmp_path, container, share, damage
):
    path = tmp_path / "loop"
    soundfile.write(path, recording(3000, 2, 8000), 8000, format=container)
    data = path.read_bytes()
    at = int(share * len(data))
    path.write_bytes(data[:at] + damage + data[at + len(damage) :] if damage else data[:at])
    assert_loads_or_is_refused(path)
