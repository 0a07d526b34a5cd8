"""The options that several commands share, and what their text means."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from carsim.drivers.driver import MAX_RIVALS
from carsim.errors import InputError
from carsim.parameters import Value
from carsim.sim.start import Start, Triple
from carsim.units import MAX_LAPS, MAX_TYPED_SEED

if TYPE_CHECKING:
    from carsim.car.tune import Tune

GymName = Annotated[
    str,
    Argument(
        metavar="GYM",
        help="A built-in gym (see `carsim gyms`), a gym file, a mesh or a centre-line CSV.",
    ),
]
Car = Annotated[
    str,
    Option("--car", metavar="CAR", help="A preset, a saved car, a car file or a model."),
]
Settings = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="KEY=VALUE",
        help="Change a parameter (see `carsim params`). Repeatable.",
    ),
]
Seed = Annotated[
    int,
    Option(
        "--seed",
        metavar="N",
        min=0,
        max=MAX_TYPED_SEED,
        help="The random seed for the road, the bumps and the drivers' noise.",
    ),
]
Speed = Annotated[
    str | None,
    Option(
        "--speed",
        metavar="SPEED",
        help="Drive the manoeuvres at this speed: 20 (m/s), 72km/h or 45mph.",
    ),
]
SurfaceName = Annotated[
    str | None,
    Option("--surface", metavar="NAME", help="Drive the manoeuvres on this, in place of asphalt."),
]
LapGym = Annotated[
    str | None,
    Option("--gym", metavar="GYM", help="Also time the autopilot's lap and sectors on this track."),
]
DriverName = Annotated[
    str | None,
    Option("--driver", metavar="NAME", help="Who drives: autopilot, human, roam or demo."),
]
Rivals = Annotated[
    int,
    Option("--rivals", metavar="N", min=0, max=MAX_RIVALS, help="Add cars that drive themselves."),
]
RivalCars = Annotated[
    list[str] | None,
    Option(
        "--rival-car",
        metavar="CAR",
        help="A car for the rivals, instead of yours. If you give several, they take them in turn.",
    ),
]
RivalKind = Annotated[
    str | None,
    Option(
        "--rival-kind",
        metavar="KIND",
        help="race, flock, chasers or runaways. The default is race on a track or with --laps, "
        "and otherwise flock. On the endless road, rivals always race.",
    ),
]
Laps = Annotated[
    int | None,
    Option("--laps", metavar="N", min=0, max=MAX_LAPS, help="Race this many laps. 0 is no race."),
]
Csv = Annotated[
    Path | None,
    Option("--csv", metavar="FILE", readable=False, help="Write telemetry, a row for each tick."),
]
Record = Annotated[
    Path | None,
    Option("--record", metavar="F.mcap", readable=False, help="Record the drive in this file."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON document and nothing else.")]
SpawnName = Annotated[
    str | None, Option("--spawn", metavar="NAME", help="Start on this spawn, not the first.")
]
At = Annotated[
    str | None, Option("--at", metavar="X,Y,Z", help="Start with the centre of mass here, in m.")
]
Rpy = Annotated[
    str | None, Option("--rpy", metavar="R,P,Y", help="Starting roll, pitch and yaw, in degrees.")
]
Velocity = Annotated[
    str | None,
    Option("--velocity", metavar="VX,VY,VZ", help="Starting velocity in the world, in m/s."),
]
Spin = Annotated[
    str | None,
    Option("--spin", metavar="R,P,Y", help="Starting spin about the car's axes, in deg/s."),
]


def parse_overrides(settings: list[str] | None) -> dict[str, Value]:
    """The checked values of every --set. If a key is given twice, the later value wins."""
    from carsim.car.parameters import PARAMETERS

    overrides: dict[str, Value] = {}
    for setting in settings or ():
        key, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f'--set: "{setting}" has no value. Write it as in inertia.pitch=4.')
        # Quotes come along when a line is copied from a car file.
        overrides |= PARAMETERS.check({key: value.strip().strip("\"'")}, "--set")
    return overrides


def chosen_tune(car: str, settings: list[str] | None) -> "Tune":
    """The tune that --car and --set describe."""
    from carsim.car.tune import load_tune

    return load_tune(car).changed(parse_overrides(settings))


def parse_start(
    spawn: str | None, at: str | None, rpy: str | None, velocity: str | None, spin: str | None
) -> Start:
    if spawn is not None and at is not None:
        raise InputError("--spawn and --at both say where to start. Give only one of them.")
    return Start(
        spawn=spawn,
        at=_triple("--at", at),
        rpy=_triple("--rpy", rpy),
        velocity=_triple("--velocity", velocity),
        spin=_triple("--spin", spin),
    )


def _triple(option: str, text: str | None) -> Triple | None:
    if text is None:
        return None
    try:
        x, y, z = (float(part) for part in text.split(","))
    except ValueError:
        x = y = z = math.nan
    if not all(map(math.isfinite, (x, y, z))):
        raise InputError(
            f"{option}: needs three finite numbers with commas between them, "
            f'as in 10,0,1.5, not "{text}".'
        )
    return x, y, z
