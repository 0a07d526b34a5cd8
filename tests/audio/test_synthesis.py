import numpy as np
import pytest
from pytest import approx

from carsim.audio.packs.recipe import Recipe
from carsim.audio.packs.synthesis import synthesise
from tests.audio.listening import above, distance_db, envelope_db, level_db, spectrum


def sound(rpm=3000, **keys):
    return synthesise(Recipe(**keys), 4, rpm).sound


def between_orders(sound):
    """The share of the power, at 3000 rpm, that does not repeat with the cycle."""
    hz, power = spectrum(sound)
    return power[np.abs(hz % 25 - 12.5) < 8].sum() / power.sum()


def test_a_recipe_with_only_the_first_release_s_keys_makes_the_sound_that_it_did():
    released = [-0.9551, 2.6889, -2.1355, -1.1675, -0.4423]
    assert sound(left_bank=(1, 3), pops=0.3, seed=7)[::25_000, 0] == approx(released, abs=1e-3)


def test_roar_fills_the_spectrum_between_the_orders_and_pulses_with_the_firing():
    assert between_orders(sound(roar=0.6)) > 2.5 * between_orders(sound())
    hiss = above(sound(1000, roar=1.0, clatter=0.0, rasp=0.0, pulse_deg=90.0), 3000)
    firings = np.mean(hiss**2, axis=1).reshape(-1, 12, 120).mean(axis=(0, 2))
    assert firings.max() > 4 * firings.min()


def test_a_closed_throttle_is_duller():
    assert level_db(above(sound(throttle=0.0), 800)) < level_db(above(sound(), 800)) - 2


@pytest.mark.parametrize("key", ["knock", "headers_m"])
def test_the_block_and_unequal_headers_sound_the_half_orders_at_high_rpm(key):
    def half_orders(sound):
        hz, power = spectrum(sound)
        return power[np.abs(hz % 100 - 50) < 3].sum() / power.sum()

    even = {"unevenness": 0.0}
    assert half_orders(sound(6000, **even, **{key: 0.8})) > 0.03 > half_orders(sound(6000, **even))


def test_space_fills_the_gaps_between_pulses_and_swell_moves_the_level_but_not_the_tone():
    dry, wet = (np.ptp(envelope_db(above(sound(1000, space=s), 800), 0.01)) for s in (0.0, 1.0))
    assert wet < dry - 5
    still, swelling = sound(), sound(swell=0.7)
    assert np.std(envelope_db(swelling, 0.2)) > 5 * np.std(envelope_db(still, 0.2))
    assert distance_db(still, swelling) < 2


def test_pops_stand_out_at_idle():
    plain, popping = (envelope_db(above(sound(1000, pops=p), 800), 0.06) for p in (0.0, 0.45))
    assert popping.max() - np.median(popping) > plain.max() - np.median(plain) + 2


@pytest.mark.parametrize(("rpm", "cylinders", "end"), [(300, 1, "ge"), (15_991, 24, "le")])
def test_every_key_at_an_end_of_its_range_gives_a_sound_at_the_right_rpm(rpm, cylinders, end):
    fields = Recipe.model_fields.items()
    keys = {key: getattr(m, end) for key, f in fields for m in f.metadata if hasattr(m, end)}
    loop = synthesise(Recipe.read(keys, "test"), cylinders, rpm)
    assert (np.std(loop.sound), loop.rpm) == approx((1, rpm), rel=1e-3)
