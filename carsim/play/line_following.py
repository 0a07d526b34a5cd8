"""The autopilot keeps a car with another tune on the line that was driven.

Alone it would drive in its own way, and catch every drift. So it only corrects the driver:

    controls = the driver's + (the autopilot's now - the autopilot's in the original drive)

The first and the last are taken where the original was at the same place on the line. With an
unchanged tune the correction is 0, and the drive is repeated exactly.
"""

from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from carsim.car.controls import Controls
from carsim.drivers.autopilot import Autopilot
from carsim.drivers.fly import is_flown
from carsim.play.driven_line import DrivenLine
from carsim.play.segment import Follower
from carsim.sim.simulation import Simulation


class _Sample(NamedTuple):
    along_m: float
    driven: Controls
    advised: Controls


class LineFollowing:
    def __init__(self, line: DrivenLine, sim: Simulation) -> None:
        self._sim, self._parts = sim, [] if is_flown(sim.gym) else line.parts
        self._samples: list[list[_Sample]] = [[] for _ in self._parts]

    def learner(self) -> Follower:
        """Drive the original with this first. It only notes the autopilot's advice."""
        return self._along_parts(_noted)

    def follower(self) -> Follower:
        return self._along_parts(_corrected)

    def _along_parts(self, use: Callable[[list[_Sample], int, _Sample], Controls]) -> Follower:
        pilots = [Autopilot(line=line) for _, line in self._parts]

        def controls(tick: int, driven: Controls) -> Controls:
            for (ticks, _), pilot, samples in zip(self._parts, pilots, self._samples, strict=True):
                if tick in ticks:
                    advised = pilot.controls(self._sim)
                    return use(samples, tick - ticks.start, _Sample(pilot.along_m, driven, advised))
            return driven

        return controls


def _noted(samples: list[_Sample], _: int, now: _Sample) -> Controls:
    samples.append(now)
    return now.driven


def _corrected(samples: list[_Sample], index: int, now: _Sample) -> Controls:
    if samples[index].along_m != now.along_m:
        index = min(bisect_left(samples, now.along_m, key=lambda s: s.along_m), len(samples) - 1)
    _, driven, before = samples[index]
    if now.advised == before:
        return driven
    throttle, brake, handbrake, steer, *others = driven.row
    more = now.advised.throttle - now.advised.brake - (before.throttle - before.brake)
    # One pedal is let go before the other is pressed.
    if more > 0.0:
        throttle, brake = min(throttle + max(more - brake, 0.0), 1.0), max(brake - more, 0.0)
    else:
        throttle, brake = max(throttle + more, 0.0), min(brake + max(-more - throttle, 0.0), 1.0)
    steer = min(max(steer + now.advised.steer - before.steer, -1.0), 1.0)
    return Controls._make((throttle, brake, handbrake, steer, *others))
