"""Moves the points of a design to a car of another size."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from carsim.render.car_fit import CarFit
from carsim.world.gym import Mesh
from carsim.world.meshes import Points

Knots = tuple[Sequence[float], Sequence[float]]
"""Increasing positions along one axis in the design, and the same positions on the car."""


class Stretch:
    """Each axis is stretched linearly between its knots, and extrapolated beyond them."""

    def __init__(self, *axes: Knots) -> None:
        self._axes = [(np.array(design), np.array(car)) for design, car in axes]

    @classmethod
    def between(cls, design: CarFit, car: CarFit) -> "Stretch":
        """Maps the design's bumpers, axles, flanks, floor and roof to the car's."""
        return cls(*zip(_landmarks(design), _landmarks(car), strict=True))

    @classmethod
    def evenly(cls, *factors: float) -> "Stretch":
        return cls(*(((0.0, 1.0), (0.0, factor)) for factor in factors))

    def to_car(self, places: ArrayLike) -> Points:
        return self._mapped(places, 1)[0]

    def to_design(self, places: ArrayLike) -> Points:
        return self._mapped(places, -1)[0]

    def normals(self, places: Points, normals: Points) -> Points:
        """The normals of a design's surface after stretching."""
        turned = normals / self._mapped(places, 1)[1]
        return np.asarray(turned / (np.linalg.norm(turned, axis=-1, keepdims=True) + 1e-300))

    def mesh(self, mesh: Mesh) -> Mesh:
        normals = self.normals(mesh.vertices, mesh.normals)
        return Mesh(self.to_car(mesh.vertices), normals, mesh.faces)

    def _mapped(self, places: ArrayLike, way: int) -> tuple[Points, Points]:
        """The mapped places, and the factor that each coordinate was stretched by."""
        given = np.asarray(places, np.float64)
        mapped, factors = np.empty_like(given), np.empty_like(given)
        for axis, knots in enumerate(self._axes):
            (old, new), along = knots[::way], given[..., axis]
            span = np.searchsorted(old[1:-1], along)
            factors[..., axis] = factor = ((new[1:] - new[:-1]) / (old[1:] - old[:-1]))[span]
            mapped[..., axis] = new[span] + (along - old[span]) * factor
        return mapped, factors


def _landmarks(fit: CarFit) -> tuple[list[float], ...]:
    axle = fit.size.wheelbase_m / 2
    nose, tail = np.maximum(fit.size.length_m / 2, axle + 0.9 * fit.radii[::2]).tolist()
    return [-tail, -axle, axle, nose], [0.0, fit.size.width_m / 2], [fit.floor_m, 0.0, fit.roof_m]
