"""Seeded cars of any size and build, each of which stands on its springs."""

import math

import numpy as np

from carsim.car.parameters import PARAMETERS
from carsim.car.size import STANDARD
from carsim.car.tune import load_tune
from carsim.units import GRAVITY


def random_car(seed, base="arcade", length_m=None):
    random = np.random.default_rng(seed)
    length_m = length_m or math.exp(random.uniform(math.log(0.4), math.log(12.0)))
    scale = length_m / STANDARD.length_m
    across = min(scale, math.sqrt(scale)) * random.uniform(0.8, 1.2)
    height_m, travel_m = 1.2 * across * random.uniform(0.8, 1.6), 0.25 * across
    gravity = random.uniform(0.6, 2.0)
    values = {
        "body.length_m": length_m,
        "body.width_m": 1.8 * across,
        "body.height_m": height_m,
        "body.wheelbase_m": length_m * random.uniform(0.55, 0.75),
        "body.track_m": 1.6 * across,
        "body.front_weight": random.uniform(0.35, 0.65),
        "body.mass_height_m": height_m * random.uniform(0.0, 0.35),
        "body.gravity_scale": gravity,
        "wheels.radius_m": 0.34 * across * random.uniform(0.8, 1.4),
        "wheels.width_m": 0.26 * across,
        "rear.track": random.uniform(0.9, 1.2),
        "suspension.travel_m": travel_m,
        "suspension.frequency_hz": math.sqrt(GRAVITY * gravity / (0.35 * travel_m)) / math.tau,
    }
    allowed = {k: min(max(v, PARAMETERS[k].low), PARAMETERS[k].high) for k, v in values.items()}
    return load_tune(base).changed(allowed)
