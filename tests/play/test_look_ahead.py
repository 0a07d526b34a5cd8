import math

import numpy as np
import pytest

from carsim import Controls, InputError, Simulation, Start
from carsim.play.look_ahead import LookAhead


def s_bend(ahead_ms):
    """Returns the real cars, those predicted on each tick, and the final digest."""
    real, predicted = [], []
    with Simulation("flat", start=Start(velocity=(25, 0, 0))) as sim, LookAhead(sim) as look:
        for tick in range(480):
            sim.step(Controls(throttle=0.6, steer=0.7 * math.sin(math.tau * tick / 480)))
            real.append(sim.cars.copy())
            if ahead_ms is not None:
                predicted.append(look.predict(ahead_ms)[1])
    return np.concatenate(real), predicted, sim.digest()


def test_on_an_s_bend_at_100_ms_it_beats_no_compensation_tenfold_and_extrapolation():
    real, predicted, digest = s_bend(100)
    now, then = real[:-12], real["position"][12:]

    def error_m(shown):
        return np.linalg.norm(shown - then, axis=1).max()

    model = error_m(np.concatenate(predicted)["position"][:-12])
    assert model <= error_m(now["position"]) / 10
    assert model < error_m(now["position"] + 0.1 * now["velocity"])
    assert digest == s_bend(None)[2]


def test_with_held_controls_the_prediction_is_exact_and_follows_a_new_tune():
    with Simulation("road", cars=2) as sim, LookAhead(sim) as look:
        controls = (Controls(throttle=1.0, steer=0.2), Controls(throttle=0.5))
        sim.step(*controls)
        sim.set("grip.gripping", 3.0)
        before, after = look.predict(150)
        for _ in range(17):
            sim.step(*controls)
        assert before.tobytes() == sim.cars.tobytes()
        sim.step(*controls)
        assert after.tobytes() == sim.cars.tobytes() == look.predict(0)[1].tobytes()
        with pytest.raises(InputError, match="from 0 to 150 ms"):
            look.predict(151)
