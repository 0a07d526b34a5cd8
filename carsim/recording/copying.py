"""Copies a run so that it stands alone, with the level and models that it shared in the library."""

import shutil
from contextlib import closing
from pathlib import Path

from carsim.errors import InputError
from carsim.files.writing import replacing
from carsim.recording.chunks import ChunkFile
from carsim.recording.container import McapStream, PackedChunk
from carsim.recording.gym_parts import part_chunk
from carsim.recording.run import Run
from carsim.recording.stored_models import model_chunk
from carsim.recording.writer import definitions


def copy_whole(source: Path, target: Path) -> None:
    """The copy gets the indexes that an older or cut-off file lacks. `target` may be `source`."""
    with Run(source) as run:
        archives = {digest: run.model_archive(digest) for digest in run.models_elsewhere}
        parts = [_part_chunk(run, digest) for digest in run.gyms.parts_elsewhere]
        is_damaged = bool(run.gaps)
    models = [model_chunk(digest, archive, 0) for digest, archive in archives.items() if archive]
    if len(models) < len(archives):
        raise InputError(
            f"{source}: not copied, since this library lacks its car's model. "
            "Copy it on the computer where it was recorded."
        )
    shared = [*models, *parts]
    with replacing(target) as draft:
        if is_damaged and not shared:  # writing it anew would drop the damaged bytes
            with source.open("rb") as original, draft.open("wb") as copy:
                shutil.copyfileobj(original, copy)
            return
        with closing(ChunkFile(source)) as file, closing(McapStream(definitions())) as stream:
            stream.attach(draft.open("wb"))
            for offset, _ in file.scan():
                for chunk in (file.chunk(offset), *shared):  # They follow the header.
                    stream.add(chunk)
                shared = []
            stream.finish()


def _part_chunk(run: Run, digest: str) -> PackedChunk:
    if (part := run.gyms.part(digest)) is None:
        raise InputError(
            f"{run.path}: not copied, since this library lacks its level. "
            "Copy it on the computer where it was recorded."
        )
    return part_chunk(digest, part, 0)
