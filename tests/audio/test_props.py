"""The knocks of props, from their records to the mix."""

from dataclasses import replace

import numpy as np
import pytest

from carsim.audio.cue import Cue, steady_cue
from carsim.audio.dsp import CEILING
from carsim.audio.knocks import KINDS, KnockListener
from carsim.audio.mixer import Mixer
from carsim.audio.samples import BLOCK, RATE_HZ, rms
from carsim.sim.prop_state import placed_records
from carsim.sim.state import CAR
from carsim.world.gym import Prop
from carsim.world.shapes import box
from tests.audio.conftest import built_in

CRATE = Prop("box", *[box(1, 1, 1)] * 2, (0, 0, 0), (4, 0, 0), (0, 0, 0, 1), 20, 0.6, 0, (1, 1, 1))
SILENT = Cue()


def heard(props, knocks, ticks=90, cue=SILENT, bus="impact", every=1, placed_at=None):
    """`knocks` gives each prop's by tick, in m/s. The game looks at `every` so many ticks."""
    pack = built_in("inline4")
    mixer, listener, levels = Mixer(pack), KnockListener(), pack.file.mix_levels()
    if bus:
        levels.solo(bus)
    states, car, blocks = placed_records(props), np.zeros(1, CAR)[0], []
    for tick in range(ticks):
        states["impacts_mps"] += knocks.get(tick, 0.0)
        car["placements"] += tick == placed_at
        if tick % every == 0:
            sums = listener.hear(props, states, car)
        blocks.append(mixer.block(cue, levels.levels(), knocks=sums))
    return np.concatenate(blocks)


def one(knock_mps=8.0, **traits):
    return heard((replace(CRATE, **traits),), {10: knock_mps})


def centroid_hz(sound):
    power = np.abs(np.fft.rfft(sound[:, 0])) ** 2
    return power @ np.fft.rfftfreq(len(sound), 1 / RATE_HZ) / power.sum()


def length_s(sound):
    energy = np.cumsum(sound[10 * BLOCK :, 0] ** 2)
    return np.searchsorted(energy, 0.95 * energy[-1]) / RATE_HZ


@pytest.mark.parametrize("kind", [*KINDS, "mesh"])
def test_a_knock_sounds_at_once_louder_when_hard_and_deeper_when_heavy(kind):
    light, usual, heavy = (one(kind=kind, mass_kg=kg) for kg in (2, 20, 200))
    assert not usual[: 10 * BLOCK].any() and np.abs(usual[: 12 * BLOCK]).max() > 0.1
    assert rms(light) < rms(usual) < rms(heavy)
    assert centroid_hz(light) > 1.2 * centroid_hz(usual) > 1.44 * centroid_hz(heavy)
    assert rms(one(1.0, kind=kind)) < 0.4 * rms(usual)


def test_the_kinds_differ():
    crate, barrel, cone, ball = (one(kind=kind) for kind in KINDS)
    assert length_s(barrel) > 3 * length_s(crate) > 3 * length_s(cone)
    assert centroid_hz(cone) > 1.5 * centroid_hz(crate) > 2.25 * centroid_hz(ball)


def test_it_comes_from_its_side_and_fades_with_distance():
    near, far, gone = (one(position=(0, y, 0)) for y in (10, 40, 160))
    assert rms(near[:, 0]) > 2 * rms(near[:, 1])
    assert 3 < rms(near) / rms(far) < 4.1 and not gone.any()


def test_a_slow_frame_misses_no_knock():
    assert rms(heard((CRATE,), {10: 8.0}, every=7)) == pytest.approx(rms(one()), rel=0.02)


def test_rest_rewinding_a_jump_in_time_and_a_pause_are_silent():
    assert not heard((CRATE,), {0: 30.0, 5: 0.1, 9: -8.0}).any()
    assert not heard((CRATE,), {10: 8.0}, placed_at=10).any()
    assert not heard((CRATE,), {10: 8.0}, cue=Cue(rate=0.0)).any()


@pytest.mark.parametrize("count", [50, 500])
def test_a_wall_that_falls_neither_clips_nor_drowns_the_car(count):
    random, driving = np.random.default_rng(0), steady_cue(5000.0, speed_mps=25.0)
    props = tuple(replace(CRATE, position=(*random.uniform(-6, 6, 2), 0)) for _ in range(count))
    knocks = {tick: 9.0 * (random.random(count) < 0.04) for tick in range(11, 180)} | {10: 25.0}
    clatter = heard(props, knocks, 180)
    assert np.abs(clatter).max() < 0.9 * CEILING
    assert 0.3 < rms(clatter) / rms(heard((), {}, 180, driving, None)) < 1.0


def test_props_at_rest_change_no_sample():
    driving = steady_cue(4000.0, speed_mps=20.0, slip_mps=4.0)
    pack = built_in("inline4")
    mixer, levels = Mixer(pack), pack.file.mix_levels().levels()
    alone = np.concatenate([mixer.block(driving, levels) for _ in range(30)])
    assert np.array_equal(heard((CRATE,), {}, 30, driving, None), alone)
