"""Pulling away, stopping and standing."""

import numpy as np

from carsim.car.controls import Controls
from carsim.lab.manoeuvre import COASTING, Manoeuvre, Readings, Run, or_else, steps
from carsim.sim.start import Start
from carsim.units import KMH_PER_MPS

HUNDRED_MPS = 100 / KMH_PER_MPS
STOPPED_MPS = 0.05


def acceleration(seconds: float = 70.0) -> Manoeuvre:
    """Full throttle from a standstill."""

    def measure(run: Run) -> Readings:
        speed, top = run["speed_mps"], run["speed_mps"].max()
        settled = run.during(speed, 0.0, seconds - 5.0).max() > 0.995 * top
        short = f"It reaches only {top * KMH_PER_MPS:.0f} km/h in {seconds:g} s."
        return {
            "zero_to_100_s": or_else(run.first_s(speed >= HUNDRED_MPS), short),
            "top_speed_mps": top if settled else f"It is still gaining speed after {seconds:g} s.",
        }

    return Manoeuvre(Start(), seconds, steps((0, Controls(throttle=1))), measure)


def braking() -> Manoeuvre:
    def measure(run: Run) -> Readings:
        stopped_s = run.first_s(run["speed_mps"] < STOPPED_MPS)
        distance_m = run.at(run["distance_m"], stopped_s)
        return {"braking_100_m": or_else(distance_m, "It is still moving after 40 s.")}

    start = Start(velocity=(HUNDRED_MPS, 0, 0))
    return Manoeuvre(start, 40.0, steps((0, Controls(brake=1))), measure, until=_stopped)


def split_braking() -> Manoeuvre:
    """Full brake from 30 m/s, with the left wheels on ice."""

    def measure(run: Run) -> Readings:
        return {"split_yaw_deg": np.abs(run.heading_deg).max()}

    start = Start("split", velocity=(30, 0, 0))
    return Manoeuvre(start, 15.0, steps((0, Controls(brake=1))), measure, COASTING, _stopped)


def slope_hold(yaw_deg: float = 0.0, seconds: float = 30.0) -> Manoeuvre:
    """Braked on a slope of 20°. A yaw of 0 faces up it."""

    def measure(run: Run) -> Readings:
        moved = np.linalg.norm(run["position"] - run["position"][0], axis=1)
        return {"slope_creep_m": moved.max(), "slope_creep_mps": run["speed_mps"][-1]}

    start = Start("slope", rpy=(0, 0, yaw_deg))
    return Manoeuvre(start, seconds, steps((0, Controls(brake=1))), measure, COASTING)


def hill_start() -> Manoeuvre:
    """Brakes to a stop while climbing 20°, waits, and pulls away at 4 s."""

    def measure(run: Run) -> Readings:
        height = run.during(run["position"][:, 2], 4.0)
        return {
            "hill_wait_mps": run.during(run["speed_mps"], 3.5, 4.0).max(),
            "hill_roll_back_m": (height[0] - height.min()) / np.sin(np.radians(20)),
            "hill_climb_m": height[-1] - height[0],
        }

    start = Start("slope", velocity=(5 * np.cos(np.radians(20)), 0, 5 * np.sin(np.radians(20))))
    return Manoeuvre(start, 7.0, steps((0, Controls(brake=1)), (4, Controls(throttle=1))), measure)


def past_hundred(car: np.void) -> bool:
    return bool(car["speed_mps"] >= HUNDRED_MPS)


def _stopped(car: np.void) -> bool:
    return bool(car["speed_mps"] < STOPPED_MPS)
