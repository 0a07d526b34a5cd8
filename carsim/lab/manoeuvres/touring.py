"""Driving the endless road."""

from carsim.lab.manoeuvre import Manoeuvre, Readings, Run
from carsim.sim.start import Start

LEAST_M = 500.0


def road_trip(seconds: float = 240.0) -> Manoeuvre:
    """The `human` driver. Whenever it crashes or gets stuck, it is put back and goes on."""

    def measure(run: Run) -> Readings:
        covered_m = run["road_best_m"][-1] - run["road_best_m"][0]
        little = f"It covers only {covered_m:.0f} m in {seconds:g} s."
        per_km = 1000 * run["resets"][-1] / covered_m if covered_m >= LEAST_M else little
        return {"crashes_per_km": per_km, "road_speed_mps": covered_m / seconds}

    return Manoeuvre(Start(), seconds, "human", measure, gym="road", row_ticks=30)
