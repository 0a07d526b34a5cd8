import json
import re
import shutil
import signal
import time
from pathlib import Path

import numpy as np
import pytest
import soundfile

from carsim import Simulation, Start
from carsim.app.window.settings import SettingsFile
from carsim.audio.samples import RATE_HZ
from carsim.play.drive import Drive
from carsim.recording.library import Library
from tests.media.decoding import apart, pictures, sound
from tests.recording.drives import disk_full_at, drive_on, record

ROOT = Path(__file__).parents[2]
SMALL = "--size 128x72 --fps 10"


@pytest.fixture
def run():
    record(Path("run.mcap"), 240)


def attempt(roll_deg):
    start = Start(at=(0, 0, 1.5), rpy=(roll_deg, 0, 0), velocity=(10, 0, 0))
    with Simulation("flat", start=start) as sim, Drive(sim, record=Library()) as drive:
        drive_on(drive, 180)
    return drive.recorder.path


def test_a_range_is_written_as_sound_and_video_with_no_display(carsim, run, no_display):
    result = carsim(f"replay run.mcap --from 0.5 --to -0.5 --wav a.wav --video a:b.mp4 {SMALL}")
    assert (result.status, result.err) == (0, "")
    assert "a.wav" in result.out and "a:b.mp4" in result.out
    wav, rate = soundfile.read("a.wav")
    assert (wav.shape, rate) == ((RATE_HZ, 2), RATE_HZ)
    video = Path("a:b.mp4").absolute()
    assert [frame.shape for frame in pictures(video).values()] == [(72, 128, 3)] * 10
    assert np.corrcoef(sound(video)[:RATE_HZ], wav[:, 0])[0, 1] > 0.95


def test_the_pack_and_the_camera_change_what_is_written(carsim, run):
    for name, options in (("a", ""), ("b", "--sound inline4 --camera bonnet")):
        line = f"replay run.mcap --to 0.3 --wav {name}.wav --video {name}.gif {SMALL} {options}"
        assert json.loads(carsim(f"{line} --json").out)["ticks"] == 240
    a, b = (soundfile.read(f"{name}.wav")[0] for name in "ab")
    assert (a - b).std() > a.std() / 2
    assert apart(pictures("a.gif")[0], pictures("b.gif")[0]) > 5


@pytest.mark.parametrize("change", ["--set grip.gripping=1", "--set grip.gripping=1 --follow"])
def test_another_tune_is_filmed_with_the_original_as_a_ghost(carsim, run, change):
    result = carsim(f"replay run.mcap --from 0.5 {change} --video both.gif {SMALL}")
    assert result.status == 0 and "both.gif" in result.out and "recording" not in result.out
    carsim(f"replay run.mcap --from 0.5 {change} --record new.mcap --wav new.wav")
    carsim(f"replay new.mcap --video alone.gif {SMALL}")
    both, alone = (np.array(list(pictures(name).values())) for name in ("both.gif", "alone.gif"))
    assert len(both) == 15
    assert ((both - alone)[-1, ..., 2] > 50).sum() > 20


def test_a_video_shows_speed_in_the_player_s_unit(carsim, run):
    line = "replay run.mcap --to 0.1 --size 128x72 --video"
    carsim(f"{line} kmh.mp4")
    settings = SettingsFile()
    settings.set("display.speed_unit", "mph")
    settings.save()
    carsim(f"{line} mph.mp4")
    kmh, mph = (pictures(f"{name}.mp4")[0] for name in ("kmh", "mph"))
    assert apart(kmh[50:, 70:], mph[50:, 70:]) > 5 > apart(kmh[:40], mph[:40])


