"""A live drive as a TuningTarget."""

from collections.abc import Hashable
from dataclasses import dataclass

from carsim.compiler import Records
from carsim.play.drive import Drive
from carsim.play.drive_session import DriveSession
from carsim.play.segment import Segment


@dataclass(frozen=True)
class DriveTarget:
    session: DriveSession
    drive: Drive

    @property
    def halted(self) -> bool:
        return self.session.halted and not self.session.rewinding.active

    @property
    def paused(self) -> bool:
        return self.halted and self.session.pacer.paused and self.drive.rewindable > 0

    @property
    def moment(self) -> Hashable:
        return self.drive.sim.snapshot().cars

    @property
    def gravity_mps2(self) -> float:
        return self.drive.sim.gym.rules.gravity_mps2

    def pause(self) -> None:
        if not self.session.halted:
            self.session.pacer.toggle_pause()

    def recent(self, seconds: float) -> Segment:
        return self.drive.recent(seconds)

    def recent_cars(self, seconds: float) -> Records:
        return self.drive.recent_cars(seconds)
