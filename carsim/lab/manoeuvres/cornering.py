"""Turning without the handbrake."""

import math
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from carsim.car.controls import Controls
from carsim.compiler import Record
from carsim.lab.manoeuvre import COASTING, Manoeuvre, Readings, Run, cruising, or_else, steps
from carsim.sim.start import Start
from carsim.units import TICK_HZ
from carsim.world.surfaces import BUILT_IN_SURFACES

ICE = [surface.name for surface in BUILT_IN_SURFACES].index("ice")
SKIDPAD_MPS = 20.0
WIND_ON_S = 12.0
SPUN_DEG = 90.0


def step_steer(speed_mps: float = 30.0, spawn: str = "asphalt") -> Manoeuvre:
    """Full left lock at once, at a held speed."""

    def measure(run: Run) -> Readings:
        rate = run["yaw_rate_dps"]
        steady = run.during(rate, 1.0, 1.4).mean()
        bend_mps2 = run.during(run.turning_mps2, 1.0, 1.4).mean()
        turns, straight = min(steady, bend_mps2) > 0.01, "It does not turn the way it is steered."
        return {
            "step_rise_s": run.first_s(rate >= 0.9 * steady) if turns else straight,
            "step_radius_m": run.at(run["speed_mps"], 1.2) ** 2 / bend_mps2 if turns else straight,
            "step_slip_deg": np.abs(run["slip_deg"]).max(),
            "step_tilt_deg": run.tilt_deg.max(),
        }

    def driver(_: float, car: Record) -> Controls:
        return Controls(throttle=cruising(car, speed_mps), steer=-1)

    return Manoeuvre(Start(spawn, velocity=(speed_mps, 0, 0)), 5.0, driver, measure)


def ice_patch() -> Manoeuvre:
    """The step steer, across a strip of ice 10 m wide."""

    def measure(run: Run) -> Readings:
        reached_s = run.first_s((run["wheels"]["surface"] == ICE).any(axis=1))
        slip = run.during(np.abs(run["slip_deg"]), reached_s).max()
        return {"patch_slip_deg": or_else(slip, "Its line never reaches the ice.")}

    return replace(step_steer(30.0, "ice-patch"), measure=measure)


def skidpad_metric(surface: str) -> str:
    return "skidpad_mps2" if surface == "asphalt" else f"skidpad_{surface}_mps2"


def skidpad(surface: str = "asphalt") -> Manoeuvre:
    """At a held speed, winds on left lock until it is full or the car spins.

    A driver who followed a painted circle would be measured along with the car.
    """
    name = skidpad_metric(surface)

    def measure(run: Run) -> Readings:
        held = np.where(run["speed_mps"] > 0.8 * SKIDPAD_MPS, run.turning_mps2, np.nan)
        means = sliding_window_view(held, min(TICK_HZ, len(held))).mean(axis=1)
        return {name: or_else(np.fmax.reduce(means), "It cannot hold the speed for a second.")}

    def driver(time_s: float, car: Record) -> Controls:
        # Slowly at first: on ice the limit comes at a tenth of the lock.
        steer = -(min(time_s / WIND_ON_S, 1.0) ** 2)
        return Controls(throttle=cruising(car, SKIDPAD_MPS), steer=steer)

    def spun(car: Record) -> bool:
        return bool(abs(car["slip_deg"]) > SPUN_DEG)

    start = Start(surface, velocity=(SKIDPAD_MPS, 0, 0))
    return Manoeuvre(start, WIND_ON_S + 2.0, driver, measure, until=spun)


def slalom(speed_mps: float = 20.0, period_s: float = 2.0) -> Manoeuvre:
    """From lock to lock, at a held speed."""

    def measure(run: Run) -> Readings:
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

    def measure(run: Run) -> Readings:
        angle = run["steer_rad"] / run.at(run["steer_rad"], 1.0)
        centred_s = run.for_good_s(np.abs(angle) < 0.05, after_s=1.0) - 1.0
        return {
            "release_s": or_else(centred_s, "The wheels are not centred after 3 s."),
            "release_overshoot": max(-run.during(angle, 1.0).min(), 0.0),
        }

    driver = steps((0, Controls(steer=-1)), (1, Controls()))
    return Manoeuvre(Start(velocity=(20, 0, 0)), 4.0, driver, measure, COASTING)