@pytest.mark.parametrize("output", ["--record new.mcap", "--video new.gif"])
def test_a_run_driven_again_that_fills_the_disk_fails_and_is_not_filmed_in_part(carsim, output):
    record(Path("run.mcap"), 1200)
    with disk_full_at(Path("run.mcap").stat().st_size // 2):
        result = carsim(f"replay run.mcap --car drift {output}")
    assert result.status == 2 and "lacks some or all of the run" in result.err
    assert not Path("new.gif").exists()


def test_the_oldest_format_is_filmed_though_the_physics_has_moved_on(carsim):
    shutil.copy(ROOT / "tests/recording/data/format-1.mcap", "old.mcap")
    assert carsim(f"replay old.mcap --from -1 --video v.mp4 {SMALL}").status == 0
    frames = list(pictures("v.mp4").values())
    assert apart(frames[0], frames[-1]) > 1 and sound("v.mp4").std() > 0.01


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--video v.avi", ".mp4 or .gif"),
        ("--wav v.mp3", "must end in .wav"),
        ("--video v.mp4 --size 641x360", "Try 642x360"),
        ("--video v.gif --size 4000x4000", "to 1920"),
        ("--video v.gif --fps 30", "5, 10, 20"),
        ("--video v.mp4 --camera chsae", 'Did you mean "chase"?'),
        ("--wav v.wav --size 640x360", "Add --video"),
        ("--gltf v.gltf", "must end in .glb"),
        ("--gltf v.glb --size 640x360", "--size is for a video"),
        ("--gltf v.glb --fps 25", "10, 12, 15"),
        ("--wav v.wav --sound v9", "v9"),
        ("--video v.mp4 --from 1 --to 1", "part of the run is empty"),
        ("--video v.mp4 --csv v.mp4", "would overwrite"),
        ("--video run.mcap/v.mp4", "cannot write"),
        ("--wav v.wav --car drift --record /dev/null", "must be a regular file"),
    ],
)
def test_bad_options_are_refused_and_write_nothing(carsim, run, options, words):
    result = carsim(f"replay run.mcap {options}")
    assert (result.status, result.out) == (2, "") and words in result.err
    assert [path.name for path in Path().iterdir()] == ["run.mcap"]


def test_ctrl_c_leaves_the_earlier_video_and_no_traceback(start):
    record(Path("run.mcap"), 2400)
    Path("v.mp4").write_text("earlier")
    process = start("replay run.mcap --video v.mp4 --size 128x72 --fps 120")
    drafts = set()
    # The check that the place can be written has a draft too, but only for a moment.
    while process.poll() is None and not drafts & (drafts := set(Path().glob(".carsim-*"))):
        time.sleep(0.5)
    process.send_signal(signal.SIGINT)
    _, err = process.communicate(timeout=600)
    # Python ends by the signal itself if it passed through an `exec`. A shell shows both as 130.
    assert process.returncode == 130 and "Traceback" not in err
    assert sorted(path.name for path in Path().iterdir()) == ["run.mcap", "v.mp4"]
    assert Path("v.mp4").read_text() == "earlier"


def test_without_opengl_the_sound_is_written_and_the_video_says_why_not(
    carsim_process, run, no_opengl
):
    result = carsim_process("replay run.mcap --wav a.wav --video v.mp4")
    assert result.status == 2 and "OpenGL" in result.err and "Traceback" not in result.err
    assert sorted(path.name for path in Path().iterdir()) == ["a.wav", "run.mcap"]


def test_bloopers_joins_the_crashes_of_the_library_and_passes_over_a_broken_file(carsim):
    first, _, last = attempt(180), attempt(0), attempt(170)
    (Library().folder / "broken.mcap").write_text("not a run")
    result = carsim(f"bloopers -o v.mp4 {SMALL}")
    assert result.status == 0 and "broken.mcap" in result.err
    assert re.findall(r"#\d +(\S+) at", result.out) == [first.stem, last.stem]
    assert len(pictures("v.mp4")) == 30
    assert len(sound("v.mp4")) == pytest.approx(3 * RATE_HZ, abs=1024)
    latest = carsim(f"bloopers -o v.gif --most 1 {SMALL}")
    assert re.findall(r"#\d +(\S+) at", latest.out) == [last.stem] and "--most" in latest.err


def test_bloopers_says_when_there_are_no_runs_or_no_crashes(carsim):
    assert "No runs" in carsim("bloopers -o v.mp4").err
    attempt(180)
    result = carsim(f"bloopers {attempt(0).stem} -o v.mp4")
    assert result.status == 2 and "No crash" in result.err and not Path("v.mp4").exists()


def test_audition_loops_a_run_as_replay_sounds_it(carsim, run):
    assert carsim("audition --run run.mcap --seconds 3 --wav a.wav").status == 0
    carsim("replay run.mcap --wav b.wav")
    looped, once = (soundfile.read(name)[0] for name in ("a.wav", "b.wav"))
    assert len(looped) == 3 * RATE_HZ
    assert looped[: len(once)].std() == pytest.approx(once.std(), rel=0.1)
    assert looped[len(once) :].std() == pytest.approx(once[:RATE_HZ].std(), rel=0.3)
    assert "--lap and --run" in carsim("audition --lap --run run.mcap").err
