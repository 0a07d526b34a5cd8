"""Warnings about tunes that are allowed, but are probably a mistake."""

from carsim.car.model import build_model, model_at, sag_m
from carsim.car.tune import Tune

ON_STOPS = (
    "The car rests on its bump stops, so its springs do nothing. "
    "Raise suspension.frequency_hz or suspension.travel_m."
)


def rests_on_stops(tune: Tune, gravity_mps2: float) -> bool:
    """Whether an axle's weight takes up all of its travel. `gravity_mps2` is the gym's."""
    model = model_at(build_model(tune.values))
    own_mps2 = gravity_mps2 * tune.number("body.gravity_scale")
    return any(sag_m(wheel, own_mps2) >= wheel.travel_m for wheel in model.wheels)
