"""The shape of a car with any body, and the points on it for cameras and effects."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from carsim.render.bodies import coupe, kart, rally, rocket, truck
from carsim.render.bodies.assembly import BodyBuilder, ShapeBatch
from carsim.render.bodies.user_model import assemble_model, model_stretch
from carsim.render.car_fit import MAX_MODELS, CarFit
from carsim.render.space import Matrix, Vector

STYLES = {
    "coupe": coupe.STYLE,
    "kart": kart.STYLE,
    "rally": rally.STYLE,
    "truck": truck.STYLE,
    "rocket": rocket.STYLE,
}


class Landmarks(NamedTuple):
    """In metres from the centre of mass."""

    eye: Vector
    exhausts: Matrix
    flame_m: float


def shape_of(fit: CarFit) -> list[ShapeBatch]:
    if fit.mesh:
        return assemble_model(fit.mesh, fit).batches()
    style = STYLES[fit.style]
    style.build(body := BodyBuilder(style.design, fit))
    return body.batches()


@lru_cache(MAX_MODELS)
def landmarks_of(fit: CarFit) -> Landmarks:
    if fit.mesh:
        (tail, _, floor), (nose, _, roof) = model_stretch(fit.mesh, fit).to_car(fit.mesh.bounds)
        # A user's model has no known bonnet. A camera above the roof is never inside the car.
        eye = np.array([0.3 * nose, 0.0, roof + 0.25 * fit.scale])
        exhaust = np.array([[tail, 0.0, floor + 0.25 * (roof - floor)]])
        return Landmarks(fit.origin + eye, fit.origin + exhaust, 0.24 * fit.scale)
    style = STYLES[fit.style]
    body = BodyBuilder(style.design, fit)
    places = fit.origin + body.stretch.to_car([style.eye, *style.exhausts])
    return Landmarks(places[0], places[1:], style.flame_m * body.scale)
