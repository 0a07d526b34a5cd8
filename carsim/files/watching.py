"""Notices when files are saved."""

from collections.abc import Iterable
from pathlib import Path

Stamp = tuple[int, int] | None
"""When a file was changed, and its size. None if it isn't there."""


class Watch:
    """Polls a few files. A change counts once it has held for two polls: editors save in steps."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._paths = tuple(paths)
        self._reported = self._seen = self._stamps()

    def changed(self) -> bool:
        """True once for each time that any of the files was saved."""
        before, self._seen = self._seen, self._stamps()
        if self._seen != before or self._seen == self._reported:
            return False
        self._reported = self._seen
        return True

    def _stamps(self) -> list[Stamp]:
        return [stamp(path) for path in self._paths]


def stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
