"""Short sounds, each in several takes, so that no two in a row need be alike. They peak at 1."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim.audio.samples import RATE_HZ, Signal

TAKES = 10

Random = np.random.Generator
Maker = Callable[[Random], Signal]
Take = NDArray[np.float32]
"""(frames, 1 or 2)."""


class Takes(NamedTuple):
    name: str
    sounds: tuple[Take, ...]


@cache
def takes(maker: Maker, count: int = TAKES) -> Takes:
    random = np.random.default_rng(list(maker.__name__.encode()))
    return Takes(maker.__name__, tuple(_finished(maker(random)) for _ in range(count)))


def exhaust_pop(random: Random) -> Signal:
    """Fuel that burns in the pipe: a snap, and the pipe's thump."""
    t = _times(0.1)
    snap = _burst(random, t, random.uniform(900, 2400), random.uniform(0.003, 0.008))
    return snap + 1.6 * _ring(t, random.uniform(110, 230), 0.016) + _burst(random, t, 420, 0.014)


def gear_clunk(random: Random) -> Signal:
    t = _times(0.12)
    dogs = sum(_ring(t, hz, 0.008) for hz in random.uniform(700, 2600, 4))
    return (
        _ring(t, random.uniform(75, 100), 0.025) + 0.15 * dogs + 0.2 * _burst(random, t, 500, 0.01)
    )


def landing(random: Random) -> Signal:
    """Tires and springs take the weight: a thump that falls in pitch, and a chirp of rubber."""
    t = _times(0.4)
    thump = _ring(t + 0.025 * (1 - np.exp(-t / 0.03)), random.uniform(48, 62), 0.085)
    return thump + 0.55 * _burst(random, t, 260, 0.06) + 0.16 * _burst(random, t, 1300, 0.03)


def bump_stop(random: Random) -> Signal:
    t = _times(0.2)
    strut = sum(_ring(t, hz, 0.018) for hz in random.uniform(350, 1500, 5))
    return (
        _ring(t, random.uniform(95, 135), 0.035) + 0.2 * strut + 0.2 * _burst(random, t, 900, 0.008)
    )


def crash(random: Random) -> Signal:
    """Sheet metal: many modes with no common pitch, the high ones dying first, and a crumple."""
    t = _times(0.6)
    panels = sum(_ring(t, hz, 2.2 / hz**0.55) for hz in 170 * 2 ** random.uniform(0, 4.3, 12))
    crumple = _burst(random, t, 1800, 0.09) * np.abs(_burst(random, t, 45, 10.0))
    return 1.5 * _ring(t, random.uniform(55, 80), 0.07) + 0.3 * panels + 0.5 * crumple


def ice_crack(random: Random) -> Signal:
    """The ice creaks, sticking and slipping ever faster, and then breaks with dry snaps.

    A gliding note would sound like a drop of water, and one bang with a tail like a gunshot.
    """
    t = _times(0.45)
    creak_s = random.uniform(0.12, 0.25)
    slips_s = creak_s * random.random(12) ** 0.6
    snaps_s = creak_s + random.uniform(0, 0.12, 18)
    clicks = np.zeros(len(t))
    clicks[(slips_s * RATE_HZ).astype(int)] = 0.4 * slips_s / creak_s * random.uniform(-1, 1, 12)
    clicks[(snaps_s * RATE_HZ).astype(int)] = random.laplace(0, 0.3, len(snaps_s))
    sheet = sum(_ring(t, hz, 0.002) for hz in random.uniform(2000, 7000, 5))
    click = 0.4 * sheet + _burst(random, t, 4200, 0.0006)
    return np.fft.irfft(np.fft.rfft(clicks) * np.fft.rfft(click), len(t))


def crate_knock(random: Random) -> Signal:
    """Boards: a few modes that wood damps at once, over the hollow of the box."""
    t = _times(0.22)
    boards = sum(_ring(t, hz, 9.0 / hz) for hz in 330 * 2 ** random.uniform(0, 2.2, 6))
    hollow = _ring(t, random.uniform(140, 190), 0.03)
    return hollow + 0.45 * boards + 0.3 * _burst(random, t, 1700, 0.006)


def barrel_clang(random: Random) -> Signal:
    """An empty steel drum: the modes of its lid, which ring on, and those of its shell."""
    t = _times(0.6)
    modes = random.uniform(150, 185) * np.array([1.0, 1.59, 2.14, 2.65, 3.16, 4.06])
    lid = sum(_ring(t, hz, 2.4 / hz**0.5) / (1 + 0.3 * n) for n, hz in enumerate(modes))
    shell = sum(_ring(t, hz, 0.07) for hz in random.uniform(800, 3000, 6))
    return np.asarray(lid + 0.2 * shell + 0.3 * _burst(random, t, 2200, 0.005))


