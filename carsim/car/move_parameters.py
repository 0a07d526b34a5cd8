"""The parameters of boost, jump and a drift's rewards. `parameters.py` has the rest."""

from dataclasses import dataclass

from carsim.parameters import parameter

# fmt: off


@dataclass(frozen=True)
class DriftLevel:
    after_s: float = parameter(
        1.0, unit="s", low=0.0, high=10.0,
        help="Hold mode: a drift reaches this level after this long. At 0 there is no such level.",
    )
    speed_mps: float = parameter(
        4.5, unit="m/s", low=0.0, high=40.0,
        help="Hold mode: what this level adds to the top speed, on release.",
    )
    time_s: float = parameter(
        3.0, unit="s", low=0.0, high=10.0, help="Hold mode: how long this level's burst lasts.",
    )


@dataclass(frozen=True)
class BoostPad:
    refill: float = parameter(
        1.0, unit="tanks", low=0.0, high=1.0, help="What a boost pad puts in the tank.",
    )
    kick_mps: float = parameter(
        0.0, unit="m/s", low=0.0, high=30.0, help="The speed that a boost pad adds at once.",
    )
    speed_mps: float = parameter(
        15.0, unit="m/s", low=0.0, high=60.0,
        help="What a boost pad's burst adds to the top speed.",
    )
    time_s: float = parameter(
        0.0, unit="s", low=0.0, high=10.0,
        help="How long a boost pad's burst lasts. At 0 there is none.",
    )


@dataclass(frozen=True)
class Boost:
    strength_mps2: float = parameter(
        0.0, unit="m/s²", low=0.0, high=60.0,
        help="The push along the nose while boost is held. At 0 the car has no boost.",
    )
    air_share: float = parameter(
        1.0, unit="× on the ground", low=0.0, high=2.0,
        help="The push in the air. Once it is stronger than gravity, the car can fly.",
    )
    top_speed_mps: float = parameter(
        90.0, unit="m/s", low=2.0, high=180.0, help="Boost adds no speed beyond this.",
    )
    tank_s: float = parameter(
        3.0, unit="s", low=0.2, high=60.0, help="How long a tank lasts. A car starts with one.",
    )
    refill_time: float = parameter(
        0.1, unit="tanks/s", low=0.0, high=2.0, help="How fast the tank refills by itself.",
    )
    refill_drift: float = parameter(
        0.0, unit="tanks/s", low=0.0, high=2.0, help="How much faster it refills in a drift.",
    )
    refill_air: float = parameter(
        0.0, unit="tanks/s", low=0.0, high=2.0, help="How much faster it refills in the air.",
    )
    burst_mps2: float = parameter(
        12.0, unit="m/s²", low=1.0, high=60.0,
        help="The push of a burst from a pad or a drift, at full throttle. It needs no tank.",
    )
    fade_mps2: float = parameter(
        0.0, unit="m/s²", low=0.0, high=30.0,
        help="Extra slowing above the top speed, once boost has ended. At 0 the gain lingers.",
    )
    pad: BoostPad = BoostPad()


@dataclass(frozen=True)
class Jumping:
    speed_mps: float = parameter(
        0.0, unit="m/s", low=0.0, high=20.0,
        help="The kick off the ground. At 0 the car cannot jump.",
    )
    hold_mps2: float = parameter(
        0.0, unit="m/s²", low=0.0, high=60.0,
        help="The push while jump stays held. Higher makes a long press jump higher than a tap.",
    )
    hold_s: float = parameter(
        0.2, unit="s", low=0.0, high=1.0, help="The longest that this push lasts.",
    )
    double_mps: float = parameter(
        0.0, unit="m/s", low=0.0, high=20.0,
        help="The kick of one more jump in the air. At 0 there is no double jump.",
    )
