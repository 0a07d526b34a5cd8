"""Wind: it rises with speed, in gusts, and takes over from the road's noise in a long flight."""

import numpy as np

from carsim.audio.cue import Cue
from carsim.audio.curves import Points, value_at
from carsim.audio.samples import Signal
from carsim.audio.voices.catalogue import WIND
from carsim.audio.voices.kit import Kit
from carsim.audio.voices.steady import SteadyVoice

IN_FLIGHT_MPS: Points = ((0.0, 0.0), (30.0, 26.0), (65.0, 0.0))
"""Extra wind speed in flight, by the car's speed."""


class Wind:
    def __init__(self, random: np.random.Generator) -> None:
        self._voice = SteadyVoice(WIND, random)

    def add(self, out: Signal, cue: Cue, kit: Kit, level: float) -> None:
        if cue.flying:
            more_mps = cue.flying * value_at(IN_FLIGHT_MPS, cue.speed_mps)
            cue = cue._replace(speed_mps=cue.speed_mps + more_mps)
        self._voice.add(out, cue, kit, level)
