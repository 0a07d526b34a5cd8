"""Records docs/pictures/metrics.gif from the real window: `python tools/metrics_gif.py`.

A slider is dragged, and then a metric. Most frames that only wait for a result are left out.
"""

import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np
from panel_film import FRAME_MS, Mouse, film

from carsim import Drive, Simulation
from carsim.lab.live.fitting import Fitting
from carsim.lab.live.meter import Meter

if TYPE_CHECKING:
    from carsim.app.drive.screen import DrivingScreen

METRIC = "ramp_pitch_rate_dps"
SLIDER, VALUE = "##inertia.pitch", f"##value {METRIC}"
SLIDER_STOPS = (0.69, 0.52, 0.35, 0.18)
VALUE_DRAG = (0.8, -0.3)
"""As shares of the widget's width."""
WATCHED_AT_S = 1.5


def until(condition: Callable[[], object]) -> Iterator[int]:
    yield from (0, 0)
    while not condition():
        time.sleep(0.5)
        yield 0


def script(screen: "DrivingScreen", mouse: Mouse) -> Iterator[int]:
    tab = screen.panel.metrics
    # At their usual low priority, the workers would starve on a busy machine.
    tab.meter = Meter(background=False)
    tab.fitting = Fitting(screen.session.editor, background=False)

    def measured(stays_ms: int) -> Iterator[int]:
        yield from until(lambda: not tab.meter.left)
        yield from (0, 0, stays_ms)

    screen.panel.show_metrics()
    yield from until(lambda: not tab.meter.left)
    tab.watch(METRIC)
    watching = tab.watching
    assert watching
    yield from until(lambda: screen.panel.what_if_view.stage and watching.new.clip)
    watching.time_s, watching.playing = WATCHED_AT_S, False
    mouse.point(SLIDER, SLIDER_STOPS[0])
    yield from [0] * 6
    yield from measured(1500)
    mouse.hold(True)
    for share in SLIDER_STOPS[1:]:
        mouse.point(SLIDER, share)
        yield from measured(900)
    mouse.hold(False)
    yield 1000
    mouse.point(VALUE, VALUE_DRAG[0])
    yield from (0, 700)
    mouse.hold(True)
    for share in np.linspace(*VALUE_DRAG, 12):
        mouse.point(VALUE, share)
        yield FRAME_MS
    yield 900
    mouse.hold(False)
    yield from until(lambda: tab.fitting.outcome)
    yield from measured(4000)


if __name__ == "__main__":
    with Simulation("flat") as sim:
        film("metrics.gif", Drive(sim, history_s=60), script)
