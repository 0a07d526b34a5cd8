"""Turns an action, which is a few numbers from -1 to 1, into Controls."""

import math
from collections.abc import Sequence

import numpy as np
from gymnasium.spaces import Box

from carsim.car.controls import NAMES, Controls
from carsim.errors import InputError, unknown

DRIVING = ("steer", "pedal", "handbrake")
FLYING = ("air_roll", "air_pitch", "air_yaw")
MOVES = ("boost", "jump")
_NAMES = ("pedal", *NAMES)
"""`pedal` is the throttle above 0 and the brake below."""


class Actions:
    def __init__(self, names: Sequence[str]) -> None:
        self.names = (names,) if isinstance(names, str) else tuple(names)
        for name in self.names:
            if name not in _NAMES:
                raise unknown("action", str(name), _NAMES, "actions")
        chosen = set(self.names)
        if not 0 < len(chosen) == len(self.names):
            raise InputError("actions: name at least one, and each only once.")
        if "pedal" in chosen and chosen & {"throttle", "brake"}:
            raise InputError('actions: "pedal" already includes throttle and brake. Use only one.')
        self.space = Box(-1.0, 1.0, (len(self.names),), np.float32)

    def controls(self, action: object) -> Controls:
        try:
            values = np.asarray(action, float).tolist()
            given = dict(zip(self.names, values, strict=True))
            usable = math.isfinite(sum(values))
        except (TypeError, ValueError):
            usable = False
        if not usable:
            raise InputError(
                f"An action is a finite number for each of {', '.join(self.names)}, "
                f"not {action!r:.80}."
            )
        if (pedal := given.pop("pedal", None)) is not None:
            given["throttle" if pedal > 0.0 else "brake"] = abs(pedal)
        return Controls(**given)
