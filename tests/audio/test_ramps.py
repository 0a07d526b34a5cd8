"""An engine from one recorded sweep."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from carsim.audio.cue import steady_cue
from carsim.audio.packs.pack import load_pack
from carsim.audio.packs.slicing import sliced_sweep
from carsim.audio.samples import RATE_HZ
from carsim.errors import InputError
from tests.audio.engines import RATE, engine, pack_of, saved, sweep
from tests.audio.listening import above, envelope_db, level_db, play, steady, strongest_hz


def firing_rpm(loop, cylinders):
    """By the loop's own sound, whatever RPM it is said to have."""
    power = np.square(np.abs(loop.bins)).sum(axis=1)
    near = np.arange(
        round(0.92 * cylinders * loop.cycles), round(1.08 * cylinders * loop.cycles) + 1
    )
    return np.average(near, weights=power[near]) / loop.seconds / cylinders * 120


@settings(max_examples=8)
@given(
    cylinders=st.sampled_from([4, 6, 8, 12]),
    rpms=st.sampled_from(
        [(1500, 6500), (6000, 2000), (1000, 1000, 2500, 6000), (1500, 4500, 5500)]
    ),
    seconds=st.floats(3, 7),
    errors=st.tuples(st.floats(0.8, 1.25), st.floats(0.8, 1.25)),
    neighbour=st.sampled_from([-1, 1, 2]),
)
def test_any_sweep_is_followed_from_rough_labels(
    tmp_path, cylinders, rpms, seconds, errors, neighbour
):
    true = sweep(*rpms, seconds=seconds)
    sound = engine(true, cylinders, loud={cylinders + 2 * neighbour: 6}, noise=0.2) * true / 6500
    labels = np.multiply((rpms[0], rpms[-1]), errors)
    loops, report = sliced_sweep(saved(tmp_path / "a.wav", sound), *labels, cylinders)
    edges = np.linspace(*report.used_s, len(report.track_rpm) + 1) * RATE
    assert report.track_rpm == approx(
        [part.mean() for part in np.split(true, edges.astype(int))[1:-1]], rel=0.02
    )
    # There is a slice within one step of each RPM, but for the first and last half second.
    inner = true[RATE // 2 : -RATE // 2]
    assert loops[0].rpm < 1.1 * inner.min() and inner.max() < 1.1 * loops[-1].rpm
    for loop in loops:
        assert firing_rpm(loop, cylinders) == approx(loop.rpm, rel=0.01)


@pytest.fixture(scope="module")
def ramp(tmp_path_factory):
    table = {"file": engine(sweep(1500, 6500), 4, noise=0), "from_rpm": 1800, "to_rpm": 6000}
    return load_pack(pack_of(tmp_path_factory.mktemp("ramp"), 4, ramp=[table]))


@pytest.mark.parametrize("rpm", [1500, 2345, 4100, 6500])
def test_a_held_rpm_is_in_tune_and_even_and_has_no_click(ramp, rpm):
    sound = steady(ramp, steady_cue(rpm), 1.5)
    assert strongest_hz(sound) == approx(rpm / 30, rel=0.002)
    assert np.ptp(envelope_db(sound, 4 * 120 / rpm)) < 1.0
    # The recording has nothing above its 20th harmonic, so what is there would be a click.
    top = above(sound, 2 * 20 * rpm / 120)[RATE_HZ // 4 :]
    assert np.abs(top).max() < 10 ** ((level_db(sound) - 45) / 20)


def test_revving_through_the_slices_has_no_dip(ramp):
    sound = play(ramp, [steady_cue(rpm) for rpm in np.geomspace(2000, 6400, 360)])
    levels = envelope_db(sound[RATE_HZ // 4 :], 0.25)
    assert np.ptp(levels - np.linspace(levels[0], levels[-1], len(levels))) < 1.0
    assert (ramp.warnings, set(ramp.channels), ramp.file.layers[0].name) == ((), {0}, "ramp")


@pytest.mark.parametrize(("labels", "half"), [((1500, 6000), 0), ((6000, 1500), 1)])
def test_of_a_rev_up_and_down_the_labelled_way_is_used(tmp_path, labels, half):
    path = saved(tmp_path / "a.wav", engine(sweep(1500, 6000, 1500, seconds=6)))
    report = sliced_sweep(path, *labels, 8)[1]
    assert report.used_s == approx((3 * half, 3 * half + 3), abs=0.3)


def test_labels_that_are_far_off_are_warned_of(tmp_path):
    path = saved(tmp_path / "a.wav", engine(sweep(3000, 4500)))
    (warning,) = sliced_sweep(path, 1500, 7000, 8)[1].warnings
    assert "labelled 1500 to 7000 rpm, but it runs from 3" in warning


@pytest.mark.parametrize(
    ("sound", "cause"),
    [
        (np.zeros(RATE), "silent"),
        (engine(sweep(1500, 6000, seconds=0.2)), "too short"),
        (np.random.default_rng(0).normal(0, 0.1, 3 * RATE), "no engine note"),
    ],
)
def test_what_is_no_sweep_is_named_with_the_cause(tmp_path, sound, cause):
    with pytest.raises(InputError, match=rf"a\.wav: .*{cause}"):
        sliced_sweep(saved(tmp_path / "a.wav", sound), 1500, 6000, 8)
