"""Says which colour is which surface, while the ground is coloured by surface."""

from carsim.app.hud.canvas import Canvas
from carsim.app.window.theme import MARGIN, MUTED, TEXT
from carsim.render.surface_map import surface_legend
from carsim.world.gym import Gym

_WIDTH, _PAD, _LINE, _SIZE, _SWATCH = 150.0, 10.0, 19.0, 14.0, 13.0
_MOST = 12


def draw_surface_legend(canvas: Canvas, gym: Gym) -> None:
    """Halfway down the left side, which nothing else uses."""
    entries = list(surface_legend(gym).items())
    shown, more = entries[:_MOST], len(entries) - _MOST
    height = 2 * _PAD + _LINE * (1 + len(shown) + (more > 0))
    x, y = canvas.left + MARGIN, (canvas.bottom - height) / 2
    canvas.card((x, y), (_WIDTH, height), 0.8)
    x, y = x + _PAD, y + _PAD
    canvas.text((x, y), "Surfaces", TEXT, _SIZE, bold=True)
    for name, color in shown:
        y += _LINE
        canvas.box((x, y + 2), (_SWATCH, _SWATCH), (*color, 1.0), 3.0)
        room = _WIDTH - 3 * _PAD - _SWATCH
        canvas.text((x + _SWATCH + _PAD, y), canvas.shortened(name, room, _SIZE), TEXT, _SIZE)
    if more > 0:
        canvas.text((x, y + _LINE), f"and {more} more", MUTED, _SIZE)
