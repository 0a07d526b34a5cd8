"""A lap for an exported player to sound, and its comparison with carsim's own sound."""

import numpy as np
from scipy import signal

from carsim import Controls, Simulation
from carsim.audio.cue import car_cue
from carsim.audio.offline import render
from carsim.audio.packs.pack import load_pack
from carsim.audio.packs.pack_file import tune_pack
from carsim.audio.samples import RATE_HZ
from carsim.units import TICK_HZ

SECONDS = 14
SCRIPT = (
    (0.0, Controls()),
    (1.0, Controls(throttle=1)),
    (5.0, Controls(throttle=0.8, handbrake=1, steer=-1)),
    (5.5, Controls(throttle=0.8, steer=-0.7)),
    (7.5, Controls(throttle=0.4)),
    (9.5, Controls()),
    (11.0, Controls(brake=1)),
)
"""From each time on. On level asphalt from rest: idle, gears, a drift, coasting and a stop."""

_WINDOW_S, _CENTS = 0.25, 4
_BAND_HZ = 80, 1200


def script_rows():
    """For JSON: each has a time, and controls by name."""
    return [[time_s, controls._asdict()] for time_s, controls in SCRIPT]


def carsim_sound(tune, rpm_scale=1.0):
    changes = {round(time_s * TICK_HZ): controls for time_s, controls in SCRIPT}
    cues, controls = [], Controls()
    with Simulation("flat", tune) as sim:
        for tick in range(SECONDS * TICK_HZ):
            controls = changes.get(tick, controls)
            sim.step(controls)
            cues.append(car_cue(sim.cars[0], sim.gym.surfaces, tune))
    cues = [cue._replace(rpm=cue.rpm * rpm_scale) for cue in cues]
    return render(cues, load_pack(tune_pack(tune)))


def pitch_ratios(captured, reference):
    """For each moment, by how much the captured spectrum is stretched. Both are at RATE_HZ."""
    reach = 200 // _CENTS
    ratios = []
    for theirs, ours in zip(_spectra(captured), _spectra(reference), strict=False):
        fits = np.correlate(theirs, ours[reach:-reach], "valid")
        ratios.append(2 ** ((fits.argmax() - reach) * _CENTS / 1200))
    return np.array(ratios)


def level_gaps_db(captured, reference, parts):
    """How much louder the captured sound is, in each of so many equal parts."""
    frames = min(len(captured), len(reference)) // parts * parts
    theirs, ours = ((each[:frames] ** 2).reshape(parts, -1) for each in (captured, reference))
    return 10 * np.log10(theirs.mean(axis=1) / ours.mean(axis=1))


def assert_sounds_like_carsim(captured, tune):
    """`captured` is the stereo of SCRIPT at RATE_HZ, from its start, with 1 as full scale."""
    reference = carsim_sound(tune)
    assert len(captured) >= len(reference) - 0.1 * RATE_HZ
    ratios, gaps_db = pitch_ratios(captured, reference), level_gaps_db(captured, reference, 7)
    lap_db = level_gaps_db(captured, reference, 1)[0]
    print(
        f"mean pitch {ratios.mean() - 1:+.2%}, level {lap_db:+.2f} dB, by part {gaps_db.round(1)}"
    )
    assert abs(ratios.mean() - 1) < 0.01 and abs(np.median(ratios) - 1) < 0.01
    assert abs(lap_db) < 2 and np.abs(gaps_db).max() < 2
    # Noise would fit anywhere, and so have the right mean. Most moments must agree too.
    assert np.mean(np.abs(ratios - 1) < 0.02) > 0.75


def _spectra(sound):
    """By the logarithm of the frequency, so that a change of pitch is a shift."""
    size = round(_WINDOW_S * RATE_HZ)
    hz, _, spectra = signal.stft(sound.mean(axis=1), RATE_HZ, nperseg=size, nfft=4 * size)
    steps = 2 ** np.arange(*np.log2(_BAND_HZ), _CENTS / 1200)
    for spectrum in np.abs(spectra).T[2:-2]:
        lines = np.sqrt(np.interp(steps, hz, spectrum))
        yield lines - np.convolve(lines, np.ones(101) / 101, "same")
