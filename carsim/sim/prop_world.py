"""A PyBullet world for the moving props, with the ground and the cars that they may touch.

It is separate from the cars' world, so that it can take shorter steps, and none while all props
sleep. Like that world, it keeps no state of its own. Any spare body of the right shape can stand
for a prop, and each tick resets every body's contacts and its place in the solving order. Every
shape is a single convex one, because PyBullet solves the parts of a compound shape in an order that
depends on its history.
"""

import weakref
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from carsim.collision.solids import SolidSet
from carsim.compiler import Records
from carsim.sim.bullet import create_body, pybullet
from carsim.sim.bullet_world import mesh_shape
from carsim.sim.prop_tick import RUN_TRIANGLES
from carsim.units import TICK_S
from carsim.world.gym import Mesh, Prop

SPARES = 64
"""Creating a body is slow, so this many are created in advance of a crash."""
MAX_KEPT = 256
"""Unused bodies and runs of ground slow each step. Above this many, the world is emptied."""

_PROP, _OTHER = 1, 2
"""Collision groups. A pair collides if one of them is a prop."""


class PropWorld:
    def __init__(self) -> None:
        self._props: Sequence[Prop] = ()
        self._client = -1
        self.is_prepared = False
        """It has all the bodies that `prepare` makes."""
        self._solids: SolidSet | None = None
        self._triangles: Records = None
        self._forget()

    def load(self, props: Sequence[Prop]) -> None:
        """Loads a gym's props. The first call with props connects to PyBullet, which is slow."""
        if props is self._props or not props:
            return
        self._props, self._kinds = props, {prop.hull: prop.kind for prop in props}
        self._counts = Counter(prop.hull for prop in props)
        if self._client < 0:
            self._client = pybullet.connect(pybullet.DIRECT)
            self._disconnect = weakref.finalize(self, _disconnect, self._client)
        self._empty()

    def prepare(self, solids: SolidSet, number: int) -> None:
        """Creates one more spare body, with this prop's shape if more of those are needed."""
        if self._made.total() < 2 * SPARES:
            for hull in (solids.hulls[number], *self._counts):
                if self._made[hull] < min(self._counts[hull], SPARES):
                    self._spare[hull].append(self._create(hull))
                    return
        self.is_prepared = True

    def step(
        self,
        solids: SolidSet,
        rows: NDArray[np.float64],
        steps: int,
        triangles: Records,
        runs: list[int],
    ) -> None:
        """Advances `rows`, which are Active records, by a tick."""
        unused = self._made.total() + len(self._runs) - len(rows) - len(runs)
        if unused > max(MAX_KEPT, len(rows)) or (self._runs and triangles is not self._triangles):
            self._empty()
        client, self._triangles = self._client, triangles
        for body in self._bodies.values():
            _set_filter(body, -1, 0, 0, client)
        motions = rows.tolist()
        bodies = self._assign(solids, motions)
        for body, motion in zip(bodies, motions, strict=True):
            _set_pose(body, motion[:3], motion[3:7], client)  # this also stops it
        pybullet.setTimeStep(TICK_S / steps, client)
        # PyBullet updates a body's world-space inertia only at the end of a step.
        _step(client)
        if runs != self._solid_runs:
            self._choose_ground(runs)
        for body, motion in zip(bodies, motions, strict=True):
            _set_velocity(body, motion[7:10], motion[10:13], client)
            if motion[13] < len(self._props):
                _set_filter(body, -1, _PROP, _PROP | _OTHER, client)
            else:
                _set_filter(body, -1, _OTHER, 0, client)
        for _ in range(steps):
            _step(client)
        results: list[float] = []
        for body in bodies:
            (position, turn), (velocity, spin) = (
                _get_pose(body, client),
                _get_velocity(body, client),
            )
            results += position + turn + velocity + spin
        rows[:, :13] = np.array(results).reshape(-1, 13)

    def close(self) -> None:
        if self._client >= 0:
            self._disconnect()

    def _empty(self) -> None:
        """Only this frees the memory of PyBullet's shapes."""
        pybullet.resetSimulation(physicsClientId=self._client)
        pybullet.setPhysicsEngineParameter(
            deterministicOverlappingPairs=1,
            collisionFilterMode=1,
            # Resolve overlap by moving the bodies. Pushing them apart would add energy.
            useSplitImpulse=1,
            splitImpulsePenetrationThreshold=0.0,
            contactERP=0.2,
            numSolverIterations=20,
            warmStartingFactor=0.85,  # between the substeps of one tick
            # Never stop early. That would depend on the pairs left in PyBullet's broad phase.
            solverResidualThreshold=0.0,
            physicsClientId=self._client,
        )
        self._forget()

    def _forget(self) -> None:
        self._shapes: dict[Mesh, int] = {}
        self._made: Counter[Mesh] = Counter()
        self._spare: defaultdict[Mesh, list[int]] = defaultdict(list)
        self._bodies: dict[float, int] = {}
        """PyBullet's bodies, by the number of the solid that each stands for."""
        self._frictions: dict[int, float] = {}
        self._runs: dict[int, int] = {}
        self._solid_runs: list[int] = []
        self.is_prepared = False

    def _assign(self, solids: SolidSet, motions: list[list[float]]) -> list[int]:
        client, before, self._solids = self._client, self._solids, solids
        wanted = {motion[13] for motion in motions} if solids is before else set()
        for number in self._bodies.keys() - wanted:
            assert before is not None
            body = self._bodies.pop(number)
            _set_velocity(body, (0, 0, 0), (0, 0, 0), client)
            self._spare[before.hulls[int(number)]].append(body)
            del self._frictions[body]
        bodies = []
        for motion in motions:
            number, friction = motion[13:]
            if (body := self._bodies.get(number, -1)) < 0:
                hull = solids.hulls[int(number)]
                body = self._spare[hull].pop() if self._spare[hull] else self._create(hull)
                self._bodies[number] = body
            if self._frictions.get(body) != friction:
                self._frictions[body], solid = friction, solids.records[int(number)]
                pybullet.changeDynamics(
                    body,
                    -1,
                    mass=solid["mass_kg"],
                    localInertiaDiagonal=solid["inertia"].tolist(),
                    lateralFriction=friction,
                    restitution=solid["bounce"],
                    linearDamping=0.0,
                    angularDamping=0.0,
                    physicsClientId=client,
                )
            bodies.append(body)
        return bodies

    def _create(self, hull: Mesh) -> int:
        if hull not in self._shapes:
            self._shapes[hull] = _shape(self._kinds.get(hull, "car"), hull, self._client)
        body = create_body(self._shapes[hull], self._client)
        _set_filter(body, -1, 0, 0, self._client)
        self._made[hull] += 1
        return body

    def _choose_ground(self, runs: list[int]) -> None:
        client = self._client
        for run in self._solid_runs:
            _set_filter(self._runs[run], -1, 0, 0, client)
        for run in runs:
            if run not in self._runs:
                part = self._triangles[run * RUN_TRIANGLES : (run + 1) * RUN_TRIANGLES]
                # Not a multibody: PyBullet would resolve overlap with one by a push, which adds
                # energy.
                body = self._runs[run] = pybullet.createMultiBody(
                    0.0,
                    mesh_shape(part, client),
                    useMaximalCoordinates=True,
                    physicsClientId=client,
                )
                pybullet.changeDynamics(
                    body, -1, lateralFriction=1.0, restitution=1.0, physicsClientId=client
                )
            _set_filter(self._runs[run], -1, _OTHER, 0, client)
        self._solid_runs = runs


def _disconnect(client: int) -> None:
    if pybullet.isConnected(client):
        pybullet.disconnect(client)


def _shape(kind: str, hull: Mesh, client: int) -> int:
    x, y, z = hull.vertices.max(axis=0).tolist()
    form: dict[str, object]
    match kind:
        case "box":
            form = {"shapeType": pybullet.GEOM_BOX, "halfExtents": (x, y, z)}
        case "ball":
            form = {"shapeType": pybullet.GEOM_SPHERE, "radius": x}
        case "barrel":
            form = {"shapeType": pybullet.GEOM_CYLINDER, "radius": x, "height": 2 * z}
        case _:
            corners = sorted(set(map(tuple, hull.vertices.tolist())))
            form = {"shapeType": pybullet.GEOM_MESH, "vertices": corners}
    shape: int = pybullet.createCollisionShape(**form, physicsClientId=client)
    return shape


_set_pose, _get_pose = (
    pybullet.resetBasePositionAndOrientation,
    pybullet.getBasePositionAndOrientation,
)
_set_velocity, _get_velocity = pybullet.resetBaseVelocity, pybullet.getBaseVelocity
_set_filter, _step = pybullet.setCollisionFilterGroupMask, pybullet.stepSimulation
