"""Lays out one kilometre of road: turns, hills, crests and surfaces.

The heading stays within MAX_HEADING_RAD of +x, so x only grows and the road cannot cross itself.
A leg begins and ends straight and level, and depends on earlier legs only for where it starts.
Users' recordings and scores rely on a seed's road: changing a number here changes every road.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim.world.gym import RoadSettings
from carsim.world.surfaces import RESERVED_SURFACES

Series = NDArray[np.float64]

STATION_M = 2.5
LEG_M = 1000.0
ALONG_M = np.arange(round(LEG_M / STATION_M) + 1) * STATION_M
MAX_HEADING_RAD = math.radians(70.0)
VERGE_M = 9.0
RUN_UP_M = 160.0
"""The road begins with this much straight asphalt."""
CREST_STRAIGHT_M = 170.0
SHORTEST_TURN_M = 70.0
EASING = 0.35
"""The share of a turn, at each end, over which its curvature changes."""

_NAMES = [surface.name for surface in RESERVED_SURFACES]


class Anchor(NamedTuple):
    x_m: float
    y_m: float
    heading_rad: float


@dataclass(frozen=True)
class Course:
    """A leg seen from above, at every station."""

    x_m: Series
    y_m: Series
    heading_rad: Series
    curvature: Series
    crests_m: tuple[float, ...]
    """Where a straight has room for a crest and the flight after it."""

    @property
    def end(self) -> Anchor:
        return Anchor(float(self.x_m[-1]), float(self.y_m[-1]), float(self.heading_rad[-1]))


def difficulty(settings: RoadSettings, distance_m: Series | float) -> Series:
    """0 at the start, rising toward 1."""
    return np.asarray(-np.expm1(-np.maximum(distance_m, 0.0) / settings.harder_over_m))


def plan_course(settings: RoadSettings, seed: int, leg: int, start: Anchor) -> Course:
    random = _random(seed, leg, "turns")
    hard = float(difficulty(settings, leg * LEG_M))
    curvature, crests = np.zeros(len(ALONG_M)), []
    at_m, heading = RUN_UP_M if leg == 0 else 0.0, start.heading_rad
    while leg >= 0 and at_m < LEG_M:
        if at_m + CREST_STRAIGHT_M <= LEG_M and random.random() < 0.3 * settings.crests:
            crests.append(at_m + 45.0)
            at_m += CREST_STRAIGHT_M
        for radius_m, angle in _turns(random, settings, hard, heading):
            # The first turn is wide enough for full throttle.
            radius_m = max(radius_m, 200.0) if leg == 0 and at_m <= RUN_UP_M else radius_m
            length_m = max(abs(angle) * radius_m / (1.0 - EASING), SHORTEST_TURN_M)
            if at_m + length_m > LEG_M:
                break
            share = (ALONG_M - at_m) / length_m
            shape = _smooth(np.minimum(share, 1.0 - share) / EASING)
            curvature += shape * (angle / (shape.sum() * STATION_M))
            at_m, heading = at_m + length_m, heading + angle
        at_m += random.uniform(10.0, 110.0 - 70.0 * hard) / max(settings.curviness, 0.1)
    headings = start.heading_rad + _integral(curvature)
    x_m, y_m = start.x_m + _integral(np.cos(headings)), start.y_m + _integral(np.sin(headings))
    return Course(x_m, y_m, headings, curvature, tuple(crests))


def _turns(
    random: Random, settings: RoadSettings, hard: float, heading: float
) -> list[tuple[float, float]]:
    """A sweeper, an S-bend or a tight turn, as radii and signed angles."""
    if settings.curviness == 0.0:
        return []
    kind = random.random()
    if kind < 0.14 + 0.26 * hard:
        radii, angles = [random.uniform(45.0, 70.0)], [random.uniform(70.0, 130.0)]
    elif kind < 0.5 + 0.25 * hard:
        radii = [random.uniform(80.0, 140.0) for _ in range(2)]
        angles = [random.uniform(25.0, 50.0), random.uniform(30.0, 60.0)]
    else:
        radii, angles = [random.uniform(160.0, 320.0)], [random.uniform(20.0, 50.0)]
    # Usually turn toward the side that has more room.
    left = 1.0 if random.uniform(-0.6, 0.6) > heading / MAX_HEADING_RAD else -1.0
    tightest_m = settings.width_m / 2 + VERGE_M + 12.0  # or the inner verge would fold over
    turns = []
    for radius_m, angle_deg in zip(radii, angles, strict=True):
        angle = min(math.radians(angle_deg), MAX_HEADING_RAD - left * heading)
        radius_m *= (1.0 - 0.3 * hard) / math.sqrt(settings.curviness)
        turns.append((max(radius_m, tightest_m), left * angle))
        heading, left = heading + left * angle, -left
    return turns


def plan_heights(settings: RoadSettings, seed: int, leg: int, course: Course) -> Series:
    if leg < 0:
        return np.zeros(len(ALONG_M))
    random = _random(seed, leg, "hills")
    hard = float(difficulty(settings, leg * LEG_M))
    first, last = (_random(seed, n, "level").uniform(-9.0, 9.0) * (n > 0) for n in (leg, leg + 1))
    levels = np.linspace(first, last, 5)
    levels[1:-1] += [random.uniform(-1.0, 1.0) * (5.0 + 3.0 * hard) for _ in range(3)]
    knot = np.minimum(ALONG_M // (LEG_M / 4), 3).astype(int)
    rise = np.diff(levels)[knot] * _smooth(ALONG_M / (LEG_M / 4) - knot)
    heights: Series = settings.hills * (levels[knot] + rise)
    for top_m in course.crests_m:
        height_m = random.uniform(1.5, 2.0) * (1.0 + 0.3 * hard)
        heights += height_m * _smooth(1.0 - np.abs(ALONG_M - top_m) / 28.0)
    return heights


def plan_surfaces(settings: RoadSettings, seed: int, leg: int) -> NDArray[np.int64]:
    """The index of the surface from each station on."""
    surfaces = np.zeros(len(ALONG_M), np.int64)
    shares = {"dirt": settings.dirt, "ice": settings.ice, "bumpy": settings.bumpy}
    mix = [(name, share) for name, share in shares.items() if share > 0.0]
    if leg < 0 or not mix:
        return surfaces
    random = _random(seed, leg, "surfaces")
    hard = float(difficulty(settings, leg * LEG_M))
    # Each leg is guaranteed the next surface in turn, so any 3 km has asphalt and two others.
    sure = (leg + int(_random(seed, 0, "first").random() * len(mix))) % len(mix)
    sections = sorted(
        (random.random(), name, share * LEG_M * (1.0 + 0.7 * hard) * random.uniform(0.7, 1.3))
        for index, (name, share) in enumerate(mix)
        if random.random() < 0.5 or index == sure
    )
    at_m = 2 * RUN_UP_M if leg == 0 else 0.0
    lengths = _fitted([max(length_m, 20.0) for *_, length_m in sections], 0.9 * (LEG_M - at_m))
    gaps = [random.uniform(0.4, 1.0) for _ in range(len(sections) + 1)]
    gap_m = (LEG_M - at_m - sum(lengths)) / sum(gaps)
    for (_, name, _), length_m, gap in zip(sections, lengths, gaps, strict=False):
        at_m += gap * gap_m
        surfaces[round(at_m / STATION_M) : round((at_m + length_m) / STATION_M)] = _NAMES.index(
            name
        )
        at_m += length_m
    return surfaces


def _fitted(lengths: Sequence[float], room_m: float) -> list[float]:
    return [length * min(room_m / sum(lengths), 1.0) for length in lengths]


def _random(seed: int, leg: int, purpose: str) -> Random:
    return Random(f"{seed} {leg} {purpose}")


def _smooth(share: Series) -> Series:
    """A smooth step from 0 to 1, as `share` goes from 0 to 1."""
    return np.asarray(0.5 - 0.5 * np.cos(np.pi * np.clip(share, 0.0, 1.0)))


def _integral(rate: Series) -> Series:
    return np.concatenate([[0.0], np.cumsum(rate[:-1] + rate[1:]) * (STATION_M / 2)])
