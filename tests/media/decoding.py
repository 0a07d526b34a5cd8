"""Reads videos back, with the times that a player would use."""

import av
import numpy as np

from carsim.audio.samples import RATE_HZ


def pictures(path):
    """By their time in seconds."""
    with av.open(str(path)) as file:
        frames = file.decode(video=0)
        return {frame.time: frame.to_ndarray(format="rgb24").astype(int) for frame in frames}


def picture_count(path):
    with av.open(str(path)) as file:
        return sum(1 for _ in file.decode(video=0))


def sound(path):
    """The left channel, with each sample at the index of its time."""
    with av.open(str(path)) as file:
        frames = [(round(f.time * RATE_HZ), f.to_ndarray()[0]) for f in file.decode(audio=0)]
    signal = np.zeros(frames[-1][0] + len(frames[-1][1]))
    for start, samples in frames:
        signal[start : start + len(samples)] = samples
    return signal


def apart(one, other):
    """The mean difference between two pictures, in levels out of 255."""
    return np.abs(np.asarray(one, int) - other).mean()
