"""A media file that is written whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import av
from av.container import OutputContainer

from carsim.errors import InputError
from carsim.files.obstacles import obstacle_of
from carsim.files.writing import replacing


@contextmanager
def media_file(path: Path, kind: str, **options: str) -> Iterator[OutputContainer]:
    """`kind` and `options` are FFmpeg's, for a muxer."""
    with replacing(path) as draft:
        try:
            # FFmpeg would read the start of a relative name with a colon as a protocol.
            container = av.open(str(draft.absolute()), "w", kind, container_options=options)
            try:
                yield container
            except BaseException:
                with suppress(av.FFmpegError):
                    container.close()
                raise
            container.close()
        except av.FFmpegError as error:
            raise InputError(obstacle_of(error).message(path)) from error
