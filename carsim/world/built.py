"""What one [[piece]] of a gym's file gives the gym, in the piece's own frame."""

from dataclasses import dataclass, field
from pathlib import Path

from carsim.meshes.reading import Hashes
from carsim.world.course import TrackCourse
from carsim.world.gym import Mesh, Point, Spawn
from carsim.world.surfaces import Color


@dataclass(frozen=True, eq=False)
class Section:
    """Becomes a `Piece`, once for each repeat."""

    mesh: Mesh
    surface: str | None = None
    """None is the piece's own."""
    color: Color | None = None
    """The piece's own `color` counts only if it is passed on here."""
    solid: bool = True
    visible: bool = True


@dataclass(frozen=True, eq=False)
class Built:
    sections: tuple[Section, ...]
    spawns: tuple[Spawn, ...] = ()
    """For a gym that has none of its own, as the waypoints are."""
    waypoints: tuple[Point, ...] = ()
    files: tuple[Path, ...] = ()
    """Those that it was read from, and those that it looked for and missed."""
    course: TrackCourse | None = None
    warnings: tuple[str, ...] = ()
    findings: tuple[str, ...] = ()
    """A sentence for each thing that was guessed."""
    hashes: dict[Path, Hashes] = field(default_factory=dict)
    """For the gym's hash, where they are already known."""
