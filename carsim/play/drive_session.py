"""An interactive drive: pausing, rewinding, scoring, and changing the car or the gym."""

import sys
from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from carsim.car.controls import Controls
from carsim.parameters import Value
from carsim.play.countdown import Countdown
from carsim.play.cruise_control import CruiseControl
from carsim.play.drive import Drive
from carsim.play.frame_state import FrameState, after_cuts
from carsim.play.ghost_race import GhostRace, lap_ghost
from carsim.play.gym_switcher import GymSwitcher
from carsim.play.lap_trace import LapTrace
from carsim.play.latency_prediction import LatencyPrediction
from carsim.play.moves import shortest_jump_s
from carsim.play.notices import Notices
from carsim.play.pacing import Pacer
from carsim.play.rewinding import Rewinding
from carsim.play.scored_run import ScoredRun
from carsim.play.signals import Signals
from carsim.play.speed_units import KMH
from carsim.play.stunts import Stunts
from carsim.play.timed_laps import TimedLaps
from carsim.play.tuning.editor import TuneEditor

POLL_S = 0.1
"""How often the gym's and the car's files are checked for changes."""

_GYM_NOTES = (
    ("moved spawn", "The spawn was moved."),
    ("moved prop", "A prop was moved."),
    ("gym warning", "Trouble with the gym's files."),
)


