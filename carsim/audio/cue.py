"""What the mixer needs to know about a car: a few plain numbers."""

import math
import operator
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from carsim.car.size import STANDARD
from carsim.car.tune import Tune
from carsim.easing import smoothstep
from carsim.world.surfaces import BUILT_IN_SURFACES, Surface

SURFACES = ("asphalt", "dirt", "ice", "bumpy", "grass", "sand", "boost")
LOOSE_SURFACES = ("dirt", "grass", "sand")
SIGNALS = ("counts", "starts", "laps", "best_laps", "voided_laps")
MAX_RPM = 16_000.0
MAX_SPEED_MPS = 200.0
FLIGHT_S = (0.5, 2.0)
SIZES = (0.07, 3.4)


class Cue(NamedTuple):
    """Events are counters, as in the car's state, so code that reads rarely still misses none."""

    rpm: float = 0.0
    load: float = 0.0
    gear: float = 1.0
    shifting: float = 0.0
    limiting: float = 0.0
    speed_mps: float = 0.0
    # The share of the four wheels that is on each surface.
    asphalt: float = 0.0
    dirt: float = 0.0
    ice: float = 0.0
    bumpy: float = 0.0
    # Sliding speeds, averaged over the wheels. A wheel on another surface counts as 0.
    left_slip_mps: float = 0.0
    """On asphalt and bumpy road."""
    right_slip_mps: float = 0.0
    dirt_slip_mps: float = 0.0
    """On all LOOSE_SURFACES."""
    ice_slip_mps: float = 0.0
    scraping: float = 0.0
    jumps: float = 0.0
    landing_mps: float = 0.0
    bottom_outs: float = 0.0
    impacts_mps: float = 0.0
    placements: float = 0.0
    """When this changes, changes in the other counters are not events."""
    rate: float = 1.0
    """Simulated seconds per real second. 0 is paused."""
    size: float = 1.0
    """The car's length, as a multiple of the standard one."""
    boosting: float = 0.0
    burst_s: float = 0.0
    hops: float = 0.0
    drift_level: float = 0.0
    grass: float = 0.0
    sand: float = 0.0
    boost: float = 0.0
    """The share of the wheels on a boost pad. They also count for the pad's base surface."""
    # Counters of a race's SIGNALS.
    counts: float = 0.0
    starts: float = 0.0
    laps: float = 0.0
    best_laps: float = 0.0
    voided_laps: float = 0.0
    flying: float = 0.0
    """Rises to 1 over the FLIGHT_S of a jump."""

    @property
    def slip_mps(self) -> float:
        """The sliding speed on hard roads."""
        return (self.left_slip_mps + self.right_slip_mps) / 2

    @property
    def pitch(self) -> float:
        """The pitch of the body's and wheels' sounds: higher for a toy, and lower for a lorry."""
        return math.pow(max(self.size, SIZES[0]), -0.4)

    @property
    def weight(self) -> float:
        """The gain of those sounds."""
        return math.pow(max(self.size, SIZES[0]), 0.2)

    def with_signals(self, counters: Sequence[float]) -> "Cue":
        return self._replace(**dict(zip(SIGNALS, map(float, counters), strict=True)))

    def events(self) -> "Cue":
        """A cue with only the event counters, and no continuous sound."""
        kept = ("gear", "jumps", "landing_mps", "bottom_outs", "impacts_mps", "placements")
        names = (*kept, "size", "hops", "drift_level", *SIGNALS)
        return Cue(**{name: getattr(self, name) for name in names})

    def bounded(self) -> "Cue":
        """A copy with every number finite, and within the range that the voices support."""
        if all(map(operator.le, self, _HIGHEST)) and min(self) >= 0.0:
            return self
        return Cue._make(
            0.0 if math.isnan(value) else min(max(value, 0.0), high)
            for value, high in zip(self, _HIGHEST, strict=True)
        )


_HIGHEST = Cue._make(MAX_SPEED_MPS if name.endswith("_mps") else 1.0 for name in Cue._fields)
_HIGHEST = _HIGHEST._replace(
    rpm=MAX_RPM,
    size=SIZES[1],
    burst_s=60.0,
    drift_level=3.0,
    **dict.fromkeys(("gear", "jumps", "bottom_outs", "impacts_mps", "placements", "hops"), 1e15),
    **dict.fromkeys(SIGNALS, 1e15),
)


def car_cue(
    car: np.void,
    surfaces: Sequence[Surface] = BUILT_IN_SURFACES,
    tune: Tune | None = None,
) -> Cue:
    """The cue for one CAR record of a car with this tune, in a gym that has these surfaces."""
    length_m = tune.number("body.length_m") if tune else STANDARD.length_m
    # A car with an acceleration curve cruises on its rev limiter. Don't let it stutter there.
    cruising = tune and tune.values["drivetrain.acceleration_curve"] and car["limiter_s"] > 0
    shares = dict.fromkeys(SURFACES, 0.0)
    slips = dict.fromkeys(("left", "right", "dirt", "ice"), 0.0)
    wheels = car["wheels"][["contact", "surface", "slip_mps"]].tolist()
    for side, (contact, surface, slip_mps) in zip(("left", "right") * 2, wheels, strict=True):
        if not contact:
            continue
        ground = surfaces[surface] if 0 <= surface < len(surfaces) else BUILT_IN_SURFACES[0]
        like = ground.like if ground.like in shares and ground.like != "boost" else "asphalt"
        shares[like] += 0.25
        shares["boost"] += 0.25 * ground.boost
        if like == "ice" or like in LOOSE_SURFACES:
            slips["ice" if like == "ice" else "dirt"] += abs(slip_mps) / 4
        else:
            slips[side] += abs(slip_mps) / 2
    return Cue(
        rpm=float(car["rpm"]),
        load=float(abs(car["throttle"]) if cruising else car["engine_load"]),
        gear=float(max(car["gear"], 0)),
        shifting=float(car["shift_s"] > 0),
        limiting=float(car["limiter_s"] > 0 and not cruising),
        speed_mps=float(car["speed_mps"]),
        scraping=float(car["scraping"]),
        jumps=float(car["jumps"]),
        landing_mps=abs(float(car["landing_mps"])),
        bottom_outs=float(car["bottom_outs"]),
        impacts_mps=float(car["impacts_mps"]),
        placements=float(car["placements"]),
        flying=smoothstep(float(car["air_s"]), *FLIGHT_S),
        size=length_m / STANDARD.length_m,
        **{name: float(car[name]) for name in ("boosting", "burst_s", "hops", "drift_level")},
        **shares,
        **{f"{place}_slip_mps": slip_mps for place, slip_mps in slips.items()},
    )


def steady_cue(
    rpm: float,
    load: float = 1.0,
    speed_mps: float = 0.0,
    slip_mps: float = 0.0,
    surface: str = "asphalt",
) -> Cue:
    """The cue for a car with all four wheels on one of the SURFACES."""
    hard_places = ("ice",) if surface == "ice" else ("left", "right")
    places = ("dirt",) if surface in LOOSE_SURFACES else hard_places
    slips = {f"{place}_slip_mps": slip_mps for place in places}
    shares = {"asphalt": float(surface == "boost"), surface: 1.0}
    return Cue(rpm=rpm, load=load, speed_mps=speed_mps, **shares, **slips)
