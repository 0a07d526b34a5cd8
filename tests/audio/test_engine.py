from itertools import combinations

import numpy as np
import pytest
import tomlkit
from pytest import approx
from scipy import signal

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
    line,
    mean_hz,
    play,
    recording,
    spectrum,
    steady,
    write_pack,
)

LAYER_RPMS = (1000, 2000, 4000, 8000)


@pytest.fixture(scope="module")
def pure(tmp_path_factory):
    """Two harmonics and nothing else, so that whatever is above 2 kHz is a fault of the mixer."""
    loops = {rpm: recording(rpm, harmonics=2, phase=rpm / 7000) for rpm in LAYER_RPMS}
    return load_pack(write_pack(tmp_path_factory.mktemp("pure"), loops))


def test_the_mean_pitch_is_the_firing_frequency_from_idle_to_the_limiter(pack):
    for rpm, load in ((900, 1), (2100, 0), (4300, 1), (7500, 0)):
        sound, hz = steady(pack, steady_cue(rpm, load), 2.6), firing_hz(rpm, pack.file.cylinders)
        assert mean_hz(sound, hz) == approx(hz, rel=0.005), rpm


def test_the_mixer_adds_no_waver_to_steady_tones(pure):
    for rpm in (900, 2900, 7500):
        phase = np.unwrap(np.angle(line(steady(pure, steady_cue(rpm), 1.0), rpm / 30)))
        assert np.ptp(phase) < 0.02, rpm


@pytest.mark.parametrize("load", [0.0, 1.0])
def test_across_the_cross_fades_the_level_stays_on_the_pack_s_curve(pack, load):
    rpms = np.geomspace(1000, 8000, 960)
    sound = play(pack, [steady_cue(rpm, load) for rpm in rpms], "engine")
    curve_db = np.array([db(pack.file.curves.gain("rpm_db", rpm)) for rpm in rpms[60::120]])
    above_curve = [level_db(part) for part in np.split(sound, 8)] - curve_db
    assert above_curve == approx(np.full(8, above_curve.mean()), abs=1.5)


def test_between_steady_tones_the_level_stays_on_the_line_between_their_ends(pure):
    levels = [level_db(steady(pure, steady_cue(rpm), 0.5)) for rpm in np.geomspace(1000, 8000, 13)]
    assert levels == approx(np.linspace(levels[0], levels[-1], 13), abs=1.5)


def test_the_level_rises_evenly_with_load(v8):
    levels = [level_db(steady(v8, steady_cue(2800, load), 2.6)) for load in np.linspace(0, 1, 5)]
    assert levels[-1] - levels[0] > 3
    assert levels == approx(np.linspace(levels[0], levels[-1], 5), abs=1.0)


def test_steady_tones_do_not_beat_at_a_held_rpm_between_them(pure):
    for rpm in (1414, 2828, 5657):
        assert np.ptp(envelope_db(steady(pure, steady_cue(rpm), 3.0), 0.25)) < 0.1, rpm


def test_a_loop_has_no_click_at_its_seam(pure):
    sound = steady(pure, steady_cue(2900), 3.0)
    assert level_db(sound) > -30
    assert db(np.abs(above(sound, 2000)[4800:]).max()) < -80


def test_a_synthesised_loop_is_no_rougher_at_its_seam_than_elsewhere(pack):
    for layer in pack.layers[1::4]:  # on load, where no pop can fall on the seam
        sound = layer.loop.sound
        treble = np.abs(above(np.concatenate([sound[-RATE_HZ:], sound[:100]]), 8000))
        assert treble[RATE_HZ - 20 : RATE_HZ + 20].max() < treble[1000 : RATE_HZ - 20].max()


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


def test_pitch_lines_and_octaves_vary_about_as_much_as_in_recordings(pack):
    """The medians of real loops are 0.55%, 2.6 dB and 1.3 dB."""
    rpm = 28_000 / pack.file.cylinders
    sound, hz = steady(pack, steady_cue(rpm), 4.0), firing_hz(rpm, pack.file.cylinders)
    firing = line(sound, hz)
    drift_hz = np.angle(firing[1:] / firing[:-1]) * 100 / (2 * np.pi)
    assert 0.003 < np.sqrt(np.cov(drift_hz, aweights=np.abs(firing[1:]) ** 2)) / hz < 0.01
    assert 1.3 < np.std(db(np.abs(firing))) < 6
    bins_hz, _, power = signal.spectrogram(sound.mean(axis=1), RATE_HZ, "hann", 12_000, 9000)
    octaves = [
        power[(bins_hz >= low) & (bins_hz < 2 * low)].sum(0) for low in 125 * 2 ** np.arange(5)
    ]
    assert 0.7 < np.median(np.std(10 * np.log10(octaves), axis=1)) < 2.6


def test_the_v8_burbles_with_more_half_orders_than_the_v12(packs):
    def odd_share(pack):
        """Below the V8's firing frequency, where the burble is."""
        hz, power = spectrum(steady(pack, steady_cue(3000), 2.6))
        return power[(np.abs(hz % 50 - 25) < 3) & (hz < 200)].sum() / power.sum()

    assert odd_share(packs["v8"]) > max(0.05, 4 * odd_share(packs["v12"]))


def test_a_resonance_stays_put_while_the_pitch_nearly_doubles(v8, tmp_path):
    rpms = {layer.rpm for layer in v8.file.layers if 2000 <= layer.rpm <= 4000}
    recipe = {"exhaust_hz": [], "intake_hz": [3000] * 12, "roar": 1.0, "roar_hz": 9000}
    table = {"cylinders": 8, "recipe": recipe, "layer": [{"rpm": rpm} for rpm in rpms]}
    (tmp_path / "pack.toml").write_text(tomlkit.dumps(table))
    pack = load_pack(tmp_path)
    for rpm in (2000, 2450, 3000, 3450, 3900):
        hz, power = spectrum(above(steady(pack, steady_cue(rpm), 0.5), 1500))
        assert np.average(hz, weights=power**2) == approx(3000, rel=0.2), rpm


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
