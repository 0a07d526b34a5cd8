"""The bench's real window, worked with xdotool, and the sources behind it."""

from pytest import approx

from carsim.app.audition.dials import REDLINE_RPM, Dials
from carsim.app.audition.track import Track, built_in_lap
from carsim.audio.cue import Cue
from carsim.audio.packs.pack_file import read_pack
from tests.app.desktop import Window, x_server
from tests.audio.listening import play


def test_the_bench_revs_sweeps_compares_solos_saves_and_loops(carsim_home, v8):
    assert play(v8, built_in_lap().cues[:10]).any()  # compiles what the window would wait for
    with (
        x_server() as display,
        Window(display, carsim_home, "tests.audio.probed_bench", "--vs", "v12") as bench,
    ):
        bench.until(lambda now: now["sounding"])
        bench.shows("firing 60.0 Hz")
        with bench.holding("space"):
            bench.until(lambda now: now["limiting"])
        bench.until(lambda now: now["load"] == 0 and now["rpm"] < 5000)

        bench.press("s")
        bench.until(lambda now: now["load"] == 1 and now["rpm"] > 1100)
        held_rpm = bench.click("rpm", along=0.6)["rpm"]
        assert 2500 < held_rpm == bench.settle()["rpm"] < 4500

        bench.press("Tab")
        bench.until(lambda now: now["pack"] == "v12")
        assert bench.click("S")["soloed"] == ["8000_on"]  # the last row, which is out of range
        bench.until(lambda now: not now["sounding"])
        bench.click("S")

        gain_db = bench.click("gain", along=0.5)["gains"]["8000_on"]
        bench.click("Save")
        bench.until(lambda now: now["pack"] == "v12-1")
        assert read_pack("v12-1").gains_db["8000_on"] == gain_db == approx(-24, abs=2)

        bench.press("l")
        bench.until(lambda now: now["speed_mps"] > 1 and now["sounding"])
        bench.press("p")
        bench.until(lambda now: not now["sounding"])
        bench.press("Escape")
        assert bench.exit_status() == 0
        assert bench.errors.count("No sound") == 1


def test_a_sweep_goes_there_and_back():
    dials = Dials({}, {"rpm": (1000, 3000), "speed": (0, 20)}, sweep_s=2.0)
    cues = [dials.advance(1.0) for _ in range(5)]
    assert [cue.rpm for cue in cues] == [1000, 2000, 3000, 2000, 1000]
    assert [cue.speed_mps for cue in cues] == [0, 10, 20, 10, 0]


def test_a_rev_stops_at_the_limiter_and_falls_back_to_the_slider():
    dials = Dials({"rpm": 2000.0}, {}, sweep_s=2.0)
    dials.revving = True
    assert max(dials.advance(0.1).rpm for _ in range(20)) == REDLINE_RPM
    dials.revving = False
    assert [dials.advance(0.1) for _ in range(20)][-1].rpm == 2000


def test_a_track_loops_and_a_seek_does_not_sound_the_crashes_that_it_skips(v8):
    track = Track("crash", [Cue()] * 60 + [Cue(impacts_mps=9)] * 60)
    before = track.advance(0.1)
    track.seek(0.8)
    assert not play(v8, [before] + [track.advance(0.01) for _ in range(50)]).any()
    assert track.time_s == approx(0.3)
    assert play(v8, [track.advance(0.01) for _ in range(50)]).any()
