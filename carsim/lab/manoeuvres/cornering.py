"""Turning without the handbrake."""

import math

import numpy as np

from carsim.car.controls import Controls
from carsim.compiler import Record
from carsim.lab.manoeuvre import COASTING, Manoeuvre, Run, cruising, steps
from carsim.sim.start import Start


def step_steer(speed_mps: float = 30.0, spawn: str = "asphalt") -> Manoeuvre:
    """Full left lock at once, at a held speed."""

    def measure(run: Run) -> dict[str, float]:
        rate = run["yaw_rate_dps"]
        steady = run.during(rate, 1.0, 1.4).mean()
        return {
            "step_rise_s": run.first_s(rate >= 0.9 * steady),
            "step_radius_m": run.at(run["speed_mps"], 1.2) / math.radians(max(steady, 1e-6)),
            "step_slip_deg": np.abs(run["slip_deg"]).max(),
            "step_tilt_deg": run.tilt_deg.max(),
        }

    def driver(_: float, car: Record) -> Controls:
        return Controls(throttle=cruising(car, speed_mps), steer=-1)

    return Manoeuvre(Start(spawn, velocity=(speed_mps, 0, 0)), 5.0, driver, measure)


def slalom(speed_mps: float = 20.0, period_s: float = 2.0) -> Manoeuvre:
    """From lock to lock, at a held speed."""

    def measure(run: Run) -> dict[str, float]:
        return {
            "slalom_tilt_deg": run.tilt_deg.max(),
            "slalom_slip_deg": np.abs(run["slip_deg"]).max(),
        }

    def driver(time_s: float, car: Record) -> Controls:
        steer = math.copysign(1.0, math.cos(math.tau * time_s / period_s))
        return Controls(throttle=cruising(car, speed_mps), steer=steer)

    return Manoeuvre(Start(velocity=(speed_mps, 0, 0)), 8.0, driver, measure)


def steering_release() -> Manoeuvre:
    """Full left lock at 20 m/s, let go after 1 s."""

    def measure(run: Run) -> dict[str, float]:
        angle = run["steer_rad"] / run.at(run["steer_rad"], 1.0)
        return {
            "release_s": run.first_s(angle < 0.05, after_s=1.0) - 1.0,
            "release_overshoot": max(-run.during(angle, 1.0).min(), 0.0),
        }

    driver = steps((0, Controls(steer=-1)), (1, Controls()))
    return Manoeuvre(Start(velocity=(20, 0, 0)), 4.0, driver, measure, COASTING)
