"""The presets that follow published figures meet them."""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from carsim import Controls, Simulation, Start
from carsim.car.model import model_at
from carsim.car.steering import lock_rad
from tests.car.runs import field, radius_at, run, run_in, time_until, turn_rate


# SuperTuxKart 1.4, kart_characteristics.xml.
@pytest.mark.parametrize(("speed_mps", "radius_m"), [(0.5, 2.275), (10, 7.5), (25, 15), (45, 30)])
def test_kart_turns_on_supertuxkarts_radii(speed_mps, radius_m):
    assert radius_at("kart", speed_mps) == approx(radius_m, rel=0.1)


@pytest.mark.parametrize(
    ("held_s", "bonus_mps", "lasts_s"), [(0.9, 0, 0), (1.1, 4.5, 3), (3.1, 6.5, 4)]
)
def test_kart_is_paid_supertuxkarts_bonus_for_a_drift(held_s, bonus_mps, lasts_s):
    cars = run("kart", held_s + 8, lambda t: Controls(1, 0, t < held_s, -0.5 * (t < held_s)), 25)
    assert cars["speed_mps"].max() - 25 == approx(bonus_mps, rel=0.1, abs=0.2)
    assert (cars["burst_s"] > 0).sum() / 120 == approx(lasts_s, abs=0.02)
    assert cars["speed_mps"][-1] == approx(25, abs=0.1)
    assert cars["speed_mps"].min() > 22 and abs(cars["slip_deg"]).max() > 15


def test_kart_gets_supertuxkarts_burst_from_a_pad():
    cars = run("kart", 5, Controls(1), 25, gym=field(pad_at_m=20))
    assert np.diff(cars["speed_mps"]).max() == approx(4.5, rel=0.1)
    assert cars["speed_mps"].max() == approx(40, rel=0.01)
    assert (cars["burst_s"] > 0).sum() / 120 == approx(3.5, abs=0.02)


# Rocket League, as measured in RocketSim 2.2.1.
def test_rocket_speeds_up_and_slows_as_in_rocketsim():
    speeds = run("rocket", 3, Controls(1))["speed_mps"]
    assert speeds[[60, 120, 240, 360]] == approx([6.24, 10.02, 13.60, 14.10], rel=0.05)
    for controls, slowing_mps2 in ((Controls(), 5.25), (Controls(brake=1), 35)):
        assert run("rocket", 0.25, controls, 14)["speed_mps"][-1] == approx(
            14 - slowing_mps2 / 4, rel=0.02
        )


def test_rocket_boosts_as_in_rocketsim():
    cars = run("rocket", 4, Controls(1, boost=1))
    assert time_until(cars["speed_mps"] > 22.9) == approx(1.69, rel=0.05)
    assert cars["speed_mps"].max() == approx(23, rel=0.01)
    assert time_until(cars["boost_left"] == 0) == approx(3, abs=0.02)


def test_rocket_circles_as_in_rocketsim():
    cars = run("rocket", 8, Controls(1, steer=1))
    speed_mps = cars["speed_mps"][-1]
    assert (speed_mps, -speed_mps / turn_rate(cars)[-1]) == approx((12.35, 5.27), rel=0.05)
    for speed_mps, curvature in ((0.5, 0.661), (5, 0.398), (15, 0.1375), (17.5, 0.11), (23, 0.088)):
        assert radius_at("rocket", speed_mps) == approx(1 / curvature, rel=0.05)


@pytest.mark.parametrize(
    ("is_down", "height_m"),
    [
        (lambda t: t < 0.01, 0.72),
        (lambda t: t < 1, 2.15),
        (lambda t: t < 0.2 or 0.21 < t < 0.3, 4.71),
    ],
)
def test_rocket_jumps_as_high_as_in_rocketsim(is_down, height_m):
    heights = run("rocket", 2, lambda t: Controls(jump=is_down(t)))["position"][:, 2]
    assert heights.max() - heights[0] == approx(height_m, rel=0.05)


