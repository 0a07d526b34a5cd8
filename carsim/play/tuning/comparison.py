"""Keeps a what-if up to date with the paused moment, the sliders and the fan."""

from collections.abc import Hashable
from typing import NamedTuple

from carsim.car.tune import Tune
from carsim.errors import InputError
from carsim.parameters import Parameter, Value, number_of
from carsim.play.tuning.editor import in_words
from carsim.play.tuning.fan import fan_of
from carsim.play.tuning.target import TuningTarget
from carsim.play.what_if import FAN, MAX_FLIGHT_TICKS, Changes, Trace, WhatIf, with_run_up
from carsim.sim.simulation import Simulation
from carsim.units import TICK_HZ

SECONDS = Parameter(5, "How far back a what-if begins.", "s", 1, 30)
CAR_TICKS_A_FRAME = 1200
"""Enough for 5 s and the rest of a jump. Anything longer is spread over several frames."""
MIN_TICKS_A_FRAME = 120

FAN_LANES = (-2, -1, 1, 2, 3)


class ComparedRun(NamedTuple):
    trace: Trace
    label: str
    lane: int = 0
    """Its place when a jump is shown side by side. The original's is 0."""
    fan_place: int | None = None
    """Which of the fan's values it has, from 0."""


class Comparison:
    def __init__(self, target: TuningTarget) -> None:
        self.seconds = int(number_of(SECONDS.default))
        self.fan_key: str | None = None
        """The parameter that is fanned out."""
        self.on_line = False
        """Whether the autopilot keeps the other tunes on the line that was driven."""
        self.what_if: WhatIf | None = None
        self.problem = ""
        """Why this moment has no what-if."""
        self._target = target
        self._sim: Simulation | None = None
        self._begun_at: Hashable = None
        self._seconds_before: int | None = None
        self._fan: dict[Value, str] = {}
        self._fan_for: tuple[str | None, Tune] | None = None

    @property
    def entries(self) -> list[ComparedRun]:
        """The original first, then what is ready of the others."""
        what_if = self.what_if
        if what_if is None or what_if.original is None:
            return []
        return [ComparedRun(what_if.original, "as driven"), *map(self._entry, what_if.traces)]

    @property
    def world(self) -> Simulation:
        """The second simulation, for its `ray`. There is one whenever there are entries."""
        assert self._sim is not None
        return self._sim

    def follow(self, tune: Tune) -> None:
        """Does a frame's share of the work. Call it while the target is halted."""
        if (self._target.moment, self.seconds, self.on_line) != self._begun_at:
            self._begin()
        if (self.fan_key, tune) != self._fan_for:
            self._fan_for = self.fan_key, tune
            self._fan = fan_of(self.fan_key, tune) if self.fan_key else {}
        if self.what_if is not None:
            self.what_if.ask(*self._variants(self.what_if.changes_to(tune)))
            self.what_if.work(max(CAR_TICKS_A_FRAME // len(self.world.cars), MIN_TICKS_A_FRAME))

    def reach_back(self, seconds: int) -> None:
        """Goes back at least this far, until it is dropped."""
        if seconds > self.seconds:
            self._seconds_before, self.seconds = self.seconds, seconds

    def drop(self) -> None:
        self.seconds = self._seconds_before or self.seconds
        self.what_if = self.fan_key = self._begun_at = self._seconds_before = None
        self.problem = ""

    def close(self) -> None:
        if self._sim is not None:
            self._sim.close()

    def _begin(self) -> None:
        self._begun_at = self._target.moment, self.seconds, self.on_line
        try:
            past = self._target.recent_cars(self.seconds + MAX_FLIGHT_TICKS / TICK_HZ)
            segment = self._target.recent(with_run_up(past, self.seconds * TICK_HZ) / TICK_HZ)
            self._sim = self._sim or segment.simulation()
            self.what_if, self.problem = WhatIf(segment, self._sim, follow=self.on_line), ""
        except InputError as error:  # a recording has lost these inputs
            self.what_if, self.problem = None, str(error)

    def _variants(self, changes: Changes) -> list[Changes]:
        if (key := self.fan_key) is None:
            return [changes] if changes else []
        return [{**changes, key: value} for value in self._fan]

    def _entry(self, trace: Trace) -> ComparedRun:
        key = self.fan_key
        if key is None or trace.changes.get(key) not in self._fan:
            return ComparedRun(trace, in_words(trace.changes, 1), 2)
        value, values = trace.changes[key], list(self._fan)
        place = values.index(value) * (FAN - 1) // max(len(values) - 1, 1)
        return ComparedRun(trace, f"{key} {self._fan[value]}", FAN_LANES[place], place)
