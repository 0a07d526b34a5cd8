"""Tells a level's triangles apart by colour, where one material has many flat colours.

Low-poly kits paint the road and the grass with one palette image, or with vertex colours.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from carsim.errors import InputError, suggestion
from carsim.meshes.parts import MeshPart
from carsim.world.level.patterns import folded, listed

PREFIX = "color:"
COLORS = tuple(
    PREFIX + name
    for name in ("black", "grey", "white", "brown", "red", "yellow", "green", "blue", "purple")
)
GREEN = PREFIX + "green"
MAX_PALETTE_SHARE = 0.01
"""A texture is a palette if a part's triangles cover less of it than this."""
MIN_SHARE = 0.02
"""A colour that covers less of the ground is not reported."""
MAX_GRASS_SHARE = 0.98
"""Ground that is all green has no road to tell from grass, so it keeps its grip."""
SAMPLED_FACES = 2000
_GAMMA = 2.2


def is_color(pattern: str) -> bool:
    return folded(pattern).startswith(PREFIX)


def color_surfaces(materials: Mapping[str, str], parts: Sequence[MeshPart]) -> dict[int, str]:
    """The surfaces that `materials` gives to colours, by index into COLORS."""
    given = {key: _tidy(key) for key in materials if is_color(key)}
    if not given:
        return {}
    painted = (_colors_of(part, part.faces) for part in parts if _is_multicolored(part))
    found = [COLORS[index] for index in {n for each in painted for n in np.unique(each).tolist()}]
    for key, name in given.items():
        if name not in found:
            hint = "" if name in COLORS else f"{suggestion(name, COLORS)} "
            raise InputError(
                f'"{key:.100}" in "materials" matches no triangle. {hint}'
                f"The colours of its palettes and vertices: {listed(found, len(COLORS))}."
            )
    return {COLORS.index(name): materials[key] for key, name in given.items()}


def split_by_color(
    part: MeshPart, surface: str | None, by_color: Mapping[int, str]
) -> Iterator[tuple[MeshPart, str | None]]:
    """The part in pieces, each with the surface of its colour, or None if that has none."""
    if not (by_color and _takes_colors(part, surface)):
        yield part, None
        return
    colors = _colors_of(part, part.faces)
    colors[~np.isin(colors, list(by_color))] = -1
    for color in np.unique(colors).tolist():
        yield part.only(colors == color), by_color.get(color)


def ground_colors(
    parts: Sequence[MeshPart], surfaces: Sequence[str | None], up: str
) -> dict[str, float]:
    """Each colour's share of the level ground in parts with many colours, the largest first."""
    areas = np.zeros(len(COLORS))
    for part, surface in zip(parts, surfaces, strict=True):
        if _takes_colors(part, surface):
            stride = 1 + len(part.faces) // SAMPLED_FACES
            a, b, c = part.vertices[faces := part.faces[::stride]].transpose(1, 0, 2)
            across = np.cross(b - a, c - a)
            level = np.abs(across[:, "xyz".index(up)])
            level[level < 0.9 * np.linalg.norm(across, axis=1)] = 0
            areas += stride * np.bincount(_colors_of(part, faces), level, len(COLORS))
    shares = areas / (areas.sum() or 1)
    return {COLORS[n]: float(shares[n]) for n in np.argsort(-shares) if shares[n] >= MIN_SHARE}


def guessed_colors(shares: Mapping[str, float]) -> dict[str, str]:
    """Values for `materials`. Green is the only colour that clearly tells a surface."""
    return {GREEN: "grass"} if 0 < shares.get(GREEN, 0) < MAX_GRASS_SHARE else {}


def _tidy(pattern: str) -> str:
    return folded(pattern).replace(" ", "").replace("gray", "grey")


def _takes_colors(part: MeshPart, surface: str | None) -> bool:
    """A name that gives any surface but asphalt wins over the colours."""
    return surface in (None, "asphalt") and _is_multicolored(part)


def _is_multicolored(part: MeshPart) -> bool:
    if part.material.texture is None or part.uvs is None:
        return part.colors is not None
    stride = 1 + len(part.faces) // SAMPLED_FACES
    a, b, c = part.uvs[part.faces[::stride]].transpose(1, 2, 0)
    (x, y), (u, v) = b - a, c - a
    return bool(stride * np.abs(x * v - y * u).sum() / 2 < MAX_PALETTE_SHARE)


def _colors_of(part: MeshPart, faces: NDArray[np.intp]) -> NDArray[np.intp]:
    """The index into COLORS of the colour in the middle of each triangle."""
    linear = np.tile((part.material.color or (1.0, 1.0, 1.0))[:3], (len(faces), 1))
    if part.colors is not None:
        linear *= part.colors[faces, :3].mean(axis=1)
    if (texture := part.material.texture) and part.uvs is not None:
        uvs = np.nan_to_num(part.uvs[faces].mean(axis=1))
        size = np.array(texture.pixels.shape[1::-1])
        places = (uvs % 1 if texture.repeat else uvs.clip(0, 1)) * size
        columns, rows = np.minimum(places.astype(np.intp), size - 1).T
        linear *= (texture.pixels[rows, columns, :3] / 255) ** _GAMMA
    red, green, blue = shown = np.nan_to_num(linear).clip(0, 1).T ** (1 / _GAMMA)
    value, chroma = shown.max(axis=0), np.ptp(shown, axis=0)
    hue_deg = np.degrees(np.arctan2(np.sqrt(3) * (green - blue), 2 * red - green - blue)) % 360
    is_plain = (chroma < 0.25 * value) | (chroma < 0.08)
    tests = [
        is_plain & (value < 0.3),
        is_plain & (value < 0.75),
        is_plain,
        (hue_deg > 10) & (hue_deg < 65) & (value < 0.75),
        (hue_deg < 20) | (hue_deg > 335),
        hue_deg < 65,
        hue_deg < 170,
        hue_deg < 255,
    ]
    return np.select(tests, range(len(tests)), len(tests)).astype(np.intp)
