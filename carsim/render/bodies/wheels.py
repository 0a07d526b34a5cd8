"""The generated wheels, and the axles that hold them."""

from functools import cache

import numpy as np

from carsim.render.bodies.assembly import Assembly, Finish
from carsim.render.bodies.stretch import Stretch
from carsim.render.car_fit import COUPE, CarFit
from carsim.world.gym import Mesh
from carsim.world.meshes import joined, moved, points, sheet, turned
from carsim.world.shapes import box

RADIUS_M, HALF_WIDTH_M, RIM_M = COUPE.wheel_radius_m, COUPE.wheel_width_m / 2, 0.245
"""The size of the wheel that coats.glsl paints."""
LUGS, LUG_M = 14, 0.024


def add_wheels(parts: Assembly, fit: CarFit, rim_m: float = RIM_M, *, lugs: bool = False) -> None:
    """A smaller rim makes a fatter tire."""
    wheel = _wheel()
    out = np.hypot(wheel.vertices[:, 0], wheel.vertices[:, 2])
    factor = np.interp(out, (0, RIM_M, RADIUS_M), (0, rim_m, RADIUS_M - lugs * LUG_M)) / out
    shaped = Mesh(wheel.vertices * points(factor, 1, factor), wheel.normals, wheel.faces)
    for slot, (radius, width) in enumerate(zip(fit.radii, fit.widths, strict=True)):
        stretch = Stretch.evenly(radius / RADIUS_M, width / 2 / HALF_WIDTH_M, radius / RADIUS_M)
        parts.add(Finish.WHEEL, stretch.mesh(shaped), slot, wheel.vertices)
        if lugs:
            parts.add(Finish.RUBBER, stretch.mesh(_lugs()), slot)


def add_axles(parts: Assembly, fit: CarFit, half_width_m: float) -> None:
    """Adds an axle to each wheel that would otherwise float beside a body this wide."""
    for wheel, hub in enumerate(fit.hubs):
        if abs(hub[1]) - fit.widths[wheel] / 2 > 0.85 * half_width_m:
            middle = np.array([hub[0], 0.0, 0.5 * fit.floor_m])
            parts.link(Finish.METAL, wheel, middle, hub, 0.13 * fit.radii[wheel])


@cache
def _wheel() -> Mesh:
    """A surface of revolution about y, with a dished rim on both sides."""
    radius, half = RADIUS_M, HALF_WIDTH_M
    side = np.array([(0.001, half - 0.02, 0, 1), (0.235, half - 0.01, -0.2, 1),
                     (0.26, half + 0.005, 0, 1), (radius - 0.025, half, 0.5, 1),
                     (radius, half - 0.035, 1, 0.2)])  # fmt: skip
    out, y, normal_out, normal_y = np.concatenate([side, side[::-1] * (1, -1, 1, -1)]).T
    around = np.linspace(0, 2 * np.pi, 25)[:, None]
    cos, sin = np.cos(around), np.sin(around)
    return sheet(
        points(out * cos, y, out * sin), points(normal_out * cos, normal_y, normal_out * sin)
    )


@cache
def _lugs() -> Mesh:
    """Two staggered rows of slanted bars, as on a tractor."""
    lugs = []
    for number in range(2 * LUGS):
        side = 1 if number % 2 else -1
        bar = turned(box(0.045, 0.135, 2.4 * LUG_M), (0, 0, 24 * side))
        bar = moved(bar, (0, 0.066 * side, RADIUS_M - 1.3 * LUG_M))
        lugs.append(turned(bar, (0, 180 * number / LUGS, 0)))
    return joined(lugs)
