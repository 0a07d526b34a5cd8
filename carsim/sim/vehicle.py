"""The car in a PyBullet world that the user owns, fills and steps."""

import math
import struct
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Self

import numpy as np

from carsim.car.controls import Controls
from carsim.car.landing import up_of
from carsim.car.model import build_model, model_at
from carsim.car.rig import Rig
from carsim.car.state import State
from carsim.car.tune import DEFAULT_PRESET, Tune
from carsim.collision.ground import Hit
from carsim.compiler import Records, bound
from carsim.errors import CarsimError, InputError, unknown
from carsim.sim import bullet, inputs, placement, rig_step
from carsim.sim.bullet import pybullet
from carsim.sim.state import CAR
from carsim.sim.surfaces import pack_surfaces
from carsim.sim.telemetry import CarState
from carsim.sim.tunes import CarName, as_tune
from carsim.units import TICK_S
from carsim.vector import Vector, add, cross, length, scale, sub
from carsim.world.surfaces import BUILT_IN_SURFACES

TIME_STEPS_S = (1 / 10_000, 1 / 30)
"""The shortest and longest allowed step. With a longer one, the hull would tunnel."""
GROUP_BITS = range(8, 30)
"""Each car's hull is in one of these collision groups, so that its own rays can ignore it."""
PAINT = (0.8, 0.1, 0.1, 1.0)

_TAG = "carsim"
_STATE_NAMES = list(State.dtype.names or ())

Part = tuple[int, int]
"""A body and one of its links."""


