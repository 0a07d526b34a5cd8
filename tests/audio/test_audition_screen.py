"""The real audition window, worked with xdotool, and the sources behind it."""

import pytest
from pytest import approx

from carsim.app.audition.cue_sliders import REDLINE_RPM, CueSliders
from carsim.app.audition.looped_drive import LoopedDrive, built_in_lap
from carsim.audio.cue import Cue
from carsim.audio.packs.pack_file import read_pack
from tests.app.desktop import Window, python, x_server
from tests.audio.engines import engine, saved
from tests.audio.listening import play

SMALL = (
    "cylinders = 12\n[recipe]\n[[layer]]\nrpm = 1000\n[[layer]]\nrpm = 5000\n[[layer]]\nrpm = 8000"
)


@pytest.mark.slow
def test_the_window_revs_compares_edits_takes_drops_inspects_saves_and_loops(
    carsim_home, tmp_path, v8
):
    assert play(v8, built_in_lap().cues[:10]).any()  # compiles what the window would wait for
    (path := tmp_path / "small.toml").write_text(SMALL)
    with (
        x_server() as display,
        Window(display, carsim_home, "tests.audio.probed_audition", "--vs", path) as audition,
    ):
        audition.until(lambda now: now["sounding"])
        audition.shows("firing 60.0 Hz")
        with audition.holding("space"):
            audition.until(lambda now: now["limiting"])
        audition.until(lambda now: now["load"] == 0 and now["rpm"] < 5000)

        audition.press("s")
        audition.until(lambda now: now["load"] == 1 and now["rpm"] > 1100)
        held_rpm = audition.click("rpm", along=0.6)["rpm"]
        assert 2500 < held_rpm == audition.settle()["rpm"] < 4500

        audition.press("Tab")
        audition.until(lambda now: now["pack"] == "small")
        assert audition.click("S")["soloed"] == ["8000"]  # the last row, which is out of range
        audition.until(lambda now: not now["sounding"])
        audition.click("S")
        gain_db = audition.click("gain", along=0.5)["gains"]["8000"]

        audition.click("Recipe"), audition.click("unevenness", along=0.9)
        audition.click("Curves"), audition.click("points", along=0.3)
        audition.until(lambda now: "crossfade" in now["text"])
        audition.press("ctrl+z")
        audition.until(lambda now: "crossfade" not in now["text"] and now["settled"])
        audition.click("Save")
        assert read_pack(path).gains_db["8000"] == gain_db == approx(-24, abs=2)
        assert read_pack(path).layers[0].source.unevenness == approx(0.9, abs=0.05)

        loop, window = (
            saved(tmp_path / "é 3000.wav", engine(4000)),
            audition.xdotool("getwindowfocus"),
        )
        assert python(display, "-m", "tests.audio.dropping", window, loop).returncode == 0
        audition.until(lambda now: now["layers"] == ["3000"])
        audition.click("Layer")
        audition.shows("Labelled 3000 rpm, measured 4000 rpm.")
        audition.shows("Two cycles of the original"), audition.shows("add exact = true")
        audition.click("Undo")

        audition.press("l")
        audition.until(lambda now: now["speed_mps"] > 1 and now["sounding"])
        audition.press("p")
        audition.until(lambda now: not now["sounding"])
        audition.press("Escape")
        assert audition.exit_status() == 0
        assert audition.errors.count("No sound") == 1


def test_a_sweep_goes_there_and_back():
    cue_sliders = CueSliders({}, {"rpm": (1000, 3000), "speed": (0, 20)}, sweep_s=2.0)
    cues = [cue_sliders.advance(1.0) for _ in range(5)]
    assert [cue.rpm for cue in cues] == [1000, 2000, 3000, 2000, 1000]
    assert [cue.speed_mps for cue in cues] == [0, 10, 20, 10, 0]


def test_a_rev_stops_at_the_limiter_and_falls_back_to_the_slider():
    cue_sliders = CueSliders({"rpm": 2000.0}, {}, sweep_s=2.0)
    cue_sliders.revving = True
    assert max(cue_sliders.advance(0.1).rpm for _ in range(20)) == REDLINE_RPM
    cue_sliders.revving = False
    assert [cue_sliders.advance(0.1) for _ in range(20)][-1].rpm == 2000


def test_a_track_loops_and_a_seek_does_not_sound_the_crashes_that_it_skips(v8):
    track = LoopedDrive("crash", [Cue()] * 60 + [Cue(impacts_mps=9)] * 60)
    before = track.advance(0.1)
    track.seek(0.8)
    assert not play(v8, [before] + [track.advance(0.01) for _ in range(50)]).any()
    assert track.time_s == approx(0.3)
    assert play(v8, [track.advance(0.01) for _ in range(50)]).any()
