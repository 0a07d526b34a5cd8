"""`carsim drive`: the window."""

from pathlib import Path
from typing import Annotated

from typer import Option

import carsim
from carsim.cli import options
from carsim.cli.outputs import tell

Frames = Annotated[
    int | None, Option("--frames", metavar="N", min=1, help="Quit after this many frames.")
]
Screenshot = Annotated[
    Path | None,
    Option("--screenshot", metavar="F.png", readable=False, help="Save the last frame."),
]
Sound = Annotated[
    str | None,
    Option("--sound", metavar="PACK", help="inline4, v8, v12 or a folder, in place of the car's."),
]
GhostRun = Annotated[
    str | None,
    Option(
        "--ghost",
        metavar="RUN",
        help="Race a recorded run, or its best lap: a file, a name, last or best.",
    ),
]
Mute = Annotated[bool, Option("--mute", help="Start with the sound off.")]
InMenu = Annotated[bool, Option("--menu", help="Start in the menu, and not in the car.")]


def drive(
    gym: options.GymName = "playground",
    car: options.Car = "arcade",
    settings: options.Settings = None,
    seed: options.Seed = 0,
    driver: options.DriverName = None,
    ghost: GhostRun = None,
    rivals: options.Rivals = 0,
    rival_kind: options.RivalKind = None,
    rival_cars: options.RivalCars = None,
    sound: Sound = None,
    mute: Mute = False,
    menu: InMenu = False,
    frames: Frames = None,
    screenshot: Screenshot = None,
    csv: options.Csv = None,
    record: options.Record = None,
    spawn: options.SpawnName = None,
    at: options.At = None,
    rpy: options.Rpy = None,
    velocity: options.Velocity = None,
    spin: options.Spin = None,
    laps: options.Laps = None,
) -> None:
    """Drive in a window, with keyboard or gamepad. F1 shows the keys, Escape the menu."""
    carsim.drive(
        gym, car, options.parse_overrides(settings), seed=seed, driver=driver,
        start=options.parse_start(spawn, at, rpy, velocity, spin), rivals=rivals,
        rival_kind=rival_kind, rival_cars=rival_cars, laps=laps, ghost=ghost, sound=sound,
        mute=mute, menu=menu, frames=frames, screenshot=screenshot, csv=csv, record=record,
        tell=tell,
    )  # fmt: skip
