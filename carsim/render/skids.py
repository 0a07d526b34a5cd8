"""The marks that tires leave. The oldest fade away to make room."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from carsim.render.car_fit import CarFit
from carsim.render.gpu import Resources, quad_indices
from carsim.render.interpolation import Cars
from carsim.render.palette import SurfaceStyle
from carsim.render.space import Vector, cross, length, unit

CAPACITY = 2400
FADING = 400
SEGMENT_M = 0.6
LONGEST_SEGMENT_M = 12.0
LIFT_M = 0.008
FULL_SLIP_MPS = 7.0

Scuff = tuple[int, int, SurfaceStyle, float]
"""Car, wheel, surface, and strength from 0 to 1."""


def scuffing(cars: Cars, fits: Sequence[CarFit], looks: Sequence[SurfaceStyle]) -> list[Scuff]:
    """Each tire that disturbs the ground."""
    wheels = cars["wheels"]
    fields = (wheels[name].tolist() for name in ("contact", "surface", "slip_mps"))
    found = []
    for car, (speed_mps, *rows) in enumerate(zip(cars["speed_mps"].tolist(), *fields, strict=True)):
        pace = min(fits[car].scale, 1.0) ** 0.5  # A small car does the same at lower speeds.
        for wheel, (contact, surface, slip_mps) in enumerate(zip(*rows, strict=True)):
            if contact and 0 <= surface < len(looks):
                look = looks[surface]
                strength = look.loose * min(speed_mps / (12 * pace), 1)
                strength = max(slip_mps / (FULL_SLIP_MPS * pace), strength)
                if strength > 0.1:
                    found.append((car, wheel, look, min(strength, 1.0)))
    return found


class _End(NamedTuple):
    """The current end of a mark."""

    point: Vector
    half: Vector | None
    """From its middle to its edge, once it has a direction."""
    opacity: float


class Skids:
    def __init__(self, resources: Resources) -> None:
        self._corners = np.zeros((CAPACITY, 4, 3))
        self._vertices = np.zeros((CAPACITY, 4, 8), np.float32)
        self._vertices[..., 7] = (-1, 1, 1, -1)
        self._opacity = np.zeros((CAPACITY, 4), np.float32)
        self._ticks = np.zeros(CAPACITY, np.int64)
        """When each was laid."""
        self._laid = self._tick = 0
        self._ends: dict[tuple[int, int, int], _End] = {}
        self._buffer = resources.buffer(self._vertices)
        self._array = resources.array(
            resources.program("skids"), self._buffer, "3f 4f 1f",
            "in_position", "in_color", "in_across",
            indices=resources.buffer(quad_indices(CAPACITY)),
        )  # fmt: skip

    def clear(self) -> None:
        self._laid, self._ends = 0, {}

    def track(self, cars: Cars, fits: Sequence[CarFit], scuffs: list[Scuff]) -> None:
        if (tick := int(cars["tick"][0])) < self._tick:
            self._take_up(tick)
        self._tick = tick
        wheels, ends = cars["wheels"], {}
        points, normals, bumps = wheels["point"], wheels["normal"], wheels["bump_m"]
        for car, wheel, look, strength in scuffs:
            normal, scale = normals[car, wheel], min(fits[car].scale, 1.0)
            point = points[car, wheel] + normal * (LIFT_M * scale - bumps[car, wheel])
            key = car, wheel, int(cars["placements"][car])
            end = self._ends.get(key)
            if end is None or length(point - end.point) > LONGEST_SEGMENT_M:
                ends[key] = _End(point, None, 0.0)
            elif length(point - end.point) < SEGMENT_M * scale:
                ends[key] = end
            else:
                half = unit(cross(normal, point - end.point)) * (fits[car].widths[wheel] * 0.6)
                ends[key] = _End(point, half, look.mark[3] * strength)
                self._lay(end, ends[key], half, look)
        self._ends = ends

    def draw(self, eye: Vector) -> None:
        if count := min(self._laid, CAPACITY):
            vertices = self._vertices[:count]
            vertices[..., :3] = self._corners[:count] - eye
            age = (self._laid - 1 - np.arange(count)) % CAPACITY
            left = np.minimum((CAPACITY - age) / FADING, 1)
            vertices[..., 6] = self._opacity[:count] * left[:, None]
            self._buffer.orphan()
            self._buffer.write(vertices)
            self._array.render(vertices=6 * count)

    def _take_up(self, tick: int) -> None:
        """Removes the marks that were made after `tick`, as after a rewind."""
        self._ends = {}
        while self._laid and self._ticks[slot := (self._laid - 1) % CAPACITY] > tick:
            self._ticks[slot], self._opacity[slot] = 0, 0.0
            self._laid -= 1

    def _lay(self, start: _End, end: _End, half: Vector, look: SurfaceStyle) -> None:
        slot = self._laid % CAPACITY
        self._laid += 1
        self._ticks[slot] = self._tick
        joint = start.half if start.half is not None and start.half @ half > 0 else half
        a, b = start.point, end.point
        self._corners[slot] = a - joint, a + joint, b + half, b - half
        self._vertices[slot, :, 3:6] = look.mark[:3]
        self._opacity[slot] = start.opacity, start.opacity, end.opacity, end.opacity
