"""A Simulation's own PyBullet world, which moves the cars and resolves their collisions.

PyBullet keeps no state of its own. Every tick sets each pose and velocity from the cars' records
and clears the cached contacts, so a restored snapshot resumes bit for bit.
"""

import struct
import threading
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim.collision.hull import TOUCH_CAR, TOUCH_GROUND, TOUCH_GUARDED, TOUCH_WALL
from carsim.compiler import Records
from carsim.sim.bullet import create_body, hull_shape, inertia_of, pybullet, set_dynamics
from carsim.sim.state import CAR
from carsim.units import TICK_S
from carsim.vector import ZERO

MESH_TRIANGLES = 16_000
"""PyBullet refuses very large meshes, so the ground is split into meshes of this size."""


_MOTION = struct.Struct("13d")  # position, orientation, velocity and spin, which begin a CAR
_read_motion, _write_motion = _MOTION.unpack_from, _MOTION.pack_into
_write_pose = struct.Struct("7d").pack_into


class _MeshMaker:
    """Works around a leak: PyBullet never releases the lists that it is given, or their items.

    So the items are reused, and the lists are emptied afterward.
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


def mesh_shape(triangles: Records, client: int) -> int:
    corners = np.stack([triangles["a"], triangles["b"], triangles["c"]], axis=1).reshape(-1, 3)
    return _mesh_maker().shape(corners, client)


class _Dynamics(NamedTuple):
    mass_kg: float
    inertia: list[float]
    friction: float
    gyroscopic: bool


class BulletWorld:
    def __init__(self, cars: Records, models: Records) -> None:
        self._client: int = pybullet.connect(pybullet.DIRECT)
        self._memory = cars.view(np.uint8).data
        self._records = cars
        self._models = models
        self._dynamics: list[_Dynamics] = []
        self.reads_every_velocity = False
        """Whether to read velocities back from PyBullet even for a car that touches nothing.

        PyBullet only rounds such a car's spin. Recordings of format 1 include that rounding, so
        they need this to replay bit for bit.
        """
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
            # Resolve overlap by moving the bodies. Pushing them apart would add energy.
            useSplitImpulse=1,
            splitImpulsePenetrationThreshold=0.0,
            numSolverIterations=20,
            physicsClientId=client,
        )
        self._statics, self._cars, self._hulls = {}, [], b""
        self._shapes: dict[bytes, int] = {}
        self.load_models()

    @property
    def loaded(self) -> Mapping[int, object]:
        """The keys of the ground that was added since the last `clear`."""
        return self._statics

    def add_ground(self, key: int, triangles: Records) -> None:
        client, self._statics[key] = self._client, []
        for first in range(0, len(triangles), MESH_TRIANGLES):
            shape = mesh_shape(triangles[first : first + MESH_TRIANGLES], client)
            # A multibody would slow every step. The hull guard handles the mesh's inner edges.
            body = pybullet.createMultiBody(
                0.0, shape, useMaximalCoordinates=True, physicsClientId=client
            )
            pybullet.changeDynamics(body, -1, lateralFriction=1.0, physicsClientId=client)
            self._statics[key].append(body)
        # PyBullet solves contacts in the order of these calls. Sort them, so that the order of
        # loading cannot change the result.
        for _, bodies in sorted(self._statics.items()):
            for body in bodies:
                pybullet.setCollisionFilterGroupMask(body, -1, TOUCH_GROUND, 0, client)

    def load_models(self) -> None:
        """Call it after the models have changed."""
        if self._hulls != (hulls := self._models["hull"].tobytes()):
            self._hulls = hulls
            self._create_cars()
        tunes = self._models["tune"]
        self._dynamics = [
            _Dynamics(
                float(body["mass_kg"]), inertia_of(model), float(body["friction"]), bool(flag)
            )
            for model, body, flag in zip(
                self._models, tunes["body"], tunes["inertia"]["gyroscopic"], strict=True
            )
        ]
        for car in self._cars:
            self._set_dynamics(car, False)
            pybullet.setCollisionFilterGroupMask(car[0], -1, 0, 0, self._client)
        self._touching = {}
        self._gyroscopic = {
            offset
            for (_, offset), dynamics in zip(self._cars, self._dynamics, strict=True)
            if dynamics.gyroscopic
        }

    def step(self, touching: int) -> None:
        """`touching` says whether any car has a TOUCH_ bit."""
        client, memory, cars = self._client, self._memory, self._cars
        if touching or self._touching:
            self._allow_contacts()
        for body, offset in cars:
            x, y, z, i, j, k, w, vx, vy, vz, sx, sy, sz = _read_motion(memory, offset)
            _set_pose(body, (x, y, z), (i, j, k, w), client)
            _set_velocity(body, (vx, vy, vz), (sx, sy, sz), client)
        _step(client)
        if not (touching or self._gyroscopic or self.reads_every_velocity):
            for body, offset in cars:
                position, orientation = _get_pose(body, client)
                _write_pose(memory, offset, *(position + orientation))
            return
        for car in cars:
            body, offset = car
            (x, y, z), (i, j, k, w) = _get_pose(body, client)
            if (
                (touching and car in self._touching)
                or offset in self._gyroscopic
                or self.reads_every_velocity
            ):
                velocity, spin = _get_velocity(body, client)
                _write_motion(memory, offset, x, y, z, i, j, k, w, *velocity, *spin)
            else:
                _write_pose(memory, offset, x, y, z, i, j, k, w)

    @property
    def is_connected(self) -> bool:
        return bool(pybullet.isConnected(self._client))

    def close(self) -> None:
        if self.is_connected:
            pybullet.disconnect(self._client)
        self._client = -1

    def _create_cars(self) -> None:
        """PyBullet cannot change a body's shape, so a new car size needs new bodies."""
        client = self._client
        for body, _ in self._cars:
            pybullet.removeBody(body, physicsClientId=client)
        self._cars = []
        for number, model in enumerate(self._models):
            if (key := model["hull"].tobytes()) not in self._shapes:
                self._shapes[key] = hull_shape(model, client)
            self._cars.append((create_body(self._shapes[key], client), number * CAR.itemsize))

    def _allow_contacts(self) -> None:
        client, before = self._client, self._touching
        masks = zip(
            self._cars,
            (self._records["touching"] & ~(TOUCH_GUARDED | TOUCH_WALL)).tolist(),
            strict=True,
        )
        now = self._touching = {car: mask for car, mask in masks if mask}
        for body, _ in before:
            pybullet.setCollisionFilterGroupMask(body, -1, 0, 0, client)
        for car in before.keys() | now.keys():
            self._set_dynamics(car, car in now)
        if not now:
            return
        # PyBullet updates a body's world-space inertia only at the end of a step. Without this
        # empty step, a collision would depend on the previous tick, and differ after a restore.
        for body, offset in now:
            motion = _read_motion(self._memory, offset)
            _set_pose(body, motion[:3], motion[3:7], client)
            _set_velocity(body, ZERO, ZERO, client)
        _step(client)
        for (body, _), mask in now.items():
            pybullet.setCollisionFilterGroupMask(body, -1, mask & TOUCH_CAR, mask, client)

    def _set_dynamics(self, car: tuple[int, int], touching: bool) -> None:
        mass_kg, inertia, friction, gyroscopic = self._dynamics[car[1] // CAR.itemsize]
        # The force laws apply inertia themselves. PyBullet needs it only for collisions. It also
        # always adds gyroscopic torque, which is zero if all three inertias are equal.
        if self._touching.get(car, 0) & TOUCH_GROUND:
            record = self._records[car[1] // CAR.itemsize]
            friction = record["hull_friction"]
            if record["touching"] & TOUCH_WALL:
                # Act as if the wall pushed at the height of the centre of mass.
                inertia = [1e3 * inertia[2], 1e3 * inertia[2], inertia[2]]
        if not touching and not gyroscopic:
            inertia = [mass_kg] * 3
        set_dynamics(car[0], mass_kg, inertia, friction, self._client)


_set_pose, _get_pose = (
    pybullet.resetBasePositionAndOrientation,
    pybullet.getBasePositionAndOrientation,
)
_set_velocity, _get_velocity = pybullet.resetBaseVelocity, pybullet.getBaseVelocity
_step = pybullet.stepSimulation
