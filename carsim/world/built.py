"""What one [[piece]] of a gym file adds to the gym, in the piece's own frame."""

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
    """None means the piece's own surface."""
    color: Color | None = None
    """The piece's `color` has an effect only if it is copied here."""
    solid: bool = True
    visible: bool = True


@dataclass(frozen=True, eq=False)
class Built:
    sections: tuple[Section, ...]
    spawns: tuple[Spawn, ...] = ()
    """Used only if the gym has no spawns of its own. The same goes for waypoints."""
    waypoints: tuple[Point, ...] = ()
    files: tuple[Path, ...] = ()
    """The files that it was read from, and those that it looked for and did not find."""
    course: TrackCourse | None = None
    warnings: tuple[str, ...] = ()
    findings: tuple[str, ...] = ()
    """A sentence for each thing that was guessed."""
    hashes: dict[Path, Hashes] = field(default_factory=dict)
    """File hashes that are already known, for reuse in the gym's hash."""
