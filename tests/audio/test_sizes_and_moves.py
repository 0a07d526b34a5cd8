from itertools import pairwise

import numpy as np
import pytest

from carsim import Controls, Simulation
from carsim.audio.cue import Cue, car_cue
from carsim.audio.samples import RATE_HZ
from carsim.units import TICK_HZ
from tests.audio.listening import held, level_db, play, spectrum, strongest_hz


def event(pack, before, after, solo):
    return play(pack, held(before, 0.1) + held(after, 0.5), solo)


def middle_hz(sound):
    hz, power = spectrum(sound)
    return np.exp(np.average(np.log(hz[1:]), weights=power[1:]))


@pytest.mark.parametrize(
    ("bus", "changes"),
    [
        ("impact", {"jumps": 1, "landing_mps": 6}),
        ("impact", {"impacts_mps": 9}),
        ("rolling", {"speed_mps": 15, "asphalt": 1}),
        ("rolling", {"speed_mps": 15, "dirt": 1}),
    ],
)
def test_a_toy_is_higher_and_lighter_and_a_lorry_lower(v8, bus, changes):
    sizes = (0.4 / 4.2, 1.0, 12 / 4.2)
    sounds = [event(v8, Cue(size=size), Cue(size=size, **changes), bus) for size in sizes]
    for small, large in pairwise(sounds):
        assert middle_hz(small) > 1.25 * middle_hz(large)
        assert level_db(small) < level_db(large)


def test_each_drift_level_has_a_higher_chime_and_losing_it_has_none(v8):
    chimes = [event(v8, Cue(drift_level=n), Cue(drift_level=n + 1), "impact") for n in range(3)]
    assert [strongest_hz(each) for each in chimes] == pytest.approx([1320, 1663, 1980], rel=0.01)
    assert not event(v8, Cue(drift_level=3), Cue(), "impact").any()


@pytest.mark.parametrize(
    ("car", "controls", "field", "at_s"),
    [
        ("rocket", Controls(throttle=1, boost=1), "boosting", 3.0),
        ("rocket", Controls(throttle=1, jump=1), "hops", 3.0),
        ("kart", Controls(throttle=1, steer=1, handbrake=1), "drift_level", 4.0),
        ("kart", Controls(throttle=1, steer=1, handbrake=1), "burst_s", 4.5),
    ],
)
def test_a_move_is_heard_beside_the_engine_in_a_real_drive(v8, car, controls, field, at_s):
    cues = []
    with Simulation("flat", car) as sim:
        for tick in range(5 * TICK_HZ):
            sim.step(controls if 3 <= tick / TICK_HZ < 4.5 else Controls(throttle=1))
            cues.append(car_cue(sim.cars[0], sim.gym.surfaces, sim.tune))
    cues = cues[round((at_s - 0.3) * TICK_HZ) : round((at_s + 0.3) * TICK_HZ)]
    without = play(v8, [cue._replace(**{field: 0.0}) for cue in cues])
    move, begins = play(v8, cues) - without, round(0.3 * RATE_HZ)
    assert not move[: begins - 2000].any()
    assert level_db(move[begins:]) > level_db(without[begins:]) - 10


def test_a_kart_at_its_top_speed_pulls_steadily_and_does_not_stutter():
    with Simulation("flat", "kart") as sim:
        for _ in range(6 * TICK_HZ):
            sim.step(Controls(throttle=1))
        cue = car_cue(sim.cars[0], sim.gym.surfaces, sim.tune)
    assert (cue.load, cue.limiting, cue.size) == (1, 0, 0.5)
    assert cue.speed_mps == pytest.approx(25, rel=0.02)
