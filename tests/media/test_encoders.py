import numpy as np
import psutil
import pytest
from PIL import Image, ImageSequence

from carsim import InputError
from carsim.audio.samples import RATE_HZ
from carsim.media.gif import write_gif
from carsim.media.mp4 import write_mp4
from tests.media.decoding import apart, picture_count, pictures, sound
from tests.recording.drives import disk_full_at

SIZE = (96, 64)


def plain(color, size=SIZE):
    return np.full((*size[::-1], 3), color, np.uint8)


def write(path, frames, size=SIZE):
    if path.suffix == ".gif":
        write_gif(path, frames, size, 20)
    else:
        write_mp4(path, ((pixels, np.zeros((RATE_HZ // 20, 2))) for pixels in frames), size, 20)


@pytest.mark.parametrize("fps", [24, 60])
def test_a_flash_and_its_beep_decode_within_a_millisecond_early_and_late(tmp_path, fps):
    beep = np.sin(np.arange(RATE_HZ // fps) * 0.3)[:, None] * (0.5, 0.5)
    lit = [number in (fps // 2, 9 * fps) for number in range(10 * fps)]
    write_mp4(tmp_path / "v.mp4", ((plain(255 * on), beep * on) for on in lit), SIZE, fps)
    flashes = [at for at, pixels in pictures(tmp_path / "v.mp4").items() if pixels.mean() > 128]
    loud = np.flatnonzero(np.abs(sound(tmp_path / "v.mp4")) > 0.25) / RATE_HZ
    assert flashes == pytest.approx([0.5, 9.0])
    assert [loud[0], loud[loud > 5][0]] == pytest.approx(flashes, abs=0.001)


def test_an_mp4_keeps_its_colours_and_can_play_before_it_has_all_arrived(tmp_path):
    colors = [(220, 30, 30), (30, 200, 60), (0, 0, 0), (255, 255, 255)]
    write(tmp_path / "v.mp4", map(plain, colors))
    for color, pixels in zip(colors, pictures(tmp_path / "v.mp4").values(), strict=True):
        assert np.abs(pixels - color).max() <= 5
    data = (tmp_path / "v.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


def test_a_gif_loops_in_time_and_has_colours_for_its_last_picture_as_for_its_first(tmp_path):
    ramp = np.linspace(0.2, 1.0, SIZE[0])[None, :, None] * np.ones((SIZE[1], 1, 1))
    frames = [(ramp * tint).astype(np.uint8) for tint in ((90, 150, 255), (255, 120, 40))]
    write(tmp_path / "v.gif", iter(frames))
    with Image.open(tmp_path / "v.gif") as gif:
        assert gif.info["loop"] == 0
        for frame, shown in zip(frames, ImageSequence.Iterator(gif), strict=True):
            assert shown.info["duration"] == 50
            assert apart(shown.convert("RGB"), frame) < 2.5


@pytest.mark.parametrize("name", ["v.mp4", "v.gif"])
def test_memory_does_not_grow_with_the_length(tmp_path, name):
    size, used = (320, 240), []

    def frames():
        for number in range(300):
            used.append(psutil.Process().memory_info().rss)
            yield plain(number % 256, size)

    write(tmp_path / name, frames(), size)
    assert used[-1] - used[100] < 200 * 320 * 240 * 3 / 4  # a quarter of those pictures
    assert picture_count(tmp_path / name) == 300


@pytest.mark.parametrize("name", ["v.mp4", "v.gif"])
def test_an_interrupted_video_leaves_the_earlier_file_and_nothing_else(tmp_path, name):
    def frames():
        yield from map(plain, range(60))
        raise KeyboardInterrupt

    (tmp_path / name).write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path / name, frames())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_gif_that_fills_the_temporary_folder_blames_that(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (20, *plain(0).shape), np.uint8)
    with disk_full_at(10_000), pytest.raises(InputError, match="set TMPDIR"):
        write(tmp_path / "v.gif", noise)


@pytest.mark.parametrize("name", ["v.mp4", "v.gif"])
def test_a_full_disk_is_an_error_that_names_the_file(tmp_path, name):
    (tmp_path / name).symlink_to("/dev/full")
    with pytest.raises(InputError, match=f"{name}: cannot write it .No space"):
        write(tmp_path / name, map(plain, range(5)))
