"""The one adapter to PyBullet, which integrates the cars and resolves their hulls' collisions.

PyBullet holds nothing that the cars' records lack. Every tick hands it each pose and velocity and
clears its cached contacts, so that a restored snapshot resumes bit for bit.
"""

import os
import struct
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from carsim.car.shape import HULL, NATURAL_INERTIA_M2
from carsim.car.state import CAR, TOUCH_CAR, TOUCH_GROUND
from carsim.compiler import Records
from carsim.parameters import Value
from carsim.units import TICK_S

MESH_TRIANGLES = 16_000
"""PyBullet refuses very large meshes, so the ground goes in as several."""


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

_MOTION = struct.Struct("13d")  # position, orientation, velocity and spin, which begin a CAR
_read_motion, _write_motion = struct.Struct("13dq").unpack_from, _MOTION.pack_into  # and `touching`


class BulletWorld:
    def __init__(self, cars: Records, values: Mapping[str, Value]) -> None:
        self._client: int = pybullet.connect(pybullet.DIRECT)
        self._memory = cars.view(np.uint8).data
        self._count = len(cars)
        self._values = values
        self._statics: dict[int, list[int]] = {}
        self._cars: list[tuple[int, int]] = []
        self._touched: dict[int, int] = {}
        self.clear()

    def clear(self) -> None:
        """Removes all the ground. Only this frees the memory of PyBullet's shapes."""
        client = self._client
        pybullet.resetSimulation(physicsClientId=client)
        pybullet.setPhysicsEngineParameter(
            fixedTimeStep=TICK_S,
            deterministicOverlappingPairs=1,
            # Overlap is mended by moving, not by a push, which would be energy from nowhere.
            useSplitImpulse=1,
            splitImpulsePenetrationThreshold=0.0,
            numSolverIterations=20,
            physicsClientId=client,
        )
        hull = pybullet.createCollisionShapeArray(
            [pybullet.GEOM_SPHERE] * len(HULL),
            radii=[sphere[3] for sphere in HULL],
            collisionFramePositions=[sphere[:3] for sphere in HULL],
            physicsClientId=client,
        )
        self._statics = {}
        self._cars = [(self._body(1.0, hull), n * CAR.itemsize) for n in range(self._count)]
        self._touched = {body: 0 for body, _ in self._cars}
        self.set_tune(self._values)

    @property
    def loaded(self) -> Mapping[int, object]:
        """The keys of the ground that was added since the last `clear`."""
        return self._statics

    def add_ground(self, key: int, triangles: Records) -> None:
        client, self._statics[key] = self._client, []
        for first in range(0, len(triangles), MESH_TRIANGLES):
            part = triangles[first : first + MESH_TRIANGLES]
            corners = np.stack([part["a"], part["b"], part["c"]], axis=1).reshape(-1, 3)
            shape = pybullet.createCollisionShape(
                pybullet.GEOM_MESH,
                vertices=corners.tolist(),
                indices=list(range(len(corners))),
                flags=pybullet.GEOM_FORCE_CONCAVE_TRIMESH | pybullet.GEOM_CONCAVE_INTERNAL_EDGE,
                physicsClientId=client,
            )
            body = self._body(0.0, shape)
            pybullet.changeDynamics(body, -1, lateralFriction=1.0, physicsClientId=client)
            self._statics[key].append(body)
        # Contacts are solved in the order of this call, which must not be the order of loading.
        for _, bodies in sorted(self._statics.items()):
            for body in bodies:
                pybullet.setCollisionFilterGroupMask(body, -1, TOUCH_GROUND, TOUCH_CAR, client)

    def set_tune(self, values: Mapping[str, Value]) -> None:
        self._values = values
        for body, _ in self._cars:
            self._set_dynamics(body, self._touched[body])
            pybullet.setCollisionFilterGroupMask(body, -1, TOUCH_CAR, 0, self._client)

    def step(self) -> None:
        client, memory, touched = self._client, self._memory, self._touched
        for body, offset in self._cars:
            motion = _read_motion(memory, offset)
            _set_pose(body, motion[:3], motion[3:7], client)
            _set_velocity(body, motion[7:10], motion[10:13], client)
            if motion[13] or touched[body]:
                self._touch(body, motion[13])
        _step(client)
        for body, offset in self._cars:
            position, orientation = _get_pose(body, client)
            velocity, spin = _get_velocity(body, client)
            _write_motion(memory, offset, *position, *orientation, *velocity, *spin)

    def close(self) -> None:
        if self._client >= 0:
            pybullet.disconnect(self._client)
        self._client = -1

    def _touch(self, body: int, touching: int) -> None:
        if bool(touching) != bool(self._touched[body]):
            self._set_dynamics(body, touching)
        self._touched[body] = touching
        pybullet.setCollisionFilterGroupMask(body, -1, TOUCH_CAR, touching, self._client)

    def _set_dynamics(self, body: int, touching: int) -> None:
        values: Any = self._values
        mass = values["body.mass_kg"]
        multiples = (values["inertia.roll"], values["inertia.pitch"], values["inertia.yaw"])
        inertia = [mass * a * b for a, b in zip(NATURAL_INERTIA_M2, multiples, strict=True)]
        # The force laws apply inertia themselves. Here it matters only to a collision and to the
        # gyroscopic torque, which PyBullet always adds and which equal inertias cancel.
        if not touching and not values["inertia.gyroscopic"]:
            inertia = [mass] * 3
        pybullet.changeDynamics(
            body,
            -1,
            mass=mass,
            localInertiaDiagonal=inertia,
            lateralFriction=values["body.friction"],
            linearDamping=0.0,
            angularDamping=0.0,
            physicsClientId=self._client,
        )

    def _body(self, mass: float, shape: int) -> int:
        # A plain rigid body steps in half the time of a multibody, and has no speed limit.
        body: int = pybullet.createMultiBody(
            mass, shape, useMaximalCoordinates=True, physicsClientId=self._client
        )
        return body


_set_pose, _get_pose = (
    pybullet.resetBasePositionAndOrientation,
    pybullet.getBasePositionAndOrientation,
)
_set_velocity, _get_velocity = pybullet.resetBaseVelocity, pybullet.getBaseVelocity
_step = pybullet.stepSimulation
