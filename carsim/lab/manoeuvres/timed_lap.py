"""The autopilot's lap and sector times, on the user's own track."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from carsim.compiler import Record
from carsim.lab.charts import SPEED
from carsim.lab.manoeuvre import Manoeuvre, Reading, Readings, RunLog, Series, built_in, steps
from carsim.lab.measurement import Measurement, Metric, MetricGroup, RunChart, never
from carsim.sim.laps.course import LapCourse, lap_course
from carsim.sim.start import Start
from carsim.sim.state import MAX_SECTORS, VOIDS
from carsim.world.gym import Gym

LONGEST_S = 7200.0
MAX_RESETS = 5
"""After being put back so many times, the car is not going to set a time."""
STALLED_S = 60.0
STALLED_M = 5.0
NAMES = ("lap_time_s", *(f"sector{number + 1}_s" for number in range(MAX_SECTORS)))
MOVES_IT = ("drivetrain.power_wpkg", "grip.gripping", "steering.cornering_mps2")


def timed_lap(gym: Gym, course: LapCourse, names: Sequence[str]) -> Manoeuvre:
    """On a circuit the second lap is timed, so that it has a flying start."""
    laps = 2 if course.closed else 1

    def is_over(car: Record) -> bool:
        return bool(car["lap_ends"] >= laps or car["resets"] >= MAX_RESETS)

    def is_stalled(samples: Sequence[Record]) -> bool:
        recent = samples[-round(2 * STALLED_S) :: 2]
        if len(samples) % 20 or len(recent) < STALLED_S:
            return False
        return bool(np.ptp([car["lap_m"] for car in recent]) < STALLED_M)

    def measure(run: RunLog) -> Readings:
        car = run.track[-1]
        if reason := _why_no_time(run, laps):
            return dict.fromkeys(names, reason)
        splits_s = car["splits_s"][: len(course.gates_m)]
        times: list[Reading] = [car["last_lap_s"], *np.diff(splits_s, prepend=0.0)]
        return dict(zip(names, times, strict=False))

    row_ticks = int(np.clip(course.length_m / 250, 4, 30))
    return Manoeuvre(
        Start(), LONGEST_S, steps(), measure, until=is_over, is_settled=is_stalled, gym=gym,
        row_ticks=row_ticks, make_driver=built_in("autopilot"),
    )  # fmt: skip


def _why_no_time(run: RunLog, laps: int) -> str | None:
    car, reset = run.track[-1], np.flatnonzero(np.diff(run["resets"]))
    finished = car["lap_ends"] >= laps
    if finished and not car["last_void"]:
        return None
    if len(reset) and (car["resets"] >= MAX_RESETS or VOIDS[car["last_void"]] == "put back"):
        at_m = max(run["lap_m"][reset[-1]], 0.0)
        return f"The autopilot crashes or gets stuck, {at_m:.0f} m into the lap."
    if finished:
        return f"The autopilot's lap does not count: it {VOIDS[car['last_void']]}."
    return f"The autopilot has not finished after {run.time_s[-1]:.0f} s."


def _on_the_timed_lap(run: RunLog, series: Series) -> Series:
    """NaN elsewhere, which a chart leaves out."""
    ends = run["lap_ends"]
    return np.where((ends == ends[-2 if len(ends) > 1 else 0]) & run["on_lap"], series, math.nan)


def group(gym: Gym) -> MetricGroup:
    course = lap_course(gym)
    assert course is not None
    ends_m = course.gates_m
    sectors = [
        Metric(
            NAMES[number], f"Sector {number}", "s",
            f"From {from_m:.0f} m to {to_m:.0f} m along the lap.", falls_with=MOVES_IT,
        )
        for number, (from_m, to_m) in enumerate(zip([0.0, *ends_m], ends_m, strict=False), 1)
    ]  # fmt: skip
    meaning = f"The whole {course.length_m:.0f} m. The autopilot plans its speeds for each tune."
    metrics = (Metric(NAMES[0], "Lap time", "s", meaning, falls_with=MOVES_IT), *sectors)
    charts = (
        replace(SPEED, x_label="m along the lap", x=lambda r: _on_the_timed_lap(r, r["lap_m"])),
        RunChart(
            "Path from above, m", lambda run: _on_the_timed_lap(run, run["position"][:, 1]),
            "m", lambda run: run["position"][:, 0], is_map=True,
        ),
    )  # fmt: skip
    how = "its second lap, which has a flying start" if course.closed else "a standing start"
    manoeuvre = timed_lap(gym, course, [metric.name for metric in metrics])
    cost = course.length_m / 15.0 * (1 + course.closed)
    return MetricGroup(
        "Lap",
        f"The autopilot drives {gym.name:.80}, and is timed {'on' if course.closed else 'from'} "
        f"{how}.",
        (Measurement(manoeuvre, metrics, charts, never, cost=cost),),
    )
