"""What the system does to files: another program holds one open, and some are synced."""

import os
import stat
import sys
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from carsim.files import obstacles


@contextmanager
def held_open(path):
    """On Windows the file is really opened. Other systems don't mind that, so there it is acted."""

    def acted(other):
        is_same = os.path.realpath(other) == os.path.realpath(path)
        return obstacles.HELD_OPEN if is_same else None

    with ExitStack() as stack:
        stack.enter_context(patch.object(obstacles, "PATIENCE_S", 0.01))
        if sys.platform == "win32":
            stack.enter_context(path.open("rb"))
        else:
            stack.enter_context(patch.object(obstacles, "_windows_obstacle", acted))
        yield


@contextmanager
def synced_files():
    """Yields a test of whether a folder was synced, or a file at the size that it has now."""
    seen, fsync = set(), os.fsync

    def identity(status):
        return status.st_ino, None if stat.S_ISDIR(status.st_mode) else status.st_size

    def noting(descriptor):
        fsync(descriptor)
        seen.add(identity(os.fstat(descriptor)))

    with patch.object(os, "fsync", noting):
        yield lambda path: identity(path.stat()) in seen
