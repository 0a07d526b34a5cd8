import copy
from pathlib import Path

import numpy as np
import pyloudnorm
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import signal

from carsim.audio.cue import Cue, car_cue, steady_cue
from carsim.audio.mix_levels import BUSES, MAX_GAIN_DB
from carsim.audio.mixer import Mixer
from carsim.audio.offline import blocks, faded_out, render, write_wav
from carsim.audio.samples import BLOCK, RATE_HZ
from carsim.car.controls import Controls
from carsim.drivers.built_in import make_driver
from carsim.errors import InputError
from carsim.sim.simulation import Simulation
from tests.audio.listening import db, held, level_db, mean_hz, play, steady, strongest_hz

BUSY = Cue(5000, 0.6, speed_mps=30, asphalt=0.5, ice=0.5, left_slip_mps=6, scraping=1)


def true_peak_db(sound):
    return db(np.abs(signal.resample_poly(sound, 4, 1)).max())


def test_a_full_drive_is_at_minus_18_lufs_with_peaks_under_minus_1(pack, lap):
    assert max(cue.gear for cue in lap) > 1 and lap[-1].jumps > 0
    assert max(cue.left_slip_mps for cue in lap) > 3
    sound = render(lap, pack)
    assert pyloudnorm.Meter(RATE_HZ).integrated_loudness(sound) == approx(-18, abs=2)
    assert true_peak_db(sound) < -1


@pytest.mark.parametrize("gym", ["air", "halfpipe", "road"])
def test_the_quietest_gyms_and_the_loudest_are_as_loud_as_the_lap(v8, gym):
    driver, cues = make_driver("autopilot"), []
    with Simulation(gym) as sim:
        for _ in range(1200):
            sim.step(driver.controls(sim))
            cues.append(car_cue(sim.cars[0], sim.gym.surfaces))
    sound = render(cues, v8)
    assert pyloudnorm.Meter(RATE_HZ).integrated_loudness(sound) == approx(-18, abs=2)
    assert true_peak_db(sound) < -1


def test_car_records_render_to_a_wav_file_of_the_same_length(v8, tmp_path):
    records = []
    with Simulation("flat") as sim:
        for _ in range(300):
            sim.step(Controls(throttle=0.5))
            records.append(sim.cars.copy()[0])
        cues = [car_cue(car, sim.gym.surfaces) for car in records]
    write_wav(tmp_path / "drive.wav", faded_out(blocks(cues, v8)))
    sound, rate = soundfile.read(tmp_path / "drive.wav")
    assert (rate, sound.shape) == (RATE_HZ, (300 * BLOCK, 2))
    assert np.abs(sound - render(cues, v8))[:-BLOCK].max() < 1e-4
    assert strongest_hz(sound[-4800:]) == approx(records[-9]["rpm"] / 15, rel=0.03)
    assert np.abs(sound[-1]).max() < 1e-4


def test_a_full_disk_is_named_as_the_reason_that_a_wav_file_is_not_written(v8):
    with pytest.raises(InputError, match="No space left"):
        write_wav(Path("/dev/full"), blocks(held(BUSY, 0.2), v8))


def test_the_limiter_holds_the_true_peak_with_every_gain_at_its_top(v8):
    mix_levels = v8.file.mix_levels()
    mix_levels.gains_db = dict.fromkeys(mix_levels.gains_db, MAX_GAIN_DB)
    mix_levels.gains_db["engine"] = -30
    cues = [BUSY._replace(impacts_mps=9 * (tick // 40), ice_slip_mps=20) for tick in range(360)]
    assert -3 < true_peak_db(render(cues, v8, mix_levels)) < -1


def test_a_copy_of_a_mixer_plays_the_same_from_there_on(v8):
    mixer, levels = Mixer(v8, seed=3), v8.file.mix_levels().levels()
    for cue in held(BUSY, 0.3):
        mixer.block(cue, levels)
    twin = copy.deepcopy(mixer)
    for cue in held(BUSY._replace(load=0, jumps=1, landing_mps=5), 0.5):
        assert np.array_equal(mixer.block(cue, levels), twin.block(cue, levels))


def test_the_seed_alone_decides_the_noise(v8):
    first, again, other = (play(v8, held(BUSY, 0.3), seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)


def test_a_pause_falls_silent_and_the_sound_comes_back(v8):
    sound = play(v8, held(BUSY, 1) + held(BUSY._replace(rate=0), 1) + held(BUSY, 1))
    assert not sound[round(1.2 * RATE_HZ) : 2 * RATE_HZ].any()
    assert level_db(sound[-24_000:]) == approx(level_db(sound[24_000:48_000]), abs=2)


def test_quarter_speed_is_an_octave_lower(v8):
    sound = steady(v8, steady_cue(6000)._replace(rate=0.25), 6.0)
    assert mean_hz(sound, 200) == approx(200, rel=0.005)


@pytest.mark.parametrize("bus", BUSES)
def test_a_bus_follows_its_gain_and_its_mute(v8, bus):
    mix_levels, cues = v8.file.mix_levels(), held(BUSY, 0.5)
    mix_levels.solo(bus)
    full = level_db(render(cues, v8, mix_levels))
    mix_levels.gains_db[bus] -= 6
    assert -60 < level_db(render(cues, v8, mix_levels)) == approx(full - 6, abs=0.1)
    mix_levels.muted.add(bus)
    assert not render(cues, v8, mix_levels).any()


def test_the_layers_soloed_in_turn_add_up_to_the_engine(v8):
    cues = held(steady_cue(2500, 0.5), 0.5)
    parts = [play(v8, cues, layer.name) for layer in v8.file.layers]
    assert sum(part.any() for part in parts) == 4
    assert np.abs(sum(parts) - play(v8, cues, "engine")).max() < 1e-6


numbers = st.one_of(st.floats(), st.floats(0, 1), st.floats(0, 200), st.floats(0, 16_000))


@given(cues=st.lists(st.tuples(*[numbers] * len(Cue._fields)).map(Cue._make), max_size=6))
def test_no_cue_can_overload_or_poison_the_mixer(v8, cues):
    sound = render([cue for cue in cues for _ in range(4)] + held(steady_cue(3000), 0.2), v8)
    assert db(np.abs(sound).max()) < -1
    assert level_db(sound[-BLOCK:]) > -40
