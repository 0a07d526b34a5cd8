"""Sound through a real PortAudio stream, into a PulseAudio server that each test starts."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
from pytest import approx

from carsim.audio.cue import steady_cue
from carsim.audio.live.sound import LiveSound
from carsim.audio.packs.editing import with_changes
from carsim.audio.packs.pack import load_pack
from carsim.audio.packs.pack_file import read_pack
from tests.audio.engines import steady_engine
from tests.audio.listening import level_db, recording, steady, strongest_hz, write_pack
from tests.audio.live_output import CUE, is_running, next_sound, play_until
from tests.recording.drives import disk_full_at
from tools.benchmarks.sound_server import count_gaps, wait_for

GAME = """
import time
from carsim.audio.cue import steady_cue
from carsim.audio.live.sound import LiveSound
from carsim.audio.packs.pack_file import read_pack

sound = LiveSound(read_pack(), print)
sound.play(steady_cue(3000))
print(sound.process.pid, flush=True)
time.sleep(600)
"""


def test_the_stream_plays_what_an_offline_render_does_and_follows_the_controls(server):
    told, v8 = [], load_pack(steady_engine("eight", 8))
    with LiveSound(v8.file, told.append) as sound:
        captured = next_sound(server, sound)
        assert strongest_hz(captured) == approx(200, rel=0.005)
        assert level_db(captured) == approx(level_db(steady(v8, CUE)), abs=0.5)
        assert sound.latency_s <= 0.040

        sound.choose(read_pack(steady_engine("twelve", 12)))
        play_until(sound, lambda: sound.pack.name == "twelve")
        assert strongest_hz(next_sound(server, sound, steady_cue(5000))) == approx(500, rel=0.005)

        sound.toggle_mute()
        play_until(sound, lambda: not (server.captured()[-9600:].any() or sound.heard().any()))
    assert told == []
    assert not is_running(sound.process.pid)


def test_the_sound_process_ends_when_the_game_is_killed(server):
    with subprocess.Popen([sys.executable, "-c", GAME], stdout=subprocess.PIPE) as game:
        try:
            pid = int(game.stdout.readline())
            wait_for(lambda: server.captured().any())
            # On Windows, a thread that reads stdin would hang the import of SciPy.
            assert Path(f"/proc/{pid}/fd/0").readlink() == Path(os.devnull)
        finally:
            game.kill()
    wait_for(lambda: not is_running(pid))


def assert_says_once(sound, told, words):
    play_until(sound, lambda: told)
    for _ in range(100):
        sound.play(CUE)
    sound.choose(read_pack("v12"))
    assert sound.pack.name == "v12"
    assert len(told) == 1 and words in told[0]


def test_without_a_device_it_says_so_once():
    told = []
    with LiveSound(read_pack(), told.append) as sound:
        assert_says_once(sound, told, "no output device")


def test_one_that_follows_on_keeps_the_mix_and_does_not_say_so_again():
    told = []
    with LiveSound(read_pack(), told.append) as first:
        play_until(first, lambda: first.problem)
        first.mix_levels.gains_db["wind"] = -7.0
    with LiveSound(read_pack(), told.append) as second:
        second.follow_on(first)
        play_until(second, lambda: second.problem)
        assert (len(told), second.mix_levels.gains_db["wind"]) == (1, -7.0)


def test_without_port_audio_it_says_what_to_install(tmp_path, monkeypatch):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    told = []
    with LiveSound(read_pack(), told.append) as sound:
        assert_says_once(sound, told, "libportaudio2")
        wait_for(lambda: not is_running(sound.process.pid))  # it has no device to wait for


def test_when_the_sound_process_dies_it_says_so_once():
    told = []
    with LiveSound(read_pack(), told.append) as sound:
        sound.play(CUE)
        os.kill(sound.process.pid, signal.SIGKILL)
        assert_says_once(sound, told, "has ended")


def test_with_no_room_for_the_shared_memory_it_says_so_once_and_goes_on():
    told = []
    with disk_full_at(1000), LiveSound(read_pack(), told.append) as sound:
        sound.play(CUE), sound.play(CUE)
        assert sound.process is None and not sound.heard().any()
    assert len(told) == 1 and "no space" in told[0]


def test_muted_from_the_start_it_starts_no_process():
    with LiveSound(read_pack(), print, muted=True) as sound:
        sound.play(CUE)
        assert sound.process is None


def test_a_saved_pack_is_reloaded_and_a_faulty_one_leaves_the_last_good_one(tmp_path):
    def fires_at(hz):
        return sound.heard().any() and abs(strongest_hz(sound.heard()[:, None]) - hz) < 3

    path, told = write_pack(tmp_path, {2000: recording(2000)}) / "pack.toml", []
    good = path.read_text()
    with LiveSound(read_pack(path), told.append, mix_unheard=True) as sound:
        play_until(sound, lambda: fires_at(100))
        sound.mix_levels.gains_db["wind"] = -7.0

        path.write_text("cylinders = ")
        play_until(sound, lambda: "not valid TOML" in (sound.fault or ""))
        (tmp_path / "2000.wav").write_bytes(b"broken")
        path.write_text(good)
        play_until(sound, lambda: "2000.wav" in (sound.fault or ""))
        assert fires_at(100)

        write_pack(tmp_path, {2000: recording(4000)})
        path.write_text(good.replace("cylinders = 4", "cylinders = 8"))
        play_until(sound, lambda: sound.fault is None and fires_at(200))
        assert sound.mix_levels.gains_db["wind"] == -7.0

        edited = with_changes(sound.pack.text, {"": {"cylinders": 4}, ("layer", 0): {"rpm": 4000}})
        sound.choose(sound.pack.edited(edited.replace("4000", "3900")))  # the next passes it over
        sound.choose(sound.pack.edited(edited))
        play_until(sound, lambda: sound.is_settled and fires_at(100))
        assert (sound.pack.text, sound.reports["4000"].rpm) == (edited, approx([4000], rel=0.001))
        sound.inspect("4000", "original")
        play_until(sound, lambda: sound.close_up and fires_at(133))


def test_unsaved_gains_stay_with_their_pack_and_mutes_carry_over():
    with LiveSound(read_pack("v8"), print, muted=True) as sound:
        sound.mix_levels.gains_db["engine"] = -4.0
        sound.choose(read_pack("v12"))
        assert sound.is_muted and sound.mix_levels.gains_db["engine"] != -4.0
        sound.choose(read_pack("v8"))
        assert sound.mix_levels.gains_db["engine"] == -4.0


def test_gaps_are_counted():
    sound = np.ones((2000, 2))
    sound[100:400] = sound[900:950] = sound[1500] = 0
    assert count_gaps(sound) == 2
