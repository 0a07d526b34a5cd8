"""MP4 with H.264 and AAC, as browsers and phones play it."""

from collections.abc import Iterable
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter

from carsim.audio.samples import RATE_HZ, Signal
from carsim.media.container import media_file
from carsim.render.picture import Pixels

QUALITY = {"crf": "21", "preset": "veryfast"}
SOUND_BPS = 160_000
BT709 = 1
"""Players guess the colours of an untagged video from its size, so it is tagged."""
SRGB_CURVE = 13


def write_mp4(
    path: Path, frames: Iterable[tuple[Pixels, Signal]], size: tuple[int, int], fps: int
) -> None:
    """Each picture comes with the sound that plays while it shows. Both sides must be even."""
    with media_file(path, "mp4", movflags="faststart") as container:
        video = container.add_stream("libx264", fps, options=dict(QUALITY))
        assert isinstance(video, av.VideoStream)
        video.width, video.height, video.pix_fmt = *size, "yuv420p"
        codec = video.codec_context
        codec.colorspace, codec.color_primaries, codec.color_trc = BT709, BT709, SRGB_CURVE
        audio = container.add_stream("aac", RATE_HZ, layout="stereo", bit_rate=SOUND_BPS)
        reformatter, samples = VideoReformatter(), 0
        for number, (pixels, signal) in enumerate(frames):
            rgb = av.VideoFrame.from_ndarray(pixels, "rgb24")
            picture = reformatter.reformat(rgb, format="yuv420p", dst_colorspace=Colorspace.ITU709)
            picture.pts = number
            container.mux(video.encode(picture))
            planes = np.ascontiguousarray(signal.T, np.float32)
            sound = av.AudioFrame.from_ndarray(planes, "fltp", "stereo")
            sound.sample_rate, sound.pts = RATE_HZ, samples
            samples += len(signal)
            container.mux(audio.encode(sound))
        container.mux(video.encode(None))
        container.mux(audio.encode(None))
