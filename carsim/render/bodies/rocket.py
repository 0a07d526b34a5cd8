"""A low rocket car, with a canopy, two fins and a nozzle."""

from carsim.car.size import Size
from carsim.render.bodies.assembly import BodyBuilder, Finish, Style
from carsim.render.bodies.forms import block, drum, lathed
from carsim.render.bodies.shell import Profile, add_shell, cabin
from carsim.render.bodies.wheels import add_axles, add_wheels
from carsim.world.meshes import moved, polygons, turned

# fmt: off
PROFILE = Profile(
    width=((-2.1, 0.95), (-1.8, 1.24), (-0.9, 1.3), (-0.3, 0.98), (0.4, 0.94), (0.9, 1.26),
           (1.7, 1.24), (2.0, 0.9), (2.1, 0.55)),
    shoulder=((-2.1, 0.36), (-1.3, 0.56), (-0.3, 0.30), (0.4, 0.26), (1.25, 0.48), (1.75, 0.3),
              (2.1, -0.08)),
    deck=((-2.1, 0.3), (-1.2, 0.42), (0.7, 0.32), (1.5, 0.14), (2.1, -0.08)),
    floor=((-2.1, -0.12), (-1.7, -0.26), (1.7, -0.26), (2.1, -0.22)),
)
ROOF = ((-1.4, 0.4), (-0.7, 0.86), (-0.1, 0.94), (0.5, 0.7), (1.25, 0.18))
CABIN_WIDTH = ((-1.4, 0.36), (-0.6, 0.6), (0.3, 0.6), (1.25, 0.3))
FIN = ((-1.1, 0.0), (-2.0, 0.0), (-2.2, 0.62), (-1.85, 0.62))
# fmt: on
NOZZLE_Z = 0.38


def _build(body: BodyBuilder) -> None:
    add_shell(body, PROFILE)
    body.pair(Finish.CABIN, cabin(ROOF, CABIN_WIDTH, 0.16))
    left, right = ([(x, y, z) for x, z in FIN] for y in (0.025, -0.025))
    edges = [(left[i], left[i - 1], right[i - 1], right[i]) for i in range(len(FIN))]
    fin = turned(polygons(left, right[::-1], *edges), (-16, 0, 0))
    body.pair(Finish.STRIPE, moved(fin, (0.0, 0.8, 0.33)))
    body.pair(
        Finish.TRIM,
        block((-0.1, 0.38, -0.11), (3.4, 0.76, 0.3)),  # floor and wheel wells
        block((1.9, 0.5, -0.24), (0.44, 1.0, 0.03)),  # splitter
    )
    front, back = (-0.9, 0.0, NOZZLE_Z), (-1.9, 0.0, NOZZLE_Z)
    body.single(Finish.TRIM, lathed(front, back, (0, 0.2), (0.3, 0.36), (1, 0.36), (1, 0)))
    bell = (0, 0.3), (0.3, 0.24), (1, 0.39), (1, 0.34), (0.55, 0.22)
    body.single(Finish.METAL, lathed(back, (-2.3, 0.0, NOZZLE_Z), *bell))
    body.single(Finish.TAIL_LAMP, drum((-2.1, 0.0, NOZZLE_Z), (-2.15, 0.0, NOZZLE_Z), 0.24))
    add_wheels(body, body.fit)
    add_axles(body, body.fit, body.fit.size.width_m / 2)


STYLE = Style(
    Size(4.2, 2.6, 1.26, 2.55, 2.1, 0.42, 0.39), _build, (0.6, 0.0, 0.9),
    ((-2.25, 0.0, NOZZLE_Z),), 0.36,
)  # fmt: skip
