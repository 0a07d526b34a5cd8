from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.signal import correlate

from carsim import Controls, Simulation, Start
from carsim.audio.packs.pack_file import read_pack
from carsim.audio.samples import BLOCK, RATE_HZ
from carsim.media.cameras import clip_camera
from carsim.media.clip import Clip
from carsim.media.clip_renderer import ClipRenderer
from carsim.media.formats import plan_video
from carsim.media.soundtrack import Soundtrack
from carsim.media.video import write_video
from carsim.play.drive import Drive
from carsim.play.playback import Playback
from carsim.render.ghosts import GhostCar
from carsim.units import TICK_HZ
from carsim.world.gym_file import load_gym
from tests.media.decoding import apart, pictures, sound
from tests.recording.drives import FAST, drive_on, record, record_eventful
from tests.render.scenes import pixel_of

SIZE = (128, 72)
WALL = """
spawn = [{ name = "start", position = [0, 0, 0] }]
piece = [
    { type = "plane", size = [400, 400] },
    { type = "box", position = [14, 0, 0], size = [2, 30, 1.2], color = "#00ff00" },
]
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.mcap"


def drawn(*clips, step=20, camera="chase"):
    with ClipRenderer(SIZE) as renderer:
        return [
            np.array(list(renderer.pictures(clip, step, clip_camera(clip, camera))), int)
            for clip in clips
        ]


def heard(clip, pack=None, warn=pytest.fail):
    return np.concatenate(list(Soundtrack(pack, warn).blocks(clip, clip.length)))[:, 0]


def test_a_crash_is_heard_as_it_is_seen_in_every_clip_of_an_mp4(path, tmp_path):
    (tmp_path / "wall.toml").write_text(WALL)
    start = Start(velocity=(15, 0, 0))
    with Simulation(tmp_path / "wall.toml", start=start) as sim, Drive(sim, record=path) as drive:
        for _ in range(130):
            drive.tick()
    video = plan_video(tmp_path / "v.mp4", "128x72", 30, "orbit")
    with Playback(path) as playback:
        hit = next(event.tick for event in playback.run.events if event.kind == "impact")
        clip = Clip(playback, hit - 40, hit + 21)  # no whole number of pictures
        write_video(video, [clip] * 4, Soundtrack(None, pytest.fail))
        mixed = heard(clip)
    shown, signal = pictures(video.path), sound(video.path)
    times, frames = np.array(list(shown)), np.array(list(shown.values()))
    assert times == pytest.approx(np.arange(64) / 30)
    for first in range(0, 64, 16):
        # The wall grows in the picture until the car, and so the camera, stops.
        part = frames[first : first + 16]
        wall = np.maximum(part[..., 1] - part[..., 2] - 40, 0).sum(axis=(1, 2))
        growth = np.diff(wall)
        # It slows in the first interval that the hit cuts short, and so shows by the end of that.
        seen_s = times[first + 1 + np.argmax(growth < np.maximum.accumulate(growth) / 3)]
        audio = signal[round(times[first] * RATE_HZ) :][: len(mixed)]
        heard_s = times[first] + np.argmax(np.abs(audio) > np.abs(audio).max() / 2) / RATE_HZ
        assert seen_s - times[first] == pytest.approx(40 / TICK_HZ, abs=1 / 30)
        assert heard_s == pytest.approx(seen_s, abs=1 / 30)
        assert np.argmax(correlate(audio, mixed)) == len(mixed) - 1


def test_the_track_alone_looks_and_sounds_like_the_simulation_through_every_command(path):
    record_eventful(path)
    with Playback(path) as exact, Playback(path, simulate=False) as tracked:
        clips = [Clip(playback, 0, playback.ticks) for playback in (exact, tracked)]
        frames, levels = drawn(*clips, camera="orbit"), [heard(clip).std() for clip in clips]
    assert max(map(apart, *frames)) < 3 < apart(frames[0][0], frames[0][-1])
    assert levels[1] == pytest.approx(levels[0], rel=0.1)


def test_the_trackside_camera_stands_still_and_keeps_the_car_in_view_through_every_teleport(path):
    record_eventful(path)
    with Playback(path) as playback:
        view_at, eyes = clip_camera(Clip(playback, 10, playback.ticks), "trackside"), set()
        for tick in range(10, playback.ticks + 1):
            view, position = view_at(tick, 0.0), playback.cars_at(tick)[0]["position"]
            assert pixel_of(view, position, 100, 100) == pytest.approx((50, 50), abs=10)
            assert np.linalg.norm(view.eye - position) < 30
            eyes.add(view.eye.tobytes())
    assert len(eyes) == 6  # between them: a recovery, a rewind, a new gym, a put-back, a restart


def test_a_change_of_gym_shows_on_its_tick(path):
    with Simulation("flat", start=FAST) as sim, Drive(sim, record=path) as drive:
        drive_on(drive, 30)
        sim.set_gym(load_gym("playground"))
        drive_on(drive, 30)
    with Playback(path) as playback:
        (frames,) = drawn(Clip(playback, 28, 32), step=1)
    changes = list(map(apart, frames, frames[1:]))
    assert changes[1] > 3 * max(changes[0], changes[2])


def test_a_ghost_a_title_and_the_speed_each_show_in_their_own_place(path):
    seen = record(path, 60)
    ahead = seen[40, 0].copy()
    ahead["position"] += (6, 3, 0)
    with Playback(path) as playback:
        clip = Clip(playback, 40, 41)
        haunting = replace(clip, ghost=lambda tick: GhostCar(ahead))
        frames = drawn(clip, replace(clip, title="Title"), haunting)
    (bare,), (titled,), (haunted,) = frames
    rows, columns = np.nonzero((titled != bare).any(axis=2))
    assert rows.max() < 30 and columns.max() < 50
    rows, columns = np.nonzero((haunted != bare).any(axis=2))
    assert len(rows) > 20 and columns.max() < SIZE[0] / 2
    assert bare[50:, 90:].min(axis=2).max() > 180 > bare[50:, :30].min(axis=2).max()


def test_the_sound_follows_the_tune_s_pack_unless_one_is_chosen(path):
    with Simulation("flat", start=FAST) as sim, Drive(sim, record=path) as drive:
        drive_on(drive, 60)
        sim.set("sound.pack", "inline4")
        drive_on(drive, 60)
    with Playback(path) as playback:
        own, v8 = (heard(Clip(playback, 0, 120), pack) for pack in (None, read_pack("v8")))
    assert (own[: 60 * BLOCK] == v8[: 60 * BLOCK]).all()
    assert (own - v8)[90 * BLOCK :].std() > own[90 * BLOCK :].std() / 2


def test_a_pack_that_has_gone_warns_once_and_the_default_plays(path):
    record(path, 60, overrides={"sound.pack": "gone/pack"})
    warnings = []
    with Playback(path) as playback:
        clip = Clip(playback, 0, 60)
        assert (heard(clip, warn=warnings.append) == heard(clip, read_pack("v8"))).all()
    assert len(warnings) == 1 and str(Path("gone/pack")) in warnings[0] and "--sound" in warnings[0]


def test_a_held_end_stands_still_and_falls_quiet(path):
    with Simulation("flat", start=FAST) as sim, Drive(sim, record=path) as drive:
        for _ in range(120):
            drive.tick(Controls(throttle=1.0))
    with Playback(path) as playback:
        clip = Clip(playback, 0, 60, hold=120)
        (frames,), signal = drawn(clip), heard(clip)
    assert len(frames) == 9 and apart(frames[3], frames[-1]) < 0.01 < apart(frames[2], frames[3])
    assert signal[-30 * BLOCK :].std() < signal[: 60 * BLOCK].std() / 10
