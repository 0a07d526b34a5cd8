"""A pick-up, high on treaded wheels, with its axles, links and dampers in view."""

from itertools import pairwise

import numpy as np

from carsim.car.size import Size
from carsim.render.bodies.assembly import BODY_SLOT, BodyBuilder, Finish, Style
from carsim.render.bodies.forms import block, drum, lathed, pebble, tube
from carsim.render.bodies.shell import SQUARE_CABIN, Profile, add_shell, cabin
from carsim.render.bodies.wheels import add_wheels

# fmt: off
PROFILE = Profile(
    width=((-2.5, 1.1), (-2.2, 1.15), (2.2, 1.15), (2.42, 1.1), (2.5, 1.0)),
    shoulder=((-2.5, 0.7), (1.2, 0.7), (2.3, 0.66), (2.5, 0.58)),
    deck=((-2.5, 0.7), (1.2, 0.75), (2.3, 0.7), (2.5, 0.6)),
    floor=((-2.5, 0.08), (-2.2, 0.0), (2.2, 0.0), (2.5, 0.04)),
)
ROOF = ((-0.72, 0.62), (-0.62, 1.3), (0.0, 1.33), (0.62, 1.3), (1.25, 0.66))
CABIN_WIDTH = ((-0.72, 1.0), (0.7, 1.02), (1.25, 0.92))
ROLL_BAR = ((-0.88, 0.9, 0.7), (-0.84, 0.82, 1.26), (-0.84, 0.7, 1.35), (-0.84, 0.0, 1.35))
# fmt: on


def _build(body: BodyBuilder) -> None:
    add_shell(body, PROFILE)
    body.pair(Finish.CABIN, cabin(ROOF, CABIN_WIDTH, 0.62, SQUARE_CABIN))
    body.pair(
        Finish.PAINT,
        block((-1.6, 1.02, 0.73), (1.76, 0.12, 0.16)),  # the bed's side
        block((-2.44, 0.5, 0.73), (0.1, 1.0, 0.16)),  # tailgate
    )
    body.pair(
        Finish.TRIM,
        block((0.0, 0.4, 0.26), (4.8, 0.8, 0.52)),  # floor and wheel wells
        block((0.0, 0.42, -0.08), (4.5, 0.14, 0.18)),  # chassis rail
        block((0.0, 0.22, -0.18), (1.3, 0.44, 0.32)),  # gearbox
        block((0.82, 1.14, 0.86), (0.08, 0.24, 0.18)),  # mirror
    )
    body.pair(
        Finish.METAL,
        *(tube(start, end, 0.055) for start, end in pairwise(ROLL_BAR)),
        tube(ROLL_BAR[1], (-1.8, 0.85, 0.7), 0.05),
        drum((-2.3, 0.6, -0.1), (-2.6, 0.6, -0.1), 0.08),  # exhaust
    )
    bumpers = (pebble((x, 0.0, 0.08), (0.26, 2.3, 0.2), 0.3) for x in (2.48, -2.48))
    body.single(Finish.METAL, *bumpers, pebble((1.75, 0.0, 0.78), (0.6, 0.5, 0.26), 0.3))
    for y in (-0.54, -0.18, 0.18, 0.54):
        at = -0.84, y, 1.38
        body.rigid(Finish.TRIM, at, drum((-0.9, y, 1.48), (-0.76, y, 1.48), 0.115))
        body.rigid(Finish.LAMP, at, drum((-0.76, y, 1.48), (-0.745, y, 1.48), 0.095))
    for wheel in range(4):
        _add_suspension(body, wheel)
    add_wheels(body, body.fit, 0.165, lugs=True)


def _add_suspension(body: BodyBuilder, wheel: int) -> None:
    fit = body.fit
    hub, radius, slot = fit.hubs[wheel], fit.radii[wheel], BODY_SLOT + 1 + wheel
    ahead, left = np.sign(hub[:2])
    middle, seat = hub * (1, 0, 1), hub - (0, left * (0.5 * fit.widths[wheel] + 0.2 * radius), 0)
    if left > 0:  # One axle joins both wheels, and each of its ends follows its own.
        axle = lathed(hub, hub * (1, -1, 1), (0, 0.13 * radius), (1, 0.13 * radius), sides=8)
        body.add(Finish.TRIM, axle, np.where(axle.vertices[:, 1] > 0, slot, slot + 1))
        casing = pebble(tuple(middle), (0.55 * radius,) * 3, 0.9)
        body.add(Finish.METAL, casing, np.where(casing.vertices[:, 1] > 0, slot, slot + 1))
    for height in (-0.3, -0.05):
        pivot = body.stretch.to_car((0.35 * ahead, 0.45 * left, height))
        body.link(Finish.STRIPE, wheel, pivot, seat, 0.055 * radius)
    for lean in (-0.3, 0.3):
        top = body.stretch.to_car((1.7 * ahead + lean, 0.62 * left, 0.15))
        body.link(Finish.METAL, wheel, top, seat, 0.045 * radius)
        body.add(Finish.STRIPE, drum(top, top + 0.45 * (seat - top), 0.1 * radius))


STYLE = Style(
    Size(5.0, 2.3, 1.7, 3.4, 2.9, 0.85, 0.9), _build, (1.05, 0.0, 1.4),
    ((-2.6, 0.6, -0.1), (-2.6, -0.6, -0.1)), 0.24,
)  # fmt: skip
