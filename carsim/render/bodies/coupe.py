"""A mid-engined coupé."""

from carsim.render.bodies.assembly import BodyBuilder, Finish, Style
from carsim.render.bodies.forms import block
from carsim.render.bodies.shell import Profile, add_shell, cabin
from carsim.render.bodies.wheels import add_axles, add_wheels
from carsim.render.car_fit import COUPE

# fmt: off
PROFILE = Profile(
    width=((-2.1, 0.80), (-1.9, 0.92), (-1.3, 0.98), (-0.2, 0.90), (0.5, 0.90), (1.3, 0.96),
           (1.75, 0.90), (2.0, 0.76), (2.1, 0.58)),
    shoulder=((-2.1, 0.38), (-1.3, 0.47), (-0.3, 0.38), (0.5, 0.36), (1.25, 0.42), (1.7, 0.30),
              (2.1, 0.05)),
    deck=((-2.1, 0.41), (-1.3, 0.44), (0.8, 0.39), (1.4, 0.31), (1.8, 0.2), (2.1, 0.06)),
    floor=((-2.1, -0.17), (-1.7, -0.29), (1.7, -0.29), (2.1, -0.24)),
)
ROOF = ((-1.75, 0.42), (-1.1, 0.66), (-0.6, 0.80), (-0.2, 0.83), (0.2, 0.79), (0.6, 0.59),
        (1.02, 0.35))
CABIN_WIDTH = ((-1.75, 0.52), (-0.9, 0.74), (0.0, 0.79), (0.6, 0.76), (1.02, 0.58))
# fmt: on


def _build(body: BodyBuilder) -> None:
    body.pair(Finish.CABIN, cabin(ROOF, CABIN_WIDTH, 0.32))
    add_shell(body, PROFILE)
    body.pair(
        Finish.PAINT,
        block((-1.94, 0.87, 0.66), (0.42, 0.025, 0.15)),  # the wing's end
        block((0.52, 0.90, 0.46), (0.09, 0.19, 0.08)),  # mirror
    )
    body.pair(
        Finish.TRIM,
        block((-1.93, 0.43, 0.66), (0.34, 0.86, 0.03), 9),  # wing
        block((-1.86, 0.45, 0.52), (0.14, 0.03, 0.28)),  # its strut
        block((0.53, 0.75, 0.435), (0.05, 0.2, 0.025)),  # the mirror's stalk
        block((-0.02, 0.32, -0.06), (3.5, 0.64, 0.47)),  # floor and wheel wells
        block((-0.15, 0.32, 0.19), (3.1, 0.64, 0.16)),
        block((0.0, 0.47, -0.27), (1.76, 0.94, 0.06)),  # sill
        block((1.94, 0.32, -0.26), (0.42, 0.64, 0.03)),  # splitter
    )
    add_wheels(body, body.fit)
    add_axles(body, body.fit, body.fit.size.width_m / 2)


STYLE = Style(
    COUPE, _build, (0.62, 0.0, 0.80), ((-2.13, 0.42, -0.085), (-2.13, -0.42, -0.085)), 0.15
)
