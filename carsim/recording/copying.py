"""Copies a run so that it stands alone, with the models that it shared in the library."""

import shutil
from contextlib import closing
from pathlib import Path

from carsim.errors import InputError
from carsim.files.writing import replacing
from carsim.recording.chunks import ChunkFile
from carsim.recording.container import McapStream
from carsim.recording.run import Run
from carsim.recording.stored_models import model_chunk
from carsim.recording.writer import definitions


def copy_whole(source: Path, target: Path) -> None:
    """`target` may be `source`."""
    with Run(source) as run:
        archives = {digest: run.model_archive(digest) for digest in run.models_elsewhere}
    models = [model_chunk(digest, archive, 0) for digest, archive in archives.items() if archive]
    if len(models) < len(archives):
        raise InputError(
            f"{source}: not copied, since this library lacks its car's model. "
            "Copy it on the computer where it was recorded."
        )
    with replacing(target) as draft:
        if not models:
            with source.open("rb") as original, draft.open("wb") as copy:
                shutil.copyfileobj(original, copy)
            return
        with closing(ChunkFile(source)) as file, closing(McapStream(definitions())) as stream:
            stream.attach(draft.open("wb"))
            for offset, _ in file.scan():
                for chunk in (file.chunk(offset), *models):  # They follow the header.
                    stream.add(chunk)
                models = []
            stream.finish()
