"""Taking off, flying and landing."""

import math

import numpy as np

from carsim.car.controls import Controls
from carsim.compiler import Record
from carsim.lab.manoeuvre import COASTING, Manoeuvre, Run, steps
from carsim.sim.start import Start
from carsim.units import GRAVITY

AXES = ("roll", "pitch", "yaw")


def ramp_exit() -> Manoeuvre:
    """Coasts off a ramp of 15°, at about 20 m/s as it leaves."""

    def measure(run: Run) -> dict[str, float]:
        off_s = run.first_s((run["grounded"] == 0) & (run["position"][:, 0] > 24.0))
        return {
            "ramp_pitch_rate_dps": run.at(run["pitch_rate_dps"], off_s + 0.02),
            "ramp_pitch_deg": run.at(run["pitch_deg"], off_s + 1.0),
        }

    return Manoeuvre(Start("ramp", velocity=(22.5, 0, 0)), 4.0, steps(), measure, COASTING)


def one_wheel_landing(drop_m: float = 3.0) -> Manoeuvre:
    """Meets the ground at 20 m/s, rolled and pitched by 15°, as if from a height."""
    falling_mps = math.sqrt(2 * GRAVITY * drop_m)

    def measure(run: Run) -> dict[str, float]:
        down_s, upward = run.first_s(run["grounded"] > 0), run["velocity"][:, 2]
        stays_down = np.minimum.accumulate(run["grounded"][::-1])[::-1] == 4
        return {
            "landing_yaw_deg": abs(run.heading_deg[-1]),
            "landing_speed_kept": run["speed_mps"][-1] / 20.0,
            "landing_rebound": upward.max() / -upward.min(),
            "landing_settle_s": run.first_s(stays_down) - down_s,
        }

    start = Start(at=(0, 0, 1.15), rpy=(15, 15, 0), velocity=(20, 0, -falling_mps))
    return Manoeuvre(start, 4.0, steps(), measure, COASTING)


def quarter_pipe(speed_mps: float = 22.0) -> Manoeuvre:
    """Coasts up a quarter pipe of 12 m radius, until it leaves or turns back."""

    def measure(run: Run) -> dict[str, float]:
        energy = run.energy_jpkg() - GRAVITY * run["position"][0, 2]
        return {"pipe_energy_kept": energy[-1] / energy[0]}

    def over(car: Record) -> bool:
        return bool(car["air_s"] > 0.2 or car["velocity"][2] < -1.0)

    start = Start("quarter-pipe", velocity=(speed_mps, 0, 0))
    return Manoeuvre(start, 4.0, steps(), measure, COASTING, over)


def half_pipe_turn(speed_mps: float = 21.0) -> Manoeuvre:
    """Flies out of a half-pipe, yaws until the nose points down, and drops back in."""

    def measure(run: Run) -> dict[str, float]:
        down_s = run.first_s(run["jumps"] > 0)
        back_s = run.first_s(run["position"][:, 0] < 10.0, after_s=down_s)
        return {
            "half_pipe_tilt_deg": run.at(run["landing_tilt_deg"], down_s),
            "half_pipe_turn_deg": abs(run.at(run["yaw_deg"], back_s)),
            "half_pipe_speed_kept": run.at(run["forward_mps"], back_s) / speed_mps,
        }

    def driver(_: float, car: Record) -> Controls:
        if car["grounded"] or car["jumps"]:
            return Controls()
        x, y, z, w = car["orientation"]
        nose_left, nose_up = 2 * (x * y + z * w), 2 * (x * z - y * w)
        turned_deg = math.degrees(math.atan2(nose_left, nose_up) + 0.5) % 360 - math.degrees(0.5)
        return Controls(air_yaw=(180 - turned_deg - 0.2 * car["yaw_rate_dps"]) / 20)

    return Manoeuvre(Start("half-pipe", velocity=(speed_mps, 0, 0)), 8.0, driver, measure, COASTING)


def air_response(axis: str) -> Manoeuvre:
    """Full input on one axis, far from the ground."""

    def measure(run: Run) -> dict[str, float]:
        rate = run[f"{axis}_rate_dps"]
        settled = rate[-1] > 0 and abs(rate[-1] - run.at(rate, 5.0)) < 0.01 * rate[-1]
        time_s = np.interp((1 - 1 / math.e) * rate[-1], rate, run.time_s)
        return {
            f"air_{axis}_k_dps": rate[-1] if settled else np.nan,
            f"air_{axis}_t_s": time_s if settled else np.nan,
        }

    driver = steps((0, Controls(**{f"air_{axis}": 1.0})))
    return Manoeuvre(Start(at=(0, 0, 1000)), 6.0, driver, measure, COASTING)
