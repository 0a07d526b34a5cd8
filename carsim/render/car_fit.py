"""What drawing needs from a tune: the car's dimensions and its body."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from operator import itemgetter

import numpy as np

from carsim.car.model import build_model, model_at, sag_m
from carsim.car.parameters import PARAMETERS
from carsim.car.size import SIZE_KEYS, STANDARD, Size
from carsim.car.tune import Tune
from carsim.meshes.car_mesh import CarMesh
from carsim.parameters import Value, number_of
from carsim.render.space import Matrix, Vector
from carsim.sim.tunes import MAX_CARS, TuneSet
from carsim.units import GRAVITY

COUPE = STANDARD
"""The coupé's design size. Lengths in `render` are for that car, and grow with a car's `scale`."""
MAX_MODELS = 64
"""The number of models that are cached. Each save of a model adds one."""

_KEYS = (
    *SIZE_KEYS,
    *("body.style", "body.front_weight", "body.mass_height_m", "body.gravity_scale"),
    *("suspension.travel_m", "suspension.frequency_hz", "rear.spring", "rear.travel"),
    *("rear.track", "rear.wheel_radius", "rear.wheel_width"),
)
_shaping_values = itemgetter(*_KEYS)


@dataclass(frozen=True, eq=False)
class CarFit:
    """Lengths are in metres from `origin`. Arrays have a row for each wheel."""

    size: Size
    style: str
    mesh: CarMesh | None
    """The user's model, which is drawn in place of the style's body."""
    origin: Vector
    """From the centre of mass to midway between the axles, at the height of the front mounts."""
    mounts: Matrix
    radii: Vector
    widths: Vector
    travels: Vector
    hubs: Matrix
    """The hubs' positions at rest."""
    floor_m: float
    roof_m: float

    @cached_property
    def half(self) -> Vector:
        """How far the body or the wheels reach: along, across, and up or down."""
        body = self.size.length_m / 2, self.size.width_m / 2, self.roof_m
        wheels = np.column_stack([self.radii, self.widths / 2, self.radii + self.travels])
        return np.asarray(np.maximum(body, (np.abs(self.mounts) + wheels).max(axis=0)))

    @cached_property
    def ride_m(self) -> float:
        """The distance down to the ground, at rest."""
        return float(self.radii[0] - self.hubs[0, 2])

    @cached_property
    def proportions(self) -> Vector:
        """The body's length, width and height, relative to the coupé's."""
        return _box(self.size) / _box(COUPE)

    @cached_property
    def wheel_scales(self) -> Vector:
        return self.radii / COUPE.wheel_radius_m

    @cached_property
    def scale(self) -> float:
        """The car's apparent size, relative to the coupé. Wheels count where they stick out."""
        length, width, height = _box(self.size).tolist()
        width = max(width, float((2 * self.mounts[:, 1] + 0.75 * self.widths).max()))
        height += 2 * COUPE.wheel_radius_m * max(self.wheel_scales.max() - self.proportions[2], 0)
        diagonal = math.hypot(length, width, height) / math.hypot(*_box(COUPE))
        return float(max(diagonal, 0.7 * height / COUPE.height_m))

    def hubs_of(self, car: np.void) -> Matrix:
        """The hubs' current positions, with the suspension's compression."""
        hubs = self.mounts.copy()
        hubs[:, 2] -= self.travels - car["wheels"]["compression_m"]
        return hubs


def fit_of(tune: Tune) -> CarFit:
    """Tunes that look the same share one result, so it can be used as a cache key."""
    fit = _fit(_shaping_values(tune.values))
    return _with_mesh(fit, tune.mesh) if tune.mesh else fit


def fits_of(tunes: Tune | TuneSet, cars: int) -> list[CarFit]:
    first, own = (tunes.first, tunes.own) if isinstance(tunes, TuneSet) else (tunes, {})
    shared = fit_of(first)
    return [fit_of(own[number]) if number in own else shared for number in range(cars)]


def fit_of_size(size: Size) -> CarFit:
    return _fit(_shaping_values(PARAMETERS.defaults() | size.as_values()))


@lru_cache(MAX_MODELS)
def _with_mesh(fit: CarFit, mesh: CarMesh) -> CarFit:
    return replace(fit, mesh=mesh)


@lru_cache(2 * MAX_CARS)
def _fit(shaping: tuple[Value, ...]) -> CarFit:
    values = PARAMETERS.defaults() | dict(zip(_KEYS, shaping, strict=True))
    models = build_model(values)
    model, origin, wheels = model_at(models), models["origin"][0], models["wheels"][0]
    gravity_mps2 = GRAVITY * number_of(values["body.gravity_scale"])
    mounts = wheels["mount"] - origin
    hubs = mounts.copy()
    hubs[:, 2] -= wheels["travel_m"] - [sag_m(wheel, gravity_mps2) for wheel in model.wheels]
    middle, half = model.hull.box_centre[2] - origin[2], model.hull.box_half[2]
    return CarFit(
        Size(*(number_of(values[key]) for key in SIZE_KEYS)), str(values["body.style"]), None,
        origin, mounts, wheels["radius_m"], wheels["width_m"], wheels["travel_m"], hubs,
        float(middle - half), float(middle + half),
    )  # fmt: skip


def _box(size: Size) -> Vector:
    return np.array([size.length_m, size.width_m, size.height_m])
