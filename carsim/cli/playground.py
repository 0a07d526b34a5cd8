"""`carsim` alone: the playground in a window, or else a short demo written to files."""

from typing import Annotated

import typer

from carsim.cli import options
from carsim.cli.drive import InMenu, drive
from carsim.cli.outputs import tell
from carsim.cli.progress import progress_bar
from carsim.errors import DeviceError, InputError

Version = Annotated[bool, typer.Option("--version", help="Print the version and exit.")]


def playground(
    context: typer.Context,
    car: options.Car = "arcade",
    settings: options.Settings = None,
    seed: options.Seed = 0,
    menu: InMenu = False,
    version: Version = False,
) -> None:
    """An arcade car-physics sandbox. With no command, drive the playground gym."""
    if version:
        from importlib import metadata

        typer.echo(f"carsim {metadata.version('carsim')}")
        raise typer.Exit
    if command := context.invoked_subcommand:
        if car != "arcade" or settings or seed:
            raise InputError(f"Put --car, --set and --seed after the command: carsim {command} ...")
        if menu:
            raise InputError("Put --menu after the command: carsim drive --menu")
        return
    try:
        drive(car=car, settings=settings, seed=seed, menu=menu)
    except DeviceError as error:
        tell(f"{error}\nSo the autopilot drives a short demo on the playground instead.")
        _demo(car, settings, seed)


def _demo(car: str, settings: list[str] | None, seed: int) -> None:
    from carsim.files.folders import user_folder
    from carsim.media.demo import DEMO_TICKS, write_demo
    from carsim.sim.simulation import Simulation

    with (
        Simulation("playground", options.chosen_tune(car, settings), seed=seed) as sim,
        progress_bar("Drawing", DEMO_TICKS) as advance,
    ):
        files = list(write_demo(sim, user_folder() / "demo", tell, advance))
    for path in files:
        typer.echo(path)
