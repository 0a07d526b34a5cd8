"""Reads a mesh file as a level, from the cache if it is there."""

from pathlib import Path

from carsim.meshes.sources import MeshSources
from carsim.world.level.cache import cached_level, keep_level
from carsim.world.level.contents import Level, LevelOptions


def read_level(path: Path, options: LevelOptions) -> Level:
    if level := cached_level(path, options):
        return level
    from carsim.world.level.building import build_level  # It imports Numba, which is slow.

    sources = MeshSources(path, kept=False)
    level = build_level(sources, options)
    keep_level(level, sources, options)
    return level
