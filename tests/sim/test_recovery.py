"""Back on the wheels ends with four wheels down and room to drive away."""

import math

import numpy as np
import pytest
from pytest import approx

from carsim import Controls, Simulation, Start
from tests.sim.sizes import SIZES, box, gym_of, plane, use_sizes


def traps(size):
    """The tables of a gym, and the height at which a car is stuck at the origin."""
    long, wide, high = size.length_m, size.width_m, size.height_m
    wheel = size.wheel_radius_m
    thin = 0.05 * min(high, 1)
    poles = [box(x * 0.4 * long, y * wide, high, thin, thin, 2 * high) for x, y in
             ((0.2, 0.1), (-1, 0.3), (2, 0), (0, 1), (1, -1), (-3, 0))]  # fmt: skip
    walls = [
        box(0.55 * long + 0.1 * wide, 0, high, 0.2 * wide, 20 * long, 2 * high),
        box(0, 0.7 * wide, high, 20 * long, 0.2 * wide, 2 * high),
    ]
    pen = [
        box(
            x * 0.7 * long,
            y * 0.7 * long,
            high,
            *((thin, 1.4 * long) if x else (1.4 * long, thin)),
            2 * high,
        )
        for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1))
    ]
    return {
        "poles": ([plane(), *poles], 0.5 * high),
        "kerb": ([plane(), box(0, 0, 0, 9 * long, 0.3 * wide, 3 * wheel)], high),
        "low kerb": ([plane(), box(0, wide, 0, 9 * long, 1.3 * wide, wheel)], high),
        "ledge": ([plane(), box(-5 * long, 0, 0, 10 * long, 9 * long, 3 * high)], 2 * high),
        "table edge": ([box(-5 * long, 0, 0, 10 * long, 9 * long, high)], high),
        "small box": ([plane(), box(0, 0, high, 1.5 * long, 1.5 * long, 2 * high)], 0.5 * high),
        "large box": ([plane(), box(0, 0, 2 * high, 40 * long, 40 * long, 4 * high)], 0.5 * high),
        "slab": ([plane(), box(0, 0, 0.7 * high, 3 * long, 3 * long, 0.2 * high)], 0.4 * high),
        "wide slab": (
            [plane(), box(0, 0, 0.8 * high, 40 * long, 40 * long, 0.4 * high)],
            0.4 * high,
        ),
        "corner": ([plane(), *walls], 0.5 * high),
        "pen": ([plane(), *pen], 0.5 * high),
        "slope": ([plane(-long), plane(0, 5 * long, 40)], 0.6 * high),
    }


def assert_drives_away(sim, number=0):
    """It stands still on four wheels, and then goes 1.5 lengths without touching anything."""
    car, length_m = sim.cars[number], sim.models["dimensions"]["length_m"][number]
    placed, impacts = car["position"].copy(), car["impacts_mps"]
    idle = [Controls()] * number
    for _ in range(20):
        assert car["grounded"] == 4
        sim.step()
    assert math.dist(car["position"], placed) < 0.02 * max(length_m, 4)
    for _ in range(900):
        sim.step(*idle, Controls(throttle=0.5 if car["speed_mps"] < 2 * length_m else 0.0))
        if math.dist(car["position"], placed) > 1.5 * length_m:
            break
    assert math.dist(car["position"], placed) > 1.5 * length_m
    assert (car["grounded"], car["impacts_mps"]) == (4, impacts)


@pytest.mark.parametrize("trap", traps(SIZES["standard"]))
@pytest.mark.parametrize("name", SIZES)
def test_a_car_is_freed_nearby_from(tmp_path, monkeypatch, name, trap):
    use_sizes(monkeypatch, name)
    size = SIZES[name]
    tables, z_m = traps(size)[trap]
    far_spawn = "[[spawn]]\nposition = [900, 900, 0]\n"
    with Simulation(gym_of(tmp_path, *tables, far_spawn), start=Start(at=(0, 0, z_m))) as sim:
        for rpy in ((0, 0, 0), (180, 0, 35), (90, 0, 170), (0, 90, -80)):
            sim.restart(Start(at=(0, 0, z_m), rpy=rpy))
            sim.recover()
            x, y, z = sim.cars["position"][0]
            assert math.hypot(x, y) < 7 * size.length_m
            if trap in ("large box", "wide slab"):
                assert z > size.height_m, "on top of it"
            if trap == "small box":
                assert max(abs(x), abs(y)) > 0.75 * size.length_m
            assert_drives_away(sim)


