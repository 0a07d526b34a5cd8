"""A right label is kept, a wrong one is corrected, and what is odd about a file is said."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from carsim.audio.cue import steady_cue
from carsim.audio.packs.pack import load_pack
from carsim.audio.packs.tracking import recorded_loop
from tests.audio.engines import RATE, engine, pack_of, saved, sweep
from tests.audio.listening import steady, strongest_hz


def measured(tmp_path, sound, label, cylinders=8, **options):
    loop, report = recorded_loop(saved(tmp_path / "a.wav", sound), label, cylinders, **options)
    return loop.rpm, report.warnings


def test_a_v8_whose_tenth_harmonic_is_louder_than_its_eighth_keeps_its_label(tmp_path):
    t = np.arange(2 * RATE) / RATE
    two = 0.1 * (
        np.sin(2 * np.pi * 8 * t / 0.06) + 10 ** (7 / 20) * np.sin(2 * np.pi * 10 * t / 0.06)
    )
    for sound in (two, engine(2000, loud={10: 7})):
        assert measured(tmp_path, sound, 2000) == (approx(2000, rel=0.001), ())


ENGINES = {
    "rpm": st.floats(900, 7000),
    "cylinders": st.sampled_from([4, 5, 6, 8, 10, 12]),
    "neighbour": st.floats(0.3, 1.7),
    "over_db": st.floats(0, 16),
    "seed": st.integers(0, 999),
}


@settings(max_examples=30)
@given(**ENGINES, error=st.sampled_from([0.74, 0.8, 0.9, 1.1, 1.25, 1.5]))
def test_whichever_order_is_loudest_a_right_label_is_kept_and_a_wrong_one_corrected(
    tmp_path, rpm, cylinders, neighbour, over_db, seed, error
):
    sound = engine(rpm, cylinders, 2400 / rpm, {round(neighbour * cylinders): over_db}, seed)
    assert measured(tmp_path, sound, rpm, cylinders) == (approx(rpm, rel=0.002), ())
    found, (warning,) = measured(tmp_path, sound, rpm * error, cylinders)
    assert found == approx(rpm, rel=0.002) and f"Using {found:.0f}" in warning


def test_a_label_that_fits_only_because_it_is_eight_firings_of_six_is_corrected(tmp_path):
    assert measured(tmp_path, engine(4000, 6, loud={6: 25}), 3000, 6)[0] == approx(4000, rel=0.001)


def test_a_right_label_is_kept_among_the_stray_tones_of_a_short_piece_that_repeats(tmp_path):
    piece = engine(3000, seconds=0.16, loud={7: 6, 9: 3}, noise=0.5)
    assert measured(tmp_path, np.tile(piece, 12), 3000) == (approx(3000, rel=0.001), ())


def test_an_exact_label_is_used_whatever_is_measured(tmp_path):
    layer = {"file": engine(2400, seconds=2), "rpm": 2000, "exact": True}
    pack = load_pack(pack_of(tmp_path, layer=[layer]))
    assert (pack.crossfade.rpms, pack.warnings) == (approx([2000], rel=1e-4), ())
    assert pack.reports[0].rpm == approx([2400], rel=0.001)
    assert strongest_hz(steady(pack, steady_cue(2000), 1.0)) == approx(160, rel=0.005)


@pytest.mark.parametrize(
    ("label", "load", "count"), [(2400, "on", 2), (2400, "off", 1), (2000, "on", 0)]
)
def test_layers_that_end_up_at_one_rpm_are_named_unless_meant_to(tmp_path, label, load, count):
    first = {"file": engine(2000), "rpm": 2000, "load": "on"}
    second = {"file": engine(2020), "rpm": label, "load": load}
    warnings = load_pack(pack_of(tmp_path, layer=[first, second])).warnings
    assert len(warnings) == count
    assert (
        count < 2 or '"2000_on" and "2400_on" are nearly at one RPM, 2000 and 2020' in warnings[1]
    )


@pytest.mark.parametrize(
    ("seconds", "loud_s", "words"), [(4, 0.3, "much quieter"), (25, 25, "At most 10 s")]
)
def test_it_is_said_when_most_of_a_file_is_dropped(tmp_path, seconds, loud_s, words):
    sound = engine(3000, seconds=seconds)
    sound[round(loud_s * RATE) :] *= 0.01
    loop, report = recorded_loop(saved(tmp_path / "a.wav", sound), 3000, 8)
    (warning,) = report.warnings
    used_s = report.used_s[1] - report.used_s[0]
    assert f"only {used_s:.2f} s of its {seconds:.2f} s" in warning and words in warning
    assert loop.seconds == approx(used_s, abs=0.05) and report.used_s[1] < loud_s


@pytest.mark.parametrize(("ends", "way"), [((1500, 6000), "rises"), ((4000, 3000), "falls")])
def test_a_sweep_that_is_given_as_a_loop_is_called_one(tmp_path, ends, way):
    (warning,) = measured(tmp_path, engine(sweep(*ends)), 3000)[1]
    assert f"a sweep, not a loop: its pitch {way}" in warning and "[[ramp]]" in warning


def test_a_loop_that_wanders_is_no_sweep(tmp_path):
    sound = engine(sweep(2900, 3100, 2920, 3080, 3000))
    assert measured(tmp_path, sound, 3000) == (approx(3000, rel=0.005), ())
