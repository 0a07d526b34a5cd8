"""Follows jumps and drifts tick by tick, and keeps the last of each for a while."""

import math
from dataclasses import dataclass

import numpy as np

from carsim.play.moves import MIN_JUMP_S
from carsim.units import TICK_S

DRIFT_DEG = (12.0, 100.0)
"""Less slip is cornering, and more is a spin or reversing."""
MIN_DRIFT_MPS = 5.0
SPIN_MPS = 1.0
MIN_DRIFT_S = 0.25
LINK_S = 0.6
"""A drift goes on if the car is sideways again within this time."""
CRASH_S = 0.3
"""A jump is a crash if the body hits and no wheel follows within this time."""
STRANDED_S = 1.0
STRANDED_MPS = 2.0
JUMP_SHOWN_S = 4.0
DRIFT_SHOWN_S = 2.5

LANDINGS = (("Perfect", 6.0), ("Clean", 20.0), ("Rough", 50.0), ("Crash", math.inf))
"""Each grade, with its largest angle between the car and the surface, in degrees."""


@dataclass
class JumpReport:
    air_s: float
    distance_m: float
    landing: str | None = None
    """One of LANDINGS; None while the car is still in the air."""
    touchdown: tuple[float, float] | None = None
    """If it landed on its wheels: the angle to the surface in degrees, and the impact in m/s."""
    left_s: float = JUMP_SHOWN_S


@dataclass
class DriftReport:
    slip_deg: float = 0.0
    peak_deg: float = 0.0
    time_s: float = 0.0
    since_s: float = 0.0
    """The time since the car was last sideways."""

    @property
    def over(self) -> bool:
        return self.since_s > LINK_S

    @property
    def left_s(self) -> float:
        return DRIFT_SHOWN_S - self.since_s


class Stunts:
    def __init__(self, car: np.void) -> None:
        self.jump: JumpReport | None = None
        self._drift: DriftReport | None = None
        self._jumps, self._placements = int(car["jumps"]), int(car["placements"])
        self._hit_s: float | None = None
        """The time since the body first hit something in this flight."""
        self._lying_s = 0.0
        self._spinning = False
        """Set when the slip is too large for a drift, until the car straightens or stops."""

    @property
    def stranded(self) -> bool:
        """Whether the car has been lying on its roof or side."""
        return self._lying_s >= STRANDED_S

    @property
    def drift(self) -> DriftReport | None:
        return self._drift if self._drift and self._drift.time_s >= MIN_DRIFT_S else None

    def follow(self, car: np.void, shortest_s: float = MIN_JUMP_S) -> None:
        """Call after every tick. A flight of less than `shortest_s` is no jump."""
        if car["placements"] != self._placements:
            self._placements, self._jumps = int(car["placements"]), int(car["jumps"])
            self.jump = self._drift = self._hit_s = None
        self._follow_jump(car, shortest_s)
        self._follow_drift(car)
        hovering = (car["kicks"] or car["boosting"]) and not car["tumbling"]
        lying = not (car["grounded"] or hovering) and car["speed_mps"] < STRANDED_MPS
        self._lying_s = self._lying_s + TICK_S if lying else 0.0

    def _follow_jump(self, car: np.void, shortest_s: float) -> None:
        landed, self._jumps = car["jumps"] > self._jumps, int(car["jumps"])
        if self._hit_s is not None:
            self._hit_s += TICK_S
        elif car["scraping"] and car["air_s"] >= shortest_s:
            self._hit_s = 0.0
        crashed = self._hit_s is not None and self._hit_s >= CRASH_S
        if car["grounded"]:
            self._hit_s = None

        if crashed and self.jump and not self.jump.landing:
            self.jump.landing = "Crash"
        elif landed and not crashed and car["jump_s"] >= shortest_s:
            self.jump = _landed(car)
        elif car["air_s"] >= shortest_s and self._hit_s is None:
            flown_m = math.dist(car["position"][:2], car["takeoff"][:2])
            self.jump = JumpReport(float(car["air_s"]), flown_m)
        elif self.jump:
            self.jump.left_s -= TICK_S
            if self.jump.left_s <= 0.0:
                self.jump = None

    def _follow_drift(self, car: np.void) -> None:
        slip_deg, drift = float(car["slip_deg"]), self._drift
        moving = bool(car["speed_mps"] >= SPIN_MPS)
        if car["grounded"] and moving and abs(slip_deg) > DRIFT_DEG[1]:
            self._spinning = True
            if drift and not drift.over:  # it was only the beginning of the spin
                drift = self._drift = None
        elif not moving or abs(slip_deg) < DRIFT_DEG[0]:
            self._spinning = False
        fast = car["grounded"] and car["speed_mps"] >= MIN_DRIFT_MPS and not self._spinning
        if fast and (car["drift_side"] or abs(slip_deg) >= DRIFT_DEG[0]):
            if drift is None or drift.over:
                drift = self._drift = DriftReport()
            drift.time_s += drift.since_s + TICK_S
            drift.since_s = 0.0
            drift.peak_deg = max(drift.peak_deg, abs(slip_deg))
        elif drift:
            drift.since_s += TICK_S
            if drift.left_s <= 0.0:
                self._drift = None
        if drift and abs(slip_deg) <= DRIFT_DEG[1]:
            drift.slip_deg = slip_deg


def _landed(car: np.void) -> JumpReport:
    tilt_deg = float(car["landing_tilt_deg"])
    landing = next(name for name, most_deg in LANDINGS if tilt_deg <= most_deg)
    air_s, distance_m, impact_mps = (float(car[k]) for k in ("jump_s", "jump_m", "landing_mps"))
    return JumpReport(air_s, distance_m, landing, (tilt_deg, impact_mps))
