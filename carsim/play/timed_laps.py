"""The player's laps in a window: the best one to beat, the gap to it, and keeping a new best."""

import sys
from collections.abc import Callable
from dataclasses import dataclass

from carsim.play.best_laps import BestLaps, LapTime, lap_contest
from carsim.play.bests import Contest
from carsim.play.drive import Drive
from carsim.play.lap import Lap
from carsim.play.lap_trace import LapTrace, LapTracer
from carsim.play.notices import Notices
from carsim.play.scored_run import PUT_BACK, ScoredRun
from carsim.play.signals import Signals


@dataclass(frozen=True)
class LapToBeat:
    lap: LapTime
    trace: LapTrace | None
    is_kept: bool
    """It is the saved best lap. If none is saved, this session's best is used, ranked or not."""


@dataclass(frozen=True)
class EndedLap:
    lap: Lap
    against: LapTime | None
    """The best before it."""
    is_best: bool


class TimedLaps:
    def __init__(
        self,
        drive: Drive,
        scored_run: ScoredRun,
        has_changes: Callable[[], bool],
        notices: Notices,
        signals: Signals,
    ) -> None:
        """`has_changes` tells whether the car differs from its file."""
        self.best: LapToBeat | None = None
        self._drive, self._sim, self._scored_run = drive, drive.sim, scored_run
        self._has_changes, self._notices, self._signals = has_changes, notices, signals
        self._file, self._tracer = BestLaps(self._warn), LapTracer()
        self._contest: Contest | None = None
        self._ended: EndedLap | None = None
        self._seen: tuple[object, ...] = ()
        self._subject: tuple[object, ...] = ()
        self._was_void = False
        self.look_around()

    @property
    def unranked(self) -> str | None:
        """Why laps are unranked.

        The reasons are a score's, but being put back voids only one lap.
        """
        return next((why for why in self._scored_run.reasons if why != PUT_BACK), None)

    @property
    def best_time(self) -> LapTime | None:
        return self.best.lap if self.best else None

    @property
    def ended(self) -> EndedLap | None:
        """The last lap, unless it was rewound."""
        laps = self._drive.laps
        if not laps:
            return None
        is_known = self._ended is not None and self._ended.lap is laps[-1]
        return self._ended if is_known else EndedLap(laps[-1], self.best_time, False)

    @property
    def gap_s(self) -> float | None:
        """How far this lap is behind the best lap, at the car's position."""
        car = self._sim.cars[0]
        if not (self.best and self.best.trace and car["on_lap"]) or car["lap_void"]:
            return None
        return self.best.trace.gap_s(float(car["lap_s"]), float(car["lap_m"]))

    def look_around(self) -> None:
        """Call it after anything that may have changed the gym or the car."""
        sim = self._sim
        seen = sim.gym, sim.seed, sim.tune, self._has_changes()
        if seen == self._seen:
            return
        self._seen, self._contest = seen, None
        subject = sim.course and sim.course.key, sim.seed, sim.tune.name
        if subject != self._subject:
            self._subject, self.best = subject, None
        elif self.best:
            self.best = LapToBeat(self.best.lap, self.best.trace, is_kept=False)
        if sim.course is not None and not self._has_changes():
            self._contest = lap_contest(sim)
            with self._notices.reporting("laps", "Best laps could not be read."):
                self._take_kept(self._contest, self._file.best(self._contest))

    def follow(self, laps_before: int) -> None:
        """Call it after each tick, with the length that the drive's `laps` had before."""
        if self._sim.course is None:
            return
        car = self._sim.cars[0]
        if len(self._drive.laps) > laps_before:
            trace = self._tracer.last_lap(car, self._sim.course.length_m)
            self._end(self._drive.laps[-1], trace)
        self._tracer.follow(self._sim.cars)
        was_void, self._was_void = self._was_void, bool(car["on_lap"] and car["lap_void"])
        if self._was_void and not was_void:
            self._signals.give("void")

    def _end(self, lap: Lap, trace: LapTrace | None) -> None:
        self.look_around()
        time, best = LapTime(lap.time_s, lap.sectors_s), self.best
        is_best = not lap.void and (best is None or time.merit > best.lap.merit)
        is_best &= bool(lap.time_s <= self._sim.cars[0]["best_lap_s"])  # a replay's laps count too
        if is_best and not (best and best.is_kept):
            self.best = LapToBeat(time, trace, is_kept=False)
        if not (lap.void or self.unranked) and self._contest is not None:
            if is_best:  # also if it can't be saved
                self.best = LapToBeat(time, trace, is_kept=False)
            with self._notices.reporting("laps", "This lap could not be saved."):
                before = self._file.submit_traced(self._contest, time, trace)
                if is_best := before is None or time.merit > before.merit:
                    self.best = LapToBeat(time, trace, is_kept=True)
                else:
                    self._take_kept(self._contest, before)  # another window may have set it
        else:
            is_best &= self.best is not best
        self._ended = EndedLap(lap, best.lap if best else None, is_best)
        self._signals.give("best" if is_best else "lap")

    def _take_kept(self, contest: Contest, lap: LapTime | None) -> None:
        if lap is not None and not (self.best and self.best.is_kept and self.best.lap == lap):
            self.best = LapToBeat(lap, self._file.trace(contest, lap), is_kept=True)

    def _warn(self, text: str) -> None:
        self._notices.problems["laps"] = f"Best laps were repaired.\n{text}"
        print(text, file=sys.stderr)
