from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy import signal

from carsim.audio.cue import SURFACES, Cue, car_cue, steady_cue
from carsim.audio.samples import RATE_HZ
from carsim.sim.state import CAR
from carsim.world.surfaces import BUILT_IN_SURFACES, RESERVED_SURFACES, Surface
from tests.audio.listening import (
    distance_db,
    envelope_db,
    held,
    level_db,
    play,
    spectrum,
    steady,
    strongest_hz,
)


def car(contact=1, surface=0, slip_mps=0.0):
    record = np.zeros(1, CAR)[0]
    record["speed_mps"] = 25.0
    wheels = record["wheels"]
    wheels["contact"], wheels["surface"], wheels["slip_mps"] = contact, surface, slip_mps
    return record


def test_squeal_grows_louder_and_higher_with_sliding_speed(v8):
    sounds = [steady(v8, car_cue(car(slip_mps=slip)), solo="tire") for slip in (1.5, 4, 14)]
    assert all(level_db(b) > level_db(a) + 3 for a, b in pairwise(sounds))
    assert 600 < strongest_hz(sounds[0]) < 0.9 * strongest_hz(sounds[-1]) < 1200


@pytest.mark.parametrize("surface", range(len(BUILT_IN_SURFACES)))
def test_gripping_tires_do_not_squeal(v8, surface):
    assert not steady(v8, car_cue(car(surface=surface)), solo="tire").any()


