"""The base of every driver that is made of steering behaviours."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from carsim.car.controls import Controls
from carsim.compiler import Records, bound
from carsim.drivers.driver import check_number
from carsim.drivers.footprint import spacing_among
from carsim.drivers.memory import Memory
from carsim.drivers.steering.avoidance import LONGEST_REACH_M, SHORTEST_SIGHT_M
from carsim.drivers.steering.velocity_controller import (
    PLAN_TICKS,
    SteeringPlan,
    SteeringSetup,
    follow_plan,
    make_plan,
)
from carsim.errors import InputError
from carsim.vector import ZERO, Vector

if TYPE_CHECKING:
    from carsim.sim.simulation import Simulation

MAX_SPEED_MPS = 1e6

_new = tuple.__new__


class Steered(Memory, ABC):
    """Drives car `number` at whatever `velocity` returns, as far as walls and cars allow.

    It doesn't brake for the car whose number is `rams`, and sees no wall beyond `sight_m`.
    """

    def __init__(
        self, number: int = 0, *, rams: int | None = None, sight_m: float = LONGEST_REACH_M
    ) -> None:
        if not sight_m >= SHORTEST_SIGHT_M:
            raise InputError(f'"sight_m" must be at least {SHORTEST_SIGHT_M:g}, not {sight_m:g}.')
        super().__init__(SteeringPlan.dtype)
        self.number = number
        self._config: Records = np.zeros(1, SteeringSetup.dtype)
        self._config["rams"] = -1 if rams is None else rams
        self._config["sight_m"] = sight_m
        self._stuck = self._state["stuck"].data
        self._surfaces: Records = None

    @abstractmethod
    def velocity(self, sim: "Simulation") -> Sequence[float]:
        """The wanted x and y velocity, in m/s in world space. It is called every fourth tick."""

    def prepare(self, sim: "Simulation") -> None:
        """Called before the first tick, and after each change of tune, gym or seed."""
        check_number(self.number, sim)
        self._config["number"] = self.number
        self._seed = (sim.seed * 1009 + self.number) % 2**31  # each car wanders in its own way
        self._spacing = float(spacing_among(sim.models.view(np.recarray), self.number))
        self._config["weightless"] = sim.gym.rules.gravity_mps2 <= 0.0
        surfaces = sim.car_surfaces[self.number]
        self._arguments = arguments = (self._state, self._config, sim.cars, sim.models, surfaces)
        self._plan = bound(make_plan, *arguments, *sim.ground, ZERO)
        self._follow = bound(follow_plan, *arguments)

    @property
    def stuck(self) -> bool:
        return bool(self._stuck[0])

    def controls(self, sim: "Simulation") -> Controls:
        if sim.surfaces is not self._surfaces:
            self.prepare(sim)
            self._surfaces = sim.surfaces
        arguments = self._arguments
        # Cars take turns to plan, so that every tick costs the same.
        if self._stuck[0] or (sim.tick + self.number) % PLAN_TICKS == 0:
            self._plan(*arguments, *sim.ground, self._checked(self.velocity(sim)))
        return _new(Controls, self._follow(*arguments))

    def _checked(self, velocity: Sequence[float]) -> Vector:
        try:
            x, y = float(velocity[0]), float(velocity[1])
        except (TypeError, ValueError, LookupError):
            x = y = math.nan
        if not math.hypot(x, y) <= MAX_SPEED_MPS:
            raise InputError(
                f"{type(self).__name__}.velocity must return finite x and y in m/s, "
                f"not {velocity!r:.60}."
            )
        return x, y, 0.0
