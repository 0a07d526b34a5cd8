"""A filter and tone controls for a recorded layer."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

from carsim.audio.packs.loop import LoopSpectrum
from carsim.audio.samples import Signal
from carsim.world.schema import Table

BASS_HZ, TREBLE_HZ = 200.0, 2500.0
NO_LOW_CUT_HZ, NO_HIGH_CUT_HZ = 10.0, 16_000.0

Boost = Annotated[float, Field(ge=-18, le=18)]


class Tone(Table):
    """[tone] holds the settings that recorded layers share. Each layer may override them."""

    low_cut_hz: Annotated[float, Field(ge=NO_LOW_CUT_HZ, le=2000)] = Field(
        default=NO_LOW_CUT_HZ, description="Takes away rumble below this. The lowest value is off."
    )
    high_cut_hz: Annotated[float, Field(ge=200, le=NO_HIGH_CUT_HZ)] = Field(
        default=NO_HIGH_CUT_HZ, description="Takes away hiss above this. The highest value is off."
    )
    bass_db: Boost = Field(default=0.0, description=f"Below {BASS_HZ:g} Hz.")
    mid_db: Boost = Field(default=0.0, description="A band about an octave wide.")
    mid_hz: Annotated[float, Field(ge=50, le=8000)] = Field(
        default=800.0, description="The centre frequency of the mid band."
    )
    treble_db: Boost = Field(default=0.0, description=f"Above {TREBLE_HZ:g} Hz.")

    def response_db(self, hz: Signal) -> Signal:
        hz = np.maximum(hz, 1.0)
        level_db = self.bass_db / (1 + (hz / BASS_HZ) ** 2)
        level_db += self.treble_db / (1 + (TREBLE_HZ / hz) ** 2)
        level_db += self.mid_db / (1 + 2 * (hz / self.mid_hz - self.mid_hz / hz) ** 2)
        # Both cuts are Butterworth filters of 24 dB an octave.
        if self.low_cut_hz > NO_LOW_CUT_HZ:
            level_db -= 10 * np.log10(1 + (self.low_cut_hz / hz) ** 8)
        if self.high_cut_hz < NO_HIGH_CUT_HZ:
            level_db -= 10 * np.log10(1 + (hz / self.high_cut_hz) ** 8)
        return np.asarray(level_db)

    def applied_to(self, loop: LoopSpectrum) -> LoopSpectrum:
        """Filters a loop without changing its phase, so layers stay aligned."""
        if self == Tone():
            return loop
        level_db = self.response_db(np.arange(len(loop.bins)) / loop.seconds)
        gains = (10 ** ((level_db - level_db.max()) / 20)).astype(np.float32)
        return replace(loop, bins=loop.bins * gains[:, None])
