"""Bakes the patterns that our shaders paint on cars and props into textures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import moderngl
import numpy as np
from numpy.typing import ArrayLike, NDArray

from carsim.meshes.parts import Floats, Indices, TextureImage
from carsim.render.gpu import Resources, set_uniform
from carsim.render.offscreen import Offscreen

MARGIN = 6
"""Texels around each chart that repeat its edge, so that its neighbours don't bleed into it."""
_SHADERS = Path(__file__).resolve().parent
_ACROSS = np.array([(1, 2), (0, 2), (0, 1)])


@dataclass(frozen=True, eq=False)
class Atlas:
    size: tuple[int, int]
    uvs: Floats
    """(triangles, 3, 2)."""


def unwrap(corners: Floats, kinds: NDArray[np.integer], texels_per_unit: float) -> Atlas:
    """UV-unwraps triangles, (n, 3, 3), into charts.

    A chart is a connected patch of one kind that faces along one axis, projected along that axis.
    Copies at the same position, such as the four wheels, share their charts.
    """
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    axes = (np.abs(normals) * (1.0, 1.01, 1.02)).argmax(axis=1)
    is_back = np.take_along_axis(normals, axes[:, None], axis=1)[:, 0] < 0
    charts = _patches(corners, 6 * kinds + 2 * axes + is_back)
    flat = np.take_along_axis(corners, _ACROSS[axes][:, None], axis=2) * texels_per_unit
    low, high = np.full((2, charts.max() + 1, 2), [[[np.inf]], [[-np.inf]]])
    np.minimum.at(low, charts, flat.min(axis=1))
    np.maximum.at(high, charts, flat.max(axis=1))
    places, size = _shelved(np.ceil(high - low).astype(int) + 2 * MARGIN)
    return Atlas(size, (flat + (places + MARGIN - low)[charts, None]) / size)


def bake(
    shaders: Sequence[str],
    atlas: Atlas,
    places: Floats,
    kinds: NDArray[np.integer],
    uniforms: Mapping[str, ArrayLike],
) -> tuple[TextureImage, TextureImage | None]:
    """The colour, and the glow if there is any. Raises DeviceError without OpenGL.

    The last of `shaders` is in this folder, and defines `paint_at`. The others are `render`'s.
    """
    rows = np.dstack([atlas.uvs, places, np.repeat(kinds[:, None], 3, axis=1)]).astype(np.float32)
    pictures = []
    with Offscreen(*atlas.size) as screen:
        resources = Resources(screen.ctx)
        program = resources.program(
            str(_SHADERS / "bake"), *shaders[:-1], str(_SHADERS / shaders[-1])
        )
        layout = "2f 3f 1f", "in_uv", "in_place", "in_kind"
        array = resources.array(program, resources.buffer(rows), *layout)
        for name, values in uniforms.items():
            set_uniform(program, name, values)
        screen.framebuffer.use()
        screen.ctx.enable_only(moderngl.NOTHING)
        for glowing in (0.0, 1.0):
            screen.framebuffer.clear()
            set_uniform(program, "glowing", glowing)
            array.render(moderngl.POINTS)  # so that a triangle smaller than a texel is drawn too
            array.render()
            pixels = np.frombuffer(screen.framebuffer.read(components=4), np.uint8)
            pictures.append(pixels.reshape(*atlas.size[::-1], 4))
        resources.release()
    color, glow = _spread(pictures)
    return color, glow if glow.pixels[..., :3].any() else None


def _patches(corners: Floats, groups: NDArray[np.integer]) -> Indices:
    """A number for each triangle, shared by those of one group that touch."""
    from scipy.sparse import coo_array  # Slow to import.
    from scipy.sparse.csgraph import connected_components

    keys = np.column_stack([np.round(corners.reshape(-1, 3) * 1e4).astype(int), groups.repeat(3)])
    points = np.unique(keys, axis=0, return_inverse=True)[1].reshape(-1, 3)
    edges = points[:, :2].ravel(), points[:, 1:].ravel()
    graph = coo_array((np.ones(len(edges[0])), edges), shape=(points.max() + 1,) * 2)
    return np.asarray(connected_components(graph, directed=False)[1][points[:, 0]])


def _shelved(sizes: NDArray[np.int64]) -> tuple[NDArray[np.int64], tuple[int, int]]:
    """Packs rectangles in rows, the tallest first. Returns their corners and the whole size."""
    width = max(int(np.sqrt(1.2 * sizes.prod(axis=1).sum())), int(sizes[:, 0].max()))
    places = np.zeros_like(sizes)
    x = y = top = 0
    for number in np.argsort(-sizes[:, 1], kind="stable"):
        if x + sizes[number, 0] > width:
            x, y = 0, top
        places[number] = x, y
        x, top = x + sizes[number, 0], max(top, y + sizes[number, 1])
    return places, (width + -width % 4, int(top + -top % 4))


def _spread(pictures: list[NDArray[np.uint8]]) -> list[TextureImage]:
    """Fills each texel that no triangle covers with the colour of the nearest covered one."""
    from scipy.ndimage import distance_transform_edt

    empty = pictures[0][..., 3] == 0
    nearest = tuple(distance_transform_edt(empty, return_distances=False, return_indices=True))
    return [TextureImage(picture[nearest], repeat=False) for picture in pictures]
