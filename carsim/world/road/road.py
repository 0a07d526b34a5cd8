"""Access to the road at any distance along it. Only the start of each kilometre is stored."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from carsim.compiler import Records
from carsim.records import Struct, Vector3
from carsim.world.gym import Piece, RoadSettings
from carsim.world.meshes import Points
from carsim.world.road import plan, shape
from carsim.world.road.plan import ALONG_M, LEG_M, STATION_M, Anchor
from carsim.world.road.shape import LEFT_EDGE, RIGHT_EDGE
from carsim.world.surfaces import Surface

__all__ = ["CHUNK_M", "LEFT_EDGE", "RIGHT_EDGE", "STATION", "STATION_M", "Road"]

CHUNK_M = 100.0


class Station(Struct):
    distance_m: float
    position: Vector3
    heading_rad: float
    curvature: float  # 1/m; positive turns left
    bank_rad: float  # positive lifts the left edge
    grade: float
    crest: float  # 1/m; positive where the road falls away
    width_m: float
    surface: int  # from here to the next station


STATION = Station.dtype

_PER_LEG = len(ALONG_M) - 1
_BANK_WINDOW = np.hanning(25) / np.hanning(25).sum()
_HALF_BANK_RADIUS_M = 160.0


class Road:
    def __init__(self, settings: RoadSettings, surfaces: Sequence[Surface], seed: int) -> None:
        self.settings = settings
        self.surfaces = surfaces
        self.seed = seed
        self._anchors = [Anchor(0.0, 0.0, 0.0)]
        self._leg = lru_cache(maxsize=16)(self._plan_leg)

    def stations(self, from_m: float, to_m: float) -> Records:
        """The centre line every STATION_M, covering both distances."""
        first, last = math.floor(from_m / STATION_M), math.ceil(to_m / STATION_M)
        parts = [
            self._leg(leg)[max(first - leg * _PER_LEG, 0) : last + 1 - leg * _PER_LEG]
            for leg in range(first // _PER_LEG, last // _PER_LEG + 1)
        ]
        # Join them as plain numbers, since NumPy copies records slowly, field by field.
        return np.concatenate([part.view(np.int64) for part in parts]).view(STATION)

    def locate(self, x_m: float, y_m: float) -> float:
        """The distance along the road of the station nearest to a point."""
        while self._anchors[-1].x_m <= x_m:
            self._anchor(len(self._anchors))
        leg = bisect_right(self._anchors, x_m, key=lambda anchor: anchor.x_m) - 1
        leg = leg if x_m >= 0.0 else math.floor(x_m / LEG_M)
        near = self.stations((leg - 0.5) * LEG_M, (leg + 1.5) * LEG_M)
        gaps = np.hypot(near["position"][:, 0] - x_m, near["position"][:, 1] - y_m)
        return float(near["distance_m"][gaps.argmin()])

    def grid(self, chunk: int) -> Points:
        """A chunk's vertices: a row for each station, from the far right to the far left."""
        return self.sheet(chunk).points

    def pieces(self, chunk: int) -> list[Piece]:
        """A chunk's ground, for drawing: "terrain", "verge" and "road"."""
        return shape.pieces(self.sheet(chunk), self.surfaces)

    def sheet(self, chunk: int) -> shape.Sheet:
        # One more station at each end gives the edge the same normals as the next chunk's.
        stations = self.stations(chunk * CHUNK_M - STATION_M, (chunk + 1) * CHUNK_M + STATION_M)
        return shape.sheet(stations, self.settings, self.surfaces, self.seed)

    def _anchor(self, leg: int) -> Anchor:
        while len(self._anchors) <= leg:
            last = len(self._anchors) - 1
            self._anchors.append(self._course(last).end)
        return self._anchors[leg] if leg >= 0 else Anchor(leg * LEG_M, 0.0, 0.0)

    def _course(self, leg: int) -> plan.Course:
        return plan.plan_course(self.settings, self.seed, leg, self._anchor(leg))

    def _plan_leg(self, leg: int) -> Records:
        settings, course = self.settings, self._course(leg)
        heights = plan.plan_heights(settings, self.seed, leg, course)
        stations = np.zeros(len(ALONG_M), STATION)
        stations["distance_m"] = leg * LEG_M + ALONG_M
        stations["position"] = np.column_stack([course.x_m, course.y_m, heights])
        stations["heading_rad"], stations["curvature"] = course.heading_rad, course.curvature
        lean = np.tanh(course.curvature * _HALF_BANK_RADIUS_M * math.atanh(0.5))
        ends = np.sin(np.minimum(np.minimum(ALONG_M, LEG_M - ALONG_M) / 50.0, 1.0) * np.pi / 2) ** 2
        lean = np.convolve(lean, _BANK_WINDOW, "same") * ends
        stations["bank_rad"] = -math.radians(settings.banking_deg) * lean
        stations["grade"][1:-1] = (heights[2:] - heights[:-2]) / (2 * STATION_M)
        stations["crest"][1:-1] = -np.diff(heights, 2) / STATION_M**2
        hard = plan.difficulty(settings, stations["distance_m"])
        stations["width_m"] = settings.width_m * (1.0 - settings.narrowing * hard)
        stations["surface"] = plan.plan_surfaces(settings, self.seed, leg)
        return stations[:-1]
