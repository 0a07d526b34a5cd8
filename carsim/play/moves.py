"""Which arcade moves a car has, and how much of each is left, for the HUD."""

import numpy as np

from carsim.car.tune import Tune

MIN_JUMP_S = 0.35
"""Anything shorter is a hop over a kerb."""
HOP_MARGIN = 1.6
"""Springs and a slight slope make a drift's hop last up to this much longer than a free fall."""


def has_boost(tune: Tune) -> bool:
    return tune.number("boost.strength_mps2") > 0.0


def has_jump(tune: Tune) -> bool:
    return tune.number("jump.speed_mps") > 0.0


def holds_drift(tune: Tune) -> bool:
    return tune.values["drift.mode"] == "hold"


def jumps_left(car: np.void, tune: Tune) -> tuple[int, int]:
    """How many jumps the car can still make before it lands, and how many it has in total."""
    double = int(tune.number("jump.double_mps") > 0.0)
    from_ground = int(car["grounded"] > 0 and car["kicks"] == 0)
    return from_ground + double * int(car["kicks"] < 2), 1 + double


def level_times_s(tune: Tune) -> dict[int, float]:
    """How long a drift takes to reach each level that this car has."""
    times_s = {level: tune.number(f"drift.level{level}.after_s") for level in (1, 2, 3)}
    return {level: after_s for level, after_s in times_s.items() if after_s > 0.0}


def shortest_jump_s(tune: Tune, gravity_mps2: float) -> float:
    """The shortest flight that is shown as a jump. A drift's hop is always shorter."""
    own_mps2 = gravity_mps2 * tune.number("body.gravity_scale")
    if not holds_drift(tune) or own_mps2 <= 0.0:
        return MIN_JUMP_S
    return max(MIN_JUMP_S, HOP_MARGIN * 2.0 * tune.number("drift.hop_mps") / own_mps2)
