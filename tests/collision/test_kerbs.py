"""Kerbs, and cars that are tilted."""

import math
from itertools import product

import numpy as np
import pytest

from carsim import Controls, Simulation, Start
from tests.collision.courses import (
    PRESETS,
    course,
    half_size,
    largest_gain_jpkg,
    log,
    rolling,
    solid,
)

KERBS = [(0, 0.12), (0, 0.35), (0, 0.44), (0, 0.55), (0, 1), (0.12, 0.12), (0.3, 0.3), (0.5, 0.2)]


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(("slope_m", "height_m"), KERBS)
def test_a_kerb_gives_the_same_hop_wherever_in_the_tick_it_comes(preset, slope_m, height_m):
    with Simulation(course(), preset) as sim:
        if slope_m:  # one that is higher than the axles is a ramp
            height_m = min(height_m, 0.9 * sim.tune.number("wheels.radius_m"))
        profile = ((10, 0), (10 + slope_m, height_m), (800, height_m), (800, 0))
        sim.set_gym(course(solid([(x, y, z) for y in (-400, 400) for x, z in profile])))
        for speed_mps, angle_deg in ((3, 0), (25, 50), (60, 0), (80, 50)):
            stride_m, hops = speed_mps / 120 * math.cos(math.radians(angle_deg)), []
            for phase in (0, 0.25, 0.5, 0.75):
                rolling(sim, 9 - half_size(sim)[0] + phase * stride_m, 0, speed_mps, angle_deg)
                cars = log(sim, 1)
                hops.append(cars["position"][:, 2].max() - cars["position"][0, 2])
                assert largest_gain_jpkg(sim, cars) < 1, (speed_mps, phase)
            assert np.ptp(hops) < 0.5 and max(hops) < height_m + 1.5, (speed_mps, hops)
            assert (
                height_m > 1.03 * sim.tune.number("wheels.radius_m")
                or speed_mps < 25
                or sim.state.x_m > 15
            )


STIFF = {"air.leveling": 0, "suspension.frequency_hz": 5, "suspension.travel_m": 0.6}


@pytest.mark.parametrize(("preset", "overrides"), [*product(PRESETS, [{}]), ("arcade", STIFF)])
def test_a_tilted_car_falls_to_its_wheels_or_its_side_and_never_rises(preset, overrides):
    with Simulation(course(), preset, overrides) as sim:
        for roll_deg, share in ((45, 1.3), (60, 1.3), (70, 0.96), (-80, 1.3), (100, 1.3)):
            z_m = share * half_size(sim)[1] / 0.9
            for speed_mps in (0, 20):
                sim.restart(Start(None, (0, 0, z_m), (roll_deg, 0, 0), (speed_mps, 0, 0)))
                cars = log(sim, 3, Controls(throttle=speed_mps > 0))
                on_side = sim.state.grounded == 0 and abs(sim.state.roll_deg) > 80
                assert sim.state.grounded == 4 or on_side, (roll_deg, speed_mps)
                assert cars["position"][:, 2].max() <= z_m, (roll_deg, speed_mps)
