"""The contents of a level, and the options that it is built with."""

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
    """None means that carsim guesses them."""
    hidden: tuple[str, ...] = ()


@dataclass(frozen=True)
class LevelGuesses:
    """The guessed settings. Writing them into a gym file gives the same gym."""

    up: str
    materials: dict[str, str]
    hidden: list[str]
    spawn: Spawn | None
    spawn_reason: str
    """Why the spawn is there, such as "on the road"."""
    size_m: tuple[float, float, float]
    other_materials: list[str]
    """Materials whose names suggest no surface."""
    colors: list[str]
    """The main colours of ground that has a palette or vertex colours, as in "color:green"."""


@dataclass(frozen=True, eq=False)
class Level:
    sections: tuple[Section, ...]
    """The largest comes first, so that a road wins over ground at the same height."""
    files: tuple[Path, ...]
    hashes: Hashes
    warnings: tuple[str, ...] = ()
    guesses: LevelGuesses | None = None
