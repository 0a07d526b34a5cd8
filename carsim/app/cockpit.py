"""A drive as the player has it, with time, car and gym under keys. It needs no window."""

import sys
from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from carsim.app.cruising import Cruising
from carsim.app.game import Game
from carsim.app.garage import Garage
from carsim.app.grounds import Grounds
from carsim.app.notices import Notices
from carsim.app.stunts import Stunts
from carsim.car.controls import Controls
from carsim.parameters import Value
from carsim.play.drive import Drive
from carsim.play.pacing import Pacer

POLL_S = 0.1
"""How often the gym's and the car's files are looked at."""


class Cockpit:
    def __init__(self, drive: Drive, overrides: Mapping[str, Value], notices: Notices) -> None:
        self.sim = drive.sim
        self.pacer = Pacer()
        self.garage = Garage(self.sim.tune, overrides)
        self.stunts = Stunts(self.car)
        self.game = Game(drive, lambda: bool(self.garage.car.changes), notices)
        self.cruising = Cruising(self.sim)
        self.before: NDArray[np.void] = self.sim.cars.copy()
        """The cars one tick ago."""
        self._grounds = Grounds(self.sim)
        self.commands: Mapping[str, Callable[[], None]] = {
            "restart": self._restart,
            "recover": self.sim.recover,
            "next_spawn": self._next_spawn,
            "next_gym": self._next_gym,
            "next_car": self._next_car,
            "practice": self._toggle_practice,
            "cruise": lambda: notices.tell("cruise", self.cruising.toggle()),
            "pause": self.pacer.toggle_pause,
            "slow_motion": self.pacer.toggle_slow_motion,
            "single_tick": self.pacer.single_tick,
        }
        """By the name of their action."""
        self._drive, self._notices = drive, notices
        self._unpolled_s = 0.0

    @property
    def car(self) -> np.void:
        """The player's, live."""
        car: np.void = self.sim.cars[0]
        return car

    @property
    def halted(self) -> bool:
        """Whether time stands still: paused, or showing a run's result."""
        return self.pacer.paused or self.game.result is not None

    def advance(self, elapsed_s: float, controls: Callable[[np.void], Controls]) -> None:
        """Runs the ticks that a frame is due, asking for the controls before each."""
        self._unpolled_s += elapsed_s
        if self._unpolled_s >= POLL_S:
            self._unpolled_s = 0.0
            self._reload()
        self.game.follow()
        for left in reversed(range(self.pacer.ticks(elapsed_s))):
            if self.game.result:
                break
            if self.pacer.slow or self.pacer.paused:
                self.game.disqualify("slow motion")
            if not left:
                self.before = self.sim.cars.copy()
            self._drive.tick(self.cruising.applied(controls(self.car)))
            self.stunts.follow(self.car)
            self.game.follow()
        if self.game.result:
            self.cruising.kmh = None
            self.before = self.sim.cars.copy()

    def tune(self, changes: Mapping[str, Value]) -> None:
        for key, value in changes.items():
            self.garage.car.set(key, value)
        self._fit_tune()

    def revert(self) -> None:
        self.garage.car.revert()
        self._fit_tune()

    def save(self, name: str) -> None:
        with self._notices.reporting("save", "Not saved. Your changes still apply."):
            path = self.garage.save(name)
            self._notices.problems.pop("car", None)
            self._notices.mended("save", f"Saved {path}")
            self._fit_tune()

    def keep_unsaved(self) -> None:
        """For quitting, which a stray key can do: no tuning or score is lost by it."""
        self._end_run()
        with self._notices.reporting("save", "Unsaved changes could not be kept."):
            for path in self.garage.keep_unsaved():
                print(f"Unsaved changes are kept in {path}", file=sys.stderr)

    def _fit_tune(self) -> None:
        self.sim.set_tune(self.garage.car.tune)

    def _end_run(self) -> None:
        self.game.follow()
        if self.game.finish():
            self._notices.tell("best", f"New best: {int(self.game.score.score):,}")

    def _restart(self) -> None:
        self._end_run()
        self.sim.restart()
        self.game.begin()

    def _toggle_practice(self) -> None:
        if self.sim.gym.road is None:
            self._notices.tell("practice", "Practice mode is for the road")
            return
        self.game.toggle_practice()
        outcome = "on: a crash puts you back" if self.game.practice else "off: a crash ends the run"
        self._notices.tell("practice", f"Practice {outcome}")

    def _next_spawn(self) -> None:
        self._end_run()
        if self.sim.gym.road is not None and len(self.sim.gym.spawns) == 1:
            self._notices.tell("spawn", f"Road: seed {self._grounds.next_seed()}")
        else:
            self._notices.tell("spawn", f"Spawn: {self._grounds.next_spawn().name}")
        self.game.begin()

    def _next_gym(self) -> None:
        with self._notices.reporting("gym", "That gym won't load. Press again for the next."):
            self._end_run()
            self._grounds.next_gym()
            self.game.begin()
            gym = self.sim.gym
            self._notices.news.pop("spawn", None)
            self._notices.mended("gym", f"Gym: {gym.name}\n{gym.description}".strip())

    def _next_car(self) -> None:
        with self._notices.reporting("car", "That car won't load. Press again for the next."):
            self.garage.next_car()
            self._fit_tune()
            self._notices.mended("car", f"Car: {self.sim.tune.name}")

    def _reload(self) -> None:
        with self._notices.reporting("gym", "Not reloaded. This is the last gym that worked."):
            if self._grounds.reload_if_saved():
                self._notices.mended("gym", f"Reloaded the gym {self.sim.gym.name}")
        with self._notices.reporting("car", "Not reloaded. This is the last tune that worked."):
            if self.garage.car.reload_if_saved():
                self._fit_tune()
                self._notices.mended("car", f"Reloaded the car {self.sim.tune.name}")
