"""Records docs/pictures/what-if.gif from the real window: `python tools/what_if_gif.py`."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from benchmarks.what_if import KEY, jump
from panel_film import FRAME_MS, Mouse, film

from carsim import Drive, Simulation, Start

if TYPE_CHECKING:
    from carsim.app.drive.screen import DrivingScreen

APPROACH_MPS = 18.0
DRAG = (0.69, 0.98, 0.02)
"""Where the mouse takes hold, turns and lets go, as shares of the slider."""
SHARE_A_FRAME = 0.035


def script(screen: "DrivingScreen", mouse: Mouse) -> Iterator[int]:
    yield from [0] * 12
    mouse.point(f"##{KEY}", DRAG[0])
    yield from (0, 0, 1200)
    mouse.hold(True)
    for start, end in pairwise(DRAG):
        for share in np.linspace(start, end, round(abs(end - start) / SHARE_A_FRAME)):
            mouse.point(f"##{KEY}", share)
            yield FRAME_MS
        yield from (0, 900)
    mouse.hold(False)
    yield 0
    screen.panel.commands["fan"]()
    yield from [0] * 12
    yield 3000


if __name__ == "__main__":
    with Simulation("ramps", start=Start("ramp-20")) as sim:
        drive = Drive(sim, history_s=60)
        jump(drive, APPROACH_MPS)
        film("what-if.gif", drive, script)
