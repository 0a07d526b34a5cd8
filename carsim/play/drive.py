"""A drive: one simulation, its drivers, its rewind history and its output files."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from types import TracebackType
from typing import Self

import numpy as np

from carsim.car.controls import LOWEST, Controls
from carsim.compiler import Records
from carsim.drivers.driver import Driver
from carsim.errors import InputError, whole_number
from carsim.play.history import History, Moment
from carsim.play.lap import Lap
from carsim.play.lap_race import LapRace
from carsim.play.rivals import Rival
from carsim.play.segment import Segment, Step
from carsim.recording.library import Library
from carsim.recording.recorder import Recorder
from carsim.recording.telemetry_file import TelemetryFile
from carsim.sim.inputs import row_of
from carsim.sim.simulation import Simulation
from carsim.sim.state import CAR
from carsim.units import MAX_LAPS, TICK_HZ

_RELEASED = Controls()


class Drive:
    """Use it in a `with` block, which completes its files however it ends.

    `driver` drives the first car instead of the player. Each of `rivals` drives the car of its
    number. `history_s` is how far it can rewind. `taken_over_at` is the clock of a recorded run
    that it continues. `race_laps` makes it a race, and 0 prevents one: see `LapRace.of`.
    """

    def __init__(
        self,
        sim: Simulation,
        *,
        driver: Driver | None = None,
        rivals: Sequence[Driver] = (),
        csv: Path | None = None,
        record: Path | Library | None = None,
        history_s: float = 0.0,
        taken_over_at: int | None = None,
        warn: Callable[[str], None] = warnings.warn,
        race_laps: int | None = None,
    ) -> None:
        if any(not 0 < rival.number < len(sim.cars) for rival in rivals):
            raise InputError(f"A rival needs a car of its own, and there are {len(sim.cars)} cars.")
        if race_laps is not None:
            race_laps = whole_number('"race_laps"', race_laps, 0, MAX_LAPS)
        self.sim, self.driver, self.rivals = sim, driver, tuple(rivals)
        self.race_laps = race_laps
        self.laps: tuple[Lap, ...] = ()
        """The laps that the first car has completed in this attempt, except rewound ones."""
        self.lap_race = LapRace.of(sim, self.rivals, race_laps)
        """Replaced after each restart and each change of course. None means free driving."""
        self._course_key = sim.course and sim.course.key
        self._lap_ends = sim.cars["lap_ends"].data
        self._ends_seen = self._lap_ends[0]
        self.rewound = taken_over_at is not None
        """This attempt has gone back in time, so it sets no best score."""
        self._began = sim.tick - (taken_over_at or 0)
        self._gym_name = sim.gym.name
        self._idle = (_RELEASED,) * (len(sim.cars) - 1)
        self._history = History(round(history_s * TICK_HZ)) if history_s else None
        self._mark: tuple[Moment, Moment | None] | None = None
        self._held = _RELEASED
        self._written_tick: int | None = None
        self._telemetry = None if csv is None else TelemetryFile(csv)
        self.recorder: Recorder | None = None
        if record is not None:
            name = "" if driver is None else type(driver).__name__.lower()
            kind = next((rival.kind for rival in rivals if isinstance(rival, Rival)), "")
            self.recorder = Recorder(
                sim, record, warn, driver=name, clock=self.clock, rewound=self.rewound,
                rival_kind=kind, race_laps=race_laps,
            )  # fmt: skip
        self._follow_laps(driven=False)
        self._is_simple = not (self._idle or csv or history_s)
        self._listener, sim.on_command = sim.on_command, self._on_command

    @property
    def clock(self) -> int:
        """Ticks since this attempt began. It goes back with a rewind."""
        return self.sim.tick - self._began

    @property
    def rewindable(self) -> int:
        """How many ticks it can go back."""
        return len(self._history or ())

    def tick(self, controls: Controls = _RELEASED, *others: Controls) -> None:
        """Advances one tick. A driver overrides the controls that are given for its car."""
        if not self._is_simple or others:
            self._tick_in_full(controls, others)
            return
        if (driver := self.driver) is not None:
            if driver.stuck:
                self.sim.put_back(0)
            controls = driver.controls(self.sim)
        self.sim.step(controls)
        if (recorder := self.recorder) is not None:
            recorder.add_step(row_of(controls))
        if self._lap_ends[0] != self._ends_seen:
            self._follow_laps(driven=True)

    def snapshot(self) -> Moment:
        states = tuple((driver, driver.snapshot()) for driver in self._drivers)
        return Moment(self.sim.snapshot(), states, self.clock, self.laps)

    def restore(self, moment: Moment) -> None:
        """Goes to a moment, but keeps the tunes and the gym as they are now."""
        for driver in self._drivers:
            for owner, state in moment.drivers:
                if owner is driver:
                    driver.restore(state)
        sim, then = self.sim, moment.sim
        self._began, self.laps = then.tick - moment.clock, moment.laps
        spawns = [spawn.name.lower() for spawn in sim.gym.spawns]
        start = then.start if (then.start.spawn or spawns[0]).lower() in spawns else sim.start
        own = sim.tune_set.own
        sim.restore(replace(then.in_gym(sim.gym), tune=sim.tune, own_tunes=own, start=start))

    def rewind(self, ticks: int = 1) -> int:
        """Goes back, and returns by how many ticks: fewer where the history ends."""
        ticks = max(min(ticks, self.rewindable), 0)
        if self._history is not None and ticks:
            self.restore([self._history.pop() for _ in range(ticks)][-1])
        return ticks

    def mark(self) -> None:
        """Remembers this moment. The mark survives a restart, but not a change of gym."""
        self._mark = self.snapshot(), self._history.newest if self._history else None

    def retry(self) -> bool:
        """Goes back to the mark. Returns False if there is none."""
        if self._mark is None:
            return False
        moment, before = self._mark
        if self._history is not None:
            self._history.cut_after(before)
        self.restore(moment)
        return True

    def recent(self, seconds: float) -> Segment:
        """The last `seconds` of the drive, as far as the history goes, without rewound parts."""
        history = self._history or History(0)
        return history.last(round(seconds * TICK_HZ), self.sim.snapshot(), len(self.sim.cars))

    def recent_cars(self, seconds: float) -> Records:
        """The first car at each tick of the last `seconds`, including the current tick."""
        past = self._history.cars(round(seconds * TICK_HZ)) if self._history else []
        records = [cars[: CAR.itemsize] for cars in past]
        return np.frombuffer(b"".join([*records, self.sim.cars[:1].tobytes()]), CAR)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.sim.on_command = self._listener
        controls = self._held
        try:
            if error is None and self.driver is not None and (self._telemetry or self.recorder):
                controls = _clamped(self.driver.controls(self.sim))
            self._close_telemetry(controls, failed=error is not None)
        finally:
            if self.recorder is not None:
                chosen = controls if self.driver is not None and error is None else ()
                self.recorder.close(
                    failed=error is not None, next_controls=chosen and row_of(chosen)
                )

    @property
    def _drivers(self) -> tuple[Driver, ...]:
        return self.rivals if self.driver is None else (self.driver, *self.rivals)

    def _tick_in_full(self, controls: Controls, others: tuple[Controls, ...]) -> None:
        sim, drivers, history = self.sim, self._drivers, self._history
        for driver in drivers:
            if driver.stuck:
                sim.put_back(driver.number)
        moment = None if history is None else self.snapshot()
        given = [controls, *others, *self._idle[len(others) :]]
        for driver in drivers:
            given[driver.number] = driver.controls(sim)
        # Write nothing until after the step, which may refuse the controls.
        before = None if self._telemetry is None else sim.state
        sim.step(*given)
        if self.recorder is not None:
            self.recorder.add_step([value for controls in given for value in row_of(controls)])
        if self._lap_ends[0] != self._ends_seen or self.lap_race:
            self._follow_laps(driven=True)
        if history is not None and moment is not None:
            history.add_step(moment, Step((), tuple(given)))
        if self._telemetry is not None and before is not None:
            self._held = _clamped(given[0])
            self._telemetry.write(before.row(self._held))
            self._written_tick = sim.tick

    def _follow_laps(self, *, driven: bool) -> None:
        sim, ends = self.sim, self._lap_ends[0]
        if driven and ends > self._ends_seen and sim.course is not None:
            self.laps += (Lap.last_of(sim.cars[0], sim.course),)
        elif self.laps and self.laps[-1].number > ends:
            self.laps = tuple(lap for lap in self.laps if lap.number <= ends)
        self._ends_seen = ends
        if self.lap_race is not None:
            self.lap_race.follow(self._began)

    def _on_command(self, name: str, argument: object) -> None:
        elsewhere, self._gym_name = self.sim.gym.name != self._gym_name, self.sim.gym.name
        if elsewhere:
            self._mark = None
        if elsewhere or name == "restart":
            self._began, self.rewound = self.sim.tick, False
            if self._history is not None:
                self._history.cut_after(None)
        elif self._history is not None:
            self._history.add_call((name, argument))
        key, self._course_key = self._course_key, self.sim.course and self.sim.course.key
        if elsewhere or name == "restart" or key != self._course_key:
            self.lap_race = LapRace.of(self.sim, self.rivals, self.race_laps)
        self._follow_laps(driven=False)
        if name == "restore":
            self.rewound = True
            if self._written_tick is not None:
                self._written_tick = self.sim.tick
        if self.recorder is not None:
            self.recorder.add_command(name, argument, self.clock)
        if self._listener is not None:
            self._listener(name, argument)

    def _close_telemetry(self, controls: Controls, failed: bool) -> None:
        telemetry = self._telemetry
        if telemetry is None or not telemetry.is_open:
            return
        if failed and self._written_tick is None:
            telemetry.discard()  # a drive that never began must not replace an earlier file
            return
        try:
            # An interruption between a step and its row would otherwise leave a gap.
            if not failed or self.sim.tick == self._written_tick:
                telemetry.write(self.sim.state.row(controls))
        finally:
            telemetry.close()


def _clamped(controls: Controls) -> Controls:
    """As the simulation applies them, so that the telemetry is a valid input file."""
    return Controls._make(
        [
            min(max(float(value), low), 1.0)
            for value, low in zip(row_of(controls), LOWEST.row, strict=True)
        ]
    )
