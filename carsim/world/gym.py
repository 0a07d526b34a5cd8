"""A gym as the simulation and the renderer see it: triangles, spawns and rules."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from carsim.meshes.parts import UNPAINTED, Material
from carsim.units import GRAVITY
from carsim.world.course import TrackCourse
from carsim.world.surfaces import RESERVED_SURFACES, Color, Surface

Point = tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class Appearance:
    """How a mesh's file says that it looks. Each array has a row for each vertex."""

    material: Material = UNPAINTED
    """Shared between meshes, as its texture is. If it has no colour, the surface's look shows."""
    normals: NDArray[np.float32] | None = None
    """(n, 3), of unit length: the file's own, for light. None means those that wheels feel."""
    uvs: NDArray[np.float32] | None = None
    """(n, 2). A mesh whose material has a texture always has them."""
    colors: NDArray[np.float32] | None = None
    """(n, 4): linear red, green, blue and alpha."""


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles, anticlockwise seen from outside. Both sides are solid."""

    vertices: NDArray[np.float64]
    """(n, 3)."""
    normals: NDArray[np.float64]
    """(n, 3), of unit length. Wheels feel them, so a curved piece has its true normals."""
    faces: NDArray[np.int32]
    """(m, 3) indices of vertices."""
    appearance: Appearance | None = None
    """None unless it comes from a mesh file."""


@dataclass(frozen=True, eq=False)
class Piece:
    kind: str
    """Its `type` in the gym's file."""
    mesh: Mesh
    """In the world's frame."""
    surface: int = 0
    """Index into the gym's surfaces."""
    roughness: str | None = None
    """Its ISO 8608 class, which may come from its surface. None is smooth."""
    color: Color | None = None
    """Paint, in place of the surface's colour, and of the mesh's colours and texture."""
    solid: bool = True
    """False for markings and scenery, which are drawn and never touched."""
    visible: bool = True
    """False for a collision mesh, which is touched and never drawn."""


@dataclass(frozen=True, eq=False)
class Prop:
    """A loose body. Those of one shape share their meshes."""

    kind: str
    """Its `type` in the gym's file."""
    mesh: Mesh
    """In its own frame, whose origin is its centre of mass."""
    hull: Mesh
    """What collides: closed and convex, in the same frame."""
    middle: Point
    """Of the box around it, in that frame."""
    position: Point
    """Where its middle starts."""
    orientation: tuple[float, float, float, float]
    """At the start, as a quaternion: x, y, z, w."""
    mass_kg: float
    friction: float
    bounce: float
    color: Color
    asleep: bool = False
    """It stays as it is placed until something comes to it, even if nothing holds it."""
    where: str = ""
    """The file and the line that it came from, if that is known."""


@dataclass(frozen=True)
class Spawn:
    name: str
    position: Point = (0.0, 0.0, 0.0)
    """On the ground."""
    yaw_deg: float = 0.0
    given: bool = field(default=False, compare=False)
    """By a gym's file, whose author is told if the spawn has to be moved."""


@dataclass(frozen=True)
class Rules:
    """A limit or speed of 0 is off."""

    gravity_mps2: float = GRAVITY
    constant_speed_mps: float = 0.0
    """The car moves along its nose at this speed, whatever acts on it."""
    crash_on_roof: bool = False
    crash_tilt_deg: float = 0.0
    """Of roll or of pitch."""
    ceiling_m: float = 0.0
    checkpoint_radius_m: float = 8.0


@dataclass(frozen=True)
class RoadSettings:
    """gyms/road.toml says what each one does."""

    width_m: float = 14.0
    narrowing: float = 0.25
    harder_over_m: float = 8000.0
    curviness: float = 1.0
    hills: float = 1.0
    crests: float = 1.0
    banking_deg: float = 7.0
    dirt: float = 0.16
    ice: float = 0.07
    bumpy: float = 0.13


@dataclass(frozen=True, eq=False)
class Gym:
    name: str
    pieces: tuple[Piece, ...]
    spawns: tuple[Spawn, ...] = (Spawn("start"),)
    """At least one."""
    surfaces: tuple[Surface, ...] = RESERVED_SURFACES
    """The reserved ones in their order, the gym's own, then other built-in ones that it uses."""
    description: str = ""
    waypoints: tuple[Point, ...] = ()
    checkpoints: tuple[Point, ...] = ()
    rules: Rules = Rules()
    road: RoadSettings | None = None
    """An endless road from the origin, beside any pieces."""
    files: tuple[Path, ...] = ()
    """What it was read from: its TOML file, then its meshes."""
    digest: str = ""
    """The hash of those files when they were read: see `gym_hash`. Empty if it is not known."""
    props: tuple[Prop, ...] = ()
    course: TrackCourse | None = None
    """Of its first track."""
