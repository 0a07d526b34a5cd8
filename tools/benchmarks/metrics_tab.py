"""The Metrics tab: how soon a slider's metrics are there, and what that costs the drive.

Each slider that is known to move a metric is changed while nothing is being measured. The wait for
those metrics is given in bare ticks, as a report's time is. Then the autopilot drives the road in
the real window, with sound, while a slider changes in every frame.
"""

import io
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, redirect_stdout
from functools import partial
from itertools import count
from unittest.mock import patch

import moderngl

from benchmarks.frames import some_display
from benchmarks.sound_server import SoundServer, count_gaps, sound_server
from benchmarks.timing import row
from carsim import Controls, Simulation
from carsim.car.parameters import PARAMETERS
from carsim.car.tune import Tune, load_tune
from carsim.drivers.built_in import make_driver
from carsim.lab.catalogue import METRICS, measurements, moved_by, needed
from carsim.lab.live.meter import Meter, is_slow
from carsim.lab.live.tasks import measure_one
from carsim.lab.worlds import kept_worlds
from carsim.play.drive import Drive
from carsim.play.tuning.fan import fan_of

AIM_TICKS = 50_000 // 4
ROUNDS = 2
FRAMES = 300
DRAGGED = "grip.gripping"
"""It moves the most, the road trip included."""

_ALL = tuple(METRICS)
_LOOK_S = 0.001


def measure() -> None:
    _work()
    _waits()
    with (
        tempfile.TemporaryDirectory() as home,
        sound_server() as server,
        patch.dict(os.environ, server.environment, CARSIM_HOME=home),
        some_display(),
    ):
        _in_the_window(server)


def _work() -> None:
    """Processor time in this process, which a busy machine hardly changes."""
    tune, tick_s = load_tune(), _bare_tick_s()
    with kept_worlds():
        ticks = {
            each: _processor_s(partial(measure_one, tune, each.names[0]), 3) / tick_s
            for each in measurements()
        }
    known = [needed(names) for key in PARAMETERS if (names := moved_by(key))]
    quick = [sum(ticks[each] for each in some if not is_slow(each)) for some in known]
    row("work: known metrics, median slider", statistics.median(quick), "ticks")
    row("work: known metrics, slowest slider", max(quick), "ticks")
    row("work: the road trip", sum(ticks[each] for each in ticks if is_slow(each)), "ticks")


def _processor_s(job: Callable[[], object], rounds: int) -> float:
    times_s = []
    for _ in range(rounds):
        began_s = time.process_time()
        job()
        times_s.append(time.process_time() - began_s)
    return min(times_s)


def _waits() -> None:
    saved, tick_s = load_tune(), _bare_tick_s()
    quick: dict[str, float] = {}
    slow: dict[str, float] = {}
    with closing(Meter()) as meter:
        row("from opening the tab until all is there", _wait_s(meter, saved, saved, _ALL), "s")
        for key in PARAMETERS:
            names = moved_by(key)
            at_once = [n for n in names if not any(map(is_slow, needed([n])))]
            for tune in _changes_of(key, saved) if names else ():
                began_s = time.perf_counter()
                for waits, wanted in ((quick, at_once), (slow, names)):
                    _wait_s(meter, tune, saved, wanted)
                    if wanted and (waits is quick or at_once != names):
                        ticks = (time.perf_counter() - began_s) / tick_s
                        waits[key] = min(waits.get(key, ticks), ticks)
                meter.rest()
                while meter.is_busy:
                    time.sleep(_LOOK_S)
        whole_s = _wait_s(meter, saved.changed({DRAGGED: 9}), saved, _ALL)
    row("a bare tick", 1e6 * tick_s, "µs")
    worst = max(quick, key=quick.__getitem__)
    for name, ticks in (
        (f"known metrics, median of {len(quick)} sliders", statistics.median(quick.values())),
        (f"the slowest, {worst}", quick[worst]),
        (f"the road trip's too, slowest of {len(slow)} sliders", max(slow.values(), default=0)),
        ("every metric", whole_s / tick_s),
    ):
        row(name, ticks, "ticks", ticks / AIM_TICKS)


