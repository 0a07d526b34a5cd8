"""Drives a segment again with other parameter values, from the same start."""

from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from carsim.car.controls import Controls
from carsim.car.tune import Tune
from carsim.compiler import Records
from carsim.errors import InputError
from carsim.parameters import Parameter, Value
from carsim.play.driven_line import DrivenLine
from carsim.play.moves import MIN_JUMP_S, shortest_jump_s
from carsim.play.segment import Follower, Segment, Step
from carsim.play.settling import Settling, settling_of
from carsim.sim.prop_state import PROP
from carsim.sim.simulation import Simulation
from carsim.sim.snapshot import Snapshot
from carsim.sim.state import CAR
from carsim.sim.tunes import TuneSet
from carsim.units import TICK_HZ

if TYPE_CHECKING:
    from carsim.play.line_following import LineFollowing

Changes = Mapping[str, Value]

FAN = 5
PROP_TICKS = 3
"""A moving prop takes about as long as this many ticks without one."""
MAX_FLIGHT_TICKS = 6 * TICK_HZ
RUN_OUT_TICKS = TICK_HZ
"""A segment that ends in the air goes on to the landing, and for this long after it."""
RUN_UP_TICKS = TICK_HZ
"""One that would begin in a jump begins this long before the take-off."""
_SETTLING_CHECK_TICKS = TICK_HZ // 2


class TracedJump(NamedTuple):
    takeoff: int
    """An index into the trace, as `landing` is. 0 if it began in the air."""
    landing: int
    air_s: float
    nose_drop_dps: float
    """The pitch rate just after take-off."""
    tilt_deg: float
    """Between the car and the surface, at touchdown."""


@dataclass(frozen=True, eq=False)
class Trace:
    changes: Changes
    tune: Tune
    cars: Records
    """The first car at the start, and after each tick. All traces of a what-if have as many."""
    shortest_jump_s: float = MIN_JUMP_S
    longer: Records | None = None
    """`cars` and more ticks, if the car had not yet settled from its jump."""
    off_line_m: float = 0.0
    """How far it gets from the line that was driven."""

    @property
    def whole(self) -> Records:
        return self.cars if self.longer is None else self.longer

    @cached_property
    def jump(self) -> TracedJump | None:
        """The longest that ended within it."""
        cars = self.whole
        landings = np.flatnonzero(np.diff(cars["jumps"]) > 0) + 1
        # Past the segment's end, only the flight that was under way counts.
        landings = landings[landings - cars["jump_s"][landings] * TICK_HZ <= len(self.cars)]
        if not len(landings):
            return None
        landing = int(landings[np.argmax(cars["jump_s"][landings])])
        air_s, tilt_deg = (float(cars[key][landing]) for key in ("jump_s", "landing_tilt_deg"))
        takeoff = max(landing - round(air_s * TICK_HZ) - 1, 0)
        if air_s < self.shortest_jump_s:
            return None
        nose_drop_dps = float(cars["pitch_rate_dps"][min(takeoff + 2, landing)])
        return TracedJump(takeoff, landing, air_s, nose_drop_dps, tilt_deg)

    @cached_property
    def settling(self) -> Settling | None:
        """After that jump."""
        return settling_of(self.whole, self.jump.landing, self.tune) if self.jump else None

    @property
    def end_speed_mps(self) -> float:
        return float(self.cars["speed_mps"][-1])