@pytest.mark.parametrize("name", SIZES)
def test_a_car_in_a_tunnel_or_on_a_middle_floor_stays_there(tmp_path, monkeypatch, name):
    use_sizes(monkeypatch, name)
    long, wide, high = (getattr(SIZES[name], f"{side}_m") for side in ("length", "width", "height"))
    roof_m = max(1.7 * high, 0.5)
    tunnel = [box(0, side * wide, 0, 30 * long, 0.2 * wide, 2 * roof_m) for side in (1, -1)]
    tunnel.append(box(0, 0, roof_m, 30 * long, 2 * wide, 0.2 * high))
    for tables in ([plane(), *tunnel], [plane(z * roof_m) for z in (-1, 0, 1)]):
        start = Start(at=(long, 0, 0.7 * high), rpy=(180, 0, 0))
        with Simulation(gym_of(tmp_path, *tables), start=start) as sim:
            sim.recover()
            assert sim.cars["position"][0] == approx((long, 0, 0.5 * high), abs=0.4 * high)
            assert_drives_away(sim)


@pytest.mark.parametrize("gym", ["flat", "road"])
@pytest.mark.parametrize("names", [("standard",), ("bus", "toy"), ("toy", "bus"), ("bus",)])
@pytest.mark.parametrize("how", ["recover", "put_back"])
def test_a_car_is_never_put_into_another(monkeypatch, gym, names, how):
    use_sizes(monkeypatch, *names)
    with Simulation(gym, cars=4) as sim:
        place = sim.cars["position"][0].copy()
        for number in (1, 2, 3):
            sim.cars["position"][number, :2] = place[0] + 13 * (number - 1), place[1]
        sim.cars["position"][0, 2] += 4
        getattr(sim, how)(0)
        if how == "recover":
            sim.recover(3)
        assert_drives_away(sim)


def test_a_car_is_put_clear_of_props_where_they_are_now(tmp_path):
    crate = box(50, 0, 0.5, 1, 1, 1, "prop") + "mass_kg = 20\nrepeat = 25\nstep = [2, 0, 0]\n"
    with Simulation(gym_of(tmp_path, plane(), crate), start=Start(at=(0, 0, 2))) as sim:
        field = np.array([(x, y) for x in range(-6, 7, 3) for y in range(-6, 7, 3)], float)
        sim.prop_states["position"][:, :2] = field
        sim.recover()
        x, y, _ = sim.cars["position"][0]
        yaw = math.radians(sim.state.yaw_deg)
        ahead, left = (
            (field - (x, y)) @ [[math.cos(yaw), -math.sin(yaw)], [math.sin(yaw), math.cos(yaw)]]
        ).T
        assert not ((ahead > -2.6) & (ahead < 10) & (np.abs(left) < 1.4)).any()
        assert math.hypot(x, y) < 15 and sim.state.grounded == 4


@pytest.mark.parametrize("name", SIZES)
def test_on_the_road_a_car_is_put_back_in_a_lane_wherever_it_was(monkeypatch, name):
    use_sizes(monkeypatch, name)
    with Simulation("road", seed=5, cars=2) as sim:
        for station in sim.road.stations(200, 9000)[::450]:
            x, y, z = station["position"]
            sim.restart(Start(at=(x, y, z + 5), rpy=(150, 0, 0)))
            sim.cars["position"][0, 2] += 50
            sim.recover(1)
            car = sim.cars[1]
            assert abs(car["road_offset_m"]) + SIZES[name].width_m / 2 < station["width_m"] / 2
            for _ in range(30):
                sim.step()
            assert car["grounded"] == 4 and car["speed_mps"] < 1 and not car["scraping"]


def test_on_the_road_a_car_is_put_clear_of_a_piece(tmp_path):
    gym = gym_of(tmp_path, "[road]\n", box(60, 0, 1, 3, 30, 2))
    with Simulation(gym, start=Start(at=(59, 0, 3))) as sim:
        sim.recover()
        assert 35 < sim.state.road_m < 50
        assert_drives_away(sim)
