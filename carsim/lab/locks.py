"""Keeps two carsims from writing one study or sweep at once."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from carsim.errors import InputError
from carsim.files.folders import user_folder


@contextmanager
def locked(path: Path, wait_s: float) -> Iterator[None]:
    # In the user's folder, so that nothing is left lying beside the results.
    name = hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:16]
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(user_folder() / "locks" / name, timeout=wait_s))
        except Timeout as error:
            raise InputError(f"{path}: another carsim is writing it. Let that end.") from error
        except OSError:
            pass  # a read-only home is no reason to refuse work that goes elsewhere
        yield