class Vehicle:
    """A car that stands on `position` in the world of a PyBullet `client`.

    Call `step` before each `pybullet.stepSimulation`. The car never steps or resets the world.
    `surfaces` maps body ids to surface names, as in {3: "ice"}. Any other body is asphalt.
    """

    def __init__(
        self,
        client: Any,
        car: CarName = DEFAULT_PRESET,
        position: Sequence[float] = (0.0, 0.0, 0.0),
        yaw_deg: float = 0.0,
        *,
        overrides: Mapping[str, object] | None = None,
        surfaces: Mapping[int, str] | None = None,
    ) -> None:
        self._client = _connected(client)
        self._tune = as_tune(car).changed(overrides or {})
        self._rigs: Records = np.zeros(1, Rig.dtype)
        self._models = build_model(self._tune.values)
        self._surface_of: dict[int, int] = {}
        self._steps, self._seconds, self._placements = 0, 0.0, 0
        placement.check_place(position, yaw_deg)
        self._read_world()
        if not isinstance(surfaces or {}, Mapping):
            raise InputError(
                f'"surfaces" must be a dict, as in {{3: "ice"}}, not {surfaces!r:.60}.'
            )
        for body, name in (surfaces or {}).items():
            self._surface_of[body] = _surface_number(name)
        self._run = bound(rig_step.run, self._rigs, 0)
        self._tag = uuid.uuid4().hex
        self.body = self._create_body()
        """PyBullet's id of the car's body. It may change with the car's size."""
        self.set_tune(self._tune)
        self.place(position, yaw_deg)

    @property
    def tune(self) -> Tune:
        return self._tune

    @property
    def state(self) -> CarState:
        """The car's current state, with the same names as the telemetry."""
        with self._checked():
            rigs = self._rigs.copy()  # reading the state must not change it
            rigs["lead_s"], rigs["host"]["dt"] = 0.0, TICK_S
            self._sense(rigs, rig_step.LOOK)
        return CarState(self._record(rigs).tobytes(), BUILT_IN_SURFACES, self._seconds)

    def step(self, controls: Controls = inputs.RELEASED) -> None:
        """Applies the car's forces for the world's next step."""
        try:
            row = inputs.ROW.unpack(inputs.ROW.pack(*inputs.row_of(controls)))
        except (struct.error, TypeError):
            row = (math.nan,)
        if any(map(math.isnan, row)):
            raise inputs.bad_controls((controls,), 1)
        with self._checked():
            self._read_world()
            self._rigs["inputs"] = row
            parts = self._sense(self._rigs, rig_step.ADVANCE)
            self._write_motion()
            self._apply_forces(parts)
            self._steps += 1
            self._seconds += float(self._rigs["host"]["dt"][0])

    def set(self, key: str, value: object) -> None:
        """Changes one parameter, from the next step on."""
        self.set_tune(self._tune.changed({key: value}))

    def set_tune(self, tune: CarName) -> None:
        with self._checked():
            self._tune, hull = as_tune(tune), self._models["hull"].tobytes()
            self._models[:] = build_model(self._tune.values)
            if self._models["hull"].tobytes() != hull:
                self._replace_body()
            surfaces = pack_surfaces(BUILT_IN_SURFACES, self._tune.values)
            self._rigs["model"], self._rigs["surfaces"][0, : len(surfaces)] = self._models, surfaces
            mass_kg, friction = map(self._tune.number, ("body.mass_kg", "body.friction"))
            inertia = bullet.inertia_of(self._models[0])
            bullet.set_dynamics(self.body, mass_kg, inertia, friction, self._client)

    def set_surface(self, body: int, surface: str) -> None:
        """Sets the surface of a body in the world, such as "ice"."""
        with self._checked():
            self._surface_of[body] = _surface_number(surface)

    def place(self, position: Sequence[float], yaw_deg: float = 0.0) -> None:
        """Teleports the car to a point, at rest. Yaw is about the up axis, opposite to gravity."""
        point = placement.check_place(position, yaw_deg)
        with self._checked():
            self._read_world()
            gravity = self._gravity
            up, model = up_of(gravity), model_at(self._models)
            heading = placement.heading_about(up, yaw_deg)
            pose = placement.standing(point, heading, model, length(gravity), self._ray, up)
            cars = self._record(self._rigs)
            placement.place(cars, 0, pose, self._models, keep_progress=True)
            self._rigs["car"], self._placements = cars[_STATE_NAMES], self._placements + 1
            self._run(self._rigs, rig_step.RESTART)
            self._write_motion()

    def close(self) -> None:
        """Removes the car from the world, if the world still exists."""
        with suppress(CarsimError), self._checked():
            pybullet.removeBody(self.body, physicsClientId=self._client)
        self._tag = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _gravity(self) -> Vector:
        x, y, z = self._rigs["host"]["gravity"][0].tolist()
        return x, y, z

    @contextmanager
    def _checked(self) -> Iterator[None]:
        """PyBullet reuses the ids of clients and of bodies, so the body carries a tag."""
        if not self._tag:
            raise CarsimError("This vehicle is closed. Make a new one.")
        client = _connected(self._client)
        entry = pybullet.getUserDataId(self.body, _TAG, physicsClientId=client)
        if entry < 0 or pybullet.getUserData(entry, physicsClientId=client) != self._tag.encode():
            raise CarsimError(
                "This vehicle's body is gone: it was removed, or its world was reset or "
                "disconnected. Make a new Vehicle."
            )
        try:
            yield
        except pybullet.error as error:
            raise CarsimError(f"PyBullet refused the vehicle's call: {error}") from error

    def _create_body(self) -> int:
        client, hull = self._client, self._models[0]["hull"]
        visual = pybullet.createVisualShape(
            pybullet.GEOM_BOX,
            halfExtents=hull["box_half"].tolist(),
            visualFramePosition=hull["box_centre"].tolist(),
            rgbaColor=PAINT,
            physicsClientId=client,
        )
        body = bullet.create_body(bullet.hull_shape(self._models[0], client), client, visual)
        self._group = 1 << GROUP_BITS[body % len(GROUP_BITS)]
        pybullet.setCollisionFilterGroupMask(body, -1, self._group, -1, client)
        pybullet.addUserData(body, _TAG, self._tag, physicsClientId=client)
        return body

    def _replace_body(self) -> None:
        """Creates the body again, since PyBullet cannot change a body's shape."""
        client = self._client
        pose = pybullet.getBasePositionAndOrientation(self.body, client)
        velocity, spin = pybullet.getBaseVelocity(self.body, client)
        pybullet.removeBody(self.body, physicsClientId=client)
        self.body = self._create_body()
        pybullet.resetBasePositionAndOrientation(self.body, *pose, client)
        pybullet.resetBaseVelocity(self.body, velocity, spin, client)

    def _read_world(self) -> None:
        world = pybullet.getPhysicsEngineParameters(self._client)
        dt, (shortest, longest) = world["fixedTimeStep"], TIME_STEPS_S
        if not shortest <= dt <= longest * 1.001:
            raise InputError(
                f"The world's time step is {dt:g} s, and a Vehicle needs one from 1/10000 to "
                "1/30 s. Change it with pybullet.setTimeStep."
            )
        host = self._rigs["host"]
        host["dt"] = dt
        host["gravity"] = [world[f"gravityAcceleration{axis}"] for axis in "XYZ"]

    def _record(self, rigs: Records) -> Records:
        """The car as a Simulation holds it."""
        cars: Records = np.zeros(1, CAR)
        cars[_STATE_NAMES] = rigs["car"]
        cars["tick"], cars["placements"] = self._steps, self._placements
        return cars

    def _sense(self, rigs: Records, call: int) -> list[Part]:
        """Runs a rig from the world's current state.

        Returns the parts that rays hit. A probe's `collider` is an index into that list.
        """
        client, host = self._client, rigs["host"]
        host["position"], host["orientation"] = pybullet.getBasePositionAndOrientation(
            self.body, client
        )
        host["velocity"], host["spin"] = pybullet.getBaseVelocity(self.body, client)
        host["touching"] = bool(pybullet.getContactPoints(self.body, physicsClientId=client))
        self._run(rigs, rig_step.BEGIN)
        motions: dict[Part, tuple[float, Vector, Vector, Vector]] = {}
        while count := self._run(rigs, call):
            probes, queue = rigs["probes"][0], rigs["queue"][0, :count]
            starts, ends = probes["start"][queue].tolist(), probes["end"][queue].tolist()
            hits = zip(queue, starts, ends, self._cast(starts, ends), strict=True)
            for number, start, end, (body, link, _, point, normal) in hits:
                if body < 0:
                    continue
                if (body, link) not in motions:
                    motions[body, link] = _motion_of((body, link), client)
                mass_kg, centre, velocity, spin = motions[body, link]
                velocity = add(velocity, cross(spin, sub(point, centre)))
                found = (self._surface_of.get(body, 0), list(motions).index((body, link)))
                probes[number] = (start, end, True, point, normal, velocity, mass_kg, *found)
        return list(motions)

    def _cast(self, starts: Sequence[Sequence[float]], ends: Sequence[Sequence[float]]) -> Any:
        return pybullet.rayTestBatch(
            starts, ends, collisionFilterMask=~self._group, physicsClientId=self._client
        )

    def _ray(self, origin: Vector, direction: Vector, length_m: float) -> Hit | None:
        ((body, _, share, _, normal),) = self._cast(
            [origin], [add(origin, scale(direction, length_m))]
        )
        return Hit(share * length_m, normal, 0) if body >= 0 else None

    def _write_motion(self) -> None:
        host, client = self._rigs["host"][0], self._client
        if host["moved"]:
            pose = host["position"].tolist(), host["orientation"].tolist()
            pybullet.resetBasePositionAndOrientation(self.body, *pose, client)
        pybullet.resetBaseVelocity(
            self.body, host["velocity"].tolist(), host["spin"].tolist(), client
        )

    def _apply_forces(self, parts: list[Part]) -> None:
        client, host, world = self._client, self._rigs["host"][0], pybullet.WORLD_FRAME
        # The force laws have applied gravity already, so cancel the world's gravity.
        lift = scale(self._gravity, -self._tune.number("body.mass_kg"))
        pybullet.applyExternalForce(self.body, -1, lift, host["position"].tolist(), world, client)
        for push in self._rigs["pushes"][0]:
            if push["mass_kg"] > 0.0:
                force, point = (push["impulse_ns"] / host["dt"]).tolist(), push["point"].tolist()
                pybullet.applyExternalForce(*parts[push["collider"]], force, point, world, client)


