"""Imports PyBullet, and builds a car as a PyBullet body. Both hosts use this module."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from carsim.compiler import Record


@contextmanager
def _silenced() -> Iterator[None]:
    """PyBullet prints a banner from C when it is imported."""
    if sys.stderr is None:
        yield
        return
    saved = os.dup(2)
    try:
        with open(os.devnull, "wb") as sink:  # noqa: PTH123
            os.dup2(sink.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


with _silenced():
    import pybullet

__all__ = ["create_body", "hull_shape", "inertia_of", "pybullet", "set_dynamics"]


def hull_shape(model: Record, client: int) -> int:
    """The car's collision shape.

    Spheres give a resting body several contacts at once, and boxes close the gaps between them.
    """
    spheres, boxes = model["hull"]["spheres"], model["hull"]["fillers"]
    shape: int = pybullet.createCollisionShapeArray(
        [pybullet.GEOM_SPHERE] * len(spheres) + [pybullet.GEOM_BOX] * len(boxes),
        radii=spheres["radius_m"].tolist() + [0.0] * len(boxes),
        halfExtents=[[0.0] * 3] * len(spheres) + boxes["half"].tolist(),
        collisionFramePositions=spheres["centre"].tolist() + boxes["centre"].tolist(),
        physicsClientId=client,
    )
    return shape


def create_body(shape: int, client: int, visual: int = -1) -> int:
    # A plain rigid body steps in half the time of a multibody, and has no speed limit.
    body: int = pybullet.createMultiBody(
        1.0, shape, visual, useMaximalCoordinates=True, physicsClientId=client
    )
    return body


def inertia_of(model: Record) -> list[float]:
    """The moments of inertia for roll, pitch and yaw, in kg·m²."""
    tune = model["tune"]
    multiples = (tune["inertia"][axis] for axis in ("roll", "pitch", "yaw"))
    pairs = zip(model["natural_inertia"], multiples, strict=True)
    return [float(tune["body"]["mass_kg"] * natural * multiple) for natural, multiple in pairs]


def set_dynamics(
    body: int, mass_kg: float, inertia: Sequence[float], friction: float, client: int
) -> None:
    """Sets mass, inertia and friction. Turns off PyBullet's damping, which would be hidden drag."""
    pybullet.changeDynamics(
        body,
        -1,
        mass=mass_kg,
        localInertiaDiagonal=inertia,
        lateralFriction=friction,
        linearDamping=0.0,
        angularDamping=0.0,
        physicsClientId=client,
    )
