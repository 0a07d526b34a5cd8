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
    """A mesh's material and vertex attributes, from its file. Each array has a row per vertex."""

    material: Material = UNPAINTED
    """Shared between meshes. If it has no colour, the surface's own look is drawn."""
    normals: NDArray[np.float32] | None = None
    """(n, 3): the file's unit normals, for lighting. None means the mesh's physics normals."""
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
    """(n, 3): unit normals for the wheels. A curved piece has those of the true curve."""
    faces: NDArray[np.int32]
    """(m, 3) indices of vertices."""
    appearance: Appearance | None = None
    """None unless it comes from a mesh file."""


@dataclass(frozen=True, eq=False)
class Piece:
    kind: str
    """Its `type` in the gym's file."""
    mesh: Mesh
    """In world space."""
    surface: int = 0
    """Index into the gym's surfaces."""
    roughness: str | None = None
    """Its ISO 8608 class, which may come from its surface. None is smooth."""
    color: Color | None = None
    """Replaces the surface's colour, and the mesh's colours and texture."""
    solid: bool = True
    """False for markings and scenery, which are drawn but have no collision."""
    visible: bool = True
    """False for a collision mesh, which is solid but not drawn."""


@dataclass(frozen=True, eq=False)
class Prop:
    """A dynamic body. Props of the same shape share their meshes."""

    kind: str
    """Its `type` in the gym's file."""
    mesh: Mesh
    """In its own frame, whose origin is its centre of mass."""
    hull: Mesh
    """The collision shape: closed and convex, in the same frame."""
    middle: Point
    """The centre of its bounding box, in that frame."""
    position: Point
    """Where its middle starts."""
    orientation: tuple[float, float, float, float]
    """At the start, as a quaternion: x, y, z, w."""
    mass_kg: float
    friction: float
    bounce: float
    color: Color
    asleep: bool = False
    """It stays where it is placed until something touches it, even without support."""
    where: str = ""
    """The file and the line that it came from, if that is known."""


@dataclass(frozen=True)
class Spawn:
    name: str
    position: Point = (0.0, 0.0, 0.0)
    """On the ground."""
    yaw_deg: float = 0.0
    given: bool = field(default=False, compare=False)
    """Whether the gym file gave it. If so, the user is told when the spawn has to be moved."""


@dataclass(frozen=True)
class Rules:
    """A gym's rules. A limit or speed of 0 turns that rule off."""

    gravity_mps2: float = GRAVITY
    constant_speed_mps: float = 0.0
    """The car moves along its nose at this speed, whatever acts on it."""
    crash_on_roof: bool = False
    crash_tilt_deg: float = 0.0
    """The largest roll or pitch that is not a crash."""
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
    """First the reserved surfaces, then the gym's own, then other built-in ones that it uses."""
    description: str = ""
    waypoints: tuple[Point, ...] = ()
    checkpoints: tuple[Point, ...] = ()
    rules: Rules = Rules()
    road: RoadSettings | None = None
    """An endless road that starts at the origin, in addition to any pieces."""
    files: tuple[Path, ...] = ()
    """What it was read from: its TOML file, then its meshes."""
    digest: str = ""
    """The hash of those files when they were read: see `gym_hash`. Empty if it is not known."""
    props: tuple[Prop, ...] = ()
    course: TrackCourse | None = None
    """The course of its first track."""
