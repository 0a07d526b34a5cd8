"""Each kind of piece as a mesh in its own frame: entered along +x, with the ground at z = 0.

The driving face comes last, because a wheel on an edge uses the later of the two faces.
"""

import math
from collections.abc import Callable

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
"""The most that a curved driving surface turns from one vertex to the next."""
LOOP_GAP_M = 1.0
"""Between a loop's entry lane and its exit lane."""
LOOP_THICKNESS_M = 0.4
LOOP_EASE_SHARE = 0.2
"""The share of a loop, at each end, over which its dish flattens to meet the ground."""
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


def ramp(
    length_m: float,
    width_m: float,
    height_m: float,
    deck_m: float,
    back_m: float,
    foot_radius_m: float,
) -> Mesh:
    """A slope up from the origin, a level deck, and a slope down. With `back_m` 0, a wall."""
    rear_m = length_m + deck_m
    front, front_normals = _slope(length_m, height_m, foot_radius_m)
    back, back_normals = _slope(back_m, height_m, foot_radius_m if back_m else 0)
    back = back * (-1, 1, 1) + (rear_m + back_m, 0, 0)
    outline = np.concatenate([[(length_m, 0, 0)], back, front[::-1]])
    return joined(
        [
            _strip(back, back_normals * (-1, 1, 1), width_m),
            _prism(outline, width_m, walls=[(len(back), len(back) + 1)]),
            _strip(front, front_normals, width_m),
        ]
    )


def quarterpipe(radius_m: float, width_m: float, angle_deg: float, deck_m: float) -> Mesh:
    cos, sin = _arc(angle_deg)
    curve = points(radius_m * sin, 0, radius_m * (1 - cos))
    back, top = curve[-1, 0] + deck_m, curve[-1, 2]
    outline = np.concatenate([points(back, 0, [0, top]), curve[::-1]])
    face = _strip(curve, points(-sin, 0, cos), width_m)
    return joined([_prism(outline, width_m, walls=[(0, 1), (1, 2)]), face])


def halfpipe(
    radius_m: float, width_m: float, angle_deg: float, deck_m: float, floor_m: float
) -> Mesh:
    wall = moved(quarterpipe(radius_m, width_m, angle_deg, deck_m), (floor_m / 2, 0, 0))
    return joined([plane(floor_m, width_m), wall, turned(wall, (0, 0, 180))])


def loop(radius_m: float, width_m: float, dish_deg: float) -> Mesh:
    """A helix whose exit is to the left of its entry.

    A helix is a straight line on its cylinder. The cylinder's axis is skewed so that the helix
    starts and ends along +x. The twist still steers a car gently off line, so the road's edges are
    raised (dished) to steer it back.
    """
    skew = math.asin((width_m + LOOP_GAP_M) / (math.tau * radius_m))
    lead_m, half_m = (width_m + LOOP_GAP_M) / math.cos(skew), width_m / 2 / math.cos(skew)
    edge_slope = math.tan(math.radians(dish_deg))

    def surface(along: Points, across: Points) -> tuple[Points, Points]:
        cos, sin = np.cos(math.tau * (along % 1)), np.sin(math.tau * (along % 1))
        inward, side_m = points(-sin, 0, cos), half_m * (2 * across - 1)
        dished, dished_rate = _eased(along, LOOP_EASE_SHARE)
        slope = edge_slope * side_m / half_m
        lift_m = slope * side_m / 2
        radii = radius_m - dished * lift_m
        rise = (dished_rate * lift_m - dished * slope * lead_m) / (math.tau * radii)
        grid = points(0, lead_m * along + side_m, radius_m) - radii[..., None] * inward
        return grid, inward - points(rise * cos, dished * slope, rise * sin)

    inner, normals = _fine_grid(surface, rows=math.ceil(360 / FACET_DEG), columns=4)
    along = np.linspace(0, math.tau, len(inner))[:, None]
    outward = points(np.sin(along), 0, -np.cos(along))
    edges = inner[:, [0, -1]]
    outer = points(0, edges[..., 1], radius_m) + (radius_m + LOOP_THICKNESS_M) * outward
    parts = [sheet(outer, outward)]
    facing = points(
        -math.sin(skew) * np.cos(along), math.cos(skew), -math.sin(skew) * np.sin(along)
    )
    for edge, side in ((0, -1), (1, 1)):
        parts.append(sheet(np.stack([edges[:, edge], outer[:, edge]], axis=1), side * facing))
    return turned(joined([*parts, sheet(inner, normals)]), (0, 0, -math.degrees(skew)))


def bank(radius_m: float, width_m: float, angle_deg: float, arc_deg: float) -> Mesh:
    """A left-hand curve that meets the ground without a kink at both ends and on the inside."""
    fillet_m = BANK_FILLET_SHARE * width_m
    steepest = math.tan(math.radians(angle_deg))

    def surface(along: Points, across: Points) -> tuple[Points, Points]:
        cos, sin = np.cos(np.radians(along * arc_deg)), np.sin(np.radians(along * arc_deg))
        rise, rise_rate = _eased(along, BANK_EASE_SHARE)
        rise_per_rad = rise_rate / math.radians(arc_deg)
        # Most columns go to the fillet, since the rest is straight.
        out_m = np.interp(across, (0, 0.75, 1), (0, fillet_m, width_m))
        curved_m = np.minimum(out_m, fillet_m)
        slope = steepest * curved_m / fillet_m
        height = slope * (out_m - curved_m / 2)
        radii = radius_m - width_m / 2 + out_m
        uphill = (rise * slope)[..., None] * points(sin, -cos, 0)
        uphill += (rise_per_rad * height / radii)[..., None] * points(cos, sin, 0)
        return points(radii * sin, radius_m - radii * cos, rise * height), UP - uphill

    grid, normals = _fine_grid(surface, rows=max(math.ceil(arc_deg / FACET_DEG), 10), columns=8)
    foot = grid[:, -1] * (1, 1, 0)
    back = sheet(np.stack([grid[:, -1], foot], axis=1), (foot - (0, radius_m, 0))[:, None])
    return joined([back, sheet(grid, normals)])