def _connected(client: Any) -> int:
    """The id of a connected client.

    Takes an id or a `pybullet_utils.bullet_client.BulletClient`.
    """
    number = getattr(client, "_client", client)
    if isinstance(number, bool) or not isinstance(number, int | np.integer):
        raise InputError(f'"client" must be what pybullet.connect returned, not {client!r:.60}.')
    if not pybullet.isConnected(int(number)):
        raise CarsimError(
            f"PyBullet's client {number} is not connected. Connect, and make a new Vehicle."
        )
    return int(number)


def _motion_of(part: Part, client: int) -> tuple[float, Vector, Vector, Vector]:
    """A body's or a link's mass, centre, velocity and spin."""
    body, link = part
    mass_kg = pybullet.getDynamicsInfo(body, link, client)[0]
    if link >= 0:
        found = pybullet.getLinkState(body, link, 1, 1, client)
        return mass_kg, found[0], found[6], found[7]
    velocity, spin = pybullet.getBaseVelocity(body, client)
    return mass_kg, pybullet.getBasePositionAndOrientation(body, client)[0], velocity, spin


def _surface_number(name: str) -> int:
    names = [surface.name for surface in BUILT_IN_SURFACES]
    if str(name).lower() not in names:
        raise unknown("surface", str(name), names)
    return names.index(name.lower())
