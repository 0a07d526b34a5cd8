"""The best lap for each course, seed and saved car: `laps.json`, and its ghost in `laps/`."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from carsim.errors import InputError
from carsim.files.reading import read_bytes
from carsim.files.writing import replacing
from carsim.play.bests import LARGEST, BestsFile, Contest
from carsim.play.lap_trace import WIDTH, LapTrace
from carsim.sim.simulation import Simulation

MAX_TRACE_BYTES = 20_000_000


@dataclass(frozen=True)
class LapTime:
    time_s: float
    sectors_s: tuple[float, ...]

    @property
    def merit(self) -> float:
        return -self.time_s


def lap_contest(sim: Simulation) -> Contest:
    assert sim.course is not None
    contest = Contest.of(sim.gym, sim.seed, sim.tune, is_new=True)
    return replace(contest, terms=f"{contest.terms}-{sim.course.key:x}")


class BestLaps(BestsFile[LapTime]):
    _NAME = "laps"

    def submit_traced(
        self, contest: Contest, lap: LapTime, trace: LapTrace | None
    ) -> LapTime | None:
        """Like `submit`. A new best lap's trace replaces the old one."""
        before = self.submit(contest, lap)
        if before is not None and lap.merit <= before.merit:
            return before
        if trace is not None:
            with replacing(self._trace_path(contest, lap)) as draft:
                draft.write_bytes(trace.rows.astype("<f8").tobytes())
        if before is not None:
            with suppress(OSError):
                self._trace_path(contest, before).unlink()
        return before

    def trace(self, contest: Contest, lap: LapTime) -> LapTrace | None:
        """A lap's trace, or None if its file is gone or damaged. The time is still valid."""
        try:
            data = read_bytes(self._trace_path(contest, lap), MAX_TRACE_BYTES)
            trace = LapTrace.checked(np.frombuffer(data, "<f8").reshape(-1, WIDTH))
        except (InputError, ValueError):
            return None
        return trace if trace and trace.time_s == lap.time_s else None

    def _trace_path(self, contest: Contest, lap: LapTime) -> Path:
        named = json.dumps([contest.gym, contest.seed, contest.car, contest.terms, lap.time_s])
        return self.path.with_suffix("") / f"{hashlib.sha256(named.encode()).hexdigest()[:16]}.lap"

    def _result(self, row: object) -> LapTime | None:
        match row:
            case {"time_s": time_s, "sectors_s": list(sectors_s)} if all(
                isinstance(each, int | float) and 0 <= each < LARGEST
                for each in (time_s, *sectors_s)
            ):
                return LapTime(float(time_s), tuple(map(float, sectors_s)))
        return None
