"""The best score for each road, seed and saved car, in `scores.json` in the user's folder."""

from dataclasses import dataclass

from carsim.play.bests import LARGEST, BestsFile, Contest

__all__ = ["BestScores", "Contest", "Score"]


@dataclass(frozen=True)
class Score:
    score: float
    distance_m: float

    @property
    def merit(self) -> float:
        return self.score


class BestScores(BestsFile[Score]):
    _NAME = "scores"

    def _result(self, row: object) -> Score | None:
        match row:
            case {
                "score": int(score) | float(score), "distance_m": int(metres) | float(metres),
            } if 0 <= score < LARGEST and 0 <= metres < LARGEST:  # fmt: skip
                return Score(float(score), float(metres))
        return None
