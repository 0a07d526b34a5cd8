"""Tire smoke, dust, ice spray and sparks."""

import numpy as np

from carsim.render.gpu import Resources, quad_indices, set_uniform
from carsim.render.interpolation import Cars
from carsim.render.skids import Scuff
from carsim.render.space import Vector, axes
from carsim.render.view import View
from carsim.units import TICK_S

CAPACITY = 400
PUFFS_PER_S = 34.0
SPARKS_PER_S = 360.0
LONGEST_GAP_S = 0.25
DRAG_PER_S = 2.2
SPARK_COLOR = (1.25, 0.9, 0.35, 2.0)
"""Past 1, so that it stays bright as it fades."""
STREAK_S = 0.012
"""A spark is drawn out over its path of twice this long."""
CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))


class Particles:
    """They age with the simulation's ticks, so they hang in a pause and drift in slow motion."""

    def __init__(self, resources: Resources) -> None:
        self._random = np.random.default_rng(0)
        self._start = np.zeros((CAPACITY, 3))
        self._velocity = np.zeros((CAPACITY, 3))
        self._color = np.zeros((CAPACITY, 4))
        self._age_s = np.ones(CAPACITY)
        self._traits = np.ones((CAPACITY, 5))
        """Lifetime, final radius, upward acceleration, length of the streak, a random phase."""
        self._made = 0
        self._tick: int | None = None
        self._program = resources.program("particles")
        self._buffer = resources.buffer(np.zeros((CAPACITY, 4, 15), np.float32))
        self._array = resources.array(
            self._program, self._buffer, "3f 4f 3f 3f 2f",
            "in_centre", "in_color", "in_shape", "in_streak", "in_corner",
            indices=resources.buffer(quad_indices(CAPACITY)),
        )  # fmt: skip

    def clear(self) -> None:
        self._age_s[:] = np.inf

    def track(self, cars: Cars, scuffs: list[Scuff]) -> None:
        tick = int(cars["tick"][0])
        elapsed_s = 0.0 if self._tick is None else (tick - self._tick) * TICK_S
        self._tick = tick
        if elapsed_s < 0:
            self.clear()
            return
        self._age_s += elapsed_s
        elapsed_s = min(elapsed_s, LONGEST_GAP_S)
        wheels, uniform = cars["wheels"], self._random.uniform
        for car, wheel, look, strength in scuffs:
            rate = PUFFS_PER_S * (1.0 if wheel >= 2 else 0.3)
            for _ in range(int(rate * elapsed_s + uniform())):
                normal = wheels["normal"][car, wheel]
                point = wheels["point"][car, wheel] + 0.18 * normal
                color = (*look.spray[:3], look.spray[3] * strength)
                life_s, radius_m, rise = (0.55, 0.5, -3.0) if look.gloss else (1.1, 0.95, 0.9)
                traits = life_s * uniform(0.7, 1.2), radius_m * uniform(0.7, 1.2), rise, 0.0
                self._emit(point, cars["velocity"][car], normal, elapsed_s, color, traits)
        for car in np.flatnonzero((cars["scraping"] != 0) & (cars["speed_mps"] > 4)).tolist():
            frame = axes(cars["orientation"][car])
            lowest = (np.tanh(-6 * frame[:, 2]) * (1.8, 0.8, 0.5) + (0, 0, 0.25)) @ frame
            for _ in range(int(SPARKS_PER_S * elapsed_s + uniform())):
                point = cars["position"][car] + lowest + uniform(-0.5, 0.5, 3) * (1, 1, 0)
                traits = uniform(0.25, 0.6), 0.04, -9.0, STREAK_S
                kick = 0.2 * cars["velocity"][car] + uniform((-6, -6, 0), (6, 6, 5))
                self._emit(point, cars["velocity"][car], kick, elapsed_s, SPARK_COLOR, traits)

    def draw(self, view: View) -> None:
        alive = np.flatnonzero(self._age_s < self._traits[:, 0])
        if not len(alive):
            return
        age_s, (life_s, radius_m, rise, streak_s, phase) = self._age_s[alive], self._traits[alive].T
        coasted_s = (1 - np.exp(-DRAG_PER_S * age_s)) / DRAG_PER_S
        places = self._start[alive] - view.eye + self._velocity[alive] * coasted_s[:, None]
        places[:, 2] += rise * age_s**2 / 2
        rows = np.column_stack([places, self._color[alive], age_s / life_s, radius_m, phase])
        rows = np.hstack([rows, self._velocity[alive] * streak_s[:, None]])
        vertices = np.empty((len(alive), 4, 15), np.float32)
        vertices[..., :13] = rows[np.argsort(-places @ view.forward), None]
        vertices[..., 13:] = CORNERS
        self._buffer.orphan()
        self._buffer.write(vertices)
        set_uniform(self._program, "screen_axes", [view.right, view.up])
        self._array.render(vertices=6 * len(alive))

    def _emit(
        self,
        point: Vector,
        velocity: Vector,
        kick: Vector,
        elapsed_s: float,
        color: tuple[float, ...],
        traits: tuple[float, float, float, float],
    ) -> None:
        """Born at a random moment since the last frame, so that a slow frame leaves no clumps."""
        slot = self._made % CAPACITY
        self._made += 1
        self._age_s[slot] = age_s = elapsed_s * self._random.random()
        self._start[slot] = point - velocity * age_s
        self._velocity[slot] = 0.55 * velocity + kick + self._random.uniform(-0.8, 0.8, 3)
        self._color[slot] = color
        self._traits[slot] = *traits, self._random.uniform(0, 2 * np.pi)
