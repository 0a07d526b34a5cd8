"""Drives a run again with another tune, a little in each frame, so the window stays responsive."""

import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from carsim.errors import InputError
from carsim.play.playback import Playback
from carsim.play.redrive import redrive
from carsim.play.replay.source import ReplaySource
from carsim.play.segment import Retune


class RedriveJob:
    """It records to a temporary file, which lasts until `close`."""

    def __init__(
        self, original: Playback, retune: Retune, first: int, last: int, *, follow: bool
    ) -> None:
        self._original, self._first, self._last = original, first, last
        self._done = 0
        self._failures: list[str] = []
        with ExitStack() as files:
            self._path = Path(files.enter_context(_folder())) / "redrive.mcap"
            self._driving = files.enter_context(ExitStack())
            warn = self._failures.append
            self._again = self._driving.enter_context(
                redrive(original, retune, first, last, follow=follow, record=self._path, warn=warn)
            )
            self._files = files.pop_all()

    @property
    def progress(self) -> float:
        return self._done / max(self._again.ticks, 1)

    def work(self, seconds: float) -> ReplaySource | None:
        """Works for about this long. Returns the result once it is finished."""
        deadline = time.perf_counter() + seconds
        for _ in self._again.steps:
            self._done += 1
            if time.perf_counter() > deadline:
                return None
        self._driving.close()
        if self._failures:
            raise InputError(f"{self._path.parent}: cannot write there. Free some space.")
        variant = self._files.enter_context(Playback(self._path))
        return ReplaySource(self._original, self._last, variant, self._first)

    def close(self) -> None:
        self._files.close()


def _folder() -> TemporaryDirectory[str]:
    try:
        return TemporaryDirectory(prefix="carsim-")
    except OSError as error:
        raise InputError(f"cannot make a temporary folder ({error}). Set TMPDIR.") from None
