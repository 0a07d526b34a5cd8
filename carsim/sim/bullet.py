"""The one adapter to PyBullet, which integrates the cars and resolves their hulls' collisions.

PyBullet holds nothing that the cars' records lack. Every tick hands it each pose and velocity and
clears its cached contacts, so that a restored snapshot resumes bit for bit.
"""

import os
import struct
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carsim.car.shape import HULL, NATURAL_INERTIA_M2
from carsim.car.state import CAR, TOUCH_CAR, TOUCH_GROUND
from carsim.compiler import Records
from carsim.parameters import Value
from carsim.units import TICK_S
from carsim.vector import ZERO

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
_read_motion, _write_motion = _MOTION.unpack_from, _MOTION.pack_into


class _MeshMaker:
    """PyBullet never lets go of the lists that it is given, nor of what they hold.

    So their items are reused, and the lists themselves are emptied afterward.
    """

    def __init__(self) -> None:
        self._rows: list[list[float]] = []
        self._indices: list[int] = []
        self._lock = threading.Lock()

    def shape(self, corners: NDArray[np.float64], client: int) -> int:
        with self._lock:
            self._indices += range(len(self._rows), len(corners))
            self._rows += [[] for _ in range(len(self._rows), len(corners))]
            rows, numbers = self._rows[: len(corners)], corners.ravel().tolist()
            indices = self._indices[: len(corners)]
            for index, row in enumerate(rows):
                row[:] = numbers[3 * index : 3 * index + 3]
            shape: int = pybullet.createCollisionShape(
                pybullet.GEOM_MESH,
                vertices=rows,
                indices=indices,
                flags=pybullet.GEOM_FORCE_CONCAVE_TRIMESH | pybullet.GEOM_CONCAVE_INTERNAL_EDGE,
                physicsClientId=client,
            )
            rows.clear()
            indices.clear()
            return shape


_mesh_maker = cache(_MeshMaker)


class BulletWorld:
    def __init__(self, cars: Records, values: Mapping[str, Value]) -> None:
        self._client: int = pybullet.connect(pybullet.DIRECT)
        self._memory = cars.view(np.uint8).data
        self._records = cars
        self._values = values
        self._statics: dict[int, list[int]] = {}
        self._cars: list[tuple[int, int]] = []
        self._touching: dict[tuple[int, int], int] = {}
        self.clear()

    def clear(self) -> None:
        """Removes all the ground. Only this frees the memory of PyBullet's shapes."""
        client = self._client
        pybullet.resetSimulation(physicsClientId=client)
        pybullet.setPhysicsEngineParameter(
            fixedTimeStep=TICK_S,
            deterministicOverlappingPairs=1,
            collisionFilterMode=1,  # a pair collides if either one's mask has the other's group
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
        self._cars = [(self._body(hull), n * CAR.itemsize) for n in range(len(self._records))]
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
            shape = _mesh_maker().shape(corners, client)
            # Only a multibody gets the mending of inner edges that the flag asks for.
            body = pybullet.createMultiBody(0.0, shape, physicsClientId=client)
            pybullet.changeDynamics(body, -1, lateralFriction=1.0, physicsClientId=client)
            self._statics[key].append(body)
        # Contacts are solved in the order of this call, which must not be the order of loading.
        for _, bodies in sorted(self._statics.items()):
            for body in bodies:
                pybullet.setCollisionFilterGroupMask(body, -1, TOUCH_GROUND, 0, client)

    def set_tune(self, values: Mapping[str, Value]) -> None:
        self._values = values
        for body, _ in self._cars:
            self._set_dynamics(body, 0)
            pybullet.setCollisionFilterGroupMask(body, -1, 0, 0, self._client)
        self._touching = {}

    def step(self, touching: int) -> None:
        """`touching` says whether any car has a TOUCH_ bit."""
        client, memory = self._client, self._memory
        if touching or self._touching:
            self._allow_contacts()
        for body, offset in self._cars:
            motion = _read_motion(memory, offset)
            _set_pose(body, motion[:3], motion[3:7], client)
            _set_velocity(body, motion[7:10], motion[10:], client)
        _step(client)
        for body, offset in self._cars:
            position, orientation = _get_pose(body, client)
            velocity, spin = _get_velocity(body, client)
            _write_motion(memory, offset, *position, *orientation, *velocity, *spin)

    def close(self) -> None:
        if self._client >= 0:
            pybullet.disconnect(self._client)
        self._client = -1

    def _allow_contacts(self) -> None:
        client, before = self._client, self._touching
        masks = zip(self._cars, self._records["touching"].tolist(), strict=True)
        now = self._touching = {car: mask for car, mask in masks if mask}
        for body, _ in before:
            pybullet.setCollisionFilterGroupMask(body, -1, 0, 0, client)
        for car in sorted(before.keys() ^ now.keys()):
            self._set_dynamics(car[0], car in now)
        if not now:
            return
        # PyBullet turns a body's inertia to its pose only at the end of a step. Without this idle
        # one, a collision would depend on the tick before, and differ after a restore.
        for body, offset in now:
            motion = _read_motion(self._memory, offset)
            _set_pose(body, motion[:3], motion[3:7], client)
            _set_velocity(body, ZERO, ZERO, client)
        _step(client)
        for (body, _), mask in now.items():
            pybullet.setCollisionFilterGroupMask(body, -1, mask & TOUCH_CAR, mask, client)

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

    def _body(self, shape: int) -> int:
        # A plain rigid body steps in half the time of a multibody, and has no speed limit.
        body: int = pybullet.createMultiBody(
            1.0, shape, useMaximalCoordinates=True, physicsClientId=self._client
        )
        return body


_set_pose, _get_pose = (
    pybullet.resetBasePositionAndOrientation,
    pybullet.getBasePositionAndOrientation,
)
_set_velocity, _get_velocity = pybullet.resetBaseVelocity, pybullet.getBaseVelocity
_step = pybullet.stepSimulation
