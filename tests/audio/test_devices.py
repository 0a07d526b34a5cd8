"""Outputs of other formats, outputs that come and go, and a sound process that hangs."""

import os
import signal
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from carsim.audio.cue import steady_cue
from carsim.audio.live import process_handle
from carsim.audio.live.conversion import converted
from carsim.audio.live.sound import LiveSound
from carsim.audio.packs.pack import load_pack
from carsim.audio.packs.pack_file import read_pack
from carsim.audio.samples import BLOCK, RATE_HZ
from carsim.cli.checks import CHECKS, outcome
from tests.audio.engines import steady_engine
from tests.audio.listening import level_db, steady, strongest_hz
from tests.audio.live_output import CUE, is_running, next_sound, play_until
from tools.benchmarks.sound_server import sound_server

MANUAL = pytest.mark.slow


def alsa_settings(server):
    return Path(server.environment["ALSA_CONFIG_PATH"])


def allow_only(server, rate_hz, channels):
    """Makes an ALSA output that refuses any other format, and pipes this one to the server."""
    player = "pacat --device=cap --format=s16le --rate=%r --channels=%c --latency-msec=100"
    output = f'{{ type file format raw file "|{player}" slave.pcm {{ type null }} }}'
    if channels == 1:  # this plugin takes only mono, and with its filter off it changes nothing
        output = f"{{ type speex denoise off slave.pcm {output} }}"
    count = "unchanged" if channels == 1 else channels
    slave = f"pcm {output} rate {rate_hz} format S16_LE channels {count}"
    plug = f'type plug slave {{ {slave} }} rate_converter "none"'
    alsa_settings(server).write_text(f"pcm.default {{ {plug} }}")


@pytest.mark.parametrize(
    ("rate_hz", "channels", "words"),
    [
        (44_100, 1, "44.1 kHz mono"),
        pytest.param(44_100, 2, "44.1 kHz stereo", marks=MANUAL),
        pytest.param(48_000, 1, "48 kHz mono", marks=MANUAL),
    ],
)
def test_another_format_plays_at_the_same_pitch_and_level(server, rate_hz, channels, words):
    told, v8 = [], load_pack(steady_engine("eight", 8))
    allow_only(server, rate_hz, channels)
    with LiveSound(v8.file, told.append) as sound:
        captured = next_sound(server, sound)
        assert sound.output.endswith(words)
    assert strongest_hz(captured) == approx(200, rel=0.005)
    assert level_db(captured) == approx(level_db(steady(v8, CUE)), abs=0.5)
    assert told == []


@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize("rate_hz", [8000, 16_000, 22_050, 44_100, 48_000, 96_000, 192_000])
def test_converted_tones_keep_their_pitch_level_and_side_and_have_no_seams(rate_hz, channels):
    tones_hz, done = np.array([440.0, 1500.0]), [0]

    def tones(frames, rate):
        return 0.5 * np.sin(2 * np.pi * tones_hz * frames[:, None] / rate)

    def fill(out):
        out[:] = tones(done[0] + np.arange(BLOCK), RATE_HZ)
        done[0] += BLOCK

    fill_device = converted(fill, rate_hz, channels)
    out = np.zeros((30, round(rate_hz / 120), channels), np.float32)
    for block in out:
        fill_device(block)
    heard = out.reshape(-1, channels)
    wanted = tones(np.arange(len(heard)), rate_hz)
    wanted = wanted if channels == 2 else wanted.mean(axis=1, keepdims=True)
    assert np.abs(heard - wanted)[100:].max() < 0.001
    assert done[0] / RATE_HZ - len(heard) / rate_hz < 0.012  # what it adds to the latency


@pytest.mark.slow
@pytest.mark.parametrize("mix_unheard", [False, pytest.param(True, marks=MANUAL)])
def test_sound_comes_back_with_a_device_and_plays_the_pack_chosen_meanwhile(server, mix_unheard):
    told = []
    with LiveSound(
        read_pack(steady_engine("eight", 8)), told.append, mix_unheard=mix_unheard
    ) as sound:
        play_until(sound, lambda: sound.output)
        first = sound.process.pid
        server.process.kill()
        play_until(sound, lambda: sound.process.pid != first and sound.is_settled)
        assert sound.problem and not sound.output and not is_running(first)
        sound.choose(read_pack(steady_engine("twelve", 12)))
        play_until(sound, lambda: sound.pack.name == "twelve")
        with sound_server() as headphones:
            alsa_settings(server).write_text(alsa_settings(headphones).read_text())
            captured = next_sound(headphones, sound, steady_cue(5000))
            assert sound.problem is None
    assert strongest_hz(captured) == approx(500, rel=0.005)
    assert len(told) == 2 and "gone away" in told[0] and "Sound is back" in told[1]


@MANUAL
def test_a_process_that_dies_while_it_plays_is_replaced(server):
    told = []
    with LiveSound(read_pack(), told.append) as sound:
        play_until(sound, lambda: sound.output)
        os.kill(sound.process.pid, signal.SIGKILL)
        play_until(sound, lambda: len(told) == 2)
        assert next_sound(server, sound).any()
    assert "has ended" in told[0] and "Sound is back" in told[1]


def test_a_process_that_hangs_is_reported_once_holds_nothing_up_and_may_still_start(
    server, monkeypatch
):
    monkeypatch.setattr(process_handle, "START_S", 0.05)
    told, pack = [], read_pack(steady_engine("eight", 8))
    with LiveSound(pack, told.append) as sound:
        sound.play(CUE)
        os.kill(sound.process.pid, signal.SIGSTOP)
        sound.choose(pack.edited(pack.text + "#" * 200_000))  # more than any pipe holds
        play_until(sound, lambda: told)
        sound.choose(read_pack(steady_engine("twelve", 12)))
        assert sound.is_settled and sound.pack.name == "twelve"

        os.kill(sound.process.pid, signal.SIGCONT)
        play_until(sound, lambda: sound.output and sound.is_settled)
        assert strongest_hz(next_sound(server, sound)) == approx(300, rel=0.005)
    assert len(told) == 2 and "has not started" in told[0] and "Sound is back" in told[1]


def test_doctor_reports_a_process_that_never_starts(tmp_path, monkeypatch):
    (tmp_path / "numpy.py").write_text("import time; time.sleep(600)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(process_handle, "START_S", 0.2)
    works, detail = outcome(CHECKS["sound"])
    assert not works and "the sound process has not started" in detail
