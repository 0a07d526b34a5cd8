"""The debug overlay: suspension rays, forces, velocity and each wheel's grip."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from carsim.car.tune import Tune
from carsim.render.car_fit import fit_of
from carsim.render.gpu import Resources, quad_indices
from carsim.render.interpolation import Cars
from carsim.render.space import Vector, axes, cross, length, unit
from carsim.render.view import View
from carsim.sim.tunes import TuneSet
from carsim.units import GRAVITY
from carsim.world.surfaces import Color

LEGEND: dict[str, Color] = {
    "gripping": (0.2, 1.0, 0.3),
    "sliding": (1.0, 0.55, 0.0),
    "bottomed out": (1.0, 0.1, 0.9),
    "in the air": (0.7, 0.7, 0.7),
    "suspension force": (0.2, 0.6, 1.0),
    "tire force": (1.0, 1.0, 0.1),
    "velocity": (0.3, 1.0, 1.0),
}
"""What each colour means. The first four colour a wheel's ray and the ring at its contact."""

MAX_CARS = 4
MAX_LINES = 100 * MAX_CARS
HALF_WIDTH_RAD = 0.0028
ARROW_M_PER_WEIGHT = 4.0
ARROW_M_PER_MPS = 0.12
LONGEST_ARROW_M = 5.0

Line = tuple[Vector, Vector, Color]


class Overlay:
    def __init__(self, resources: Resources) -> None:
        self._buffer = resources.buffer(np.zeros((MAX_LINES, 4, 6), np.float32))
        self._array = resources.array(
            resources.program("overlay"), self._buffer, "3f 3f", "in_position", "in_color",
            indices=resources.buffer(quad_indices(MAX_LINES)),
        )  # fmt: skip

    def draw(self, cars: Cars, tunes: TuneSet, view: View) -> None:
        """Lines are ribbons that face the eye, since core OpenGL has no wide lines."""
        shown = enumerate(cars[:MAX_CARS])
        lines = np.array([line for n, car in shown for line in _lines(car, tunes.of(n), view)])
        ends = lines[:, :2] - view.eye
        across = np.cross(ends[:, 0], ends[:, 1])
        across *= HALF_WIDTH_RAD / (np.linalg.norm(across, axis=1, keepdims=True) + 1e-12)
        corners = ends[:, (0, 0, 1, 1)]
        widths = np.linalg.norm(corners, axis=2) * (-1, 1, 1, -1)
        vertices = np.empty((len(lines), 4, 6), np.float32)
        vertices[..., :3] = corners + across[:, None] * widths[..., None]
        vertices[..., 3:] = lines[:, 2:]
        self._buffer.orphan()
        self._buffer.write(vertices)
        self._array.render(vertices=6 * len(lines))


def _lines(car: np.void, tune: Tune, view: View) -> Iterator[Line]:
    frame, fit = axes(car["orientation"]), fit_of(tune)
    around = np.linspace(0, 2 * np.pi, 13)[:, None]
    ring = 0.88 * fit.radii[0] * (np.cos(around) * frame[0] + np.sin(around) * frame[1])
    m_per_n = ARROW_M_PER_WEIGHT / (tune.number("body.mass_kg") * GRAVITY)
    for mount, wheel in zip(
        car["position"] + (fit.origin + fit.mounts) @ frame, car["wheels"], strict=True
    ):
        point, color = wheel["point"], LEGEND[_state(wheel)]
        if wheel["contact"]:
            load = wheel["normal"] * wheel["load_n"]
            yield from _arrow(point, load * m_per_n, "suspension force", view, fit.scale)
            yield from _arrow(point, wheel["tire_force_n"] * m_per_n, "tire force", view, fit.scale)
        yield mount, point, color
        yield from ((start, end, color) for start, end in pairwise(point + ring))
    yield from _arrow(
        car["position"], car["velocity"] * ARROW_M_PER_MPS, "velocity", view, fit.scale
    )


def _state(wheel: np.void) -> str:
    if not wheel["contact"]:
        return "in the air"
    if wheel["bottomed"]:
        return "bottomed out"
    return "sliding" if wheel["sliding"] else "gripping"


def _arrow(start: Vector, span: Vector, meaning: str, view: View, scale: float) -> Iterator[Line]:
    size_m = scale * min(length(span), LONGEST_ARROW_M)
    if size_m > 0.03 * scale:
        along, head_m = unit(span), min(0.16 * scale, size_m / 2)
        tip, barb = start + along * size_m, unit(cross(along, view.forward)) / 2
        for tail in (start, tip - (along + barb) * head_m, tip - (along - barb) * head_m):
            yield tail, tip, LEGEND[meaning]
