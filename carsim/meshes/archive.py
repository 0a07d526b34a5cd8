"""A model with the files that it names, as one ZIP archive. Nothing is unpacked to the disk."""

import hashlib
import io
import posixpath
import zipfile
from collections.abc import Mapping
from pathlib import Path

from carsim.errors import InputError
from carsim.meshes.formats import UP_AXES

MAX_MODEL_BYTES = 50_000_000
"""Includes the model's buffers, materials and images. Recordings store a copy of it all."""
MAX_ARCHIVE_BYTES = MAX_MODEL_BYTES + 5_000_000
MAX_MEMBERS = 10_000


def content_hash(contents: Mapping[str, bytes]) -> str:
    """A hash of the files' names and contents. It doesn't depend on their folder."""
    digest = hashlib.sha256()
    for name, data in contents.items():
        digest.update(f"{member_name(name)} {len(data)}\n".encode())
        digest.update(data)
    return digest.hexdigest()[:32]


def member_name(name: str) -> str:
    """Normalises a path relative to the mesh's folder, so that it is unique and valid UTF-8."""
    return posixpath.normpath(name.replace("\\", "/")).encode(errors="replace").decode()


def packed(contents: Mapping[str, bytes]) -> bytes:
    """The files as a ZIP archive. It is not compressed, since that would pause a drive."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in contents.items():
            archive.writestr(zipfile.ZipInfo(member_name(name)), data)
    return file.getvalue()


def unpacked(data: bytes, path: Path) -> dict[str, bytes]:
    """The archive's first mesh, then its other files by their paths from the mesh's folder."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if len(members) > MAX_MEMBERS or sum(m.file_size for m in members) > MAX_MODEL_BYTES:
                raise InputError(
                    f"{path}: it holds more than {MAX_MODEL_BYTES / 1e6:g} MB or "
                    f"{MAX_MEMBERS:,} files. Unpack it, and give the model's own file."
                )
            files = {m.filename: archive.open(m).read(m.file_size + 1) for m in members}
    except (InputError, MemoryError):
        raise
    except Exception as error:  # zipfile can raise anything for a broken file
        raise InputError(f"{path}: not a ZIP archive, or damaged. Make it again.") from error
    for name in files:
        if posixpath.splitext(name)[1].lower() in UP_AXES and not name.startswith("__MACOSX"):
            folder, own = posixpath.split(name)
            prefix, up = f"{folder}/" * bool(folder), "../" * len(Path(folder).parts)
            return {member_name(own): files[name]} | {
                member_name(key.removeprefix(prefix) if key.startswith(prefix) else up + key): value
                for key, value in files.items()
            }
    raise InputError(f"{path}: it holds no .glb, .gltf, .obj or .stl file. Give another model.")
