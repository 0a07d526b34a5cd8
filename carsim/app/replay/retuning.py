"""A replay as the tuning bench's Subject. The sliders' changes lie on top of the recorded tune."""

from collections.abc import Hashable

import numpy as np

from carsim.app.notices import Notices
from carsim.app.replay.projector import Projector
from carsim.app.tuning.edits import differences
from carsim.app.tuning.workshop import Workshop
from carsim.car.state import CAR
from carsim.car.tune import Tune
from carsim.compiler import Records
from carsim.parameters import Value
from carsim.play.playback import Playback
from carsim.play.stretch import Stretch
from carsim.units import TICK_HZ

POLL_S = 0.1


class Retuning:
    def __init__(self, projector: Projector, notices: Notices) -> None:
        """Whatever other tune the projector has is where the sliders begin."""
        self.scrubbing = False
        self._projector, self._notices = projector, notices
        self._recorded = recorded = self._recorded_now()
        self._tried = differences(projector.retuned(recorded).values, recorded.values)
        self.workshop = Workshop(recorded, self._tried, lambda _tune: None, notices)
        self._unpolled_s = 0.0

    @property
    def changes(self) -> dict[str, Value]:
        return differences(self.workshop.car.tune.values, self._recorded.values)

    @property
    def halted(self) -> bool:
        transport = self._projector.transport
        moving = transport.playing or transport.grabbed or self.scrubbing
        return not moving and self._projector.trial is None

    @property
    def paused(self) -> bool:
        return self.halted and self._projector.transport.tick > 0

    @property
    def moment(self) -> Hashable:
        return self._projector.reel, self._projector.transport.tick

    def pause(self) -> None:
        self._projector.transport.playing = False

    def recent(self, seconds: float) -> Stretch:
        playback, first, last = self._range(seconds)
        return playback.stretch(first, last)

    def recent_cars(self, seconds: float) -> Records:
        playback, first, last = self._range(seconds)
        records = [cars[:1].tobytes() for _, cars in playback.frames(first, last - 1)]
        return np.frombuffer(b"".join([*records, playback.cars_at(last)[:1].tobytes()]), CAR)

    def follow(self, elapsed_s: float, *, settled: bool) -> None:
        """While it plays, a change that has `settled` drives the rest of the run again."""
        if (recorded := self._recorded_now()) != self._recorded:
            untried = self.changes != self._tried
            self.workshop.car.put_under(recorded, self.changes)
            self._recorded = recorded
            self._tried = self._tried if untried else self.changes
        self._unpolled_s += elapsed_s
        if self._unpolled_s >= POLL_S:
            self._unpolled_s = 0.0
            self.workshop.reload()
        if settled and self._projector.transport.playing and self.changes != self._tried:
            self.drive_again()

    def drive_again(self) -> None:
        """From this tick on: with the sliders' changes if those are new, or else as last time."""
        projector, changes = self._projector, self.changes
        if changes == self._tried:
            projector.commands["drive_again"]()
            return
        self._tried = changes
        with self._notices.reporting("trial", "The run was not driven again."):
            projector.try_tune(lambda tune: tune.changed(changes), projector.transport.tick)

    def _recorded_now(self) -> Tune:
        return self._projector.reel.original.run.tune_at(self._projector.transport.tick)

    def _range(self, seconds: float) -> tuple[Playback, int, int]:
        """It reaches back no further than the last restart, rewind or the like."""
        reel, now = self._projector.reel, self._projector.transport.tick
        playback, last = reel.at(now)
        ticks = min(round(seconds * TICK_HZ), now - reel.leaps.unbroken(now).start, last)
        return playback, last - ticks, last
