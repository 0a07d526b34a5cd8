"""Each kind of piece as a mesh in its own frame: entered along +x, with the ground at z = 0."""

import math

import numpy as np

from carsim.world.gym import Mesh
from carsim.world.meshes import (
    Points,
    cos_sin,
    joined,
    mirrored,
    moved,
    points,
    polygons,
    sheet,
    turned,
)

FACET_DEG = 2.0
LOOP_GAP_M = 1.0
"""Between a loop's entry lane and its exit lane."""
LOOP_THICKNESS_M = 0.4
BANK_FILLET_SHARE = 0.25
"""The inner share of a bank's width, over which it curves up from level."""
BANK_EASE_SHARE = 0.3
"""The share of a bank's length, at each end, over which it rises from the ground."""
UP = np.array([0.0, 0.0, 1.0])


def plane(length_m: float, width_m: float) -> Mesh:
    x, y = length_m / 2, width_m / 2
    return polygons([(-x, -y, 0), (x, -y, 0), (x, y, 0), (-x, y, 0)])


def box(length_m: float, width_m: float, height_m: float) -> Mesh:
    x, z = length_m / 2, height_m / 2
    outline = points([x, x, -x, -x], 0, [-z, z, z, -z])
    return _prism(outline, width_m, walls=[(0, 1), (1, 2), (2, 3), (3, 0)])


def ramp(length_m: float, width_m: float, height_m: float, deck_m: float) -> Mesh:
    back = length_m + deck_m
    outline = points([back, back, length_m, 0], 0, [0, height_m, height_m, 0])
    return _prism(outline, width_m, walls=[(0, 1), (1, 2), (2, 3)])


def quarterpipe(radius_m: float, width_m: float, angle_deg: float, deck_m: float) -> Mesh:
    cos, sin = _arc(angle_deg)
    curve = points(radius_m * sin, 0, radius_m * (1 - cos))
    back, top = curve[-1, 0] + deck_m, curve[-1, 2]
    outline = np.concatenate([points(back, 0, [0, top]), curve[::-1]])
    edges = points(0, [-width_m / 2, width_m / 2], 0)
    face = sheet(curve[:, None] + edges, points(-sin, 0, cos)[:, None])
    return joined([face, _prism(outline, width_m, walls=[(0, 1), (1, 2)])])


def halfpipe(
    radius_m: float, width_m: float, angle_deg: float, deck_m: float, floor_m: float
) -> Mesh:
    wall = moved(quarterpipe(radius_m, width_m, angle_deg, deck_m), (floor_m / 2, 0, 0))
    return joined([plane(floor_m, width_m), wall, turned(wall, (0, 0, 180))])


def loop(radius_m: float, width_m: float) -> Mesh:
    """A helix that comes out to the left of its entry.

    A helix is a straight line on its cylinder. With the cylinder's axis skewed by the helix's
    angle, a car that enters along +x stays in the middle without steering, and leaves along +x.
    """
    skew = math.asin((width_m + LOOP_GAP_M) / (math.tau * radius_m))
    cos, sin = _arc(360)
    inward = points(-sin, 0, cos)[:, None]
    middle = np.linspace(0, (width_m + LOOP_GAP_M) / math.cos(skew), len(cos))
    half = width_m / 2 / math.cos(skew)
    inner = points(0, middle[:, None] + (-half, half), radius_m) - radius_m * inward
    outer = inner - LOOP_THICKNESS_M * inward
    parts = [sheet(inner, inward), sheet(outer, -inward)]
    for edge, side in ((0, -1), (1, 1)):
        rim = np.stack([inner[:, edge], outer[:, edge]], axis=1)
        facing = points(-math.sin(skew) * cos, math.cos(skew), -math.sin(skew) * sin)
        parts.append(sheet(rim, side * facing[:, None]))
    return turned(joined(parts), (0, 0, -math.degrees(skew)))


def bank(radius_m: float, width_m: float, angle_deg: float, arc_deg: float) -> Mesh:
    """A left-hand curve that meets the ground without a kink at both ends and on the inside."""
    cos, sin = (part[:, None] for part in _arc(arc_deg, at_least=30))
    along = np.linspace(0, 1, len(cos))[:, None]
    eased = np.minimum(np.minimum(along, 1 - along) / BANK_EASE_SHARE, 1)
    rise = eased**2 * (3 - 2 * eased)
    rise_per_rad = 6 * eased * (1 - eased) * np.sign(0.5 - along)
    rise_per_rad /= BANK_EASE_SHARE * math.radians(arc_deg)

    fillet_m = BANK_FILLET_SHARE * width_m
    out_m = np.concatenate([np.linspace(0, fillet_m, 5), np.linspace(fillet_m, width_m, 7)[1:]])
    curved_m = np.minimum(out_m, fillet_m)
    slope = math.tan(math.radians(angle_deg)) * curved_m / fillet_m
    height = slope * (out_m - curved_m / 2)

    radii = radius_m - width_m / 2 + out_m
    grid = points(radii * sin, radius_m - radii * cos, rise * height)
    outward, forward = points(sin, -cos, 0), points(cos, sin, 0)
    uphill = (rise * slope)[..., None] * outward
    uphill += (rise_per_rad * height / radii)[..., None] * forward
    back = np.stack([grid[:, -1], grid[:, -1] * (1, 1, 0)], axis=1)
    return joined([sheet(grid, UP - uphill), sheet(back, outward)])


def hill(length_m: float, width_m: float, height_m: float) -> Mesh:
    """An oval mound with the profile of a cosine, level at its top and at its foot."""
    cos, sin = _arc(360, facet_deg=7.5)
    out = np.linspace(0, 1, 25)[:, None]
    x, y = length_m / 2, width_m / 2
    grid = points(x * out * cos, y * out * sin, height_m * (1 + np.cos(np.pi * out)) / 2)
    fall = height_m * np.pi / 2 * np.sin(np.pi * out)
    return sheet(grid, points(fall * cos / x, fall * sin / y, 1))


def ring(radius_m: float, width_m: float) -> Mesh:
    cos, sin = _arc(360, facet_deg=2 * FACET_DEG)
    radii = np.array([[radius_m - width_m / 2], [radius_m + width_m / 2]])
    return sheet(points(radii * cos, radii * sin, 0), UP)


def cone(radius_m: float, height_m: float) -> Mesh:
    cos, sin = _arc(360, facet_deg=30)
    grid = np.stack([points(radius_m * cos, radius_m * sin, 0), points(0 * cos, 0, height_m)])
    return sheet(grid, points(height_m * cos, height_m * sin, radius_m))


def handed(mesh: Mesh, turn: str) -> Mesh:
    """A left-handed shape, as it is or turning "right"."""
    return mirrored(mesh) if turn == "right" else mesh


def _arc(
    angle_deg: float, facet_deg: float = FACET_DEG, at_least: int = 8
) -> tuple[Points, Points]:
    """Cosines and sines of even steps from 0 to the angle."""
    angles = np.linspace(0, angle_deg, max(math.ceil(angle_deg / facet_deg), at_least) + 1)
    cos, sin = np.cos(np.radians(angles)), np.sin(np.radians(angles))
    cos[-1], sin[-1] = cos_sin(angle_deg)
    return cos, sin


def _prism(outline: Points, width_m: float, walls: list[tuple[int, int]]) -> Mesh:
    """An outline in x and z as both sides of a solid, with a wall across some of its edges."""
    half = points(0, width_m / 2, 0)
    right, left = outline - half, outline + half
    across = ([right[a], left[a], left[b], right[b]] for a, b in walls)
    return polygons(*across, right, np.concatenate([left[:1], left[:0:-1]]))
