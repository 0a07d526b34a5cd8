"""Keeps two carsims from writing one study or sweep at once."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, SoftFileLock, Timeout

from carsim.errors import InputError
from carsim.files.folders import user_folder


@contextmanager
def locked(path: Path, wait_s: float) -> Iterator[None]:
    """For long work by one user. The system ends this lock if its holder is killed."""
    # In the user's folder, so that nothing is left lying beside the results.
    name = hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:16]
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(user_folder() / "locks" / name, timeout=wait_s))
        except Timeout as error:
            raise _busy(path) from error
        except OSError:
            pass  # a read-only home is no reason to refuse work that goes elsewhere
        yield


@contextmanager
def locked_for_all(path: Path, wait_s: float) -> Iterator[None]:
    """For a moment's work on a file that several users or machines share.

    The lock is a file beside it. One that stays unchanged for all of `wait_s` was left by a crash.
    """
    real = Path(os.path.realpath(path))
    marker = real.with_name(f".{real.name:.200}.lock")
    lock, first_seen = SoftFileLock(marker, timeout=wait_s), _identity(marker)
    with ExitStack() as stack:
        try:
            try:
                stack.enter_context(lock)
            except Timeout:
                if _identity(marker) == first_seen:
                    marker.unlink(missing_ok=True)
                stack.enter_context(lock)
        except Timeout as error:
            raise _busy(path) from error
        except OSError:
            pass  # then the file cannot be written either, and that error says more
        yield


def _identity(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        found = path.stat()
        return found.st_ino, found.st_mtime_ns
    return None


def _busy(path: Path) -> InputError:
    return InputError(f"{path}: another carsim is writing it. Let that end.")
