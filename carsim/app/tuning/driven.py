"""A drive in the window, as the bench's Subject."""

from collections.abc import Hashable
from dataclasses import dataclass

from carsim.app.cockpit import Cockpit
from carsim.compiler import Records
from carsim.play.drive import Drive
from carsim.play.stretch import Stretch


@dataclass(frozen=True)
class Driven:
    cockpit: Cockpit
    drive: Drive

    @property
    def halted(self) -> bool:
        return self.cockpit.halted and not self.cockpit.rewinding.active

    @property
    def paused(self) -> bool:
        return self.halted and self.cockpit.pacer.paused and self.drive.rewindable > 0

    @property
    def moment(self) -> Hashable:
        return self.drive.sim.snapshot().cars

    def pause(self) -> None:
        if not self.cockpit.halted:
            self.cockpit.pacer.toggle_pause()

    def recent(self, seconds: float) -> Stretch:
        return self.drive.recent(seconds)

    def recent_cars(self, seconds: float) -> Records:
        return self.drive.recent_cars(seconds)
