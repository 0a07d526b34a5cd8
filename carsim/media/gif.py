"""A looping GIF, with one palette chosen from all its pictures so that nothing flickers."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import IO

import av
import numpy as np
import zstandard
from av.filter import Graph
from av.filter.context import FilterContext

from carsim.errors import InputError
from carsim.media.container import media_file
from carsim.render.picture import Pixels

# Ordered dithering stays still between frames and compresses well. Error diffusion shimmers.
DITHER = "dither=bayer:bayer_scale=3"


def write_gif(path: Path, pictures: Iterable[Pixels], size: tuple[int, int], fps: int) -> None:
    """The pictures wait in a temporary file until the palette is known."""
    with media_file(path, "gif") as container, _spool() as spool:
        palette = _palette(_spooled(pictures, spool), size, fps)
        stream = container.add_stream("gif", fps)
        stream.width, stream.height, stream.pix_fmt = *size, "pal8"
        for frame in _indexed(_unspooled(spool, size), palette, size, fps):
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


@contextmanager
def _spool() -> Iterator[IO[bytes]]:
    try:
        with tempfile.TemporaryFile() as spool:
            yield spool
    except av.FFmpegError:
        raise  # from the GIF itself, and an OSError too
    except OSError as error:
        raise InputError(
            f"Cannot write a GIF's frames to the temporary folder ({error.strerror or error}). "
            "Free some space there, or set TMPDIR."
        ) from error


def _spooled(pictures: Iterable[Pixels], spool: IO[bytes]) -> Iterator[Pixels]:
    with zstandard.ZstdCompressor(1).stream_writer(spool, closefd=False) as writer:
        for pixels in pictures:
            writer.write(pixels.tobytes())
            yield pixels


def _unspooled(spool: IO[bytes], size: tuple[int, int]) -> Iterator[Pixels]:
    width, height = size
    spool.seek(0)
    with zstandard.ZstdDecompressor().stream_reader(spool, closefd=False) as reader:
        while data := reader.read(height * width * 3):
            yield np.frombuffer(data, np.uint8).reshape(height, width, 3)


def _palette(pictures: Iterable[Pixels], size: tuple[int, int], fps: int) -> av.VideoFrame:
    graph = Graph()
    source = _source(graph, size, "rgb24", fps)
    graph.link_nodes(source, graph.add("palettegen"), graph.add("buffersink")).configure()
    for number, pixels in enumerate(pictures):
        source.push(_frame(pixels, number))
        # No output is ready yet. Asking for it makes the filter process the picture and free it.
        list(_ready(graph))
    source.push(None)
    return next(_ready(graph))


def _indexed(
    pictures: Iterable[Pixels], palette: av.VideoFrame, size: tuple[int, int], fps: int
) -> Iterator[av.VideoFrame]:
    graph = Graph()
    source, use = _source(graph, size, "rgb24", fps), graph.add("paletteuse", DITHER)
    colors = _source(graph, (palette.width, palette.height), palette.format.name, fps)
    source.link_to(use, 0, 0)
    colors.link_to(use, 0, 1)
    use.link_to(graph.add("buffersink"))
    graph.configure()
    palette.pts = 0
    colors.push(palette)
    colors.push(None)
    for number, pixels in enumerate(pictures):
        source.push(_frame(pixels, number))
        yield from _ready(graph)
    source.push(None)
    yield from _ready(graph)


def _source(graph: Graph, size: tuple[int, int], layout: str, fps: int) -> FilterContext:
    width, height = size
    shape = f"video_size={width}x{height}:pix_fmt={layout}:pixel_aspect=1"
    return graph.add("buffer", f"{shape}:time_base={Fraction(1, fps)}")


def _frame(pixels: Pixels, number: int) -> av.VideoFrame:
    frame = av.VideoFrame.from_ndarray(pixels, "rgb24")
    frame.pts = number
    return frame


def _ready(graph: Graph) -> Iterator[av.VideoFrame]:
    with suppress(BlockingIOError, EOFError):
        while True:
            yield graph.vpull()
