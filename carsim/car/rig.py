"""The rig: one car, and all the data that it exchanges with an engine that can cast rays."""

from typing import Annotated

from carsim.car.body import Body, Friction
from carsim.car.landing import FLIGHT_RAYS
from carsim.car.model import Model, derive
from carsim.car.parameters import OnSurface, Surfaces
from carsim.car.state import Inputs, State
from carsim.compiler import kernel
from carsim.records import Array, Quaternion, Struct, Vector3
from carsim.vector import Vector

MAX_SURFACES = 128
RIM_RAYS = 4
"""The rays around one wheel's rim: one for each of `RAY_OFFSETS`."""
WHEEL_PROBES = RIM_RAYS + 1
"""A wheel's rim rays, followed by its scout (see `probing.py`)."""
PROBES = 4 * WHEEL_PROBES + FLIGHT_RAYS
"""All probes: those of each wheel in turn, then those along the flight path."""


class HostBody(Struct):
    """The engine's rigid body, whose origin is the centre of mass.

    Before a step, the host writes every field except `moved`. After the step it reads the new
    motion.
    """

    dt: float  # the engine's step, in seconds
    gravity: Vector3
    position: Vector3
    orientation: Quaternion
    velocity: Vector3
    spin: Vector3  # rad/s
    touching: bool  # the hull has a contact
    moved: bool  # the step changed the pose as well as the velocities


class Probe(Struct):
    """One ray cast.

    The host casts from `start` to `end`, ignoring this car, and fills in the rest.
    """

    start: Vector3
    end: Vector3
    hit: bool
    point: Vector3
    normal: Vector3
    velocity: Vector3  # the velocity of the body that was hit, at that point
    mass_kg: float  # the mass of that body; 0 if it is static or kinematic
    surface: int  # as given to `set_surface`
    collider: int  # any number by which the host can find that body again


class WheelPush(Struct):
    """The impulse that a wheel gave the dynamic body under it in this step."""

    mass_kg: float  # the mass of that body; 0 if there is none
    collider: int
    point: Vector3
    impulse_ns: Vector3


class HostSurface(Struct):
    """A surface of the host's world, before the tune's multipliers are applied."""

    is_set: bool  # otherwise it is plain asphalt
    like: int  # which of the tune's surfaces it counts as
    friction: Friction


class Rig(Struct):
    host: HostBody
    inputs: Inputs
    pushes: Annotated[Array[WheelPush], 4]
    model: Model
    car: State
    # The other fields are private to the rig.
    host_surfaces: Annotated[Array[HostSurface], MAX_SURFACES]
    surfaces: Annotated[Array[Friction], MAX_SURFACES]
    probes: Annotated[Array[Probe], PROBES]
    queue: Annotated[Array[int], PROBES]  # the probes that wait to be cast
    queued: int
    stage: int  # the stage that the current tick has reached
    ticks_left: int  # ticks still to run in this step
    is_first_tick: bool  # the current tick is the first of this step
    elapsed_s: float  # time since the wheels last found the ground
    lead_s: float  # how far the car is ahead of the engine's clock
    is_level: Annotated[Array[bool], 4]  # the ground around this wheel is one static plane
    mounts: Annotated[Array[Vector3], 4]  # the wheels' mounts in world space, in this tick
    look_m: float  # how far the rays reach below a fully extended wheel
    chosen: Annotated[Array[int], 4]  # the probe that each wheel stands on, or -1
    velocity_offset: Vector3  # the car's velocity minus the mean that the engine was given
    spin_offset: Vector3
    shift: Vector3  # how far the force laws have lifted the car in this step
    twist: Vector3  # how far they have rotated it, in radians
    body: Body  # scratch space


@kernel
def retune(rig: Rig) -> None:
    """Updates the rig from its model's tune. Call it after each change of the tune."""
    derive(rig.model)
    for index in range(MAX_SURFACES):
        _tune_surface(rig, index)


@kernel
def set_surface(
    rig: Rig, index: int, like: int, grip: float, traction: float, rolling: float, boost: bool
) -> None:
    """Defines the surface that probes refer to as `index`, which must be below `MAX_SURFACES`.

    A surface that was never set is asphalt.
    """
    if 0 <= index < MAX_SURFACES:
        surface = rig.host_surfaces[index]
        surface.is_set, surface.like = True, like
        friction = surface.friction
        friction.grip, friction.traction, friction.rolling = grip, traction, rolling
        friction.boost = boost
        _tune_surface(rig, index)


@kernel
def _tune_surface(rig: Rig, index: int) -> None:
    surface, tuned = rig.host_surfaces[index], rig.surfaces[index]
    multiples = _multiples_on(rig.model.tune.surface, surface.like)
    tuned.grip, tuned.traction = multiples.grip, multiples.traction
    tuned.rolling, tuned.boost = multiples.rolling, surface.friction.boost
    if surface.is_set:
        tuned.grip *= surface.friction.grip
        tuned.traction *= surface.friction.traction
        tuned.rolling *= surface.friction.rolling


@kernel
def _multiples_on(surfaces: Surfaces, like: int) -> OnSurface:
    if like == 1:
        return surfaces.dirt
    if like == 2:
        return surfaces.ice
    if like == 3:
        return surfaces.bumpy
    if like == 4:
        return surfaces.grass
    if like == 5:
        return surfaces.sand
    if like == 6:
        return surfaces.boost
    return surfaces.asphalt


@kernel
def from_y_up(a: Vector) -> Vector:
    """Converts from glTF's axes (x left, y up, z forward) to the car's (x forward, y left, z up).

    A quaternion's x, y and z change places in the same way.
    """
    return (a[2], a[0], a[1])


@kernel
def to_y_up(a: Vector) -> Vector:
    return (a[1], a[2], a[0])