def bank_height_m(width_m: float, angle_deg: float) -> float:
    """The height of a bank's outer edge."""
    return math.tan(math.radians(angle_deg)) * width_m * (1 - BANK_FILLET_SHARE / 2)


def hill(length_m: float, width_m: float, height_m: float) -> Mesh:
    """An oval mound with the profile of a cosine, level at its top and at its foot."""
    x, y = length_m / 2, width_m / 2

    def surface(out: Points, around: Points) -> tuple[Points, Points]:
        cos, sin = np.cos(math.tau * (around % 1)), np.sin(math.tau * (around % 1))
        grid = points(x * out * cos, y * out * sin, height_m * (1 + np.cos(np.pi * out)) / 2)
        fall = height_m * np.pi / 2 * np.sin(np.pi * out)
        return grid, points(fall * cos / x, fall * sin / y, 1)

    return sheet(*_fine_grid(surface, rows=8, columns=32))


def ring(radius_m: float, width_m: float, arc_deg: float) -> Mesh:
    """A flat band around the origin. It starts at -y, heading along +x, and turns left."""
    cos, sin = _arc(arc_deg, facet_deg=2 * FACET_DEG)
    radii = np.array([[radius_m - width_m / 2], [radius_m + width_m / 2]])
    return sheet(points(radii * sin, -radii * cos, 0), UP)


def cone(radius_m: float, height_m: float) -> Mesh:
    cos, sin = _arc(360, facet_deg=30)
    grid = np.stack([points(radius_m * cos, radius_m * sin, 0), points(0 * cos, 0, height_m)])
    return sheet(grid, points(height_m * cos, height_m * sin, radius_m))


def handed(mesh: Mesh, turn: str) -> Mesh:
    """A shape that turns left, mirrored if `turn` is "right"."""
    return mirrored(mesh) if turn == "right" else mesh


def _arc(
    angle_deg: float, facet_deg: float = FACET_DEG, at_least: int = 8
) -> tuple[Points, Points]:
    """Cosines and sines of even steps from 0 to the angle."""
    angles = np.linspace(0, angle_deg, max(math.ceil(angle_deg / facet_deg), at_least) + 1)
    cos, sin = np.cos(np.radians(angles)), np.sin(np.radians(angles))
    cos[-1], sin[-1] = cos_sin(angle_deg)
    return cos, sin


def _eased(along: Points, share: float) -> tuple[Points, Points]:
    """A weight of 1 that eases to 0 over `share` at each end, and its derivative."""
    part = np.minimum(np.minimum(along, 1 - along) / share, 1)
    return part**2 * (3 - 2 * part), 6 * part * (1 - part) * np.sign(0.5 - along) / share


def _slope(length_m: float, height_m: float, foot_radius_m: float) -> tuple[Points, Points]:
    """Points and normals from the ground to the top. Rounding the foot starts it a little early."""
    angle = math.atan2(height_m, length_m)
    cos, sin = _arc(math.degrees(angle), at_least=1)
    if not foot_radius_m:
        cos, sin = cos[-1:], sin[-1:]
    foot = foot_radius_m * points(sin - math.tan(angle / 2), 0, 1 - cos)
    normals = points(-sin, 0, cos)
    return np.vstack([foot, (length_m, 0, height_m)]), np.vstack([normals, normals[-1]])


def _strip(profile: Points, normals: Points, width_m: float) -> Mesh:
    """Extrudes a smooth profile in x and z to both sides."""
    return sheet(profile[:, None] + points(0, [-width_m / 2, width_m / 2], 0), normals[:, None])


def _fine_grid(
    surface: Callable[[Points, Points], tuple[Points, Points]], rows: int, columns: int
) -> tuple[Points, Points]:
    """Points and normals of a surface over the unit square, no more than FACET_DEG apart."""
    while True:
        grid, normals = surface(
            np.linspace(0, 1, rows + 1)[:, None], np.linspace(0, 1, columns + 1)
        )
        normals = normals / np.linalg.norm(normals, axis=-1, keepdims=True)
        chords = (np.linalg.norm(np.diff(normals, axis=axis), axis=-1).max() for axis in (0, 1))
        down, across = (math.degrees(2 * math.asin(chord / 2)) / FACET_DEG for chord in chords)
        if max(down, across) <= 1 + 1e-9:
            return grid, normals
        # Refine only half way, since a coarse grid can greatly overestimate what is needed.
        rows = math.ceil(rows * math.sqrt(max(down, 1)))
        columns = 4 * math.ceil(columns * math.sqrt(max(across, 1)) / 4)  # a vertex on each quarter


def _prism(outline: Points, width_m: float, walls: list[tuple[int, int]]) -> Mesh:
    """Extrudes an outline in x and z: both sides, and a wall for each edge in `walls`."""
    half = points(0, width_m / 2, 0)
    right, left = outline - half, outline + half
    across = ([right[a], left[a], left[b], right[b]] for a, b in walls)
    return polygons(*across, right, np.concatenate([left[:1], left[:0:-1]]))
