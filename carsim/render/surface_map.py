"""A debug view of what wheels touch: everything solid, in one colour for each surface."""

import colorsys
from dataclasses import replace

from carsim.world.gym import Gym
from carsim.world.surfaces import Color

_BUILT_IN: dict[str, Color] = {
    "asphalt": (0.30, 0.34, 0.80),
    "dirt": (0.62, 0.33, 0.12),
    "ice": (0.45, 0.92, 0.95),
    "bumpy": (0.85, 0.18, 0.18),
    "grass": (0.18, 0.72, 0.20),
    "sand": (0.95, 0.88, 0.30),
    "boost": (1.00, 0.55, 0.05),
}
_OTHERS: tuple[Color, ...] = (
    (0.90, 0.25, 0.85),
    (0.92, 0.92, 0.92),
    (0.05, 0.45, 0.45),
    (0.45, 0.12, 0.55),
    (1.00, 0.68, 0.72),
    (0.14, 0.14, 0.16),
)


def surface_colors(gym: Gym) -> list[Color]:
    """One for each of the gym's surfaces, no two alike."""
    colors, others = [], 0
    for surface in gym.surfaces:
        if (color := _BUILT_IN.get(surface.name)) is None:
            hue = 0.618 * others % 1
            color = _OTHERS[others] if others < len(_OTHERS) else colorsys.hsv_to_rgb(hue, 0.5, 0.7)
            others += 1
        colors.append(color)
    return colors


def surface_legend(gym: Gym) -> dict[str, Color]:
    """The surfaces that a wheel can meet, by name."""
    used = {piece.surface for piece in gym.pieces if piece.solid}
    used.update(range(len(gym.surfaces)) if gym.road else ())
    colors = surface_colors(gym)
    return {gym.surfaces[number].name: colors[number] for number in sorted(used)}


def by_surface(gym: Gym) -> Gym:
    """The gym to draw for this view. It shows collision meshes, and hides scenery and markings."""
    colors = surface_colors(gym)
    return replace(
        gym,
        pieces=tuple(
            replace(piece, color=colors[piece.surface], visible=True)
            for piece in gym.pieces
            if piece.solid
        ),
        surfaces=tuple(
            replace(surface, color=color, boost=False)
            for surface, color in zip(gym.surfaces, colors, strict=True)
        ),
    )
