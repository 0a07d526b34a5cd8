"""The jump control, from a standstill."""

from dataclasses import replace

from carsim.car.controls import Controls
from carsim.car.tune import Tune
from carsim.compiler import Record
from carsim.lab.manoeuvre import Manoeuvre, Readings, RunLog, Series, steps
from carsim.lab.measurement import Measurement, Metric, MetricGroup, RunChart
from carsim.sim.start import Start
from carsim.units import TICK_S

SECONDS = 30.0
LIFT_OFF_S = 0.5
"""A car that is not off the ground by this long after the push is not going to be."""


def jump(name: str, is_held: bool, is_doubled: bool) -> Manoeuvre:
    """The second press comes as soon as the held push is over, which gets highest."""

    def measure(run: RunLog) -> Readings:
        rise_m = _rise_m(run)
        if is_doubled and run["hops"][-1] < 2:
            return {name: "Its wheels never leave the ground for a second jump."}
        rising = rise_m.argmax() == len(rise_m) - 1
        return {name: f"It is still rising after {SECONDS:g} s." if rising else rise_m.max()}

    def fitted(manoeuvre: Manoeuvre, tune: Tune) -> Manoeuvre:
        release_s = tune.number("jump.hold_s") * is_held + 0.5 * TICK_S

        def driver(time_s: float, car: Record) -> Controls:
            again = is_doubled and time_s > release_s + TICK_S and not car["grounded"]
            return Controls(jump=float(time_s < release_s or again))

        def is_down(car: Record) -> bool:
            return bool(car["grounded"] and car["tick"] * TICK_S > release_s + LIFT_OFF_S)

        return replace(manoeuvre, driver=driver, until=is_down)

    return Manoeuvre(Start(), SECONDS, steps(), measure, fitted=fitted)


def _rise_m(run: RunLog) -> Series:
    rise_m: Series = run["position"][:, 2] - run["position"][0, 2]
    return rise_m


# fmt: off
def _jump(kind: str, label: str, meaning: str, *rises_with: str) -> Measurement:
    name, is_doubled = f"jump_{kind}_m", kind == "double"

    def has_none(tune: Tune) -> str | None:
        if not tune.number("jump.speed_mps"):
            return "It has no jump."
        lacks_second = is_doubled and not tune.number("jump.double_mps")
        return "It has no double jump." if lacks_second else None

    metric = Metric(name, label, "m", meaning, ("jump.speed_mps", *rises_with))
    chart = RunChart(f"{label}, m", _rise_m)
    manoeuvre = jump(name, kind != "tap", is_doubled)
    return Measurement(manoeuvre, (metric,), (chart,), why_not_run=has_none)


GROUP = MetricGroup(
    "Jump", "From a standstill. The figure is how far the car rises above its height at rest.",
    (
        _jump("tap", "Tapped jump", "The shortest press."),
        _jump("held", "Held jump", "Held for as long as it pushes.", "jump.hold_mps2"),
        _jump(
            "double", "Double jump", "Held, and then pressed again at once.",
            "jump.hold_mps2", "jump.double_mps",
        ),
    ),
    shared_scale=True,
)
