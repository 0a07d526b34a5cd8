"""Bounding boxes of cars and props, used to avoid placing a car inside one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from carsim.compiler import Records
from carsim.vector import Axes, Vector, axes_of
from carsim.world.gym import Prop
from carsim.world.meshes import Points


class OrientedBox(NamedTuple):
    centre: Vector
    axes: Axes
    half: Vector
    """How far it extends along each axis."""


class Boxes:
    """The bounding boxes of these cars and props, at their current poses."""

    def __init__(
        self, cars: Records, models: Records, props: Sequence[Prop], prop_states: Records
    ) -> None:
        hulls, meshes = models["hull"], {prop.hull for prop in props}
        sizes = {mesh: np.ptp(mesh.vertices, axis=0) for mesh in meshes}
        self._halves: Points = np.vstack([hulls["box_half"], *(sizes[p.hull] / 2 for p in props)])
        middles = np.vstack([hulls["box_centre"], *(prop.middle for prop in props)])
        turns = np.vstack([cars["orientation"], prop_states["orientation"]])
        self._axes: Points = np.array(axes_of(turns.T)).transpose(2, 0, 1)
        self._centres: Points = np.vstack([cars["position"], prop_states["position"]])
        self._centres += np.einsum("ni,nij->nj", middles, self._axes)
        self._radii = np.linalg.norm(self._halves, axis=1)

    def meet(self, box: OrientedBox) -> bool:
        """Whether `box` overlaps any of them, by the separating axis theorem."""
        if not len(self._centres):
            return False
        offsets, own = self._centres - box.centre, np.array(box.axes)
        near = np.linalg.norm(offsets, axis=1) < self._radii + np.linalg.norm(box.half)
        for offset, axes, half in zip(
            offsets[near], self._axes[near], self._halves[near], strict=True
        ):
            ways = np.vstack([own, axes, np.cross(own[:, None], axes).reshape(9, 3)])
            reach = np.abs(ways @ own.T) @ box.half + np.abs(ways @ axes.T) @ half
            if (np.abs(ways @ offset) <= reach + 1e-9).all():
                return True
        return False
