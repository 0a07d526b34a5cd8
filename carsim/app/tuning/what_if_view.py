"""A what-if in the scene: paths, ghost cars, and a camera that shows them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from carsim.app.window.theme import ACCENT, COOL, GOOD, TEXT, Color
from carsim.play.tuning.comparison import ComparedRun
from carsim.play.what_if import Trace
from carsim.render.car_fit import fit_of
from carsim.render.ghosts import GhostCar
from carsim.render.overview import Overview, Region, blended, raised, turned_aside
from carsim.render.paths import PathLine
from carsim.render.space import UP, Vector, axes, flattened, unit
from carsim.render.surroundings import Ray
from carsim.render.view import View
from carsim.units import TICK_HZ

if TYPE_CHECKING:
    from carsim.app.tuning.metrics.stage import ManoeuvreStage

FAN_COLORS: tuple[Color, ...] = (
    (1.0, 0.3, 0.3, 1.0), ACCENT, GOOD, COOL, (0.78, 0.5, 1.0, 1.0),
)  # fmt: skip
MOVE_S = 0.6
"""How long the camera takes to get there."""
JUMP_ELEVATION_DEG, GROUND_ELEVATION_DEG = 21.0, 45.0
AROUND_JUMP_TICKS = TICK_HZ // 3
MIN_TRAVEL_M = 3.0
GHOSTS, GHOSTS_IN_A_FAN = 6, 3
LANE_M = 3.2
"""Flights differ more in attitude than in path, and would hide each other in one lane."""
GHOST_GAP_M = 6.0
NEEDLE_M = (-2.0, 4.6)
"""A line through a ghost from tail to nose, which makes a few degrees visible."""
_TICKS_A_SEGMENT = 4


def color_of(run: ComparedRun) -> Color:
    if run.fan_place is not None:
        return FAN_COLORS[run.fan_place]
    return ACCENT if run.lane else TEXT


class WhatIfView:
    def __init__(self) -> None:
        self.framing = True
        """Whether it takes over the camera."""
        self.whole = False
        """Whether to frame the whole segment even if there is a jump in it."""
        self.lanes = True
        """Whether a jump's paths are moved sideways, to lie beside each other."""
        self.region = Region()
        """The part of the picture that no panel covers."""
        self.stage: ManoeuvreStage | None = None
        """A metric's manoeuvre, which is drawn in place of the whole scene."""
        self.ghosts: list[GhostCar] = []
        self.paths: list[PathLine] = []
        self.overview: Overview | None = None
        self._framed: tuple[Trace, bool] | None = None
        self._arrived = 0.0

    def show(self, entries: Sequence[ComparedRun], at: int | None, ray: Ray) -> None:
        """The first entry is the original. With `at`, only that tick has ghosts."""
        original = entries[0].trace
        first, last = _span(original, self.whole)
        if not self.framing:
            self.overview, self._framed, self._arrived = None, None, 0.0
        elif (original, self.whole) != self._framed:
            self._framed, self.overview = (original, self.whole), _framed(original, self.whole, ray)
        if self.overview is not None and original.jump is None:  # on the ground, paths part widely
            everywhere = [_driven_points(entry.trace, first, last) for entry in entries]
            self.overview.others = np.concatenate(everywhere)
        count = GHOSTS_IN_A_FAN if len(entries) > 2 else GHOSTS
        ticks = _ghost_ticks(original, first, last, count) if at is None else [at]
        self.ghosts, self.paths = [], []
        aside = _aside(original) * self.lanes
        for entry in entries:
            trace, lane, color = entry.trace, entry.lane, color_of(entry)
            cars = trace.whole[[tick for tick in ticks if tick < len(trace.whole)]]
            width = 0.006 if trace is original else 0.004
            cars["position"] += aside * lane
            self.paths.append(PathLine(_segments(trace) + aside * lane, color[:3], width))
            self.paths.append(PathLine(_needles(cars, _scale(trace)), color[:3], 0.003))
            self.ghosts += [GhostCar(car, color[:3], trace.tune) for car in cars]

    @property
    def camera(self) -> "ManoeuvreStage | Overview | None":
        """What the mouse turns and zooms, if that is not the usual camera."""
        return self.stage or self.overview

    def clear(self) -> None:
        self.ghosts, self.paths = [], []
        self.overview, self._framed, self._arrived = None, None, 0.0

    def view(self, usual: View, aspect: float, elapsed_s: float) -> View:
        usual = raised(usual, self.region)
        if self.region.left > 0.5:
            usual = turned_aside(usual, self.region.left, aspect)
        if self.overview is None:
            return usual
        self._arrived += elapsed_s / MOVE_S
        return blended(usual, self.overview.view(aspect, self.region, elapsed_s), self._arrived)


