from itertools import combinations

import numpy as np
import pytest
from pytest import approx

from carsim.audio.cue import steady_cue
from carsim.audio.mixer import Mixer
from carsim.audio.packs.loop import firing_hz
from carsim.audio.packs.pack import load_pack
from carsim.audio.samples import RATE_HZ
from tests.audio.listening import (
    above,
    db,
    distance_db,
    envelope_db,
    held,
    level_db,
    play,
    recording,
    spectrum,
    steady,
    strongest_hz,
    write_pack,
)

LAYER_RPMS = (1000, 2000, 4000, 8000)


@pytest.fixture(scope="module")
def pure(tmp_path_factory):
    """Two harmonics and nothing else, so that whatever is above 2 kHz is a fault of the mixer."""
    loops = {rpm: recording(rpm, harmonics=2, phase=rpm / 7000) for rpm in LAYER_RPMS}
    return load_pack(write_pack(tmp_path_factory.mktemp("pure"), loops))


@pytest.mark.parametrize("load", [0.0, 1.0])
def test_the_strongest_line_is_the_firing_frequency_from_idle_to_the_limiter(pack, load):
    for rpm in (900, 1400, 2100, 2900, 4300, 5700, 7500):
        sound = steady(pack, steady_cue(rpm, load), 1.0)
        assert strongest_hz(sound) == approx(firing_hz(rpm, pack.file.cylinders), rel=0.005), rpm


@pytest.mark.parametrize("load", [0.0, 1.0])
def test_across_a_cross_fade_the_level_stays_on_the_line_between_its_ends(pack, load):
    for low in LAYER_RPMS[:-1]:
        rpms = np.linspace(low, 2 * low, 7)
        levels = [level_db(steady(pack, steady_cue(rpm, load), 1.0)) for rpm in rpms]
        assert levels == approx(np.linspace(levels[0], levels[-1], 7), abs=1.5)


def test_the_level_rises_evenly_with_load(pack):
    levels = [level_db(steady(pack, steady_cue(2800, load), 1.0)) for load in np.linspace(0, 1, 5)]
    assert levels[-1] - levels[0] > 3
    assert levels == approx(np.linspace(levels[0], levels[-1], 5), abs=1.0)


@pytest.mark.parametrize("load", [0.0, 0.5, 1.0])
def test_layers_do_not_beat_at_a_held_rpm_between_them(pack, load):
    for rpm in (1414, 2828, 5657):
        # Four cycles, or a quarter of a second: shorter, and the pulses themselves would count.
        levels = envelope_db(steady(pack, steady_cue(rpm, load), 4.0), max(480 / rpm, 0.25))
        assert np.ptp(levels) < 1.5, rpm


def test_a_loop_has_no_click_at_its_seam(pure):
    sound = steady(pure, steady_cue(2900), 3.0)
    assert level_db(sound) > -30
    assert db(np.abs(above(sound, 2000)[4800:]).max()) < -80


def test_a_synthesised_loop_is_no_rougher_at_its_seam_than_elsewhere(pack):
    for layer in pack.layers:
        sound = layer.loop.sound
        treble = np.abs(above(np.concatenate([sound, sound]), 8000))
        seam = treble[len(sound) - 20 : len(sound) + 20]
        assert seam.max() < treble[1000 : len(sound) - 20].max()


def test_steps_of_rpm_load_gain_mute_and_pause_leave_no_zipper_noise(pure):
    random, mixer, mix_levels = np.random.default_rng(1), Mixer(pure), pure.file.mix_levels()
    (
        mix_levels.solo("1000"),
        mix_levels.solo("2000"),
        mix_levels.solo("4000"),
        mix_levels.solo("8000"),
    )  # no crackle
    sound = []
    for step in range(120):
        cue = steady_cue(random.uniform(900, 8000), random.integers(2))
        cue = cue._replace(rate=random.choice([1, 1, 1, 0.25, 0]))
        mix_levels.gains_db["engine"] = random.uniform(-20, 6)
        mix_levels.muted = {"master"} if step % 7 == 3 else {"2000"} if step % 5 else set()
        sound += [mixer.block(cue, mix_levels.levels()) for _ in range(random.integers(1, 12))]
    sound = np.concatenate(sound)
    assert level_db(sound) > -35
    assert db(np.abs(above(sound, 2000)).max()) < -65


