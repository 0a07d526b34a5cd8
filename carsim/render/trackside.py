"""A camera that stands beside the car's path, and pans and zooms as the car goes by.

Lengths are for the coupé, and are multiplied by the car's scale.
"""

import math
from itertools import product

import numpy as np

from carsim.render.space import UP, Matrix, Vector, cross, flattened, length, unit
from carsim.render.surroundings import Ray
from carsim.render.view import View

STANDS_M = ((8.0, 2.0), (8.0, 4.5), (5.0, 7.0), (1.5, 3.0))
"""How far aside and above the car's way it may stand, best first."""
ABOVE_GROUND_M = 1.2
FRAMED_M = 7.5
"""The height of the view at the car's distance."""
FOV_RANGE_DEG = (5.0, 55.0)


def choose_stand(path: Matrix, nose: Vector, side: int, ray: Ray, scale: float) -> Vector:
    """The place near the middle of a path that sees most of it. It prefers `side`: 1 is left."""
    middle = path[len(path) // 2]
    ahead = unit(flattened(path[-1] - path[0] + nose, UP), np.array([1.0, 0.0, 0.0]))
    beside = middle + 3.0 * scale * ahead
    stands = [
        _above_ground(
            beside + (cross(UP, ahead) * way * aside_m + UP * above_m) * scale, ray, scale
        )
        for (aside_m, above_m), way in product(STANDS_M, (side, -side))
    ]
    return max(stands, key=lambda eye: sum(_sees(eye, point, ray) for point in path))


def trackside_view(eye: Vector, car: np.void, scale: float) -> View:
    aim = car["position"] + 0.3 * scale * UP
    fov_deg = math.degrees(2 * math.atan2(FRAMED_M * scale / 2, length(aim - eye)))
    narrowest, widest = FOV_RANGE_DEG
    return View.looking(eye, aim, UP, min(max(fov_deg, narrowest * min(scale, 1)), widest), scale)


def _above_ground(eye: Vector, ray: Ray, scale: float) -> Vector:
    reach_m = 2 * ABOVE_GROUND_M * scale
    hit = ray(tuple((eye + UP * reach_m / 2).tolist()), (0.0, 0.0, -1.0), reach_m)
    return eye if hit is None else eye + UP * (reach_m - hit.distance_m)


def _sees(eye: Vector, point: Vector, ray: Ray) -> bool:
    """Cast from the car, since a ray from inside a hill might meet nothing on its way out."""
    way = eye - point
    return ray(tuple(point.tolist()), tuple(unit(way).tolist()), length(way)) is None
