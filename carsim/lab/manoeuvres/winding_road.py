"""The highest pace at which the `human` driver stays on a winding road."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from carsim.car.controls import Controls
from carsim.car.steering import lock_rad
from carsim.car.tune import Tune
from carsim.compiler import Record
from carsim.drivers.human import Human
from carsim.drivers.line import STATION, Line
from carsim.lab.charts import SPEED
from carsim.lab.ground import open_ground, strip
from carsim.lab.manoeuvre import Drive, Manoeuvre, Readings, RunLog, Series, steps
from carsim.lab.measurement import AtSpeed, Measurement, Metric, MetricGroup, RunChart, never
from carsim.lab.top_speed import model_of
from carsim.sim.simulation import Simulation
from carsim.sim.start import Start
from carsim.world.gym import Gym, Piece
from carsim.world.surfaces import Surface

SECONDS = 40.0
ROW_TICKS = 10
FIRST_PACE = 0.95
PACE_PER_S = 0.025
"""The driver's pace is a multiple of the speeds that it thinks safe for the car."""
CORNERING_MPS2 = 15.0
"""The bends take this much at the manoeuvre's speed."""
SWING_RAD = 0.55
"""How far the road's heading goes to each side."""
BENDS, BEND_STATIONS = 24, 20
TARMAC = (0.16, 0.17, 0.19)


def winding_road(speed_mps: float = 30.0) -> Manoeuvre:
    def fitted(manoeuvre: Manoeuvre, tune: Tune) -> Manoeuvre:
        model = model_of(tune)
        tightest_m = model.dimensions.wheelbase_m / math.tan(lock_rad(0.0, model))
        radius_m = float(max(speed_mps**2 / CORNERING_MPS2, 3.0 * tightest_m, 8.0))
        half_m = max(speed_mps / 6.0, radius_m / 12.0, 1.5 * tune.number("body.width_m"), 1.5)
        line, gym = _road(radius_m, half_m, manoeuvre.surface)
        x, y, _ = np.ascontiguousarray(line.stations["position"].T)
        across = np.cos(line.stations["heading_rad"])

        def offset_m(position: Series) -> Series:
            ahead, left = position[..., 0], position[..., 1]
            return np.asarray((left - np.interp(ahead, x, y)) * np.interp(ahead, x, across))

        def is_over(car: Record) -> bool:
            return bool(abs(offset_m(car["position"])) > half_m or car["position"][0] > x[-1])

        def measure(run: RunLog) -> Readings:
            along_m = np.interp(run["position"][:, 0], x, np.arange(len(x)) * line.spacing_m)
            return _best_bend(along_m, run.time_s, BEND_STATIONS * line.spacing_m)

        start = Start(velocity=(0.5 * speed_mps, 0, 0))
        return replace(
            manoeuvre, start=start, measure=measure, until=is_over, gym=gym,
            make_driver=lambda sim: _hurrying(sim, line),
        )  # fmt: skip

    return Manoeuvre(Start(), SECONDS, steps(), lambda _: {}, row_ticks=ROW_TICKS, fitted=fitted)


def _hurrying(sim: Simulation, line: Line) -> Drive:
    human = Human(line=line, pace=FIRST_PACE)
    next_s = 0.0

    def driver(time_s: float, _: Record) -> Controls:
        nonlocal next_s
        if time_s >= next_s:
            human.pace, next_s = FIRST_PACE + PACE_PER_S * time_s, next_s + 0.25
        return human.controls(sim)

    return driver


def _best_bend(along_m: Series, time_s: Series, bend_m: float) -> Readings:
    """The highest mean speed over the length of one bend."""
    along_m = np.maximum.accumulate(along_m)
    ends = along_m > bend_m
    if not ends.any():
        return {"road_limit_mps": "It does not get through the first bend."}
    took_s = time_s[ends] - np.interp(along_m[ends] - bend_m, along_m, time_s)
    return {"road_limit_mps": bend_m / took_s.min()}


@lru_cache(maxsize=4)
def _road(radius_m: float, half_m: float, surface: Surface | None) -> tuple[Line, Gym]:
    """Its heading is a sine of the distance along it, so that each bend flows into the next."""
    spacing_m = math.pi * SWING_RAD * radius_m / BEND_STATIONS
    bends = np.arange(BENDS * BEND_STATIONS + 1) / BEND_STATIONS
    easing = np.sin(np.minimum(bends, 1.5) * math.pi / 3) ** 2
    heading = SWING_RAD * easing * np.sin(math.pi * bends)
    middle = (heading[1:] + heading[:-1]) / 2
    stations = np.zeros(len(bends), STATION)
    centre = stations["position"]
    centre[1:, :2] = spacing_m * np.cumsum([np.cos(middle), np.sin(middle)], axis=1).T
    stations["heading_rad"], stations["curvature"] = heading, np.gradient(heading, spacing_m)
    stations["width_m"] = 2 * half_m
    left = half_m * np.column_stack([-np.sin(heading), np.cos(heading), np.zeros(len(bends))])
    raised = centre + np.array([0.0, 0.0, 0.01])
    paint = Piece("plane", strip(raised + left, raised - left), color=TARMAC, solid=False)
    return Line(stations, spacing_m), open_ground("winding road", surface, paint)


# fmt: off
GROUP = MetricGroup(
    "Winding road",
    "The human driver takes S-bends that are laid out for {speed}. It goes faster and faster, "
    "until it leaves the road or 40 s have passed.",
    (Measurement(
        AtSpeed(winding_road, 30.0),
        (Metric(
            "road_limit_mps", "Highest pace on the road", "m/s",
            "Mean speed through the fastest bend that it completed without leaving the road.",
            rises_with=("steering.cornering_mps2", "grip.gripping"), decimals=1,
            label_with_speed="Highest pace (bends for {speed})",
        ),),
        (SPEED, RunChart("Steering, % of lock", lambda run: 100 * run["steer"])),
        never,
        cost=25.0,
    ),),
)
