"""`carsim gyms`: the built-in gyms."""

import shutil
import textwrap
from typing import TYPE_CHECKING

import typer

from carsim.cli import options
from carsim.cli.outputs import print_json

if TYPE_CHECKING:
    from carsim.world.gym import Gym


def gyms(as_json: options.Json = False) -> None:
    """List the built-in gyms and their spawns."""
    from carsim.world.gym_file import built_in_gyms, load_gym

    files = built_in_gyms()
    loaded = {name: load_gym(name) for name in files}
    if as_json:
        print_json(
            {
                name: {
                    "description": gym.description,
                    "spawns": [spawn.name for spawn in gym.spawns],
                    "surfaces": _surface_names(gym),
                    "file": str(files[name]),
                }
                for name, gym in loaded.items()
            }
        )
        return
    indent = " " * (max(map(len, files)) + 2)
    width = max(40, min(100, shutil.get_terminal_size((100, 24)).columns))
    for name, gym in loaded.items():
        spawns = "Spawns: " + ", ".join(spawn.name for spawn in gym.spawns)
        for first, text in ((name.ljust(len(indent)), gym.description), (indent, spawns)):
            wrapper = textwrap.TextWrapper(width, first, indent, break_on_hyphens=False)
            typer.echo(wrapper.fill(text))
    typer.echo(f"\nTo make your own, copy a file from {next(iter(files.values())).parent}")


def _surface_names(gym: "Gym") -> list[str]:
    """Those that can be driven on. The built-in road uses all of its own."""
    used = gym.surfaces if gym.road else [gym.surfaces[p.surface] for p in gym.pieces if p.solid]
    return sorted({surface.name for surface in used})