@pytest.mark.parametrize("bus", ["tire", "rolling", "ice"])
def test_the_ground_falls_silent_in_the_air(v8, bus):
    sliding = car(surface=[0, 1, 2, 3], slip_mps=10.0)
    flying = car(contact=0, surface=-1, slip_mps=10.0)
    sound = play(v8, held(car_cue(sliding), 1) + held(car_cue(flying), 1), bus)
    assert level_db(sound[:RATE_HZ]) > -50
    assert not sound[-RATE_HZ // 2 :].any()


def test_the_sliding_side_is_the_louder_one(v8):
    sound = steady(v8, car_cue(car(slip_mps=[8, 0, 8, 0])), solo="tire")
    assert level_db(sound[:, 0]) > level_db(sound[:, 1]) + 3


def test_a_gym_s_own_surface_sounds_as_the_one_that_it_is_like():
    surfaces = (*RESERVED_SURFACES, Surface("snow", like="ice"))
    assert car_cue(car(surface=4, slip_mps=3), surfaces) == car_cue(car(surface=2, slip_mps=3))
    assert car_cue(car(surface=[4, 0, 4, 0]), surfaces).ice == 0.5


@pytest.mark.parametrize("speed_mps", [8, 30])
def test_surfaces_differ_in_spectral_shape(v8, speed_mps):
    cues = {name: steady_cue(0, speed_mps=speed_mps, surface=name) for name in SURFACES}
    sounds = {name: steady(v8, cue, 4.0, "rolling") for name, cue in cues.items()}
    for one, other in combinations(sounds, 2):
        assert distance_db(sounds[one], sounds[other]) >= 4, (one, other)


def test_ice_cracks_at_random_under_a_parked_car(v8):
    levels = envelope_db(steady(v8, steady_cue(0, surface="ice"), 30.0, "ice"), 0.05)
    cracks_s = np.flatnonzero(np.diff((levels > -50).astype(int)) > 0) * 100 / RATE_HZ
    assert 5 <= len(cracks_s) <= 25
    assert np.std(np.diff(cracks_s)) > 0.5


def test_ice_grinds_in_a_slide_and_does_not_squeal(v8):
    rolling, sliding = (steady_cue(0, 0, 15, slip_mps, "ice") for slip_mps in (0, 10))
    quiet, loud = (
        np.median(envelope_db(steady(v8, c, solo="ice"), 0.05)) for c in (rolling, sliding)
    )
    assert loud > quiet + 6
    assert not steady(v8, sliding, solo="tire").any()


def test_wind_does_not_repeat(v8):
    wind = steady(v8, steady_cue(0, speed_mps=50), 20.0, "wind")[:, 0]
    likeness = signal.correlate(wind, wind)[len(wind) - 1 :]
    assert np.abs(likeness[RATE_HZ // 2 :]).max() < 0.1 * likeness[0]


def test_wind_gusts_and_is_wide(v8):
    wind = steady(v8, steady_cue(0, speed_mps=50), 20.0, "wind")
    assert 3 < np.ptp(envelope_db(wind, 0.5)) < 12
    assert abs(np.corrcoef(wind.T)[0, 1]) < 0.1


def test_wind_rises_with_speed_and_takes_over_from_the_engine_at_the_top(v8):
    leads_db, centres_hz = [], []
    for speed_mps in (15, 35, 62):
        cue = steady_cue(6800, 1.0, speed_mps)
        wind = steady(v8, cue, 4.0, "wind")
        hz, power = spectrum(wind)
        leads_db.append(level_db(wind) - level_db(steady(v8, cue, solo="engine")))
        centres_hz.append(np.average(hz, weights=power))
    assert leads_db[0] < leads_db[1] < -6
    assert leads_db[2] > 2
    assert centres_hz == sorted(centres_hz)


def peak_after(pack, before, after):
    return np.abs(play(pack, held(before, 0.2) + held(after, 0.5), "impact")).max()


def test_a_harder_landing_is_louder(v8):
    soft, hard = (peak_after(v8, Cue(), Cue(jumps=1, landing_mps=mps)) for mps in (1, 10))
    assert 0.02 < soft < hard / 2


@pytest.mark.parametrize(
    "event", [Cue(bottom_outs=1), Cue(impacts_mps=9), Cue(scraping=1, speed_mps=15)]
)
def test_bottom_outs_crashes_and_scrapes_sound(v8, event):
    assert peak_after(v8, Cue(), event) > 0.1


def test_with_only_its_events_a_crash_sounds_and_then_nothing_does(v8):
    driving = steady_cue(6000, 1, 40, 8)
    sound = play(v8, held(driving, 0.5) + held(driving._replace(impacts_mps=20).events(), 1.5))
    assert np.abs(sound[RATE_HZ // 2 :]).max() > 1.3 * np.abs(sound[: RATE_HZ // 2]).max()
    assert not sound[-RATE_HZ // 2 :].any()


def test_a_first_cue_a_rewind_a_restart_and_a_pause_are_no_impacts(v8):
    battered = Cue(jumps=9, landing_mps=8, bottom_outs=4, impacts_mps=70)
    assert peak_after(v8, battered, battered) == 0
    assert peak_after(v8, battered, Cue(landing_mps=8)) == 0
    assert peak_after(v8, Cue(), battered._replace(placements=1)) == 0
    assert peak_after(v8, Cue(), battered._replace(rate=0)) == 0


def test_the_wind_swells_in_a_long_flight_and_not_in_a_hop(v8):
    def wind_db(air_s):
        flying = car(contact=0, surface=-1)
        flying["air_s"] = air_s
        return level_db(steady(v8, car_cue(flying), 1.0, "wind"))

    assert wind_db(0.4) == wind_db(0) < wind_db(3) - 8


def test_a_boost_pad_hums_over_the_surface_that_it_is_like(v8):
    plain, pad = (car_cue(car(), (Surface("mud", "dirt", boost=on),)) for on in (False, True))
    assert pad == plain._replace(boost=1) and pad.dirt == 1
    hum = steady(v8, pad, 1.0, "rolling")
    assert strongest_hz(hum) == pytest.approx(220, rel=0.03)
    assert level_db(hum) > level_db(steady(v8, plain, 1.0, "rolling")) + 2


def test_the_squeal_is_broad_bands_near_1_and_2_khz_as_in_recordings(v8):
    sound = steady(v8, steady_cue(0, slip_mps=8), 2.0, "tire").mean(axis=1)
    hz, power = signal.welch(sound, RATE_HZ, nperseg=4800)
    first, valley, second = (
        power[np.abs(hz - middle) < 200].sum() for middle in (1050, 1550, 2100)
    )
    assert first > 0.6 * power.sum() and second > 5 * valley
    assert 8 < np.sum(power > power.max() / 4) < 30  # in bins of 10 Hz
