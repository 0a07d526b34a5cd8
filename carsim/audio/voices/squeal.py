"""Makes the loop of a squealing tire.

Tread blocks stick and let go about 1,000 times a second. Each patch of tread has its own pitch,
which jumps about as the road passes under it, so a recording shows broad, rough bands at 1, 2 and
3 kHz and no lines. Echoes smear them further.
"""

from functools import cache

import numpy as np

from carsim.audio.samples import RATE_HZ, Signal, rms
from carsim.audio.voices.looping import SoundLoop

SECONDS = 4
MADE_AT_HZ = RATE_HZ // 3
"""The sample rate. The sound has nothing near half of this."""
PATCHES_HZ = (930, 1010, 1060, 1130)
HARMONICS = (1.0, 0.42, 0.17, 0.08)
DRIFT = 0.025
"""The pitch's variation over tenths of a second."""
JITTER = 0.035
"""The pitch's variation over hundredths of a second."""
SCRUB = 0.22
ECHO_S = 0.05


@cache
def squeal_loop() -> SoundLoop:
    """At an RMS of 1."""
    random, frames = np.random.default_rng(1), SECONDS * MADE_AT_HZ
    hz = np.fft.rfftfreq(frames, 1 / MADE_AT_HZ)

    def change(corner_hz: float) -> Signal:
        sizes = (hz > 0) / (1 + (hz / corner_hz) ** 2)
        wave = np.fft.irfft(sizes * np.exp(2j * np.pi * random.random(len(hz))))
        return wave / rms(wave)

    tone, together = np.zeros(frames), change(2.0)
    for patch_hz in PATCHES_HZ:
        pitch = 1 + DRIFT * (0.7 * together + 0.7 * change(7.0)) + JITTER * change(70.0)
        angle = 2 * np.pi * np.cumsum(patch_hz * pitch) / MADE_AT_HZ
        wave = sum(size * np.sin(k * angle) for k, size in enumerate(HARMONICS, 1))
        tone += wave * np.exp(0.5 * change(6.0) + 0.3 * change(40.0))
    scrub = np.fft.rfft(random.standard_normal((2, frames))) / (1 + (hz / 3800) ** 4)
    scrub *= hz / (hz + 80)
    t = np.arange(round(6 * ECHO_S * MADE_AT_HZ)) / MADE_AT_HZ
    tail = random.standard_normal((2, len(t))) * np.exp(-t / ECHO_S)
    bins = np.fft.rfft(tone / rms(tone)) * (1 + np.fft.rfft(tail / np.linalg.norm(tail), frames))
    sound = np.fft.irfft(bins + SCRUB * scrub, SECONDS * RATE_HZ).T
    return SoundLoop.of(np.ascontiguousarray(sound / rms(sound), np.float32))
