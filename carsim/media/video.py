"""Clips, one after another, as a video."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np

from carsim.audio.samples import Signal
from carsim.media.cameras import clip_camera
from carsim.media.clip import Clip
from carsim.media.clip_renderer import ClipRenderer
from carsim.media.formats import GIF, Video
from carsim.media.gif import write_gif
from carsim.media.mp4 import write_mp4
from carsim.media.soundtrack import Soundtrack
from carsim.render.picture import Pixels


def write_video(
    video: Video,
    clips: Iterable[Clip],
    soundtrack: Soundtrack,
    advance: Callable[[int], None] = lambda ticks: None,
) -> None:
    """`advance` is called with the ticks that are done. If writing fails, an older file is kept."""
    step = video.step

    def pictures(clip: Clip) -> Iterator[Pixels]:
        for pixels in renderer.pictures(clip, step, clip_camera(clip, video.camera)):
            yield pixels
            advance(step)

    def with_sound(clip: Clip) -> Iterator[tuple[Pixels, Signal]]:
        # Also fill the last picture's time with sound, or the sound would run further ahead at each
        # cut.
        blocks = soundtrack.blocks(clip, clip.length + -clip.length % step)
        return ((pixels, np.concatenate(list(islice(blocks, step)))) for pixels in pictures(clip))

    with ClipRenderer(video.size, video.speed_unit) as renderer:
        if video.format is GIF:
            silent = (pixels for clip in clips for pixels in pictures(clip))
            write_gif(video.path, silent, video.size, video.fps)
        else:
            frames = (frame for clip in clips for frame in with_sound(clip))
            write_mp4(video.path, frames, video.size, video.fps)
