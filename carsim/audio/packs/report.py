"""How a layer's recording or recipe was processed, for the sound bench to show."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

OUTLINE_POINTS = 240


class LayerReport(NamedTuple):
    """Plain data, so that the sound process can send it as JSON."""

    rpm: tuple[float, ...]
    """As measured: one for a loop, and the first and the last of a sweep."""
    outline: tuple[int, ...] = ()
    """The peaks of what was read from the file, in percent of the highest."""
    read_s: tuple[float, float] = (0.0, 0.0)
    used_s: tuple[float, float] = (0.0, 0.0)
    """This and the field above are each a start and an end time in the file."""
    track_rpm: tuple[float, ...] = ()
    """The RPM at even steps of time through the part that is used."""
    warnings: tuple[str, ...] = ()


def outline(sound: NDArray[np.floating]) -> tuple[int, ...]:
    samples = np.abs(sound).ravel()
    starts = np.linspace(0, len(samples), OUTLINE_POINTS, endpoint=False).astype(int)
    peaks = np.maximum.reduceat(samples, starts)
    return tuple(np.rint(100 * peaks / max(peaks.max(), 1e-12)).astype(int).tolist())
