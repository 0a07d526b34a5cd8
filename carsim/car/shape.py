"""The standard size as constants, for drivers and pictures that don't read a car's model."""

from carsim.car.size import STANDARD

LENGTH_M, WIDTH_M, HEIGHT_M = STANDARD.length_m, STANDARD.width_m, STANDARD.height_m
WHEELBASE_M, TRACK_M = STANDARD.wheelbase_m, STANDARD.track_m
WHEEL_RADIUS_M, WHEEL_WIDTH_M = STANDARD.wheel_radius_m, STANDARD.wheel_width_m
MOUNTS = tuple((x * WHEELBASE_M, y * TRACK_M, 0.0) for x in (0.5, -0.5) for y in (0.5, -0.5))
NATURAL_INERTIA_M2 = (
    (WIDTH_M**2 + HEIGHT_M**2) / 12,
    (LENGTH_M**2 + HEIGHT_M**2) / 12,
    (LENGTH_M**2 + WIDTH_M**2) / 12,
)
