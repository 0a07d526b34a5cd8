"""A rally hatchback, with a roof wing, spot lamps and mud flaps."""

from carsim.car.size import Size
from carsim.render.bodies.assembly import BodyBuilder, Finish, Style
from carsim.render.bodies.forms import block, drum, pebble
from carsim.render.bodies.shell import SQUARE_CABIN, Profile, add_shell, cabin
from carsim.render.bodies.wheels import add_axles, add_wheels

# fmt: off
PROFILE = Profile(
    width=((-2.0, 0.84), (-1.75, 0.95), (-0.85, 0.97), (-0.6, 0.89), (0.6, 0.89), (0.85, 0.96),
           (1.7, 0.95), (1.92, 0.86), (2.0, 0.74)),
    shoulder=((-2.0, 0.44), (-1.3, 0.48), (0.9, 0.44), (1.6, 0.40), (1.9, 0.33), (2.0, 0.24)),
    deck=((-2.0, 0.45), (0.9, 0.48), (1.6, 0.42), (1.9, 0.34), (2.0, 0.25)),
    floor=((-2.0, -0.16), (-1.65, -0.27), (1.65, -0.27), (2.0, -0.25)),
)
ROOF = ((-1.97, 0.42), (-1.58, 0.93), (-0.6, 1.0), (0.3, 0.97), (1.08, 0.42))
CABIN_WIDTH = ((-1.97, 0.72), (-1.4, 0.82), (0.5, 0.81), (1.08, 0.70))
# fmt: on


def _build(body: BodyBuilder) -> None:
    add_shell(body, PROFILE)
    body.pair(Finish.CABIN, cabin(ROOF, CABIN_WIDTH, 0.38, SQUARE_CABIN))
    body.pair(
        Finish.STRIPE,
        block((-1.84, 0.39, 1.04), (0.42, 0.78, 0.035), 12),  # wing
        block((-1.76, 0.78, 0.97), (0.56, 0.03, 0.24), 12),  # its end
        block((0.62, 0.93, 0.55), (0.09, 0.2, 0.1)),  # mirror
    )
    body.pair(
        Finish.TRIM,
        block((-1.66, 0.4, 0.93), (0.22, 0.03, 0.18)),  # the wing's strut
        block((0.0, 0.32, 0.03), (3.5, 0.64, 0.6)),  # floor and wheel wells
        block((0.0, 0.46, -0.26), (1.64, 0.92, 0.06)),  # sill
        block((0.17, 0.08, 1.0), (0.02, 0.16, 0.05)),  # the scoop's mouth
    )
    body.single(Finish.PAINT, pebble((-0.08, 0.0, 0.99), (0.52, 0.4, 0.13), 0.3))
    body.pair(Finish.METAL, drum((-1.9, 0.5, -0.14), (-2.08, 0.5, -0.14), 0.06))
    for y in (-0.48, -0.165, 0.165, 0.48):
        at = 1.97, y, 0.33
        body.rigid(Finish.TRIM, at, drum((1.82, y, 0.35), (2.03, y, 0.35), 0.145))
        body.rigid(Finish.LAMP, at, drum((2.03, y, 0.35), (2.045, y, 0.35), 0.12))
    fit = body.fit
    for (x, y, z), radius, width in zip(
        fit.mounts[::2], fit.radii[::2], fit.widths[::2], strict=True
    ):
        flap = block((x - 1.24 * radius, y, z - 0.7 * radius), (0.06 * radius, width, 0.8 * radius))
        if y < fit.size.width_m / 2:  # Otherwise there is no fender to hang it from.
            body.fitted_pair(Finish.STRIPE, flap)
    add_wheels(body, fit, 0.22)
    add_axles(body, fit, fit.size.width_m / 2)


STYLE = Style(
    Size(4.0, 1.82, 1.3, 2.5), _build, (0.85, 0.0, 0.92),
    ((-2.08, 0.5, -0.14), (-2.08, -0.5, -0.14)), 0.15,
)  # fmt: skip
