"""Pictures of sound."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from carsim.audio.samples import RATE_HZ, Signal
from carsim.chart_fonts import any_script
from carsim.files.writing import replacing

WINDOW = 4096
COLUMNS = 1100
ROWS = 900
RANGE_HZ = (20.0, 16_000.0)
RANGE_DB = (-100.0, -20.0)


def spectrum_db(sound: Signal, hz: Signal) -> Signal:
    """The level of one channel at each of the rising `hz`. A full-scale sine reads 0 dB."""
    window = np.blackman(len(sound))
    levels = np.abs(np.fft.rfft(sound * window, 2 * len(sound))) * 2 / window.sum()
    bins = hz * 2 * len(sound) / RATE_HZ
    # Where many bins fall on one point, use the highest, so that no spectral line is lost.
    highest = np.maximum.reduceat(levels[: int(bins[-1]) + 2], np.round(bins).astype(int))
    between = np.interp(bins, np.arange(len(levels)), levels)
    return np.asarray(20 * np.log10(np.where(np.gradient(bins) > 1, highest, between) + 1e-9))


@any_script()
def save_spectrogram(path: Path, blocks: Iterable[Signal], title: str) -> None:
    """Saves the waveform above the spectrogram, as a PNG or JPEG picture."""
    from matplotlib.figure import Figure

    mono = np.concatenate([block.mean(axis=1, dtype=np.float32) for block in blocks])
    padded = np.pad(mono, WINDOW // 2)
    starts = np.linspace(0, len(mono) - 1, COLUMNS).astype(int)
    hz = np.geomspace(*RANGE_HZ, ROWS)
    levels = np.stack([spectrum_db(padded[start : start + WINDOW], hz) for start in starts], 1)

    figure = Figure(figsize=(13, 8), layout="constrained")
    wave, bands = figure.subplots(2, sharex=True, height_ratios=(1, 5))
    times_s = starts / RATE_HZ
    lows, highs = np.minimum.reduceat(mono, starts), np.maximum.reduceat(mono, starts)
    wave.fill_between(times_s, lows, highs, color="#7b2382", linewidth=0.5)
    wave.set_title(title, parse_math=False)
    wave.set_ylabel("amplitude")
    low_db, high_db = RANGE_DB
    picture = bands.pcolormesh(times_s, hz, levels, vmin=low_db, vmax=high_db, cmap="magma")
    bands.set(yscale="log", xlabel="time (s)", ylabel="frequency (Hz)")
    ticks = (30, 100, 300, 1000, 3000, 10_000)
    bands.set_yticks(ticks, [str(tick) for tick in ticks])
    figure.colorbar(picture, ax=bands, label="dBFS", pad=0.01)
    with replacing(path) as draft:
        figure.savefig(draft, format=path.suffix[1:].lower(), dpi=100)