def test_changing_packs_fades_without_a_click(pure, tmp_path):
    other = load_pack(write_pack(tmp_path, {3000: recording(3000, harmonics=1, phase=0.4)}))
    mixer, levels, sound = Mixer(pure), pure.file.mix_levels().levels(), []
    for playing in (pure, other, pure, other):
        mixer.use(playing)
        sound += [mixer.block(cue, levels) for cue in held(steady_cue(3000), 1.0)]
    sound = np.concatenate(sound)
    assert db(np.abs(above(sound, 2000)).max()) < -65
    hz, power = spectrum(sound[-RATE_HZ // 2 :])
    assert power[hz == 200] < 1e-6 * power[hz == 100]


@pytest.mark.parametrize("rpm", [2000, 2470, 3130, 3970, 6310, 9010, 15_770])
def test_a_bright_loop_pitched_up_does_not_alias(tmp_path, rpm):
    t = np.arange(RATE_HZ) / RATE_HZ
    # As loud at 20 kHz as at 2 kHz, which is far brighter than any engine.
    buzz = sum(np.sin(2 * np.pi * k * 200 / 3 * t + k * k) / min(k, 30) for k in range(1, 300))
    sound = steady(load_pack(write_pack(tmp_path, {2000: 0.2 * buzz})), steady_cue(rpm))
    hz, power = spectrum(sound)
    apart_hz = np.abs((hz + rpm / 60) % (rpm / 30) - rpm / 60)
    assert power[hz > 5000].sum() > 1e-3 * power.sum()
    assert 10 * np.log10(power[apart_hz > 10].sum() / power.sum()) < -60


def test_the_packs_clearly_differ_even_at_the_same_firing_frequency(packs):
    for rpm_of in (lambda pack: 4000, lambda pack: 24_000 / pack.file.cylinders):
        sounds = [steady(pack, steady_cue(rpm_of(pack))) for pack in packs.values()]
        assert min(distance_db(*pair) for pair in combinations(sounds, 2)) > 3


def test_no_two_cycles_are_alike(pack):
    cycles = steady(pack, steady_cue(2000), 1.2)[:, 0].reshape(20, -1)
    assert 0.02 < np.var(cycles - cycles.mean(axis=0)) / np.var(cycles) < 0.5


def test_the_v8_burbles_with_half_orders_that_the_v12_lacks(packs):
    def odd_share(pack):
        hz, power = spectrum(steady(pack, steady_cue(3000)))
        return power[np.abs(hz % 50 - 25) < 3].sum() / power.sum()

    assert odd_share(packs["v8"]) > max(0.1, 4 * odd_share(packs["v12"]))


def test_the_top_layer_is_less_shrill_than_the_one_below_pitched_up(pack, tmp_path):
    text = pack.file.path.read_text()
    (tmp_path / "pack.toml").write_text(text[: text.index("# The top")])
    own, pitched = (steady(p, steady_cue(7500)) for p in (pack, load_pack(tmp_path)))
    assert level_db(above(own, 2500)) < level_db(above(pitched, 2500)) - 3


def test_idle_pops(pack):
    def crest_db(rpm):
        levels = envelope_db(above(steady(pack, steady_cue(rpm, 0.0), 3.0), 800), 0.02)
        return levels.max() - np.median(levels)

    assert crest_db(1000) > crest_db(4000) + 2


def test_a_shift_dips_and_clunks(v8):
    pulling = steady_cue(6000)
    shift = held(pulling, 1) + held(pulling._replace(gear=2, shifting=1), 0.2)
    quiet = held(pulling, 1) + held(pulling._replace(shifting=1), 0.2)
    sound = play(v8, shift)
    assert level_db(sound[-2400:]) < level_db(sound[24_000:48_000]) - 6
    assert np.abs(sound - play(v8, quiet)).max() > 0.1


def test_the_limiter_stutters_even_when_few_frames_see_its_cuts(v8):
    cues = [steady_cue(7500)._replace(limiting=float(tick % 11 == 0)) for tick in range(360)]
    levels = envelope_db(play(v8, cues)[RATE_HZ:], 0.02)
    swings = np.abs(np.fft.rfft(levels - levels.mean()))
    assert np.ptp(levels) > 6
    assert np.argmax(swings) / 2 == approx(13, abs=1)


def test_lifting_off_at_high_rpm_crackles_and_then_stops(v8):
    coasting = held(steady_cue(6000, 0.0), 6)
    cold = play(v8, held(steady_cue(6000, 0.0), 1) + coasting)
    crackle = np.abs(play(v8, held(steady_cue(6000, 1.0), 1) + coasting) - cold)
    assert crackle[round(1.2 * RATE_HZ) : 3 * RATE_HZ].max() > 0.1
    assert crackle[5 * RATE_HZ :].max() < 1e-4
