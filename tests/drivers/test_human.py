import numpy as np
import pytest
from scipy.stats import binomtest

from carsim import Simulation
from carsim.drivers.human import STEER_NOISE, Human
from carsim.units import TICK_HZ
from tests.drivers.figures import humans


def standing_controls(seed, number=0, seconds=1):
    """What it does to a car that ignores it."""
    driver, seen = Human(number), []
    with Simulation("flat", seed=seed, cars=number + 1) as sim:
        for _ in range(seconds * TICK_HZ):
            seen.append(driver.controls(sim))
            sim.step()
    return np.array(seen)


def test_it_acts_a_quarter_of_a_second_late():
    assert np.flatnonzero(standing_controls(0)[:, 0])[0] == TICK_HZ / 4


def test_its_noise_depends_on_the_seed_and_the_car_and_nothing_else():
    def early(*arguments):
        return standing_controls(*arguments)[:20, 3]

    assert (early(-7) == early(-7)).all()
    assert (early(-7) != early(7)).all()
    assert (early(7, 1) != early(7)).all()


def test_its_hand_shakes_by_the_stated_amount():
    assert standing_controls(3, seconds=120)[TICK_HZ:, 3].std() == pytest.approx(
        STEER_NOISE[0], rel=0.1
    )


@pytest.mark.slow
def test_at_the_same_pace_it_crashes_less_often_on_arcade_than_on_realistic():
    arcade_mps, arcade = humans("arcade", 1.2, "realistic", seeds=6, km=6)
    realistic_mps, realistic = humans("realistic", 1.2, "realistic", seeds=6, km=6)
    assert arcade_mps >= realistic_mps
    assert binomtest(arcade, arcade + realistic, alternative="less").pvalue < 0.01
