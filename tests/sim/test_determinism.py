import subprocess
import sys
from math import sin

import pytest

from carsim import Controls, Simulation, Start


def weave(tick):
    return Controls(throttle=1, steer=sin(tick / 50), handbrake=tick % 300 > 260, air_roll=0.3)


def digests(sim, ticks, driver=weave):
    seen = []
    for _ in range(ticks):
        sim.step(*[driver(sim.tick + 37 * number) for number in range(len(sim.cars))])
        seen.append(sim.digest())
    return seen


def test_another_process_gives_the_same_digest():
    script = (
        "import carsim, math\n"
        "sim = carsim.Simulation('playground', seed=7)\n"
        "for t in range(3000):\n"
        "    sim.step(carsim.Controls(1, 0, t % 300 > 260, math.sin(t / 50), 0.3))\n"
        "print(sim.digest())"
    )
    other = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    with Simulation("playground", seed=7) as sim:
        assert other.stdout == digests(sim, 3000)[-1] + "\n"


@pytest.mark.parametrize("car", ["arcade", "realistic"])
@pytest.mark.parametrize(
    ("start", "moment"),
    [
        (Start(velocity=(20, 0, 0)), "grounded"),
        (Start(at=(0, 0, 6), velocity=(20, 0, 3), spin=(40, 20, 90)), "air_s"),
        (Start(at=(40, 0, 2), rpy=(170, 10, 30), velocity=(30, 0, 0)), "scraping"),
    ],
)
def test_a_restore_resumes_bit_for_bit_here_and_in_a_fresh_world(car, start, moment):
    with (
        Simulation("playground", car, start=start) as sim,
        Simulation("flat", "drift", seed=3) as other,
    ):
        digests(sim, 70)
        while not sim.cars[0][moment]:
            assert sim.tick < 400
            digests(sim, 1)
        mark, at_mark = sim.snapshot(), sim.digest()
        expected = digests(sim, 400)
        for target in (sim, other):
            target.restore(mark)
            assert target.digest() == at_mark
            assert digests(target, 400) == expected


def test_a_pile_up_of_eight_cars_resumes_bit_for_bit():
    with Simulation("playground", cars=8) as sim, Simulation("playground", cars=8) as other:
        sim.cars["velocity"][1:, 0] = [10 + 5 * number for number in range(7)]
        for _ in range(12):
            digests(sim, 1)
            while not sim.cars["scraping"].any():
                assert sim.tick < 2000
                digests(sim, 1)
            mark = sim.snapshot()
            other.restore(mark)
            assert digests(other, 200) == digests(sim, 200)
            sim.restore(mark)


def test_simulations_in_one_process_do_not_disturb_each_other():
    with Simulation("ramps") as alone:
        expected = digests(alone, 300)
    with Simulation("ramps") as one, Simulation("halfpipe", "stunt") as other:
        assert [(digests(other, 1), digests(one, 1)[0])[1] for _ in range(300)] == expected


def test_the_digest_tells_apart_inputs_tunes_and_seeds():
    def after(steer=0.0, **arguments):
        with Simulation("flat", **arguments) as sim:
            return digests(sim, 5, lambda _: Controls(throttle=1, steer=steer))[-1]

    found = [after(), after(1e-12), after(seed=1), after(overrides={"air.leveling": 0})]
    assert len(set(found)) == 4
    assert after(-0.0) == found[0]
