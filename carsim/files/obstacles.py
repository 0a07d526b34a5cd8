"""Why a file cannot be written, and what the user can do about it."""

import errno
import os
import sys
import time
from pathlib import Path
from typing import NamedTuple

PATIENCE_S = 0.5
"""Virus scanners and search indexers hold a file open for a moment after each change."""

_TRIES = 25
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_DELETE_ACCESS, _NO_SHARING, _OPEN_EXISTING = 0x10000, 0, 3
_SHARING_VIOLATION = 32


class WriteObstacle(NamedTuple):
    cause: str
    remedy: str

    def message(self, path: Path) -> str:
        return f"{path}: cannot write it ({self.cause}). {self.remedy}"


HELD_OPEN = WriteObstacle("another program has it open", "Close it in that program.")
READ_ONLY = WriteObstacle(
    "it is read-only", "Make it writable, or check it out of version control."
)


class BlockedError(OSError):
    """An existing file cannot be replaced or deleted just now."""

    def __init__(self, path: Path, obstacle: WriteObstacle) -> None:
        super().__init__(errno.EACCES, obstacle.cause, str(path))
        self.obstacle = obstacle


def obstacle_of(error: Exception) -> WriteObstacle:
    """For an OSError, or a library's error that has `errno` and `strerror` too."""
    if isinstance(error, BlockedError):
        return error.obstacle
    cause = getattr(error, "strerror", None) or str(error)
    if getattr(error, "errno", None) in _NO_ROOM:
        return WriteObstacle(cause, "Free some space, or choose another place.")
    return WriteObstacle(cause, "Choose another place.")


def wait_until_free(path: Path) -> None:
    """Raises BlockedError if the system would refuse to replace the file, even after a moment."""
    for _ in range(_TRIES):
        if (obstacle := _windows_obstacle(path)) is not HELD_OPEN:
            break
        time.sleep(PATIENCE_S / _TRIES)
    if obstacle:
        raise BlockedError(path, obstacle)


def _windows_obstacle(path: Path) -> WriteObstacle | None:
    """Other systems replace a file even if it is open or read-only."""
    if sys.platform == "win32" and os.path.isfile(path):  # noqa: PTH113  (never raises)
        import ctypes
        from ctypes.wintypes import DWORD, HANDLE, LPCWSTR, LPVOID

        if not os.access(path, os.W_OK):
            return READ_ONLY
        kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
        create = kernel32.CreateFileW
        create.argtypes = LPCWSTR, DWORD, DWORD, LPVOID, DWORD, DWORD, HANDLE
        create.restype = HANDLE
        # Opening a file without sharing it fails if anyone else has it open. It changes nothing.
        handle = create(str(path), _DELETE_ACCESS, _NO_SHARING, None, _OPEN_EXISTING, 0, None)
        if handle != HANDLE(-1).value:
            kernel32.CloseHandle(HANDLE(handle))
        elif ctypes.get_last_error() == _SHARING_VIOLATION:
            return HELD_OPEN
    return None
