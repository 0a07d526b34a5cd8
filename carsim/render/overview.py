"""A camera that shows a whole path from its side, in the part of the picture that is free."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim.easing import smoothstep
from carsim.render.camera import ZOOM_STEP
from carsim.render.space import UP, Vector, eased, length, unit
from carsim.render.surroundings import Ray
from carsim.render.view import View

FOV_DEG = 36.0
ROOM_M = 3.0
"""Kept in view around every point."""
AHEAD_DEG = 22.0
"""From the side toward the path's end, so that the end is the nearest and largest part."""
ELEVATION_DEG = (2.0, 88.0)
ZOOM_RANGE = (0.25, 8.0)
LAG_S = 0.2
_SIGHT_LINES = 12


class Region(NamedTuple):
    """A part of the picture. Its edges are shares of the whole, from the top left."""

    left: float = 0.0
    top: float = 0.0
    right: float = 1.0
    bottom: float = 1.0


class Overview:
    def __init__(
        self, points: NDArray[np.float64], elevation_deg: float, ray: Ray, scale: float
    ) -> None:
        """Takes the side from which the least is hidden, and rises as far as it must to see."""
        self._points, self._zoom, self._scale = points, 1.0, scale
        self.others = points[:0]
        """More points to keep in view. The camera follows them gently."""
        self._eye: Vector | None = None
        travel = points[-1] - points[0]
        heading_deg = math.degrees(math.atan2(travel[1], travel[0]))
        stands = [
            (heading_deg + side * (90.0 - AHEAD_DEG), min(elevation_deg + rise, ELEVATION_DEG[1]))
            for rise in (0.0, 15.0, 35.0)
            for side in (-1, 1)
        ]
        self._stand = min(stands, key=lambda stand: self._hidden(stand, ray))

    def orbit(self, dx_deg: float, dy_deg: float) -> None:
        self._eye = None
        (around, elevation), (low, high) = self._stand, ELEVATION_DEG
        self._stand = around + dx_deg, min(max(elevation + dy_deg, low), high)

    def zoom(self, steps: float) -> None:
        """Closes in on the end of the path, or with negative steps backs away."""
        low, high = ZOOM_RANGE
        self._zoom = min(max(self._zoom * ZOOM_STEP ** min(max(steps, -99), 99), low), high)

    def view(self, aspect: float, region: Region, elapsed_s: float) -> View:
        end, points = self._points[-1], np.concatenate([self._points, self.others])
        view = fitted_view(
            end + (points - end) / self._zoom, self._stand, aspect, region, self._scale
        )
        before = view.eye if self._eye is None else self._eye
        self._eye = before + (view.eye - before) * eased(elapsed_s, LAG_S)
        return replace(view, eye=self._eye)

    def _hidden(self, stand: tuple[float, float], ray: Ray) -> int:
        eye = fitted_view(self._points, stand, 1.0, Region(), self._scale).eye
        sample = self._points[:: max(len(self._points) // _SIGHT_LINES, 1)]
        sights = [(point, eye - point) for point in sample + UP * self._scale]
        return sum(ray(point, unit(way), length(way)) is not None for point, way in sights)


def raised(view: View, region: Region) -> View:
    """Tilted down, so that what was in the middle stays midway to the window's bottom."""
    slope = (1.0 - region.bottom) * math.tan(math.radians(view.fov_deg / 2))
    aim = view.eye + view.forward - slope * view.up
    return View.looking(view.eye, aim, view.up, view.fov_deg, view.scale) if slope else view


def turned_aside(view: View, covered: float, aspect: float) -> View:
    """Turned so that what was in the middle is clear of this share of the window's left."""
    slope = covered * aspect * math.tan(math.radians(view.fov_deg / 2))
    aim = view.eye + view.forward - slope * view.right
    return View.looking(view.eye, aim, view.up, view.fov_deg, view.scale) if slope else view


def blended(start: View, end: View, share: float) -> View:
    """A move from one view to another, which starts and stops gently."""
    share = smoothstep(share, 0.0, 1.0)
    if share in (0.0, 1.0):
        return end if share else start
    eye, forward, up = (
        a + (b - a) * share
        for a, b in ((start.eye, end.eye), (start.forward, end.forward), (start.up, end.up))
    )
    fov_deg = start.fov_deg + (end.fov_deg - start.fov_deg) * share
    return View.looking(eye, eye + forward, up, fov_deg, end.scale)


def fitted_view(
    points: NDArray[np.float64],
    stand: tuple[float, float],
    aspect: float,
    region: Region,
    scale: float,
    room_m: float = ROOM_M,
) -> View:
    """The nearest view from that direction in which the window holds every point."""
    around, elevation = map(math.radians, stand)
    level = np.array([math.cos(around), math.sin(around), 0.0])
    outward = level * math.cos(elevation) + UP * math.sin(elevation)
    facing = View.looking(outward, np.zeros(3), UP, FOV_DEG)
    frame = np.array([facing.right, facing.up, facing.forward])
    local, half = (points - points[0]) @ frame.T, math.tan(math.radians(FOV_DEG / 2))
    # Each edge of the window is a plane through the eye: across = slope · depth + offset.
    slopes = half * np.array(
        [
            [(2 * region.left - 1) * aspect, (2 * region.right - 1) * aspect],
            [1 - 2 * region.bottom, 1 - 2 * region.top],
        ]
    )
    offsets = local[:, :2, None] - slopes * local[:, 2, None, None]
    room_m *= scale
    low, high = offsets[..., 0].min(axis=0) - room_m, offsets[..., 1].max(axis=0) + room_m
    depth = float(((low - high) / (slopes[:, 1] - slopes[:, 0])).min())
    across = (low + high + slopes.sum(axis=1) * depth) / 2
    eye: Vector = points[0] + np.append(across, depth) @ frame
    eye[2] = max(eye[2], float(points[:, 2].min()))  # never from under the ground
    return View(eye, facing.forward, facing.up, FOV_DEG, scale)
