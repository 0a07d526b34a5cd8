"""What a mesh file gives a gym, and the choices that decide it."""

from dataclasses import dataclass, field
from pathlib import Path

from carsim.meshes.reading import Hashes
from carsim.world.built import Section
from carsim.world.gym import Spawn


@dataclass(frozen=True)
class LevelOptions:
    up: str | None = None
    scale: float = 1.0
    materials: dict[str, str] | None = field(default_factory=dict)
    """None asks for guesses."""
    hidden: tuple[str, ...] = ()


@dataclass(frozen=True)
class LevelGuesses:
    """Written into a gym's file, they give the same gym."""

    up: str
    materials: dict[str, str]
    hidden: list[str]
    spawn: Spawn | None
    spawn_reason: str
    """As in "on the road"."""
    size_m: tuple[float, float, float]
    other_materials: list[str]
    """Those whose names say nothing."""


@dataclass(frozen=True, eq=False)
class Level:
    sections: tuple[Section, ...]
    """The widest comes first, so that a road that lies level with its ground wins."""
    files: tuple[Path, ...]
    hashes: Hashes
    warnings: tuple[str, ...] = ()
    guesses: LevelGuesses | None = None