def _bare_tick_s() -> float:
    with Simulation("flat") as sim:
        controls = Controls(throttle=0.5, steer=0.3)

        def ticks() -> None:
            for _ in range(2000):
                sim.step(controls)

        return _processor_s(ticks, 15) / 2000


def _changes_of(key: str, saved: Tune) -> list[Tune]:
    """A small step from the saved value, or else another choice."""
    value = saved.values[key]
    others = [other for other in fan_of(key, saved) if other != value]
    if isinstance(value, float):
        far = max((o for o in others if isinstance(o, float)), key=lambda o: abs(o - value))
        others = [value + (far - value) * 0.03 * (step + 1) for step in range(ROUNDS)]
    return [saved.changed({key: other}) for other in others[:ROUNDS]]


def _wait_s(meter: Meter, tune: Tune, saved: Tune, names: list[str] | tuple[str, ...]) -> float:
    """The whole tab is on screen, but only these are waited for."""
    began_s = time.perf_counter()
    meter.follow(tune, saved, _ALL)
    while any(meter.rows[name].is_stale for name in names):
        time.sleep(_LOOK_S)
        meter.follow(tune, saved, _ALL)
    return time.perf_counter() - began_s


def _in_the_window(server: SoundServer) -> None:
    from carsim.app.drive.screen import DrivingScreen
    from carsim.app.window.shell import run_window

    frames_ms: dict[str, list[float]] = {}
    heard: list[int] = []

    def script(screen: DrivingScreen) -> Iterator[str]:
        """Yields before each frame, with the kind that it will be."""
        panel, values = screen.panel, (9.0 + n / 1000 for n in count())
        panel.toggle()
        yield from ["warming up"] * 60
        while not server.captured()[-1].any():
            yield "warming up"
        for _ in range(FRAMES):
            screen.session.editor.tune({DRAGGED: next(values)})
            yield "a drag on the Car tab"
        heard.append(len(server.captured()))
        panel.show_metrics()
        yield "warming up"
        while panel.metrics.meter.left:
            yield "while the Metrics tab starts"
        for _ in range(FRAMES):
            screen.session.editor.tune({DRAGGED: next(values)})
            yield "a drag on the Metrics tab"
        heard.append(len(server.captured()))
        screen.session.editor.revert()

    class Timed(DrivingScreen):
        def __init__(self, ctx: moderngl.Context) -> None:
            super().__init__(ctx, drive, {})
            self._script, self._kind, self._began_s = script(self), "", 0.0

        def frame(self, framebuffer: moderngl.Framebuffer, elapsed_s: float) -> None:
            frames_ms.setdefault(self._kind, []).append(1e3 * (time.perf_counter() - self._began_s))
            self._began_s = time.perf_counter()
            self._kind = next(self._script, "")
            self.finished = not self._kind
            super().frame(framebuffer, elapsed_s)

    with Simulation("road") as sim, redirect_stdout(io.StringIO()):
        drive = Drive(sim, driver=make_driver("autopilot"), history_s=5)
        run_window(Timed)
    kinds = ("a drag on the Car tab", "while the Metrics tab starts", "a drag on the Metrics tab")
    for name, pick in (("median", statistics.median), ("99th percentile", _percentile_99)):
        for kind in kinds:
            time_ms = pick(frames_ms[kind])
            row(f"{name} frame, {kind}", time_ms, "ms", time_ms / pick(frames_ms[kinds[0]]))
    row("gaps in the sound meanwhile", count_gaps(server.captured()[slice(*heard)]), "gaps")


def _percentile_99(values: list[float]) -> float:
    return sorted(values)[int(0.99 * (len(values) - 1))]