def slide(surface, throttle, overrides=None):
    """The slip in a long turn, and a second and a half after it."""
    cars = run(
        "rally",
        5.5,
        lambda t: Controls(throttle, steer=0.8 * (t < 4)),
        22,
        overrides,
        field(surface),
    )
    return cars["slip_deg"][:480].max(), abs(cars["slip_deg"][-1])


@pytest.mark.parametrize("layout", ["front", "rear", "all"])
@pytest.mark.parametrize("throttle", [0, 0.3, 0.6, 1])
def test_rally_is_loose_on_dirt_and_straightens_when_let_go(layout, throttle):
    widest_deg, after_deg = slide("dirt", throttle, {"drivetrain.layout": layout})
    assert widest_deg < 50 and after_deg < 3
    assert widest_deg > 10 or (layout, throttle) == ("front", 1)  # which pulls it straight


def test_rally_slides_by_its_driven_wheels_and_grips_on_asphalt():
    front, both, rear = (
        slide("dirt", 1, {"drivetrain.layout": k})[0] for k in ("front", "all", "rear")
    )
    assert front + 6 < both < rear - 6
    assert slide("asphalt", 1)[0] < both / 4


def test_truck_bounces_after_a_drop():
    with Simulation(field(), "truck") as sim:
        rest_m = sim.state.z_m
        sim.restart(Start(at=(0, 0, rest_m + 2)))
        heights = np.array([sim.step() or sim.state.z_m for _ in range(720)])
    assert heights[np.argmin(heights) :].max() > rest_m + 0.2
    assert heights[-1] == approx(rest_m, abs=0.02)


@pytest.mark.parametrize("obstacle", ["car", "crates"])
def test_truck_climbs_over(obstacle, tmp_path):
    crates = '[[prop]]\ntype = "box"\nposition = [14, -2, 0.5]\nmass_kg = 60\nsize = [1, 1, 1]\n'
    gym = tmp_path / "yard.toml"
    gym.write_text(
        '[[piece]]\ntype = "plane"\nsize = [400, 400]\n'
        + (crates + "repeat = 5\nstep = [0, 1.01, 0]\n") * (obstacle == "crates")
    )
    with Simulation(gym, cars=["truck", "arcade"]) as sim:
        rest_m, heights = sim.state.z_m, []
        sim.cars["position"][1, :2] = (14, 0) if obstacle == "car" else (-50, 0)
        sim.cars["orientation"][1] = (0, 0, 0.5**0.5, 0.5**0.5)
        for _ in range(600):
            sim.step(Controls(0.5), Controls(brake=1))
            heights.append(sim.state.z_m)
        behind_m = sim.states[1].x_m if obstacle == "car" else min(p.position[0] for p in sim.props)
    assert max(heights) > rest_m + 0.3 and sim.state.x_m > behind_m + 8 and sim.state.grounded == 4


def test_a_saloon_from_published_figures_answers_a_step_as_commonroads_model_does():
    """CommonRoad's BMW 320i: 2° at the wheels at 20 m/s."""
    with Simulation(field(), Path(__file__).with_name("saloon.toml")) as sim:
        assert sim.state.z_m == approx(0.575, abs=0.005)
        assert sim.models["inertia"][0] * 1093 == approx([207, 1566, 1792], rel=0.01)
        springs = sim.models["wheels"][0, 1:3]
        assert springs["stiffness"] * 1093 == approx([24453, 19636], rel=0.01)
        assert springs["damping"] * 1093 == approx([1786, 1649], rel=0.01)
        steer = -np.radians(2) / lock_rad(20, model_at(sim.models))
        cars = run_in(sim, 2, Controls(steer=steer), 20)
    yaw_dps, end = cars["yaw_rate_dps"], cars[-1]
    assert (yaw_dps[-1], end["accel_lat_mps2"]) == approx((15.6, 5.39), rel=0.1)
    rise_s = time_until(yaw_dps > 0.9 * yaw_dps[-1])
    assert (end["roll_deg"], rise_s) == approx((4.9, 0.26), rel=0.25)
