"""Parts with no collision: the start line and its gantry, arrows on pads, and gap warnings."""

from collections.abc import Iterator

import numpy as np

from carsim.world.built import Section
from carsim.world.gym import Mesh
from carsim.world.meshes import Points, faceted, joined, moved, turned
from carsim.world.shapes import box
from carsim.world.surfaces import Color
from carsim.world.track.curves import Mask
from carsim.world.track.paving import TOLERANCE_M
from carsim.world.track.ribbon import Ribbon
from carsim.world.track.stretches import Patch

WHITE, BLACK, STEEL = (0.93, 0.93, 0.9), (0.09, 0.09, 0.1), (0.42, 0.44, 0.48)
ARROW, YELLOW = (1.0, 0.97, 0.7), (1.0, 0.78, 0.1)
LIFT_M = 3 * TOLERANCE_M
"""Paint lies this far above the true surface, and so above every triangle of the road."""
SQUARE_M = 0.7
GANTRY_M = 6.0


def scenery(mesh: Mesh, color: Color) -> Section:
    return Section(mesh, "asphalt", color, solid=False)


def chequered_line(ribbon: Ribbon, sample: int) -> Iterator[Section]:
    half_m = ribbon.half_m[sample]
    squares, colors = _chequers(half_m, SQUARE_M * ribbon.size)
    for color, chosen in colors:
        yield scenery(painted(ribbon, squares[chosen] + (ribbon.along_m[sample], 0)), color)


def gantry(ribbon: Ribbon, sample: int, out_m: float) -> Iterator[Section]:
    """Two posts, this far from the road's edges, and a chequered banner between them."""
    size, reach_m = ribbon.size, ribbon.half_m[sample] + out_m
    feet = ribbon.place(np.array([sample] * 2), [-reach_m, reach_m])
    top_m, (east, north, _) = feet[:, 2].max() + GANTRY_M * size, ribbon.left[sample]
    level = np.hypot(east, north)
    yaw = (0.0, 0.0, float(np.degrees(np.arctan2(north, east))))
    squares, colors = _chequers(reach_m * level, SQUARE_M * size)
    posts = []
    for x, y, z in feet:
        low_m, high_m = z - 1.5 * size, top_m + 1.4 * SQUARE_M * size
        post = turned(box(0.45 * size, 0.45 * size, high_m - low_m), yaw)
        posts.append(moved(post, (x, y, (low_m + high_m) / 2)))
    yield scenery(joined(posts), STEEL)
    middle = (*ribbon.middle[sample, :2], top_m)
    banner = squares @ np.array([(0, 0, 1), (east / level, north / level, 0)]) + middle
    ahead = 0.1 * size * np.array([north, -east, 0]) / level
    for color, chosen in colors:
        faces = [banner[chosen, ::-1] + ahead, banner[chosen] - ahead]
        yield scenery(faceted(halved(np.concatenate(faces))), color)


def warnings(ribbon: Ribbon, sample: int, way: int, out_m: float) -> Iterator[Section]:
    """Stripes and two posts at a gap's end. `way` is 1 if the road lies ahead of it, or else -1."""
    size, half_m = ribbon.size, ribbon.half_m[sample]
    squares, _ = _chequers(half_m, 1.0)
    # Reuse the squares' columns as long stripes, in short parts that follow the ramp.
    stripes = squares[len(squares) // 2 :] + np.arange(5)[:, None, None, None] * (1, 0)
    stripes = stripes[:, :, ::way] * (way * 1.2 * size, 1) + (ribbon.along_m[sample], 0)
    for parity, color in enumerate((YELLOW, BLACK)):
        yield scenery(painted(ribbon, stripes[:, parity::2].reshape(-1, 4, 2)), color)
    post = box(0.4 * size, 0.4 * size, 5 * size)
    feet = ribbon.place(np.array([sample] * 2), [-half_m - out_m, half_m + out_m], 1.5 * size)
    yield scenery(joined([moved(post, foot) for foot in feet]), YELLOW)


def arrows(ribbon: Ribbon, pad: Patch) -> Mesh:
    half_m = ribbon.half_m[pad.first : pad.last + 1].min()
    right_m, left_m = np.clip(pad.edges_m or (-half_m, half_m), -half_m, half_m)
    from_m, to_m = ribbon.along_m[[pad.first, pad.last]]
    count = int(np.clip(round((to_m - from_m) / (2.5 * ribbon.size)), 1, 200))
    half = np.array([(0.9, 0.0), (0.4, 0.8), (0.05, 0.8), (0.55, 0.0)])
    quads = np.array([half, half[::-1] * (1, -1)]) + np.arange(count)[:, None, None, None] * (1, 0)
    quads = quads.reshape(-1, 4, 2) * ((to_m - from_m) / count, (left_m - right_m) / 2)
    return painted(ribbon, quads + np.array([from_m, (left_m + right_m) / 2]))


def _chequers(half_m: float, square_m: float) -> tuple[Points, list[tuple[Color, Mask]]]:
    """Two rows of squares, in metres ahead and to the left, and a mask for each colour."""
    count = int(np.clip(round(2 * half_m / square_m), 2, 40))
    row, column = np.divmod(np.arange(2 * count), count)
    corners = np.column_stack([row - 1, column])[:, None] + [(0, 0), (1, 0), (1, 1), (0, 1)]
    odd = (row + column) % 2 == 1
    return corners * (square_m, 2 * half_m / count) - (0, half_m), [(WHITE, odd), (BLACK, ~odd)]


def painted(ribbon: Ribbon, quads: Points) -> Mesh:
    """From quads of (along, left) in metres, anticlockwise seen from above."""
    along_m = quads[..., 0] % ribbon.length_m if ribbon.closed else quads[..., 0]
    samples = ribbon.sample_at(along_m)
    places = ribbon.place(samples, quads[..., 1], LIFT_M * ribbon.size)
    places += ribbon.ahead[samples] * (along_m - ribbon.along_m[samples])[..., None]
    return faceted(halved(places))


def halved(quads: Points) -> Points:
    return quads[:, (0, 1, 2, 0, 2, 3)].reshape(-1, 3, 3)
