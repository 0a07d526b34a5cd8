"""`carsim drive`: the window."""

from contextlib import ExitStack, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from carsim.cli import options
from carsim.cli.outputs import check_output, tell
from carsim.errors import DeviceError, InputError

if TYPE_CHECKING:
    from carsim.world.gym import Gym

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
    from carsim.audio.packs.pack import check_loops
    from carsim.audio.packs.pack_file import read_pack, tune_pack
    from carsim.car.tune import load_drivable
    from carsim.drivers.built_in import make_driver
    from carsim.render.picture import picture_format
    from carsim.world.gym_file import load_gym

    tune = load_drivable(car).changed(options.parse_overrides(settings))
    start = options.parse_start(spawn, at, rpy, velocity, spin)
    chosen_driver = None if driver is None else make_driver(driver)
    others = options.chosen_rivals(rivals, rival_kind, rival_cars, laps)
    ground = load_gym(gym)
    options.check_laps(laps, ground)
    read = [*tune.files, *others.files, *ground.files]
    pack = tune_pack(tune) if sound is None else read_pack(sound)
    check_loops(pack)
    raced, best_lap = (None, False) if ghost is None else _chosen_ghost(ghost, ground, seed)
    if screenshot:
        picture_format(screenshot)
    check_output("--screenshot", screenshot, [csv, *read])
    check_output("--csv", csv, [raced, *read])
    check_output("--record", record, [csv, screenshot, raced, *read])

    from carsim.app.input.bindings import load_bindings
    from carsim.app.window.hardware import display_problem

    # Asked first, since making the simulation may mean waiting for the compiler.
    if problem := display_problem():
        raise DeviceError(problem)
    load_bindings()  # a mistake in either of the user's files raises

    from carsim.app.window.settings import SettingsFile

    SettingsFile()

    from carsim.app.drive.main_window import MainWindow
    from carsim.app.window.shell import run_window
    from carsim.play.drive import Drive
    from carsim.play.ghost_race import GhostRace
    from carsim.play.history import REWIND_S
    from carsim.play.playback import Playback
    from carsim.play.rivals import dealt
    from carsim.recording.library import Library
    from carsim.sim.simulation import Simulation

    cars = dealt(others.tunes, len(others.drivers))
    overrides = options.parse_overrides(settings)
    with nullcontext() if raced is None else Playback(raced) as playback, ExitStack() as holder:
        sim = holder.enter_context(Simulation(ground, tune, seed=seed, start=start, cars=cars))
        session = Drive(
            sim,
            driver=chosen_driver,
            rivals=others.drivers,
            csv=csv,
            record=record or Library(),
            history_s=REWIND_S,
            warn=tell,
            race_laps=laps,
        )
        holder.enter_context(session)
        main_window = partial(
            MainWindow,
            drive=session,
            overrides=overrides,
            pack=pack,
            muted=mute,
            race=None if playback is None else GhostRace(playback),
            in_menu=menu,
            rival_kind=rival_kind,
            rival_cars=others.tunes,
            holder=None if driver or csv or record else holder,
            best_lap_ghost=best_lap,
        )
        run_window(main_window, frames=frames, screenshot=screenshot)


def _chosen_ghost(name: str, gym: "Gym", seed: int) -> tuple[Path | None, bool]:
    """The run, and whether the best lap takes its place once there is one."""
    from carsim.play.ghost_race import find_ghost
    from carsim.sim.laps.course import lap_course

    if name.lower() != "best" or lap_course(gym) is None:
        return find_ghost(name, gym, seed), False
    try:
        return find_ghost(name, gym, seed), True
    except InputError:
        return None, True
