import numpy as np
import pytest
from pytest import approx

from carsim.audio.cue import Cue
from carsim.audio.live.sound import LiveSound
from carsim.audio.mixer import Mixer
from carsim.audio.rivals import VOICES, rival_cues
from carsim.audio.samples import RATE_HZ
from carsim.sim.state import CAR
from carsim.world.surfaces import BUILT_IN_SURFACES, Surface
from tests.audio.listening import level_db, mean_hz
from tools.benchmarks.sound_server import wait_for


def cars_at(*places, yaw_deg=0):
    cars = np.zeros(1 + len(places), CAR)
    cars["position"][1:, :2], cars["yaw_deg"][0] = places, yaw_deg
    cars["rpm"], cars["engine_load"] = 4000, 1
    return cars


def heard(pack, cars, rate=1.0):
    mixer, levels, rivals = Mixer(pack), pack.file.mix_levels().levels(), rival_cues(cars)
    return np.concatenate([mixer.block(Cue(rate=rate), levels, rivals) for _ in range(120)][30:])


def test_a_rival_is_heard_on_its_own_side_whichever_way_the_player_faces(v8):
    for yaw_deg, leftward in ((0, 1), (180, -1), (90, 0)):
        sound = heard(v8, cars_at((0, 8), yaw_deg=yaw_deg))
        difference_db = level_db(sound * (1, 0)) - level_db(sound * (0, 1))
        assert difference_db == approx(9.5 * leftward, abs=0.5)


def test_a_real_stream_plays_a_rival_on_its_side(server, v8):
    def sounding():
        captured = server.captured()
        return captured[captured.any(axis=1)][RATE_HZ // 2 :]

    with LiveSound(v8.file, print) as sound:
        rivals = rival_cues(cars_at((0, -8)))
        wait_for(lambda: sound.play(Cue(), rivals) or len(sounding()) >= RATE_HZ // 2)
        left, right = sounding().T
    assert level_db(right) - level_db(left) == approx(9.5, abs=0.5)


def test_twice_as_far_is_6_db_quieter_and_far_away_or_paused_is_silent(v8):
    near, far = (level_db(heard(v8, cars_at((x, 0)))) for x in (10, 20))
    assert near > -35 and near - far == approx(6, abs=0.2)
    assert not heard(v8, cars_at((160, 0))).any()
    assert not heard(v8, cars_at((10, 0)), rate=0.0).any()


def test_an_approaching_rival_sounds_higher(v8):
    standing, coming = cars_at((30, 0)), cars_at((30, 0))
    coming["velocity"][1, 0] = -34.3
    ratio = mean_hz(heard(v8, coming), 296) / mean_hz(heard(v8, standing), 267)
    assert ratio == approx(1 / 0.9, rel=0.01)


def test_of_many_rivals_the_nearest_is_among_the_few_that_are_heard():
    cars = cars_at(*[(200, 0)] * 40)
    cars["position"][23], cars["rpm"][23] = (5, 0, 0), 1234
    cues = rival_cues(cars)
    assert len(cues) == VOICES and [cue.rpm for cue in cues if cue.left] == [1234]
    assert rival_cues(cars[:1]) == []


def bus(pack, name, *moments, surfaces=BUILT_IN_SURFACES):
    """A bus alone, with each of these arrays of cars for a quarter of a second."""
    mixer, levels = Mixer(pack), pack.file.mix_levels()
    levels.solo(name)
    rows = [rival_cues(cars, surfaces) for cars in moments for _ in range(30)]
    return np.concatenate([mixer.block(Cue(), levels.levels(), rivals) for rivals in rows])


def test_a_rival_s_tires_are_heard_on_its_side_as_its_surface_makes_them(v8):
    cars = cars_at((0, 8))
    cars["wheels"]["contact"][1] = 1
    assert not bus(v8, "tire", cars).any()
    cars["wheels"]["slip_mps"][1] = 8
    squeal = bus(v8, "tire", cars)
    assert level_db(squeal[:, 0]) == approx(level_db(squeal[:, 1]) + 9.5, abs=0.5)
    assert level_db(squeal) > -40
    frozen = (Surface("lake", "ice"),)
    assert not bus(v8, "tire", cars, surfaces=frozen).any()
    assert level_db(bus(v8, "ice", cars, surfaces=frozen)) > -45


@pytest.mark.parametrize("event", [{"impacts_mps": 9}, {"jumps": 1, "landing_mps": 6}])
def test_a_rival_s_crash_is_heard_but_not_one_from_before_it_had_the_voice(v8, event):
    calm = cars_at((10, 0), *[(500, 0)] * VOICES)
    crashed, swapped = calm.copy(), calm.copy()
    swapped["position"][-1] = (9, 0, 0)
    for name, value in event.items():
        crashed[name][1] = swapped[name][-1] = value
    assert np.abs(bus(v8, "impact", calm, crashed)).max() > 0.1
    assert not bus(v8, "impact", calm, swapped).any()
