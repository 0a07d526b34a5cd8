"""Guesses a level's spawn: in the middle of the road, and facing along it."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from carsim.world.gym import Mesh, Spawn
from carsim.world.level.road_map import MIN_UPRIGHT, RoadMap, road_map
from carsim.world.meshes import Points, doubled_areas

REACH_M, CELL_M = 70.0, 0.35
CLEAR_M = 1.05
"""Half of a car's width."""
RUN_M = 50.0
"""The length of straight road that is looked for. More gives no advantage."""
SHORT_M = 25.0
MARKED_M = 6.0
"""How far from a marker the spawn may move, to find room."""
PLACES, HEADINGS = 120, 36
SAMPLED_FACES = 4000


def guessed_spawn(
    roads: Sequence[Mesh], others: Sequence[Mesh], hint: Points | None
) -> Spawn | None:
    """Guesses a spawn, near `hint` if there is one. None if no part of the road is level enough."""
    triangles, areas = _level_faces(roads)
    if not len(triangles):
        return None
    middle = _middle(triangles, areas, hint)
    plan = road_map(roads, others, middle, REACH_M, CELL_M)
    road = ~np.isnan(plan.heights)
    if not (free := _shrunk(road, round(CLEAR_M / CELL_M))).any():
        return Spawn("start", _rounded(middle))
    place, yaw = _best_run(plan, free, middle[:2] if hint is None else hint[:2], hint is not None)
    place, yaw = _centred(plan, road, free, place, yaw)
    row, column = np.rint((place - plan.corner) / plan.cell_m).astype(int)
    yaw_deg = 180 - (180 - round(math.degrees(_along_edges(triangles, place, yaw)), 1)) % 360
    return Spawn(
        "start", _rounded(np.append(place, plan.heights[row, column])), round(yaw_deg, 1) + 0.0
    )


def _level_faces(roads: Sequence[Mesh]) -> tuple[Points, Points]:
    """A sample of the triangles that a car can stand on, with their areas."""
    stride = 1 + sum(len(mesh.faces) for mesh in roads) // SAMPLED_FACES
    # Keep all faces of a small mesh. One large triangle may be the whole ground.
    chosen = [m.vertices[m.faces[:: stride if len(m.faces) > 100 else 1]] for m in roads]
    triangles = np.concatenate([np.empty((0, 3, 3)), *chosen])
    across = doubled_areas(triangles)
    upward = across[:, 2] / np.linalg.norm(across, axis=1)
    level = upward > MIN_UPRIGHT if (upward > MIN_UPRIGHT).any() else upward < -MIN_UPRIGHT
    return triangles[level], np.abs(across[level, 2]) * np.abs(upward[level]) ** 50


def _middle(triangles: Points, areas: Points, hint: Points | None) -> Points:
    """A point of the road near the hint, or else near the middle of its main floor."""
    centres = triangles.mean(axis=1)
    if hint is None:
        order = np.argsort(centres[:, 2])
        median = order[np.searchsorted(np.cumsum(areas[order]), areas.sum() / 2)]
        hint = np.append(areas @ centres[:, :2] / areas.sum(), centres[median, 2])
    # The nearest point of each triangle, roughly.
    shares = np.array([(i, j, 8 - i - j) for i in range(9) for j in range(9 - i)]) / 8
    nearest = np.argsort(np.linalg.norm(centres - hint, axis=1) - np.ptp(triangles, axis=1).max(1))
    points = (shares @ triangles[nearest[:200]]).reshape(-1, 3)
    return np.asarray(points[np.linalg.norm((points - hint) * (1, 1, 10), axis=1).argmin()])


def _shrunk(cells: NDArray[np.bool_], times: int) -> NDArray[np.bool_]:
    for _ in range(times):
        for axis in (0, 1):
            cells = cells & np.roll(cells, 1, axis) & np.roll(cells, -1, axis)
    return cells


