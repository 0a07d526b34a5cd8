import numpy as np
from pytest import approx

from carsim import Controls, Start
from carsim.lab.manoeuvre import COASTING, Manoeuvre, cruising, perform, steps
from carsim.lab.manoeuvres.acceleration import acceleration
from carsim.lab.manoeuvres.braking import braking

FULL = steps((0, Controls(throttle=1)))


def test_arcade_reaches_100_in_under_five_seconds_and_tops_out_past_200():
    run = perform(acceleration())
    assert 3.5 < run.metrics["zero_to_100_s"] < 5
    assert 200 < run.metrics["top_speed_mps"] * 3.6 < 260
    assert run["gear"][np.flatnonzero(np.diff(run["gear"])) + 1].tolist() == [2, 3, 4, 5, 6]
    assert 900 <= run["rpm"].min() < run["rpm"].max() < 7500 * 1.03


def test_the_presets_accelerate_and_brake_differently():
    cars = ("stunt", "arcade", "realistic")
    times = [perform(acceleration(), car).metrics["zero_to_100_s"] for car in cars]
    distances = [perform(braking(), car).metrics["braking_100_m"] for car in cars]
    for values in (times, distances):
        assert values[0] < 0.85 * values[1] < 0.85**2 * values[2]


def test_braking_distance_is_speed_squared_over_twice_the_strength():
    run = perform(braking(), overrides={**COASTING, "brakes.strength_mps2": 10})
    assert run.metrics["braking_100_m"] == approx((100 / 3.6) ** 2 / 20, rel=0.01)


def test_the_gearbox_does_not_hunt_at_any_steady_speed():
    for speed in range(6, 60, 3):
        holding = lambda _, car, speed=speed: Controls(throttle=cruising(car, speed))  # noqa: E731
        run = perform(Manoeuvre(Start(velocity=(speed, 0, 0)), 8, holding, dict))
        assert np.count_nonzero(np.diff(run["gear"][240:])) == 0, speed


def test_negative_throttle_reverses():
    run = perform(Manoeuvre(Start(), 6, steps((0, Controls(throttle=-1))), dict))
    assert run["gear"][-1] == -1
    assert run["forward_mps"][-1] == approx(-17, abs=0.5)


def test_revs_flare_to_the_limiter_in_the_air():
    run = perform(Manoeuvre(Start(at=(0, 0, 50), velocity=(10, 0, 0)), 2, FULL, dict))
    assert 7500 <= run["rpm"].max() < 7700
    assert set(run["engine_load"][-60:]) == {0, 1}


def test_revs_flare_in_wheelspin():
    on_ice, on_asphalt = (perform(Manoeuvre(Start(on), 1, FULL, dict)) for on in ("ice", "asphalt"))
    assert on_ice["speed_mps"][-1] < 0.5 * on_asphalt["speed_mps"][-1]
    assert on_ice["rpm"][-1] > on_asphalt["rpm"][-1]


def test_a_coasting_car_slows_only_by_what_is_switched_on():
    coast = Manoeuvre(Start(velocity=(30, 0, 0)), 2, steps(), dict)
    assert perform(coast, overrides=COASTING)["speed_mps"][-1] == approx(30, abs=1e-6)
    rolling = perform(coast, overrides={**COASTING, "drivetrain.rolling_resistance": 0.1})
    assert rolling["speed_mps"][-1] == approx(30 - 2 * 0.981, abs=0.01)
    dragged = perform(coast, overrides={**COASTING, "aero.drag": 0.01})
    assert dragged["speed_mps"][-1] == approx(30 / (1 + 0.01 * 30 * 2), abs=0.01)
    engine = perform(coast, overrides={**COASTING, "drivetrain.engine_braking": 2})
    assert 26 < engine["speed_mps"][-1] < 28


def test_two_driven_wheels_have_less_traction_than_four():
    for model in ("averaged", "per_wheel"):
        front, rear, both = (
            perform(
                Manoeuvre(Start("dirt"), 1, FULL, dict),
                overrides={"drivetrain.layout": layout, "grip.model": model},
            )["speed_mps"][-1]
            for layout in ("front", "rear", "all")
        )
        assert 1 < front <= rear < 0.85 * both
