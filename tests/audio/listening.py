"""Rendering, measuring and making sound, for the tests."""

from dataclasses import replace

import numpy as np
import soundfile
import tomlkit
from scipy import signal

from carsim.audio.cue import Cue
from carsim.audio.curves import Effects
from carsim.audio.offline import render
from carsim.audio.samples import RATE_HZ
from carsim.units import TICK_HZ

SETTLE_S = 0.5


def held(cue: Cue, seconds):
    return [cue] * round(seconds * TICK_HZ)


def play(pack, cues, solo=None, seed=0):
    mix_levels = pack.file.mix_levels()
    if solo:
        mix_levels.solo(solo)
    return render(cues, pack, mix_levels, seed)


def steady(pack, cue, seconds=2.0, solo=None):
    """The sound of a held cue, once it has faded in."""
    return play(pack, held(cue, seconds + SETTLE_S), solo)[round(SETTLE_S * RATE_HZ) :]


def db(amplitude):
    return 20 * np.log10(np.maximum(amplitude, 1e-15))


def level_db(sound):
    return db(np.sqrt(np.mean(sound**2)))


def envelope_db(sound, seconds):
    """The level in overlapping Hann windows of this length."""
    window = np.hanning(round(seconds * RATE_HZ))
    power = signal.fftconvolve(np.mean(sound**2, axis=1), window / window.sum(), "valid")
    return db(np.sqrt(np.maximum(power[::100], 0)))


def spectrum(sound, padding=1):
    mono = sound.mean(axis=1) * signal.windows.blackmanharris(len(sound))
    size = padding * len(mono)
    return np.fft.rfftfreq(size, 1 / RATE_HZ), np.abs(np.fft.rfft(mono, size)) ** 2


def strongest_hz(sound):
    hz, power = spectrum(sound, padding=8)
    return hz[np.argmax(power)]


def line(sound, hz):
    """The amplitude and phase of what is near this frequency, 100 times a second."""
    turned = sound.mean(axis=1) * np.exp(-2j * np.pi * hz * np.arange(len(sound)) / RATE_HZ)
    return signal.fftconvolve(turned, np.hanning(7200) / 3600, "valid")[::480]


def mean_hz(sound, near_hz):
    """The centre of the line within 3% of this, which has to stand out."""
    mono = sound.mean(axis=1) * signal.windows.tukey(len(sound), 0.2)
    hz, power = np.fft.rfftfreq(len(mono), 1 / RATE_HZ), np.abs(np.fft.rfft(mono)) ** 2
    apart = np.abs(hz / near_hz - 1)
    assert power[apart < 0.03].sum() > 0.1 * power.sum()
    return np.average(hz[apart < 0.03], weights=power[apart < 0.03])


def above(sound, hz):
    sections = signal.butter(10, hz, "high", fs=RATE_HZ, output="sos")
    return signal.sosfilt(sections, sound, axis=0)


def shape_db(sound):
    """The share of the power in each octave from 44 Hz to 11 kHz, down to -40 dB."""
    hz, power = signal.welch(sound.mean(axis=1), RATE_HZ, nperseg=8192)
    bands = np.histogram(hz, 44 * 2.0 ** np.arange(9), weights=power)[0]
    return 10 * np.log10(bands / bands.sum() + 1e-4)


def distance_db(one, other):
    """The RMS difference of two spectral shapes, whatever their levels."""
    return np.std(shape_db(one) - shape_db(other))


def recording(rpm, seconds=1.03, rate=RATE_HZ, harmonics=5, wobble=0.0, phase=0.0):
    """A four-cylinder engine of pure harmonics, cut off in the middle of a wave."""
    t = np.arange(round(seconds * rate)) / rate
    turns = np.cumsum(rpm / 30 * (1 + wobble * np.sin(2 * np.pi * 0.9 * t))) / rate + phase
    return 0.3 * sum(np.sin(2 * np.pi * k * turns) / k for k in range(1, harmonics + 1))


def write_pack(folder, loops):
    """A four-cylinder pack with a float WAV file for each labelled RPM."""
    folder.mkdir(exist_ok=True)
    for rpm, sound in loops.items():
        soundfile.write(folder / f"{rpm}.wav", sound, RATE_HZ, "FLOAT")
    layers = [{"file": f"{rpm}.wav", "rpm": rpm} for rpm in loops]
    (folder / "pack.toml").write_text(tomlkit.dumps({"cylinders": 4, "layer": layers}))
    return folder


def unwavering(pack):
    """The pack with a steady crank, for a test of an exact pitch."""
    return replace(pack, file=replace(pack.file, effects=Effects()))