def cone_tap(random: Random) -> Signal:
    """Soft plastic: a slap, and a short hollow note."""
    t = _times(0.12)
    return _ring(t, random.uniform(380, 500), 0.012) + 0.45 * _burst(random, t, 1200, 0.01)


def ball_bounce(random: Random) -> Signal:
    """A thump that falls in pitch, and the ping of the air inside."""
    t = _times(0.35)
    thump = _ring(t + 0.012 * (1 - np.exp(-t / 0.02)), random.uniform(95, 115), 0.06)
    air = sum(_ring(t, hz, 0.07) for hz in random.uniform(400, 440) * np.array([1.0, 1.61, 2.17]))
    return thump + 0.1 * air + 0.1 * _burst(random, t, 700, 0.006)


def whoosh(random: Random) -> Signal:
    """A flame that catches: a thump, and a rush of air that swells and rises."""
    t = _times(0.7)
    rush = sum(
        _burst(random, t, hz, 10.0) * np.exp(-(((t - peak_s) / (0.05 + peak_s)) ** 2))
        for hz, peak_s in ((350, 0.03), (900, 0.1), (2400, 0.2))
    )
    return np.asarray(_ring(t, random.uniform(60, 80), 0.07) + 0.35 * rush)


def spring_kick(random: Random) -> Signal:
    """Springs that let go: a note that rises in pitch, and a puff."""
    t = _times(0.25)
    note = _ring(t + 6.0 * t * t, random.uniform(150, 175), 0.13)
    return note + 0.2 * _burst(random, t, 1100, 0.025)


def chime(random: Random) -> Signal:
    """A small bell. Every take has the same note, since its pitch tells the level."""
    t = _times(0.5)
    overtones = random.uniform(0.25, 0.35) * _ring(t, 2640, 0.08) + 0.12 * _ring(t, 3960, 0.04)
    return _ring(t, 1320, 0.16) + overtones


def blow_off(random: Random) -> Signal:
    """A valve lets the boost out: a hiss that falls as the pressure does, and a flutter."""
    t = _times(0.55)
    hiss = 0.8 * _burst(random, t, 5200, 0.09) + _burst(random, t, 2600, 0.17)
    surges = np.cos(2 * np.pi * random.uniform(19, 25) * (t - 0.45 * t * t))
    return np.asarray(hiss * (1 + np.minimum(4 * t, 0.85) * surges) * np.minimum(t / 0.012, 1))


def count_tone(_: Random) -> Signal:
    return _tune((660.0,), 0.22)


def start_tone(_: Random) -> Signal:
    return _tune((1320.0,), 0.6)


def lap_tone(_: Random) -> Signal:
    return _tune((880.0, 1320.0), 0.13)


def best_lap_tone(_: Random) -> Signal:
    return _tune((880.0, 1109.0, 1320.0, 1760.0), 0.12)


def voided_lap_tone(_: Random) -> Signal:
    return _tune((392.0, 277.0), 0.2)


def _tune(notes_hz: tuple[float, ...], note_s: float) -> Signal:
    t = _times(note_s)
    edges = np.minimum(np.minimum(t, t[::-1]) / 0.005, 1.0)
    return np.concatenate(
        [edges * (_ring(t, hz, 2 * note_s) + 0.25 * _ring(t, 3 * hz, note_s)) for hz in notes_hz]
    )


def _times(seconds: float) -> Signal:
    return np.arange(round(seconds * RATE_HZ), dtype=np.float64) / RATE_HZ


def _ring(t: Signal, hz: float, decay_s: float) -> Signal:
    return np.sin(2 * np.pi * hz * t) * np.exp(-t / decay_s)


def _burst(random: Random, t: Signal, hz: float, decay_s: float) -> Signal:
    """Noise about two octaves wide that dies away."""
    octaves = np.log2((np.fft.rfftfreq(len(t), 1 / RATE_HZ) + 1) / hz)
    spectrum = np.fft.rfft(random.standard_normal(len(t))) * np.exp(-(octaves**2))
    noise = np.fft.irfft(spectrum, len(t))
    return np.asarray(noise / noise.std() * np.exp(-t / decay_s))


def _finished(sound: Signal) -> Take:
    frames = np.arange(len(sound))
    edges = np.minimum(np.minimum(frames / 16, frames[::-1] / (0.3 * len(sound))), 1.0)
    sound = sound * np.sin(edges * np.pi / 2) ** 2
    return np.asarray(sound / np.abs(sound).max(), np.float32).reshape(-1, 1)
