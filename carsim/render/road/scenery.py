"""Where trees, rocks and posts stand. None of it is solid, so what is big stays off the verge."""

import numpy as np
from numpy.typing import NDArray

from carsim.render.road.land import ROWS, Land
from carsim.render.road.models import copies
from carsim.render.road.seasons import SNOW, colors_of
from carsim.world.meshes import Points
from carsim.world.road.plan import VERGE_M

CLEAR_M = VERGE_M + 5.0
"""No trunk is nearer to the road's edge, which leaves room for the widest crown."""
SIMPLE_BEYOND_M = 55.0
"""Trees this far from the road have fewer faces."""
POST_EVERY = 5
"""Stations."""

_POST_TOPS = (1.0, 0.25, 0.12)
_STONE = np.array([0.58, 0.55, 0.54])


class Scenery:
    """Seeded by the road and the chunk alone, so it is the same whenever it is loaded."""

    def __init__(self, land: Land) -> None:
        self._land = land
        self._random = np.random.default_rng([land.seed % 2**64, land.number % 2**64])
        self._colors = colors_of(land)
        self._snow = land.nearness("ice")

    def trees(self) -> NDArray[np.float32]:
        return np.vstack([self._trees(44, CLEAR_M, 60.0), self._trees(70, 60.0, 290.0)])

    def small_things(self) -> NDArray[np.float32]:
        random, land = self._random, self._land
        rows = np.repeat(np.arange(2.0, ROWS - 1, POST_EVERY), 2)
        posts = land.beside(rows, np.resize([-1.9, 1.9], len(rows)))
        found = [copies("post", posts, 1.0, _POST_TOPS)]

        rows, places = self._scattered(8 + round(26 * land.nearness("bumpy").mean()), 11.5, 30.0)
        stone = self._snowed(_STONE * random.uniform(0.8, 1.15, (len(rows), 1)), rows, 0.5)
        found.append(copies("rock", places, random.uniform(0.6, 2.0, len(rows)), stone))

        rows, places = self._scattered(14, 11.0, 24.0)
        leaves = self._snowed(self._mixed(rows, 0, 2), rows, 0.8)
        found.append(copies("bush", places, random.uniform(0.6, 1.3, len(rows)), leaves))

        rows, places = self._scattered(90, 1.8, VERGE_M)
        blades = self._snowed(self._mixed(rows, 0, 1) * 1.1, rows, 0.9)
        found.append(copies("tuft", places, random.uniform(0.6, 1.2, len(rows)), blades))
        return np.vstack(found)

    def _trees(self, count: int, from_m: float, to_m: float) -> NDArray[np.float32]:
        random = self._random
        rows, places = self._scattered(count, from_m, to_m)
        x, y, _ = (places + self._land.origin).T
        phase = self._land.seed % 97
        woods = np.sin(x / 47 + phase + 2 * np.sin(y / 71)) + np.sin(y / 39 + 2 * np.sin(x / 113))
        kept = woods + random.uniform(-0.8, 0.8, len(rows)) > -0.45
        conifer = np.sin(x / 170 + y / 130 + phase) + 2 * self._snow[rows] > random.normal(
            size=len(x)
        )
        far = self._gaps_m(places) > SIMPLE_BEYOND_M
        sizes = np.where(far, 1.35, 1.0) * random.uniform(0.7, 1.35, len(rows))
        needles = self._colors[rows, 4] * random.uniform(0.85, 1.3, (len(rows), 1))
        colors = np.where(conifer[:, None], needles, self._mixed(rows, 2, 3))
        colors = self._snowed(colors, rows, np.where(far, 0.0, 0.6)[:, None])
        return np.vstack(
            [
                copies(kind + name, places[which], sizes[which], colors[which])
                for kind, placed in (("", kept & ~far), ("far ", kept & far))
                for name, which in (("pine", placed & conifer), ("oak", placed & ~conifer))
            ]
        )

    def _scattered(self, count: int, from_m: float, to_m: float) -> tuple[NDArray[np.intp], Points]:
        """Rows and places, from `from_m` to `to_m` off either edge. Some may be left out."""
        random, land = self._random, self._land
        rows = random.uniform(0, ROWS - 1, count)
        out_m = from_m + (to_m - from_m) * random.random(count) ** 1.4
        places = land.beside(rows, out_m * random.choice([-1, 1], count))
        if from_m < VERGE_M:
            return rows.astype(np.intp), places
        clear = self._gaps_m(places) >= min(from_m, CLEAR_M)
        return rows[clear].astype(np.intp), places[clear]

    def _gaps_m(self, places: Points) -> Points:
        """To the road's nearest edge. Terrain runs out along y, and so may the road."""
        around = self._land.around
        centres = around["position"] - self._land.origin
        gaps = np.hypot(*(places[:, None, axis] - centres[:, axis] for axis in (0, 1)))
        return np.asarray((gaps - around["width_m"] / 2).min(axis=1))

    def _mixed(self, rows: NDArray[np.intp], first: int, second: int) -> Points:
        """Between two of the season's colours."""
        one, other = self._colors[rows, first], self._colors[rows, second]
        return np.asarray(one + (other - one) * self._random.random((len(rows), 1)))

    def _snowed(self, colors: Points, rows: NDArray[np.intp], depth: float | Points) -> Points:
        return np.asarray(colors + (SNOW - colors) * (depth * self._snow[rows, None]))
