"""A kart: an open frame with pods and an engine, and a driver in a helmet."""

from itertools import pairwise

from carsim.car.size import Size
from carsim.render.bodies.assembly import BodyBuilder, Finish, Style
from carsim.render.bodies.forms import block, drum, lathed, pebble, tube
from carsim.render.bodies.wheels import add_axles, add_wheels

# fmt: off
FRAME = ((2.0, 0.0, -0.2), (1.95, 0.45, -0.2), (0.8, 0.42, -0.2), (0.4, 0.66, -0.2),
         (-0.9, 0.62, -0.2), (-1.95, 0.55, -0.15))
ARM = ((-0.52, 0.38, 0.52), (-0.1, 0.5, 0.3), (0.3, 0.25, 0.46))
LEG = ((-0.4, 0.2, -0.02), (0.45, 0.3, 0.2), (1.15, 0.24, -0.06))
# fmt: on


def _build(body: BodyBuilder) -> None:
    body.pair(
        Finish.METAL,
        *(tube(start, end, 0.05) for start, end in pairwise(FRAME)),
        *(tube((x, 0.0, -0.2), (x, y, -0.2), 0.045) for x, y in ((0.4, 1.0), (-0.5, 1.0))),
        drum((-1.45, 0.3, 0.3), (-2.05, 0.36, 0.42), 0.1),  # exhaust
    )
    body.pair(Finish.BODY, pebble((0.02, 1.03, -0.07), (1.45, 0.5, 0.36)))  # pod
    body.single(
        Finish.BODY,
        pebble((1.9, 0.0, -0.1), (0.46, 2.0, 0.3)),  # nose
        pebble((1.3, 0.0, 0.14), (1.3, 0.56, 0.2), pitch_deg=27),  # fairing
    )
    body.single(
        Finish.TRIM,
        block((0.3, 0.0, -0.23), (2.9, 0.86, 0.04)),  # floor
        pebble((-0.86, 0.0, 0.18), (0.2, 0.92, 0.9), pitch_deg=-16),  # seat
        pebble((-0.5, 0.0, -0.1), (0.8, 0.96, 0.26)),
        pebble((-1.38, 0.0, 0.08), (0.62, 0.8, 0.56), 0.3),  # engine
        tube((1.0, 0.0, -0.1), (0.33, 0.0, 0.44), 0.035),  # steering column
        lathed(
            (0.35, 0, 0.42), (0.29, 0, 0.47), (0, 0.2), (0, 0.27), (1, 0.27), (1, 0.2), (0, 0.2)
        ),
    )
    body.single(Finish.METAL, *(block((-1.38, 0, z), (0.5, 0.5, 0.03)) for z in (0.39, 0.45, 0.51)))
    body.single(Finish.PAINT, pebble((-1.98, 0.0, -0.1), (0.24, 2.3, 0.26), 0.35))  # bumper
    body.pair(Finish.TAIL_LAMP, block((-2.09, 0.6, -0.09), (0.04, 0.36, 0.1)))
    _add_driver(body)
    add_wheels(body, body.fit, 0.19)
    add_axles(body, body.fit, 0.0)


def _add_driver(body: BodyBuilder) -> None:
    limbs = [tube(start, end, 0.115) for limb in (ARM, LEG) for start, end in pairwise(limb)]
    joints = [pebble(at, (0.25, 0.25, 0.25), 1.0) for at in (*ARM[:2], LEG[1])]
    body.pair(Finish.STRIPE, *limbs, *joints)
    body.single(Finish.STRIPE, pebble((-0.55, 0.0, 0.3), (0.48, 0.76, 0.82), 0.7, -10))
    body.pair(Finish.TRIM, pebble(ARM[2], (0.22, 0.2, 0.22), 1.0), block(LEG[2], (0.2, 0.2, 0.3)))
    body.single(Finish.CABIN, pebble((-0.5, 0.0, 0.98), (0.76, 0.7, 0.72), 1.0))


STYLE = Style(
    Size(4.2, 2.6, 1.7, 2.6, 2.2, 0.4, 0.36), _build, (0.05, 0.0, 1.15),
    ((-2.05, 0.36, 0.42), (-2.05, -0.36, 0.42)), 0.2,
)  # fmt: skip
