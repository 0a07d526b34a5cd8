"""The parameters of boost, jump and a drift's rewards. `parameters.py` has the rest."""

from dataclasses import dataclass

from carsim.parameters import parameter

# fmt: off


@dataclass(frozen=True)
class DriftLevel:
    after_s: float = parameter(
        1.0, unit="s", low=0.0, high=10.0,
        help="Hold mode: a drift reaches this level after this long. 0 turns the level off.",
    )
    speed_mps: float = parameter(
        4.5, unit="m/s", low=0.0, high=40.0,
        help="Hold mode: the extra top speed that this level gives when the drift ends.",
    )
    time_s: float = parameter(
        3.0, unit="s", low=0.0, high=10.0, help="Hold mode: how long this level's burst lasts.",
    )


@dataclass(frozen=True)
class BoostPad:
    refill: float = parameter(
        1.0, unit="tanks", low=0.0, high=1.0, help="How much a boost pad refills the tank.",
    )
    kick_mps: float = parameter(
        0.0, unit="m/s", low=0.0, high=30.0, help="The speed that a boost pad adds at once.",
    )
    speed_mps: float = parameter(
        15.0, unit="m/s", low=0.0, high=60.0,
        help="The extra top speed during a boost pad's burst.",
    )
    time_s: float = parameter(
        0.0, unit="s", low=0.0, high=10.0,
        help="How long a boost pad's burst lasts. At 0 there is none.",
    )


@dataclass(frozen=True)
class Boost:
    strength_mps2: float = parameter(
        0.0, unit="m/s²", low=0.0, high=60.0,
        help="Forward acceleration while boost is held. At 0 the car has no boost.",
    )
    air_share: float = parameter(
        1.0, unit="× on the ground", low=0.0, high=2.0,
        help="The strength of boost in the air. If it is stronger than gravity, the car can fly.",
    )
    top_speed_mps: float = parameter(
        90.0, unit="m/s", low=2.0, high=180.0, help="Boost adds no speed beyond this.",
    )
    tank_s: float = parameter(
        3.0, unit="s", low=0.2, high=60.0, help="How long a full tank lasts. It starts full.",
    )
    refill_time: float = parameter(
        0.1, unit="tanks/s", low=0.0, high=2.0, help="How fast the tank refills by itself.",
    )
    refill_drift: float = parameter(
        0.0, unit="tanks/s", low=0.0, high=2.0, help="The tank's extra refill rate in a drift.",
    )
    refill_air: float = parameter(
        0.0, unit="tanks/s", low=0.0, high=2.0, help="The tank's extra refill rate in the air.",
    )
    burst_mps2: float = parameter(
        12.0, unit="m/s²", low=1.0, high=60.0,
        help="Acceleration in a burst from a pad or a drift, at full throttle. It uses no tank.",
    )
    fade_mps2: float = parameter(
        0.0, unit="m/s²", low=0.0, high=30.0,
        help="Slows the car to its top speed after a boost. At 0 the extra speed lasts longer.",
    )
    pad: BoostPad = BoostPad()


@dataclass(frozen=True)
class Jumping:
    speed_mps: float = parameter(
        0.0, unit="m/s", low=0.0, high=20.0,
        help="The upward speed that a jump gives. At 0 the car cannot jump.",
    )
    hold_mps2: float = parameter(
        0.0, unit="m/s²", low=0.0, high=60.0,
        help="Upward acceleration while jump is held, so that a long press jumps higher.",
    )
    hold_s: float = parameter(
        0.2, unit="s", low=0.0, high=1.0, help="The longest time that holding jump has an effect.",
    )
    double_mps: float = parameter(
        0.0, unit="m/s", low=0.0, high=20.0,
        help="The speed that a second jump in the air adds. At 0 there is no double jump.",
    )
