"""A private X server, so that a window under test sends no keys to the desktop."""

from __future__ import annotations

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def virtual_screen(size: tuple[int, int] = (1280, 720), *options: str) -> Iterator[str]:
    """Yields its name, for DISPLAY. The options are Xvfb's."""
    if not shutil.which("Xvfb"):
        raise SystemExit("This needs Xvfb, a virtual screen. Install it, then try again.")
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", *options]
    command += ["-screen", "0", "{}x{}x24".format(*size)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            # It prints its number once it accepts clients.
            number = server.stdout.readline().strip() if server.stdout else ""
            if not number:
                raise SystemExit(f"Xvfb did not start. To see why, run: {' '.join(command)}")
            yield f":{number}"
        finally:
            server.terminate()
