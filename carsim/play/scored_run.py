"""A scored run on the road. It lasts until a crash, and may set a best score."""

import sys
from collections.abc import Callable
from dataclasses import dataclass

from carsim.play.bests import Contest
from carsim.play.drive import Drive
from carsim.play.notices import Notices
from carsim.play.scores import BestScores, Score
from carsim.sim.start import Start
from carsim.sim.state import CRASHES

PUT_BACK = "put back"
ON_THE_LINE_M = 1.0
"""Until the car has moved this far, a change of car or road starts a new run."""


@dataclass(frozen=True)
class RunResult:
    cause: str
    score: Score
    new_best: bool


class ScoredRun:
    """A gym without a road has no best scores, but a crash by its rules ends the run too."""

    def __init__(self, drive: Drive, has_changes: Callable[[], bool], notices: Notices) -> None:
        """`has_changes` tells whether the car differs from its file."""
        self.practice = False
        self.result: RunResult | None = None
        """While there is one, the simulation must not be stepped."""
        self.best: Score | None = None
        """The best score of earlier runs."""
        self.reasons: list[str] = []
        """Why this run can set no best score, in the order in which they arose."""
        self._drive, self._sim, self._has_changes = drive, drive.sim, has_changes
        self._notices = notices
        self._scores = BestScores(self._warn)
        self._contest: Contest | None = None
        self.begin()

    @property
    def unranked(self) -> str | None:
        return next(iter(self.reasons), None)

    @property
    def score(self) -> Score:
        car = self._sim.cars[0]
        return Score(float(car["score"]), max(float(car["road_best_m"]), 0.0))

    def begin(self) -> None:
        """Starts a run. Call it when the car has been restarted."""
        sim = self._sim
        self.result = self.best = self._contest = None
        self.reasons = self._first_reasons()
        self._gym, self._tune = sim.gym, sim.tune
        self._placements = int(sim.cars[0]["placements"])
        if sim.gym.road is not None and not self._has_changes():
            self._contest = Contest.of(sim.gym, sim.seed, sim.tune)
            with self._notices.reporting("scores", "Best scores could not be read."):
                self.best = self._scores.best(self._contest)

    def follow(self) -> None:
        """Call it after each tick, and after anything else that may have changed the simulation."""
        sim, car = self._sim, self._sim.cars[0]
        if self._drive.rewound:
            self.disqualify("rewound")
        if change := self._change():
            self._gym, self._tune, self._placements = sim.gym, sim.tune, int(car["placements"])
            if car["distance_m"] < ON_THE_LINE_M and not car["score"]:
                self.begin()
            elif not (self.result and car["crashed"]):
                self.disqualify(change)
        if not car["crashed"] or self.practice or self._drive.driver is not None:
            if self.result:
                self.disqualify("continued after a crash")
                self.best = self.result.score if self.result.new_best else self.best
            self.result = None
        elif self.result is None:
            self.result = RunResult(CRASHES[int(car["crashed"])], self.score, self.finish())

    def finish(self) -> bool:
        """Submits the run once, unless it is unranked. Returns whether it set a best score."""
        contest, self._contest, score = self._contest, None, self.score
        if contest is None or self.unranked or score.score < 1.0:
            return False
        with self._notices.reporting("scores", "This score could not be saved."):
            self.best = self._scores.submit(contest, score)
        return self.best is None or score.score > self.best.score

    def disqualify(self, reason: str) -> None:
        """Keeps this run out of the best scores. The HUD shows the first reason given."""
        if reason not in self.reasons:
            self.reasons.append(reason)

    def toggle_practice(self) -> None:
        self.practice = not self.practice
        if self._sim.cars[0]["distance_m"] < ON_THE_LINE_M:
            self.begin()
        elif self.practice:
            self.disqualify("practice")

    def _first_reasons(self) -> list[str]:
        sim = self._sim
        reasons = {
            "built-in driver": self._drive.driver is not None,
            "rewound": self._drive.rewound,
            "practice": self.practice,
            "unsaved tune": self._has_changes(),
            "custom start": sim.start not in (Start(), Start(sim.gym.spawns[0].name)),
        }
        return [reason for reason, holds in reasons.items() if holds]

    def _change(self) -> str | None:
        sim, car = self._sim, self._sim.cars[0]
        if sim.gym is not self._gym:
            return "gym changed" if sim.gym.road is None else "road changed"
        if sim.tune is not self._tune and sim.tune != self._tune:
            return "tune changed"
        if car["placements"] != self._placements:
            return PUT_BACK
        return None

    def _warn(self, text: str) -> None:
        self._notices.problems["scores"] = f"Best scores were repaired.\n{text}"
        print(text, file=sys.stderr)
