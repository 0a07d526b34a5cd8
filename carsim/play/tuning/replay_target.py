"""A replay as a TuningTarget. The sliders' changes are applied over the recorded tune."""

from collections.abc import Hashable
from functools import partial

import numpy as np

from carsim.car.tune import Tune
from carsim.compiler import Records
from carsim.parameters import Value
from carsim.play.notices import Notices
from carsim.play.playback import Playback
from carsim.play.replay.session import ReplaySession
from carsim.play.segment import Segment
from carsim.play.tuning.editor import TuneEditor
from carsim.play.tuning.edits import differences
from carsim.play.what_if import with_changes
from carsim.sim.state import CAR
from carsim.units import TICK_HZ

POLL_S = 0.1


class ReplayTarget:
    def __init__(self, session: ReplaySession, notices: Notices) -> None:
        """The sliders begin at the session's other tune, if it has one."""
        self.scrubbing = False
        self._session, self._notices = session, notices
        self._recorded = recorded = self._recorded_now()
        self._tried = differences(session.retuned(recorded).values, recorded.values)
        self.editor = TuneEditor(recorded, self._tried, lambda _tune: None, notices)
        self._unpolled_s = 0.0

    @property
    def changes(self) -> dict[str, Value]:
        return differences(self.editor.car.tune.values, self._recorded.values)

    @property
    def halted(self) -> bool:
        transport = self._session.transport
        moving = transport.playing or transport.grabbed or self.scrubbing
        return not moving and self._session.redrive_job is None

    @property
    def paused(self) -> bool:
        return self.halted and self._session.transport.tick > 0

    @property
    def moment(self) -> Hashable:
        return self._session.source, self._session.transport.tick

    @property
    def gravity_mps2(self) -> float:
        return self._session.frame_state.world.gym.rules.gravity_mps2

    def pause(self) -> None:
        self._session.transport.playing = False

    def recent(self, seconds: float) -> Segment:
        playback, first, last = self._range(seconds)
        return playback.segment(first, last)

    def recent_cars(self, seconds: float) -> Records:
        playback, first, last = self._range(seconds)
        records = [cars[:1].tobytes() for _, cars in playback.frames(first, last - 1)]
        return np.frombuffer(b"".join([*records, playback.cars_at(last)[:1].tobytes()]), CAR)

    def follow(self, elapsed_s: float, *, settled: bool) -> None:
        """While it plays, a change that has `settled` drives the rest of the run again."""
        if (recorded := self._recorded_now()) != self._recorded:
            untried = self.changes != self._tried
            self.editor.car.set_recorded(recorded, self.changes)
            self._recorded = recorded
            self._tried = self._tried if untried else self.changes
        self._unpolled_s += elapsed_s
        if self._unpolled_s >= POLL_S:
            self._unpolled_s = 0.0
            self.editor.reload()
        if settled and self._session.transport.playing and self.changes != self._tried:
            self.drive_again()

    def drive_again(self) -> None:
        """From this tick on: with the sliders' changes if those are new, or else as last time."""
        session, changes = self._session, self.changes
        if changes == self._tried:
            session.commands["drive_again"]()
            return
        self._tried = changes
        with self._notices.reporting("redrive", "The run was not driven again."):
            retune = partial(with_changes, changes=changes, meant_for=self._recorded)
            session.try_tune(retune, session.transport.tick)

    def _recorded_now(self) -> Tune:
        return self._session.source.original.run.tune_at(self._session.transport.tick)

    def _range(self, seconds: float) -> tuple[Playback, int, int]:
        """It reaches back no further than the last restart, rewind or the like."""
        source, now = self._session.source, self._session.transport.tick
        playback, last = source.at(now)
        ticks = min(round(seconds * TICK_HZ), now - source.teleports.unbroken(now).start, last)
        return playback, last - ticks, last
