"""Taking off, flying and landing."""

import math

import numpy as np

from carsim.car.controls import Controls
from carsim.compiler import Record
from carsim.lab.manoeuvre import COASTING, Manoeuvre, Readings, Run, or_else, steps
from carsim.sim.start import Start
from carsim.sim.tick import MAX_SPIN
from carsim.units import GRAVITY

AXES = ("roll", "pitch", "yaw")


def ramp_exit() -> Manoeuvre:
    """Coasts off a ramp of 15°, at about 20 m/s as it leaves."""

    def measure(run: Run) -> Readings:
        off_s = run.first_s((run["grounded"] == 0) & (run["position"][:, 0] > 24.0))
        rate, pitch = run["pitch_rate_dps"], run["pitch_deg"]
        grounded = "It never leaves the ramp."
        return {
            "ramp_pitch_rate_dps": or_else(run.at(rate, off_s + 0.02), grounded),
            "ramp_pitch_deg": or_else(run.at(pitch, off_s + 1.0), grounded),
        }

    slope = math.radians(15)
    start = Start("ramp", velocity=(21.5 * math.cos(slope), 0, 21.5 * math.sin(slope)))
    return Manoeuvre(start, 4.0, steps(), measure, COASTING)


def one_wheel_landing(drop_m: float = 3.0) -> Manoeuvre:
    """Meets the ground at 20 m/s, rolled and pitched by 15°, as if from a height."""
    falling_mps = math.sqrt(2 * GRAVITY * drop_m)

    def measure(run: Run) -> Readings:
        down_s, upward = run.first_s(run["grounded"] > 0), run["velocity"][:, 2]
        settle_s = run.for_good_s(run["grounded"] == 4) - down_s
        return {
            "landing_yaw_deg": abs(run.heading_deg[-1]),
            "landing_speed_kept": run["speed_mps"][-1] / 20.0,
            "landing_rebound": upward.max() / -upward.min(),
            "landing_settle_s": or_else(settle_s, "It is not on four wheels after 4 s."),
        }

    start = Start(at=(0, 0, 1.15), rpy=(15, 15, 0), velocity=(20, 0, -falling_mps))
    return Manoeuvre(start, 4.0, steps(), measure, COASTING)


def quarter_pipe(speed_mps: float = 22.0) -> Manoeuvre:
    """Coasts up a quarter pipe of 12 m radius, until it leaves or turns back."""

    def measure(run: Run) -> Readings:
        energy = run.energy_jpkg() - GRAVITY * run["position"][0, 2]
        return {"pipe_energy_kept": energy[-1] / energy[0]}

    def over(car: Record) -> bool:
        return bool(car["air_s"] > 0.2 or car["velocity"][2] < -1.0)

    start = Start("quarter-pipe", velocity=(speed_mps, 0, 0))
    return Manoeuvre(start, 4.0, steps(), measure, COASTING, over)


def half_pipe_turn(speed_mps: float = 21.0) -> Manoeuvre:
    """Flies out of a half-pipe, yaws until the nose points down, and drops back in."""

    def measure(run: Run) -> Readings:
        down_s = run.first_s(run["jumps"] > 0)
        back_s = run.first_s(run["position"][:, 0] < 10.0, after_s=down_s)
        tilt = run.at(run["landing_tilt_deg"], down_s)
        kept = run.at(run["forward_mps"], back_s) / speed_mps
        away = "It does not come back to the pipe's floor."
        return {
            "half_pipe_tilt_deg": or_else(tilt, "It never lands on its wheels."),
            "half_pipe_turn_deg": or_else(abs(run.at(run["yaw_deg"], back_s)), away),
            "half_pipe_speed_kept": or_else(kept, away),
        }

    def driver(_: float, car: Record) -> Controls:
        if car["grounded"] or car["jumps"]:
            return Controls()
        x, y, z, w = car["orientation"]
        nose_left, nose_up = 2 * (x * y + z * w), 2 * (x * z - y * w)
        turned_deg = math.degrees(math.atan2(nose_left, nose_up) + 0.5) % 360 - math.degrees(0.5)
        return Controls(air_yaw=(180 - turned_deg - 0.2 * car["yaw_rate_dps"]) / 20)

    return Manoeuvre(Start("half-pipe", velocity=(speed_mps, 0, 0)), 8.0, driver, measure, COASTING)


def air_response(axis: str, seconds: float = 6.0) -> Manoeuvre:
    """Full input on one axis, far from the ground."""

    def measure(run: Run) -> Readings:
        rate = run[f"{axis}_rate_dps"]
        k, t = f"air_{axis}_k_dps", f"air_{axis}_t_s"
        if rate[-1] < 1e-6:
            return {k: 0.0, t: "It has no control on this axis."}
        if rate[-1] > 0.999 * math.degrees(MAX_SPIN):
            return dict.fromkeys((k, t), "The rate grows until the simulation's limit stops it.")
        if abs(rate[-1] - run.at(rate, seconds / 2)) > 0.05 * rate[-1]:
            return dict.fromkeys((k, t), f"The rate does not settle within {seconds:g} s.")
        return {k: rate[-1], t: float(np.interp((1 - 1 / math.e) * rate[-1], rate, run.time_s))}

    driver = steps((0, Controls(**{f"air_{axis}": 1.0})))
    return Manoeuvre(Start(at=(0, 0, 1000)), seconds, driver, measure, COASTING)