def _scale(trace: Trace) -> float:
    """Lengths here are for the coupé, and are multiplied by this."""
    return fit_of(trace.tune).scale


def _span(trace: Trace, whole: bool) -> tuple[int, int]:
    """The ticks to frame: the jump, or else the longest part without a put-back."""
    last = len(trace.cars) - 1
    if trace.jump and not whole:
        takeoff, landing = trace.jump.takeoff, trace.jump.landing
        return max(takeoff - AROUND_JUMP_TICKS, 0), min(landing + AROUND_JUMP_TICKS, last)
    breaks = np.flatnonzero(np.diff(trace.cars["placements"])) + 1
    first, end = max(pairwise([0, *breaks.tolist(), last + 1]), key=lambda part: part[1] - part[0])
    return first, end - 1


def _driven_points(trace: Trace, first: int, last: int) -> NDArray[np.float64]:
    cars = trace.cars[first : last + 1]
    points: NDArray[np.float64] = cars["position"][cars["placements"] == cars["placements"][0]]
    return points


def _aside(trace: Trace) -> Vector:
    """From one lane to the next: to the car's right as it takes off, and level."""
    if trace.jump is None:
        return np.zeros(3)
    left = axes(trace.cars["orientation"][trace.jump.takeoff])[1]
    return -LANE_M * _scale(trace) * unit(flattened(left, UP))


def _framed(trace: Trace, whole: bool, ray: Ray) -> Overview | None:
    points = _driven_points(trace, *_span(trace, whole))
    if np.ptp(points, axis=0).max() < MIN_TRAVEL_M * _scale(trace):
        return None
    aside = _aside(trace)
    points = (points[:, None] + np.array([0 * aside, aside, -aside, 0 * aside]) * 2.2).reshape(
        -1, 3
    )
    elevation_deg = JUMP_ELEVATION_DEG if trace.jump else GROUND_ELEVATION_DEG
    return Overview(points, elevation_deg, ray, _scale(trace))


def _ghost_ticks(trace: Trace, first: int, last: int, count: int) -> list[int]:
    """Evenly spaced, with one at the touchdown and none on top of the next."""
    step = max((last - first) // count, 1)
    anchor = trace.jump.landing if trace.jump else last
    ticks, positions = [anchor], trace.cars["position"] / _scale(trace)
    for tick in (last, *range(anchor + step, last, step), *range(anchor - step, first, -step)):
        if np.linalg.norm(positions[ticks] - positions[tick], axis=1).min() >= GHOST_GAP_M:
            ticks.append(tick)
    return ticks


def _segments(trace: Trace) -> NDArray[np.float64]:
    """Broken wherever the car was put somewhere else."""
    last = len(trace.whole) - 1
    ticks = np.append(np.arange(0, last, _TICKS_A_SEGMENT), last)
    points = trace.whole["position"][ticks]
    driven = np.diff(trace.whole["placements"][ticks]) == 0
    segments: NDArray[np.float64] = np.stack([points[:-1], points[1:]], axis=1)[driven]
    return segments


def _needles(cars: NDArray[np.void], scale: float) -> NDArray[np.float64]:
    noses = np.array([axes(orientation)[0] for orientation in cars["orientation"]]).reshape(-1, 3)
    needles: NDArray[np.float64] = np.multiply.outer(NEEDLE_M, noses * scale) + cars["position"]
    return needles.swapaxes(0, 1)
