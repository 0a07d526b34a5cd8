"""Drives a tune with a log's controls, and says how far it strays from the log.

A small error in one corner turns all of the path that follows. So the paths are compared in short
sections, each moved and turned onto the log's. That also makes origin and heading irrelevant.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from carsim.car.controls import Controls
from carsim.car.tune import Tune
from carsim.lab.fit.match.drive_log import MOVING_MPS, DriveLog, Points
from carsim.lab.ground import open_ground
from carsim.lab.manoeuvre import Series
from carsim.lab.worlds import simulation
from carsim.parameters import Value
from carsim.sim.start import Start
from carsim.units import TICK_HZ, TICK_S
from carsim.world.gym import Gym
from carsim.world.surfaces import Surface

SECTIONS_S = (2.0, 10.0)
"""Short ones show which parameter is wrong. Long ones show small errors that add up."""
SAMPLE_S = 0.1
SETTLING_S = 3.0
"""Left out after a moving start, since a log doesn't say how the car was sliding then.
The car is given the log's speed again at the end of it."""
ROW_TICKS = 2
SPEED_WEIGHT = 0.25
"""A speed that is 4% off gives about the gap of a path that is 1% off."""


@dataclass(frozen=True)
class LogComparison:
    gaps: Series
    """At each sample, as a share of the distance that a section covers."""
    error: float
    """Their root mean square, or that of the error in speed as a share of the mean speed."""
    distance_m: float


def compare(
    values: Mapping[str, Value],
    lead: float | None,
    logs: Sequence[DriveLog],
    surface: Surface | None,
) -> LogComparison:
    """`lead` is when a row's controls took effect: 0 at its own time, 1 at the row before.

    With None it is random for each row, which shows how much that matters.
    """
    mean_mps = sum(log.distance_m for log in logs) / sum(log.seconds for log in logs)
    gaps, errors, distance_m = [], [], 0.0
    for log in logs:
        driven = drive_as(log, Tune("match", values), lead, _ground(surface))
        assert driven.path is not None and driven.speed_mps is not None
        samples_s = np.arange(_settling_s(log), log.seconds, SAMPLE_S)
        rows = np.unique(np.searchsorted(log.time_s, samples_s))
        time_s = log.time_s[rows] - log.time_s[rows[0]]
        if log.path is None:
            assert log.speed_mps is not None
            errors.append((driven.speed_mps - np.abs(log.speed_mps))[rows] / mean_mps)
            gaps.append(SPEED_WEIGHT * errors[-1])
            distance_m += replace(driven, path=None).distance_m
        else:
            for section_s in SECTIONS_S:
                gap, seconds = _section_gaps(time_s, driven.path[rows], log.path[rows], section_s)
                gaps.append((gap / (mean_mps * seconds)).view(np.float64))
            errors.append(np.abs(gap) / (mean_mps * seconds))
            distance_m += driven.distance_m
    error = float(np.sqrt(np.mean(np.concatenate(errors) ** 2)))
    return LogComparison(np.concatenate(gaps), error, distance_m)


def drive_as(log: DriveLog, tune: Tune, lead: float | None, ground: Gym) -> DriveLog:
    """What the log would be of this tune, from the origin along +x."""
    leads = np.random.default_rng(0).random(len(log.time_s)) if lead is None else lead
    from_s = log.time_s - leads * np.diff(log.time_s, prepend=0.0)
    ticks = np.arange(ROW_TICKS * (int(log.seconds * TICK_HZ / ROW_TICKS) + 1))
    rows = np.searchsorted(np.round(from_s * TICK_HZ), ticks, side="right") - 1
    used, rows = np.unique(rows, return_inverse=True)
    controls = list(map(Controls._make, log.controls[used].tolist()))
    speed_mps, settled = log.first_speed_mps, round(_settling_s(log) * TICK_HZ / ROW_TICKS)
    start = Start(velocity=(speed_mps, 0.0, 0.0) if speed_mps else None)
    with simulation(ground, tune, 0, start) as sim:
        position, velocity, step = sim.cars["position"][0], sim.cars["velocity"][0], sim.step
        track = bytearray(position.tobytes() + velocity.tobytes())
        for number, group in enumerate(rows.reshape(-1, ROW_TICKS).tolist()):
            if number == settled and number and (now_mps := np.hypot(*velocity[:2])) > MOVING_MPS:
                velocity[:2] *= log.speed_at(number * ROW_TICKS * TICK_S) / now_mps
                sim.restore(sim.snapshot())  # so that PyBullet hears of it
            for row in group:
                step(controls[row])
            track += position.tobytes() + velocity.tobytes()
    x, y, _, vx, vy, _ = np.frombuffer(track).reshape(-1, 6).T
    time_s = np.arange(len(x)) * ROW_TICKS * TICK_S
    path = np.interp(log.time_s, time_s, x + 1j * y).astype(np.complex128)
    return DriveLog(log.time_s, log.controls, path, np.interp(log.time_s, time_s, np.hypot(vx, vy)))


def _settling_s(log: DriveLog) -> float:
    return min(SETTLING_S, log.seconds / 4) if log.first_speed_mps else 0.0


@cache
def _ground(surface: Surface | None) -> Gym:
    return open_ground("match", surface)


def _section_gaps(
    time_s: Series, driven: Points, logged: Points, section_s: float
) -> tuple[Points, float]:
    """What is left between the paths after the best rigid fit of each section, and its duration."""
    count = max(min(round(time_s[-1] / section_s), len(time_s) // 4), 1)
    gaps = []
    for ours, theirs in zip(
        np.array_split(driven, count), np.array_split(logged, count), strict=True
    ):
        ours, theirs = ours - ours.mean(), theirs - theirs.mean()
        gaps.append(ours * np.exp(1j * np.angle(np.vdot(ours, theirs))) - theirs)
    return np.concatenate(gaps), max(float(time_s[-1]) / count, SAMPLE_S)
