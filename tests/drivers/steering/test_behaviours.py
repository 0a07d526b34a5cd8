import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

from carsim import InputError, Simulation, Start
from carsim import behaviours as steer
from carsim.sim.state import CAR
from tests.drivers.steering.yards import PRESETS, Wanting, watch

metres = st.floats(-100, 100)
points = st.tuples(metres, metres, st.just(0.0))


def cars_at(*rows):
    cars = np.zeros(len(rows), CAR)
    cars["position"][:, :2], cars["velocity"][:, :2] = np.hsplit(np.array(rows), 2)
    return cars


@given(points, points, points)
def test_no_behaviour_wants_more_than_its_speed_and_flee_is_the_opposite_of_seek(a, b, velocity):
    cars = cars_at((*a[:2], 3, 0), (*b[:2], *velocity[:2]))
    for wanted in (
        *(behaviour(a, b, 20.0) for behaviour in (steer.seek, steer.arrive)),
        *(behaviour(a, b, velocity, 20.0) for behaviour in (steer.pursue, steer.evade)),
        *(behaviour(cars, 0, 50.0, 20.0) for behaviour in (steer.separation, steer.cohesion)),
    ):
        assert math.hypot(*wanted) <= 20.0 + 1e-9 and wanted[2] == 0
    assert steer.flee(a, b, 20.0) == approx(steer.scale(steer.seek(a, b, 20.0), -1))


@given(points, points, points)
def test_evade_never_heads_toward_the_threat(position, threat, velocity):
    assume(math.dist(position, threat) > 0.1)
    assert np.dot(steer.evade(position, threat, velocity, 20.0), np.subtract(position, threat)) > 0


def test_pursue_aims_at_the_exact_meeting_point_and_evade_leaves_the_threats_path():
    assert steer.pursue((0, 0, 0), (40, 0, 0), (0, 15, 0), 25.0) == approx((20, 15, 0))
    threat = ((0, 5, 0), (-30, 0, 0))
    assert steer.evade(*threat, (20, 0, 0), 10.0)[1] > 1.5 * steer.flee(*threat, 10.0)[1]


@given(st.integers(0, 2**31))
def test_wander_turns_both_ways_and_never_jumps(seed):
    wanted = np.array([steer.wander(0.0, tick / 10, seed, 5.0) for tick in range(600)])
    angles = np.arctan2(wanted[:, 1], wanted[:, 0])
    assert angles.min() < -0.1 < 0.1 < angles.max() and np.abs(np.diff(angles)).max() < 0.03


def test_a_flock_goes_by_the_neighbours_in_its_radius_alone():
    cars = cars_at((0, 0, 0, 0), (10, 0, 4, 0), (0, 10, 0, 2), (500, 0, 99, 99))
    assert steer.alignment(cars, 0, 20.0) == approx((2, 1, 0))
    assert steer.cohesion(cars, 0, 20.0, 8.0) == approx((2, 2, 0))
    x, y, _ = steer.separation(cars, 0, 20.0, 8.0)
    assert x == approx(y) and x < 0


def test_two_cars_that_meet_head_on_both_keep_right():
    cars = cars_at((0, 0, 15, 0), (40, 0, -15, 0))
    assert (
        steer.separation(cars, 0, 10.0, 8.0)[1] < -1 < 1 < steer.separation(cars, 1, 10.0, 8.0)[1]
    )


@pytest.mark.parametrize("car", PRESETS)
@pytest.mark.parametrize("target", [(120, 0, 0), (40, -60, 0), (-30, 5, 0), (0, 3, 0), (-2, 0, 0)])
def test_arrive_stops_within_a_metre_even_of_a_point_beside_the_car(car, target):
    driver = Wanting(lambda sim: steer.arrive(steer.position_of(sim.cars, 0), target, 25.0))
    with Simulation("flat", car) as sim:
        end = watch(sim, 24, driver)[-30:, 0]
    assert math.dist(end["position"][-1, :2], target[:2]) < 1.0
    assert end["speed_mps"].max() < 0.05 and end["resets"][-1] == 0


@pytest.mark.parametrize("car", PRESETS)
def test_pursue_catches_a_crossing_target_sooner_than_seek(car):
    crossing = (0.0, 15.0, 0.0)

    def target(time_s):
        return steer.add((90.0, -50.0, 0.0), steer.scale(crossing, time_s))

    def caught_s(behaviour, *known):
        def wish(sim):
            return behaviour(steer.position_of(sim.cars, 0), target(sim.tick / 120), *known, 20.0)

        with Simulation("flat", car, start=Start(velocity=(20, 0, 0))) as sim:
            track = watch(sim, 15, Wanting(wish))[:, 0]
        near = [math.dist(row["position"], target(row["tick"] / 120)) < 3 for row in track]
        return near.index(True) / 10

    assert caught_s(steer.pursue, crossing) < 0.85 * caught_s(steer.seek)


@pytest.mark.parametrize("wish", [None, 3.0, (1,), (math.nan, 0), (0, math.inf), ("a", "b")])
def test_a_velocity_that_is_no_velocity_is_refused_by_name(wish):
    with Simulation("flat") as sim, pytest.raises(InputError, match=r"Wanting\.velocity must"):
        watch(sim, 0.1, Wanting(lambda sim: wish))
