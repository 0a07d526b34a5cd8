"""Each tune's estimate and confidence interval. The sample is the players, not their passes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc, stdtrit

CONFIDENCE = 0.95
ROUNDING_VARIANCE = 1 / 12
"""Scores and ratings are whole numbers, so a few players can agree exactly by chance."""

ByPlayerAndTune = NDArray[np.float64]


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    confidence: float
    """The probability that the interval holds the true value. 0 for a single reading."""


def estimate(
    readings: ByPlayerAndTune, lowest: float, highest: float = math.inf, step: float = 1.0
) -> Estimate | None:
    """From (players, passes), with NaN for what is missing: the mean of the players' medians.

    The readings are rounded to multiples of `step`.
    """
    rows = [row[~np.isnan(row)] for row in readings if not np.isnan(row).all()]
    if not rows:
        return None
    medians = np.array([np.median(row) for row in rows])
    mean = float(medians.mean())
    if len(rows) == 1:
        # The true median lies outside the passes only if all fell on one side of it.
        (row,) = rows
        return Estimate(mean, float(row.min()), float(row.max()), 1 - 2.0 ** (1 - len(row)))
    spread = math.sqrt(max(float(medians.var(ddof=1)), ROUNDING_VARIANCE * step**2) / len(rows))
    half = float(stdtrit(len(rows) - 1, (1 + CONFIDENCE) / 2)) * spread
    return Estimate(mean, max(mean - half, lowest), min(mean + half, highest), CONFIDENCE)


def beaten(medians: ByPlayerAndTune, step: float = 1.0) -> list[bool]:
    """For each tune, whether another is significantly better. `medians` is (players, tunes).

    It uses paired one-sided t tests, with Bonferroni's correction for the number of other tunes. So
    the truly best tune stays unbeaten with the probability CONFIDENCE, however many tunes there
    are.
    """
    players, tunes = medians.shape
    if players < 2:
        return [False] * tunes
    critical = stdtrit(players - 1, 1 - (1 - CONFIDENCE) / (tunes - 1))
    verdicts = []
    for own in medians.T:
        gaps = medians - own[:, None]
        variance = np.maximum(gaps.var(axis=0, ddof=1), 2 * ROUNDING_VARIANCE * step**2)
        verdicts.append(bool((gaps.mean(axis=0) > critical * np.sqrt(variance / players)).any()))
    return verdicts


def chance_of_lead(votes: Sequence[int]) -> float:
    """The p-value of the leader's margin over the runner-up, by the exact two-sided sign test.

    It holds for any number of tunes, although the votes decide which two are compared.
    """
    second, first = sorted(votes)[-2:]
    return min(2.0 * float(bdtrc(first - 1, first + second, 0.5)), 1.0) if first else 1.0
