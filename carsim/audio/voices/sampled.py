"""A pack's own recordings, which play in place of the built-in voices."""

from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

VOICES = MappingProxyType(
    dict.fromkeys(("squeal", "rolling", "ice", "wind", "turbo", "boost", "scrape", "whine"), True)
    | dict.fromkeys(("impact", "landing", "shift", "backfire", "blow_off", "jump", "crack"), False)
)
"""For each voice, whether it is a loop. The others play once, at an event."""


@dataclass(frozen=True, eq=False)
class Sample:
    voice: str
    sound: NDArray[np.float32]
    """Stereo, at any level."""
    gain_db: float = 0.0
    surface: str | None = None
    """For rolling and squeal. None is every surface for rolling, and the hard ones for squeal."""