def _runs(
    plan: RoadMap, cells: NDArray[np.bool_], places: Points, yaws: Points, step_m: float
) -> Points:
    """The length of the run of true cells from each place in each direction: (places, yaws)."""
    steps = np.arange(1, RUN_M / step_m + 1)[:, None] * step_m
    ways = np.column_stack([np.cos(yaws), np.sin(yaws)])
    on = plan.at(places[:, None, None] + ways[:, None] * steps, cells)
    return np.asarray(np.where(on.all(axis=2), RUN_M, on.argmin(axis=2) * step_m))


def _best_run(
    plan: RoadMap, free: NDArray[np.bool_], wanted: Points, is_marked: bool
) -> tuple[Points, float]:
    """The place and direction with the most clear road ahead, and some to the sides and behind."""
    cells = np.argwhere(free)
    away = np.linalg.norm(plan.corner + cells * plan.cell_m - wanted, axis=1)
    near = np.flatnonzero(away <= away.min() + (MARKED_M if is_marked else REACH_M))
    chosen = np.append(away.argmin(), np.random.default_rng(0).choice(near, PLACES))
    places = plan.corner + cells[chosen] * plan.cell_m
    yaws = np.arange(HEADINGS) * math.tau / HEADINGS
    ahead = _runs(plan, free, places, yaws, 1.0)
    left, behind, right = (np.roll(ahead, -n * HEADINGS // 4, axis=1) for n in (1, 2, 3))
    rows, columns = cells[chosen].T
    rises = (plan.heights[rows + 2 * i, columns + 2 * j] for i, j in ((1, 0), (0, 1)))
    slope = np.hypot(*(rise - plan.heights[rows, columns] for rise in rises)) / (2 * plan.cell_m)
    score = ahead + 4 * np.minimum(behind, 3) + 0.1 * behind + np.minimum(left, right).clip(0, 3)
    # On a short piece of road, such as one tile, the diagonal is the longest run by far.
    score -= (0.5 if ahead.max() > SHORT_M else 2.0) * (
        left + right - (left + right).min(axis=1, keepdims=True)
    )
    score -= (150 * slope + (3 if is_marked else 0.05) * away[chosen])[:, None]
    place, heading = np.unravel_index(score.argmax(), score.shape)
    return places[place], float(yaws[heading])


def _centred(
    plan: RoadMap, road: NDArray[np.bool_], free: NDArray[np.bool_], place: Points, yaw: float
) -> tuple[Points, float]:
    """Centres the place and aligns it with the road.

    The longest run may cross the road diagonally. A line through two points of its middle doesn't.
    """
    for _ in range(3):
        way = np.array([math.cos(yaw), math.sin(yaw)])
        run_m = _runs(plan, free, place[None], np.array([yaw]), plan.cell_m)[0, 0]
        pair = np.array([place, place + way * min(0.6 * run_m, 15)])
        sides = _runs(plan, road, pair, yaw + np.array([0.5, -0.5]) * math.pi, plan.cell_m / 2)
        widths = sides.sum(axis=1)
        if run_m < 2 or sides.max() >= RUN_M or widths.max() > 1.3 * widths.min():
            break  # A square or a junction has no middle.
        pair += (sides[:, :1] - sides[:, 1:]) / 2 * (-way[1], way[0])
        if not plan.at(pair, free).all():
            break
        place, yaw = pair[0], math.atan2(*(pair[1] - pair[0])[::-1])
    return place, yaw


def _along_edges(triangles: Points, place: Points, yaw: float) -> float:
    """Snaps `yaw` to a nearby edge with almost that direction.

    Edges are more exact than the map.
    """
    edges = (np.roll(triangles, 1, axis=1) - triangles)[..., :2].reshape(-1, 2)
    lengths = np.linalg.norm(edges, axis=1)
    near = np.linalg.norm(triangles[..., :2].reshape(-1, 2) - place, axis=1) < lengths + 12
    turns = (np.arctan2(edges[:, 1], edges[:, 0]) - yaw + math.pi / 2) % math.pi - math.pi / 2
    chosen = near & (np.abs(turns) < math.radians(2.5))
    return yaw + float(turns[chosen][np.abs(turns[chosen]).argmin()]) if chosen.any() else yaw


def _rounded(point: Points) -> tuple[float, float, float]:
    x, y, z = (round(float(part), 2) + 0.0 for part in point)
    return x, y, z
