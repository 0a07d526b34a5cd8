"""The drivetrain's other sounds: a turbo, its blow-off valve, and the gears."""

import numpy as np

from carsim.audio.cue import Cue
from carsim.audio.curves import value_at
from carsim.audio.samples import BLOCK_S, Signal
from carsim.audio.voices.catalogue import TURBO, TURBO_BY_RPM, WHINE
from carsim.audio.voices.kit import Kit
from carsim.audio.voices.parts import Shots
from carsim.audio.voices.steady import SteadyVoice

SPOOL_S = 0.45
"""How long the turbo lags behind the throttle."""
BLOW_OFF_GAIN = 0.26
CLOSED = 0.2
LEAST_PRESSURE = 0.25
"""Closing the throttle opens the blow-off valve only above this pressure."""


class TurboAndGears:
    def __init__(self, random: np.random.Generator) -> None:
        self._turbo, self._whine = SteadyVoice(TURBO, random), SteadyVoice(WHINE, random)
        self._shots = Shots(random)
        self._spool = self._pressure = 0.0

    def add(self, out: Signal, cue: Cue, kit: Kit, level: float) -> None:
        # The limiter cuts the spark, and leaves the throttle open.
        throttle = 0.0 if cue.shifting else max(cue.load, cue.limiting)
        step = BLOCK_S * cue.rate / SPOOL_S
        self._spool += (throttle - self._spool) * step
        if throttle >= CLOSED:
            self._pressure += (
                (self._spool * value_at(TURBO_BY_RPM, cue.rpm) - self._pressure) * 3 * step
            )
        else:
            if self._pressure > LEAST_PRESSURE:
                gain = BLOW_OFF_GAIN * kit.effects["blow_off"] * self._pressure
                self._shots.play(kit.shots["blow_off"], gain, cue.rate)
            self._pressure = 0.0
        self._turbo.add(
            out, cue._replace(load=self._spool) if kit.effects["turbo"] else cue, kit, level
        )
        self._whine.add(out, cue, kit, level)
        self._shots.add(out, level)
