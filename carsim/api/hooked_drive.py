"""A drive that calls a script's hook after each tick."""

import numpy as np

from carsim.api.own_driver import OnTick
from carsim.car.controls import Controls
from carsim.play.drive import Drive


class HookedDrive(Drive):
    """Once it is over, it takes no more ticks, though a frame may be due several."""

    on_tick: OnTick | None = None
    ticks_left: int | None = None
    is_over = False

    def tick(self, *given: Controls, **named: Controls) -> None:
        if self.is_over:
            return
        super().tick(*given, **named)
        if self.ticks_left is not None:
            self.ticks_left -= 1
        answer = None if self.on_tick is None else self.on_tick(self.sim)
        self.is_over = answer is False or answer is np.False_ or self.ticks_left == 0
