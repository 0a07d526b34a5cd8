"""Smooth bodies and cabins, lofted through sections from tail to nose."""

from dataclasses import dataclass

import numpy as np

from carsim.easing import smoothstep
from carsim.render.bodies.assembly import BodyBuilder, Finish
from carsim.render.bodies.forms import curve
from carsim.world.gym import Mesh
from carsim.world.meshes import Points, points, sheet

Line = tuple[tuple[float, float], ...]
"""Knots (x, value), from tail to nose."""

ARCH_RADIUS, OPEN_ARCH_RADIUS, ARCH_DROP = 0.41 / 0.34, 0.8, 0.11 / 0.34
"""In wheel radii. A wheel that stands beside the body has the smaller arch."""
ROUND_CABIN = ((1, 0), (0.92, 0.4), (0.82, 0.76), (0.75, 0.89), (0.62, 0.96), (0.3, 0.99), (0, 1))
SQUARE_CABIN = ((1, 0), (0.95, 0.4), (0.88, 0.84), (0.84, 0.94), (0.74, 0.98), (0.4, 1), (0, 1))
"""Shares of the width and of the height."""
_FLANK = 5
"""The number of a section's points that lie on the flank."""


@dataclass(frozen=True)
class Profile:
    width: Line
    """The half width, from the centre line."""
    shoulder: Line
    """The height at the sides."""
    deck: Line
    """The height in the middle."""
    floor: Line
    sections: tuple[float, ...] = (0.0, 0.25, 0.55, 0.86)
    """Positions ahead of the middle, mirrored behind it. The arches and the ends add their own."""


def add_shell(body: BodyBuilder, profile: Profile) -> None:
    """The arches are cut at the car's own size, so that they are round and at its wheels."""
    fit, stretch = body.fit, body.stretch
    arches = [_arch(body, wheel) for wheel in (0, 2)]
    grid = _loft(profile, _sections(body, profile, arches))
    # The normals are taken before the arches are cut, so that the flanks stay smooth.
    normals, grid = stretch.normals(grid, _normals(grid)), stretch.to_car(grid)
    highest = fit.floor_m + 0.7 * (fit.roof_m - fit.floor_m)
    for wheel, (x, z, radius) in zip((0, 2), arches, strict=True):
        section = grid[np.abs(grid[:, 0, 0] - x).argmin()].copy()
        within = radius**2 - (grid[..., 0] - x) ** 2
        lip = np.where(within > 1e-5 * radius**2, z + np.sqrt(np.abs(within)), -np.inf)
        lip = np.minimum(lip, highest)
        grid[:, :_FLANK, 2] = np.maximum(grid[..., 2], lip)[:, :_FLANK]
        bulge = slice(_FLANK, _FLANK + 2)  # over a wheel that is taller than the fender
        grid[:, bulge, 2] = np.maximum(grid[..., 2], lip + 0.05 * radius)[:, bulge]
        inner = min(0.66 * fit.size.width_m / 2, fit.mounts[wheel, 1] - 0.77 * fit.widths[wheel])
        around = np.linspace(-0.3, np.pi + 0.3, 12)[:, None]
        cos, sin = np.cos(around), np.sin(around)
        rise = np.clip(z + 1.012 * radius * sin, section[0, 2], highest)
        along = np.clip(x + 1.012 * radius * cos, grid[3, 0, 0], grid[-4, 0, 0])
        liner = points(along, (max(inner, 0), 0.95 * section[0, 1]), rise)
        body.fitted_pair(Finish.TRIM, sheet(liner, points(-cos, 0, -sin)))
    body.fitted_pair(Finish.BODY, sheet(grid, normals))


def cabin(roof: Line, width: Line, base_m: float, shares: Line = ROUND_CABIN) -> Mesh:
    """The left half."""
    x = np.linspace(roof[0][0], roof[-1][0], 24)
    top, side = curve(x, roof), curve(x, width)
    grid = np.stack([points(x, side * y, base_m + (top - base_m) * z) for y, z in shares], axis=1)
    return sheet(grid, _normals(grid))


def _arch(body: BodyBuilder, wheel: int) -> tuple[float, float, float]:
    """Its centre's x and z, and its radius."""
    fit = body.fit
    (x, y, z), radius = fit.mounts[wheel], fit.radii[wheel]
    beside = smoothstep((2 * y - fit.widths[wheel]) / fit.size.width_m, 0.76, 0.87)
    share = ARCH_RADIUS + beside * (OPEN_ARCH_RADIUS - ARCH_RADIUS)
    return x, z - ARCH_DROP * radius, share * radius


def _sections(
    body: BodyBuilder, profile: Profile, arches: list[tuple[float, float, float]]
) -> Points:
    end = profile.width[-1][0]
    ahead = np.concatenate([profile.sections, end - np.array([0.3, 0.2, 0.11, 0.05, 0.015])])
    around = np.cos(np.linspace(0, np.pi, 13))
    cuts = np.concatenate([x + radius * around for x, _, radius in arches])
    cuts = np.clip(body.stretch.to_design(points(cuts, 0, 0))[:, 0], -ahead[-1], ahead[-1])
    return np.unique(np.concatenate([-ahead, ahead, cuts]).round(9))


def _loft(profile: Profile, x: Points) -> Points:
    width, shoulder = curve(x, profile.width), curve(x, profile.shoulder)
    deck, floor = curve(x, profile.deck), curve(x, profile.floor)
    side = shoulder - floor
    outline = [
        (width - 0.05, floor),
        (width - 0.03, floor + 0.25 * side),
        (width, floor + 0.6 * side),
        (width - 0.005, floor + 0.78 * side),
        (width - 0.04, floor + 0.91 * side),
        (width - 0.11, shoulder - 0.01),
        (width * 0.78, shoulder),
        (width * 0.62, (shoulder + deck) / 2),
        (width * 0.45, deck - 0.01),
        (width * 0.2, deck),
        (width * 0, deck),
    ]
    grid = np.stack([points(x, y, z) for y, z in outline], axis=1)
    return np.concatenate([_cap(grid[0], -1)[::-1], grid, _cap(grid[-1], 1)])


def _cap(section: Points, sign: int) -> Points:
    """Sections that shrink to close one end."""
    middle = np.array([section[0, 0], 0, section[0, 2]])
    rings = ((0.96, 0.018), (0.88, 0.026), (0.001, 0.03))
    return np.array([middle + (section - middle) * s + (sign * out, 0, 0) for s, out in rings])


def _normals(grid: Points) -> Points:
    """Outward, for sections that run along +x and points that run up and over to the middle."""
    normals = np.cross(np.gradient(grid, axis=1), np.gradient(grid, axis=0))
    normals[:, -1, 1] = 0
    return normals
