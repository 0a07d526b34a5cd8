"""Tire smoke, dust, ice spray, grass cuttings, sparks and the puff of a jump."""

from collections.abc import Sequence

import numpy as np

from carsim.render.car_fit import CarFit
from carsim.render.gpu import Resources, quad_indices, set_uniform
from carsim.render.interpolation import Cars
from carsim.render.palette import DRIFT_SPARKS, SurfaceStyle
from carsim.render.skids import Scuff
from carsim.render.space import UP, Matrix, Vector, axes
from carsim.render.view import View
from carsim.units import TICK_S

CAPACITY = 400
MOST_DRAWN = 2 * CAPACITY
"""The limit including the flames."""
PUFFS_PER_S = 34.0
SPARKS_PER_S = 360.0
DRIFT_SPARKS_PER_S = 130.0
HOP_PUFFS, HOP_COLOR = 12, (0.97, 0.96, 0.95, 0.7)
LONGEST_GAP_S = 0.25
DRAG_PER_S = 2.2
SPARK_COLOR = (1.25, 0.9, 0.35, 2.0)
"""Values above 1 keep a spark bright as it fades."""
STREAK_S = 0.012
"""A spark is stretched along the path that it covers in twice this time."""
CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))


class Particles:
    """Particles age by simulation ticks, so they freeze in a pause and slow down in slow motion."""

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
        self._elapsed_s = 0.0
        self._hops = np.zeros(0, np.int64)
        self._program = resources.program("particles")
        self._buffer = resources.buffer(np.zeros((MOST_DRAWN, 4, 15), np.float32))
        self._array = resources.array(
            self._program, self._buffer, "3f 4f 3f 3f 2f",
            "in_centre", "in_color", "in_shape", "in_streak", "in_corner",
            indices=resources.buffer(quad_indices(MOST_DRAWN)),
        )  # fmt: skip

    def clear(self) -> None:
        self._age_s[:] = np.inf

    def track(self, cars: Cars, fits: Sequence[CarFit], scuffs: list[Scuff]) -> None:
        tick, hops = int(cars["tick"][0]), self._hops
        elapsed_s = 0.0 if self._tick is None else (tick - self._tick) * TICK_S
        self._tick, self._hops = tick, cars["hops"].copy()
        if elapsed_s < 0:
            self.clear()
            return
        self._age_s += elapsed_s
        self._elapsed_s = min(elapsed_s, LONGEST_GAP_S)
        for car, wheel, look, strength in scuffs:
            self._spray(cars[car], fits[car], wheel, look, strength)
        for car in np.flatnonzero((cars["scraping"] != 0) & (cars["speed_mps"] > 4)).tolist():
            self._scrape(cars[car], fits[car])
        for car in np.flatnonzero(cars["drift_level"]).tolist():
            self._charge(cars[car], fits[car])
        if len(hops) == len(cars) and elapsed_s <= LONGEST_GAP_S:
            for car in np.flatnonzero(cars["hops"] > hops).tolist():
                self._hop(cars[car], fits[car])

    def draw(self, view: View, others: Sequence[Matrix]) -> None:
        """`others` are extra particles for this frame only, as `flame_rows` gives them."""
        alive = np.flatnonzero(self._age_s < self._traits[:, 0])
        if not len(alive) and not others:
            return
        age_s, (life_s, radius_m, rise, streak_s, phase) = self._age_s[alive], self._traits[alive].T
        coasted_s = (1 - np.exp(-DRAG_PER_S * age_s)) / DRAG_PER_S
        places = self._start[alive] + self._velocity[alive] * coasted_s[:, None]
        places[:, 2] += rise * age_s**2 / 2
        rows = np.column_stack([places, self._color[alive], age_s / life_s, radius_m, phase])
        rows = np.hstack([rows, self._velocity[alive] * streak_s[:, None]])
        rows = np.concatenate([rows, *others])[:MOST_DRAWN]
        rows[:, :3] -= view.eye
        vertices = np.empty((len(rows), 4, 15), np.float32)
        vertices[..., :13] = rows[np.argsort(-rows[:, :3] @ view.forward), None]
        vertices[..., 13:] = CORNERS
        self._buffer.orphan()
        self._buffer.write(vertices)
        set_uniform(self._program, "screen_axes", [view.right, view.up])
        self._array.render(vertices=6 * len(rows))

    def _spray(
        self, car: np.void, fit: CarFit, wheel: int, look: SurfaceStyle, strength: float
    ) -> None:
        uniform, scale = self._random.uniform, float(fit.scale * fit.wheel_scales[wheel]) ** 0.5
        life_s, radius_m, rise, kick_mps, streak_s, often = look.puff
        per_s = often * PUFFS_PER_S * (1.0 if wheel >= 2 else 0.3) / min(scale, 1.0) ** 0.5
        for _ in self._due(per_s):
            normal = car["wheels"]["normal"][wheel]
            point = car["wheels"]["point"][wheel] + 0.18 * scale * normal
            color = (*look.spray[:3], look.spray[3] * strength)
            traits = life_s * uniform(0.7, 1.2), radius_m * uniform(0.7, 1.2), rise, streak_s
            self._emit(point, car["velocity"], kick_mps * normal, scale, color, traits)

    def _scrape(self, car: np.void, fit: CarFit) -> None:
        uniform, frame = self._random.uniform, axes(car["orientation"])
        lowest = (np.tanh(-6 * frame[:, 2]) * (1.8, 0.8, 0.5) + (0, 0, 0.25)) * fit.proportions
        point = car["position"] + (fit.origin + lowest) @ frame
        for _ in self._due(SPARKS_PER_S):
            start = point + uniform(-0.5, 0.5, 3) * (fit.scale, fit.scale, 0)
            traits = uniform(0.25, 0.6), 0.04, -9.0, STREAK_S
            kick = 0.2 * car["velocity"] / fit.scale + uniform((-6, -6, 0), (6, 6, 5))
            self._emit(start, car["velocity"], kick, fit.scale, SPARK_COLOR, traits)

    def _charge(self, car: np.void, fit: CarFit) -> None:
        """Sparks from the rear tires, whose colour shows the drift's level."""
        uniform, frame = self._random.uniform, axes(car["orientation"])
        color = (*DRIFT_SPARKS[min(int(car["drift_level"]), len(DRIFT_SPARKS)) - 1], 2.5)
        for wheel in car["wheels"][2:]:
            for _ in self._due(DRIFT_SPARKS_PER_S * bool(wheel["contact"])):
                # They keep most of the car's speed, and so stay in view around the tire.
                kick = 0.4 * car["velocity"] / fit.scale + uniform((-5, -3, 1), (0, 3, 5)) @ frame
                traits = uniform(0.12, 0.3), 0.085, -9.0, 0.6 * STREAK_S
                self._emit(wheel["point"], car["velocity"], kick, fit.scale, color, traits)

    def _hop(self, car: np.void, fit: CarFit) -> None:
        """A ring of smoke under the car."""
        frame = axes(car["orientation"])
        for angle in np.linspace(0, 2 * np.pi, HOP_PUFFS, endpoint=False):
            outward = np.array([np.cos(angle), np.sin(angle), 0.0])
            point = (
                car["position"]
                + (fit.origin + 0.8 * (outward * fit.half - UP * fit.ride_m)) @ frame
            )
            kick = 3.0 * outward @ frame + 0.3 * car["velocity"] / fit.scale
            self._emit(point, car["velocity"], kick, fit.scale, HOP_COLOR, (0.5, 0.9, 0.0, 0.0))

    def _due(self, per_s: float) -> range:
        return range(int(per_s * self._elapsed_s + self._random.random()))

    def _emit(
        self,
        point: Vector,
        velocity: Vector,
        kick: Vector,
        scale: float,
        color: tuple[float, ...],
        traits: tuple[float, float, float, float],
    ) -> None:
        """Born at a random moment since the last frame, so that a slow frame leaves no clumps.

        `scale` multiplies the kick, the radius and the rise.
        """
        slot, (life_s, radius_m, rise, streak_s) = self._made % CAPACITY, traits
        self._made += 1
        self._age_s[slot] = age_s = self._elapsed_s * self._random.random()
        self._start[slot] = point - velocity * age_s
        self._velocity[slot] = 0.55 * velocity + scale * (kick + self._random.uniform(-0.8, 0.8, 3))
        self._color[slot] = color
        phase = self._random.uniform(0, 2 * np.pi)
        self._traits[slot] = life_s, scale * radius_m, scale * rise, streak_s, phase
