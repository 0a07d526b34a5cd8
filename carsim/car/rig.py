"""The rig: one car in an engine that can cast rays, and all that passes between the two."""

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
"""One for each of `RAY_OFFSETS`."""
WHEEL_PROBES = RIM_RAYS + 1
"""A wheel's rays, and then its scout."""
PROBES = 4 * WHEEL_PROBES + FLIGHT_RAYS
"""Each wheel's in turn, and then those along the flight path."""


class HostBody(Struct):
    """The engine's rigid body, whose origin is the centre of mass.

    The host writes all but `moved` before a step, and reads the motion back after it.
    """

    dt: float  # the engine's step, in seconds
    gravity: Vector3
    position: Vector3
    orientation: Quaternion
    velocity: Vector3
    spin: Vector3  # rad/s
    touching: bool  # the hull has a contact
    moved: bool  # the pose was changed too, and not only the velocities


class Probe(Struct):
    """The host casts a ray from `start` to `end`, ignoring this car, and writes the rest."""

    start: Vector3
    end: Vector3
    hit: bool
    point: Vector3
    normal: Vector3
    velocity: Vector3  # of what was hit, at that point
    mass_kg: float  # of what was hit; 0 if no force can move it
    surface: int  # as given to `set_surface`
    collider: int  # whatever the host finds it by again


class WheelPush(Struct):
    """What a wheel did in this step to the loose body under it."""

    mass_kg: float  # of that body; 0 if there is none
    collider: int
    point: Vector3
    impulse_ns: Vector3


class HostSurface(Struct):
    """A surface of the host's world, before the tune's multiples."""

    is_set: bool  # otherwise it is plain asphalt
    like: int  # which of the tune's surfaces it counts as
    friction: Friction


class Rig(Struct):
    host: HostBody
    inputs: Inputs
    pushes: Annotated[Array[WheelPush], 4]
    model: Model
    car: State
    # The rest is the rig's own.
    host_surfaces: Annotated[Array[HostSurface], MAX_SURFACES]
    surfaces: Annotated[Array[Friction], MAX_SURFACES]
    probes: Annotated[Array[Probe], PROBES]
    queue: Annotated[Array[int], PROBES]  # the probes that wait to be cast
    queued: int
    stage: int  # how far the present tick has come
    ticks_left: int  # in this step
    is_first_tick: bool  # of this step
    elapsed_s: float  # since the wheels last found the ground
    lead_s: float  # how far the car is ahead of the engine's clock
    is_level: Annotated[Array[bool], 4]  # the ground around this wheel is one still plane
    mounts: Annotated[Array[Vector3], 4]  # in the world, in this tick
    look_m: float  # how far below a hanging wheel its rays reach
    chosen: Annotated[Array[int], 4]  # the probe that each wheel stands on, or -1
    velocity_offset: Vector3  # the car's, less the mean that the engine was given
    spin_offset: Vector3
    shift: Vector3  # how far the laws have lifted the car in this step
    twist: Vector3  # and turned it, in radians
    body: Body  # only room to work in


@kernel
def retune(rig: Rig) -> None:
    """Call it after each change of the model's tune."""
    derive(rig.model)
    for index in range(MAX_SURFACES):
        _tune_surface(rig, index)


@kernel
def set_surface(
    rig: Rig, index: int, like: int, grip: float, traction: float, rolling: float, boost: bool
) -> None:
    """Gives a meaning to a probe's `surface`, below `MAX_SURFACES`. Until then it is asphalt."""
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
    """From glTF's frame (x left, y up, z forward) to the laws' (x forward, y left, z up).

    A quaternion's x, y and z change places in the same way.
    """
    return (a[2], a[0], a[1])


@kernel
def to_y_up(a: Vector) -> Vector:
    return (a[1], a[2], a[0])