class DriveSession:
    def __init__(
        self,
        drive: Drive,
        overrides: Mapping[str, Value],
        notices: Notices,
        race: GhostRace | None = None,
    ) -> None:
        self.sim = drive.sim
        self.pacer = Pacer()
        self.editor = TuneEditor(self.sim.tune, overrides, self.sim.set_shared_tune, notices)
        self.stunts = Stunts(self.car)
        self._signals = signals = Signals()
        self.scored_run = ScoredRun(drive, self._has_changes, notices)
        self.timed_laps = TimedLaps(drive, self.scored_run, self._has_changes, notices, signals)
        self.countdown = Countdown(drive, signals)
        self.best_lap_ghost = False
        """If set, the best lap replaces any other ghost as soon as there is one."""
        self.cruise_control = CruiseControl(self.sim)
        self.before: NDArray[np.void] = self.sim.cars.copy()
        """The cars one tick ago."""
        self.rewinding = Rewinding(drive)
        self.waiting = False
        """While this is set, time stands still. It is cleared when the player touches a control."""
        self.ahead_ms = 0.0
        """The display's latency, which `frame_state` compensates for."""
        self.speed_unit = KMH
        self.in_menu = False
        """Time stands still, whether or not it is paused."""
        self._gym_switcher = GymSwitcher(self.sim)
        self.gyms = self._gym_switcher.files
        self.commands: Mapping[str, Callable[[], None]] = {
            "restart": self._restart,
            "recover": self.sim.recover,
            "mark": lambda: notices.tell("mark", self.rewinding.mark(self.speed_unit)),
            "retry": self._retry,
            "next_spawn": self._next_spawn,
            "next_gym": self._next_gym,
            "next_car": self.editor.next_car,
            "practice": self._toggle_practice,
            "cruise": lambda: notices.tell("cruise", self.cruise_control.toggle(self.speed_unit)),
            "pause": self.pacer.toggle_pause,
            "slow_motion": self.pacer.toggle_slow_motion,
            "single_tick": self.pacer.single_tick,
        }
        """By the name of their action."""
        self.drive, self._notices = drive, notices
        self._unpolled_s, self._gym_notes = 0.0, ("", "", "")
        self._race, self._prediction = race, LatencyPrediction(self.sim)
        self._warnings: deque[str] = deque()
        """The recorder's, which may come from its other thread."""
        if drive.recorder is not None:
            drive.recorder.warn = self._warnings.append
        models = [tune.model for tune in self.sim.tune_set.own.values() if tune.model]
        if troubles := "\n".join(dict.fromkeys(m.warning for m in models if m.warning)):
            notices.problems["rival model"] = f"Trouble with a rival's model.\n{troubles}"
            print(troubles, file=sys.stderr)
        self.frame_state = self._make_frame_state()
        """The state for graphics, sound and rumble, as of the last `advance`."""

    @property
    def car(self) -> np.void:
        """The live record of the player's car."""
        car: np.void = self.sim.cars[0]
        return car

    @property
    def halted(self) -> bool:
        """Whether time stands still: paused, waiting, in the menu or at a run's result."""
        return self._stopped or self.scored_run.result is not None

    @property
    def _stopped(self) -> bool:
        return self.pacer.paused or self.waiting or self.in_menu

    @property
    def race(self) -> GhostRace | None:
        """The ghost race, or None. It is also None in a gym where the ghost didn't drive."""
        is_on = self._race and self._race.is_on(self.sim) and not self._ghost_lap
        return self._race if is_on else None

    @property
    def _ghost_lap(self) -> LapTrace | None:
        best = self.timed_laps.best
        return best.trace if best and self.best_lap_ghost else None

    @property
    def gap_s(self) -> float | None:
        """How far behind the ghost the car is."""
        return self.race.gap_s(self.sim, self.drive.clock) if self.race else None

    def advance(
        self, elapsed_s: float, controls: Callable[[np.void], Controls], rewind: bool = False
    ) -> None:
        """Runs the ticks that are due for a frame, or rewinds.

        It asks for controls before each tick.
        """
        self._unpolled_s += elapsed_s
        if self._unpolled_s >= POLL_S:
            self._unpolled_s = 0.0
            self._reload()
        self._pass_on_warnings()
        if self.rewinding.follow(rewind, elapsed_s):
            self._went_back()
        self.scored_run.follow()
        self.timed_laps.look_around()
        self.waiting = self.waiting and not any(controls(self.car).row)
        if not (self.rewinding.active or self.waiting or self.in_menu):
            elapsed_s = self.countdown.take(0.0 if self.pacer.paused else elapsed_s)
            if self.pacer.paused or not self.countdown.left_s:
                self._run(self.pacer.ticks(elapsed_s), controls)
            else:
                self.before = self.sim.cars.copy()
        self.frame_state = self._make_frame_state()

    def choose_gym(self, path: Path) -> None:
        """Switches to one of `gyms`."""
        with self._notices.reporting("gym", "That gym won't load."):
            self._end_run()
            self._gym_switcher.choose_gym(path)
            self._begin_elsewhere()
            self._notices.problems.pop("gym", None)

    def choose_seed(self, seed: int) -> None:
        self._end_run()
        self._gym_switcher.choose_seed(seed)
        self._begin_elsewhere()

    def close(self) -> None:
        self._pass_on_warnings()
        if self.drive.recorder is not None:
            self.drive.recorder.warn = partial(print, file=sys.stderr)
        self._prediction.close()

    def keep_unsaved(self) -> None:
        """Saves the tuning and the score. Call it on quitting, which may be an accident."""
        self._end_run()
        self.editor.close()

    def _run(self, ticks: int, controls: Callable[[np.void], Controls]) -> None:
        jump_s = shortest_jump_s(self.sim.tune, self.sim.gym.rules.gravity_mps2)
        for left in reversed(range(ticks)):
            if self.scored_run.result:
                break
            if self.pacer.slow or self.pacer.paused:
                self.scored_run.disqualify("slow motion")
            if not left:
                self.before = self.sim.cars.copy()
            laps = len(self.drive.laps)
            self.drive.tick(self.cruise_control.applied(controls(self.car)))
            self.stunts.follow(self.car, jump_s)
            self.scored_run.follow()
            self.timed_laps.follow(laps)
        if self.scored_run.result:
            self.cruise_control.kmh = None
            self.before = self.sim.cars.copy()

    def _make_frame_state(self) -> FrameState:
        pacer, before, cars, props = self.pacer, self.before, self.sim.cars, self.sim.prop_states
        if self.ahead_ms and not (self.halted or self.countdown.left_s):
            before, cars, props = self._prediction.predict(self.ahead_ms * pacer.rate)
        before, cars = (after_cuts(each, self.rewinding.retries) for each in (before, cars))
        ended = self.scored_run.result is not None
        share = 1.0 if ended else pacer.share
        clock = self.drive.clock + int(cars["tick"][0]) - self.sim.tick
        ghosts = [self.race.ghost_at(cars[0], clock, share)] if self.race else []
        if trace := self._ghost_lap:
            ghosts = [lap_ghost(trace, cars[0], share)]
        time = share, pacer.rate, self._stopped, ended
        return FrameState(self.sim, before, cars, props, *time, ghosts, self._signals.counts)

    def _has_changes(self) -> bool:
        return bool(self.editor.car.changes)

    def _pass_on_warnings(self) -> None:
        notes = self.sim.spawn_note, self.sim.prop_note, "\n".join(self._gym_switcher.notes)
        for (key, title), note, shown in zip(_GYM_NOTES, notes, self._gym_notes, strict=True):
            if note != shown:
                self._notices.problems.pop(key, None)
                if note:
                    self._notices.problems[key] = f"{title}\n{note}"
        self._gym_notes = notes
        while self._warnings:
            print(warning := self._warnings.popleft(), file=sys.stderr)
            self._notices.problems["recording"] = f"Trouble with recording.\n{warning}"

    def _went_back(self) -> None:
        self.before = self.sim.cars.copy()
        self.stunts = Stunts(self.car)
        self._prediction.forget()

    def _begin_elsewhere(self) -> None:
        self.scored_run.begin()
        self._went_back()

    def _retry(self) -> None:
        if self.rewinding.retry():
            self._went_back()
        else:
            self._notices.tell("mark", "Nothing to retry: mark a moment first")

    def _end_run(self) -> None:
        self.scored_run.follow()
        if self.scored_run.finish():
            self._notices.tell("best", f"New best: {int(self.scored_run.score.score):,}")

    def _restart(self) -> None:
        self._end_run()
        self.sim.restart()
        self.scored_run.begin()

    def _toggle_practice(self) -> None:
        if self.sim.gym.road is None:
            self._notices.tell("practice", "Practice mode is for the road")
            return
        self.scored_run.toggle_practice()
        outcome = (
            "on: a crash puts you back" if self.scored_run.practice else "off: a crash ends the run"
        )
        self._notices.tell("practice", f"Practice {outcome}")

    def _next_spawn(self) -> None:
        self._end_run()
        if self.sim.gym.road is not None and len(self.sim.gym.spawns) == 1:
            self._notices.tell("spawn", f"Road: seed {self._gym_switcher.next_seed()}")
        else:
            self._notices.tell("spawn", f"Spawn: {self._gym_switcher.next_spawn().name}")
        self.scored_run.begin()

    def _next_gym(self) -> None:
        with self._notices.reporting("gym", "That gym won't load. Press again for the next."):
            self._end_run()
            self._gym_switcher.next_gym()
            self.scored_run.begin()
            gym = self.sim.gym
            self._notices.news.pop("spawn", None)
            self._notices.resolved("gym", f"Gym: {gym.name}\n{gym.description}".strip())

    def _reload(self) -> None:
        with self._notices.reporting("gym", "Not reloaded. This is the last gym that worked."):
            if self._gym_switcher.reload_if_saved():
                self._notices.resolved("gym", f"Reloaded the gym {self.sim.gym.name}")
        self.editor.reload()
