"""The course from above, with its gates and every car."""

from collections.abc import Sequence

import numpy as np
from imgui_bundle import imgui
from numpy.typing import ArrayLike, NDArray

from carsim.app.hud.canvas import Canvas, Point
from carsim.app.window.theme import ACCENT, COOL, INK, MUTED, TEXT, faded
from carsim.compiler import Records
from carsim.render.ghosts import GhostCar
from carsim.sim.laps.course import LapCourse

SIZE = (170.0, 130.0)

_PAD = 13.0
_MOST_POINTS = 200


class Minimap:
    """A course that is taller than it is wide is turned on its side."""

    def __init__(self, course: LapCourse) -> None:
        self.course = course
        places = course.stations["position"]
        kept = np.linspace(0, len(places) - 1, min(len(places), _MOST_POINTS)).round().astype(int)
        points = places[kept, 0] - 1j * places[kept, 1]  # on the screen, y is down
        self._turn = 1j if np.ptp(points.imag) > np.ptp(points.real) else 1.0
        points = points * self._turn
        low, high = (complex(end(points.real), end(points.imag)) for end in (np.min, np.max))
        self._middle, span = (low + high) / 2, high - low
        self._scale = 1.0 / max(
            span.real / (SIZE[0] - 2 * _PAD), span.imag / (SIZE[1] - 2 * _PAD), 1e-3
        )
        self._line = self._on_card(places[kept])
        self._drawn: tuple[Point, list[imgui.ImVec2]] | None = None
        self._gates = [self._gate(lap_m) for lap_m in (0.0, *course.gates_m)]

    def draw(self, canvas: Canvas, at: Point, cars: Records, ghosts: Sequence[GhostCar]) -> None:
        canvas.card(at, SIZE, 0.6)
        corner = complex(*at)
        if self._drawn is None or self._drawn[0] != at:
            self._drawn = at, [imgui.ImVec2(*_point(corner + each)) for each in self._line.tolist()]
        canvas.line(self._drawn[1], faded(MUTED, 0.8), 3.0)
        for index, (middle, across) in enumerate(self._gates):
            is_line = index in (0, len(self._gates) - 1)
            ends = [
                _point(corner + middle + way * across * (7 if is_line else 4)) for way in (-1, 1)
            ]
            canvas.line(ends, TEXT if is_line else MUTED, 3.0 if is_line else 1.5)
        dots = self._on_card(cars["position"]).tolist()
        for dot in dots[1:]:
            canvas.disc(_point(corner + dot), 4.5, INK)
            canvas.disc(_point(corner + dot), 3.5, TEXT)
        for ghost in ghosts:
            canvas.disc(_point(corner + self._on_card([ghost.car["position"]])[0]), 3.5, COOL)
        nose = np.exp(-1j * np.radians(cars["yaw_deg"][0])) * self._turn
        for color, size in ((INK, 1.4), (ACCENT, 1.0)):
            shape = (corner + dots[0] + size * nose * each for each in (7, -4 + 5j, -4 - 5j))
            canvas.polygon(map(_point, shape), color)

    def _on_card(self, places: ArrayLike) -> NDArray[np.complex128]:
        """From its corner. What is off the map stays at its edge."""
        x, y = np.asarray(places)[:, :2].T
        points = ((x - 1j * y) * self._turn - self._middle) * self._scale + complex(*SIZE) / 2
        return np.asarray(points.real.clip(6, SIZE[0] - 6) + 1j * points.imag.clip(6, SIZE[1] - 6))

    def _gate(self, lap_m: float) -> tuple[complex, complex]:
        """Its middle, and the direction across the course."""
        x, y, _ = self.course.stations["forward"][self.course.leg_at(lap_m)[0]]
        middle = self._on_card([self.course.point_at(lap_m)])[0]
        return complex(middle), complex(x, -y) * self._turn * 1j


def _point(place: complex) -> Point:
    return float(place.real), float(place.imag)