class WhatIf:
    """Traces are made a share at a time, by `work`, so that a window keeps drawing meanwhile."""

    def __init__(self, segment: Segment, sim: Simulation, *, follow: bool = False) -> None:
        """`sim` is a second simulation with as many cars, for this to work in.

        With `follow` the autopilot keeps every other trace on the original's line.
        """
        self._follow = follow
        self._line: DrivenLine | None = None
        self._following: LineFollowing | None = None
        self._steps = list(segment.steps)
        self._segment, self._sim = replace(segment, steps=self._steps), sim
        self.ticks = len(self._steps)
        """How many were driven. A trace has more if the car was then in the air."""
        self.tune = _last_tune(segment.start.tune, self._steps)
        """The one that the segment ended with."""
        self.original: Trace | None = None
        self._wanted: list[Changes] = []
        self._made: list[Trace] = []
        self._job: Iterator[None] | None = self._trace({})

    @property
    def busy(self) -> bool:
        return self._job is not None or self._next_wanted() is not None

    @property
    def traces(self) -> list[Trace]:
        """Those asked for that are ready. While a single one is not, the one before stands in."""
        ready = [trace for each in self._wanted for trace in self._made if trace.changes == each]
        return ready or (self._made[-1:] if len(self._wanted) == 1 else [])

    def changes_to(self, tune: Tune) -> dict[str, Value]:
        return {key: value for key, value in tune.values.items() if value != self.tune.values[key]}

    def ask(self, *variants: Changes) -> None:
        """Wants a trace for each, in place of whatever was asked before."""
        self._wanted = list(variants)
        if not variants:
            self._made.clear()

    def work(self, ticks: int) -> None:
        """Simulates up to this many, or fewer while props move.

        A trace that was begun is finished, so a drag shows some.
        """
        while ticks > 0:
            if self._job is None:
                if (changes := self._next_wanted()) is None:
                    return
                self._job = self._trace(changes)
            for _ in self._job:
                ticks -= 1 + PROP_TICKS * len(self._sim.moved_props.moving) // PROP.itemsize
                if ticks <= 0:
                    return
            self._job = None

    def finish(self) -> None:
        while self.busy:
            self.work(TICK_HZ * 60)

    def _next_wanted(self) -> Changes | None:
        made = [trace.changes for trace in self._made]
        return next((changes for changes in self._wanted if changes not in made), None)

    def _trace(self, changes: Changes) -> Iterator[None]:
        sim, follower = self._sim, (yield from self._follower())
        segment = self._segment.retuned(lambda tune: with_changes(tune, changes, self.tune))
        first_car = sim.cars[:1].view(np.uint8).data
        frames = bytearray(segment.start.cars[: CAR.itemsize])
        held: tuple[Controls, ...] = ()
        for step in segment.play(sim, follower):
            frames += first_car
            held = step.controls
            yield
        if self.original is None:
            for _ in self._fly_on():
                frames += first_car
                yield
            del frames[(len(self._steps) + 1) * CAR.itemsize :]
        shortest_s = shortest_jump_s(sim.tune, sim.gym.rules.gravity_mps2)
        cars = np.frombuffer(frames, CAR)
        off_line_m = self._line.furthest_m(cars) if self._line else 0.0
        trace = Trace(changes, sim.tune, cars, shortest_s, off_line_m=off_line_m)
        if held and cars[-1].tobytes() == first_car:  # else a flight was given up
            trace = yield from self._settled(trace, _without_air_controls(held))
        if self.original is None:
            self.original, self._line = trace, DrivenLine(cars)
        else:
            self._made = [*(each for each in self._made if each.changes in self._wanted), trace]

    def _follower(self) -> Generator[None, None, Follower | None]:
        if not (self._follow and self._line):
            return None
        if self._following is None:
            from carsim.play.line_following import LineFollowing

            self._following = LineFollowing(self._line, self._sim)
            for _ in self._segment.play(self._sim, self._following.learner()):
                yield
        return self._following.follower()

    def _settled(self, trace: Trace, held: tuple[Controls, ...]) -> Generator[None, None, Trace]:
        """The trace, driven on with these controls until the car has settled from its jump."""
        first_car = self._sim.cars[:1].view(np.uint8).data
        while self._is_unsettled(trace):
            frames = bytearray(trace.whole.view(np.uint8).data)
            for _ in range(_SETTLING_CHECK_TICKS):
                self._sim.step(*held)
                frames += first_car
                yield
            trace = replace(trace, longer=np.frombuffer(frames, CAR))
        return trace

    def _is_unsettled(self, trace: Trace) -> bool:
        """With another tune, the car may still be flying where the original had landed."""
        more_ticks = len(trace.whole) - len(trace.cars)
        if self.original and self.original.jump and trace.whole["air_s"][-1] * TICK_HZ > more_ticks:
            return more_ticks < MAX_FLIGHT_TICKS
        return trace.settling is not None and not trace.settling.is_final

    def _fly_on(self) -> Iterator[None]:
        """Adds the steps that end a flight: pedals and steering held, air controls let go."""
        sim = self._sim
        if not self._steps or sim.cars["grounded"][0]:
            return
        step = Step((), _without_air_controls(self._steps[-1].controls))
        left = RUN_OUT_TICKS
        for _ in range(MAX_FLIGHT_TICKS):
            self._steps.append(step)
            sim.step(*step.controls)
            yield
            if left < RUN_OUT_TICKS or sim.cars["grounded"][0]:
                left -= 1
            if not left:
                return
        if left == RUN_OUT_TICKS:  # it lies on its roof, or flies for good
            del self._steps[self.ticks :]


def with_changes(tune: Tune, changes: Changes, meant_for: Tune) -> Tune:
    """If the changes contradict this tune's sizes, it also takes the rest of `meant_for`."""
    try:
        return tune.changed(changes)
    except InputError:
        return tune.changed({**meant_for.values, **changes})


def with_run_up(cars: Records, ticks: int) -> int:
    """How many of the last ticks to take so as not to cut into a jump: `ticks` or more.

    A flight is decided on the ramp, so a what-if that begins after it would show no change.
    """
    first = len(cars) - 1 - ticks
    if first <= 0:
        return ticks
    soon = cars["air_s"][first : first + RUN_UP_TICKS]
    flying = np.flatnonzero(soon >= MIN_JUMP_S)
    if not len(flying):
        return ticks
    takeoff = first + int(flying[0]) - round(float(soon[flying[0]]) * TICK_HZ)
    return ticks if takeoff < 0 else len(cars) - 1 - max(takeoff - RUN_UP_TICKS, 0)


def fanned(declared: Parameter) -> list[Value]:
    """Five round values over a parameter's range, or all that it has if those are fewer."""
    if not declared.is_number:
        return [False, True] if isinstance(declared.default, bool) else list(declared.choices)
    low, high = declared.low, declared.high
    spread = (np.geomspace if declared.is_logarithmic else np.linspace)(low, high, FAN)
    if isinstance(declared.default, int):
        return list(dict.fromkeys(round(value) for value in spread.tolist()))
    return [low, *(float(f"{value:.2g}") for value in spread[1:-1]), high]


def _without_air_controls(controls: tuple[Controls, ...]) -> tuple[Controls, ...]:
    return tuple(each._replace(air_roll=0, air_pitch=0, air_yaw=0) for each in controls)


def _last_tune(tune: Tune, steps: list[Step]) -> Tune:
    for step in steps:
        for _, argument in step.calls:
            if isinstance(argument, Snapshot):
                argument = argument.tune_set
            if isinstance(argument, Tune | TuneSet):
                tune = argument if isinstance(argument, Tune) else argument.first
    return tune
