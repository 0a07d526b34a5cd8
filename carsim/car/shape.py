"""The car's fixed dimensions, in metres from its centre of mass: x forward, y left, z up."""

LENGTH_M = 4.2
WIDTH_M = 1.8
HEIGHT_M = 1.2
WHEELBASE_M = 2.6
TRACK_M = 1.6
WHEEL_RADIUS_M = 0.34
WHEEL_WIDTH_M = 0.26

WHEEL_NAMES = ("fl", "fr", "rl", "rr")

MOUNTS = (
    (WHEELBASE_M / 2, TRACK_M / 2, 0.0),
    (WHEELBASE_M / 2, -TRACK_M / 2, 0.0),
    (-WHEELBASE_M / 2, TRACK_M / 2, 0.0),
    (-WHEELBASE_M / 2, -TRACK_M / 2, 0.0),
)
"""Each wheel's centre at full compression. The suspension's travel extends straight down."""

HULL = (
    *((x, y, 0.29, 0.36) for x in (1.72, -1.72) for y in (0.54, -0.54)),
    *((x, y, 0.20, 0.44) for x in (1.0, 0.0, -1.0) for y in (0.46, -0.46)),
    *((x, 0.0, 0.20, 0.44) for x in (0.25, -0.25)),
    *((x, y, 0.52, 0.38) for x in (0.25, -0.8) for y in (0.3, -0.3)),
)
"""What collides, as spheres (x, y, z, radius): bumpers, floor, keel and roof.

Spheres slide over the inner edges of a mesh, where a box snags. The floor clears the ground at
full compression, and the bumpers clear a 30° ramp. The keel keeps a ledge's edge from wedging
between the floor's two rows. PyBullet takes no more than these 16.
"""

NATURAL_INERTIA_M2 = (
    (WIDTH_M**2 + HEIGHT_M**2) / 12,
    (LENGTH_M**2 + HEIGHT_M**2) / 12,
    (LENGTH_M**2 + WIDTH_M**2) / 12,
)
"""Roll, pitch and yaw inertia per kilogram, of a solid box of the car's size."""
