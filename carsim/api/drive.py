"""`carsim.drive`: the window, with the player's keys or a script's own driver."""

import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, nullcontext
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING

from carsim.api.arguments import (
    Overrides,
    PathName,
    name_of,
    note,
    path_of,
    seed_of,
    tune_of,
)
from carsim.api.own_driver import ControlsOf, OnTick, driver_of
from carsim.api.rivals import ChosenRivals, check_laps, chosen_rivals
from carsim.audio.packs.pack import check_loops
from carsim.audio.packs.pack_file import read_pack, tune_pack
from carsim.car.parameters import PARAMETERS
from carsim.car.tune import DEFAULT_PRESET, Tune, load_drivable
from carsim.drivers.driver import MAX_RIVALS, MAX_RUN_S, Driver
from carsim.errors import DeviceError, InputError, whole_number
from carsim.files.writing import check_output
from carsim.play.rivals import dealt
from carsim.recording.library import Library
from carsim.sim.laps.course import lap_course
from carsim.sim.start import Start
from carsim.sim.telemetry import CarState
from carsim.units import MAX_LAPS, TICK_HZ
from carsim.world.gym import Gym
from carsim.world.gym_file import load_gym

if TYPE_CHECKING:
    import moderngl


def drive(
    gym: PathName = "playground",
    car: PathName | Tune = DEFAULT_PRESET,
    overrides: Overrides = None,
    *,
    driver: str | Driver | ControlsOf | None = None,
    on_tick: OnTick | None = None,
    seconds: float | None = None,
    seed: int = 0,
    start: Start | None = None,
    rivals: int = 0,
    rival_kind: str | None = None,
    rival_cars: Sequence[PathName | Tune] | None = None,
    laps: int | None = None,
    ghost: PathName | None = None,
    sound: PathName | None = None,
    mute: bool = False,
    menu: bool = False,
    frames: int | None = None,
    screenshot: PathName | None = None,
    csv: PathName | None = None,
    record: PathName | None = None,
    tell: Callable[[str], None] = note,
) -> CarState:
    """Opens the window, as `carsim drive` does. Returns the car's state when it closes.

    >>> drive("flat", driver=lambda sim: Controls(throttle=1), on_tick=print, seconds=10)

    `driver` is a built-in driver's name, or a function that returns the controls for each tick.
    `on_tick` gets the simulation after each tick, and closes the window by returning False.
    `seconds` closes it after that much driving. Call this from the main thread.
    """
    tune, seed = tune_of(car, overrides, load_drivable), seed_of(seed)
    chosen_driver = None if driver is None else driver_of(driver)
    if on_tick is not None and not callable(on_tick):
        raise InputError(f'"on_tick" must be a function of the simulation, not {on_tick!r:.60}.')
    ticks = None if seconds is None else _ticks(seconds)
    frames = None if frames is None else whole_number("--frames", frames, 1, 2**63)
    laps = None if laps is None else whole_number("--laps", laps, 0, MAX_LAPS)
    others = _rivals(rivals, rival_kind, rival_cars, laps)
    ground = load_gym(name_of("GYM", gym))
    check_laps(laps, ground)
    pack = tune_pack(tune) if sound is None else read_pack(str(sound))
    check_loops(pack)
    raced, best_lap = (None, False) if ghost is None else _chosen_ghost(str(ghost), ground, seed)
    read = [*tune.files, *others.files, *ground.files, raced]
    picture, table, recording = _outputs(read, screenshot=screenshot, csv=csv, record=record)
    if picture:
        from carsim.render.picture import picture_format

        picture_format(picture)
    _check_window()

    from carsim.api.hooked_drive import HookedDrive
    from carsim.api.window import ScriptedWindow
    from carsim.app.window.shell import run_window
    from carsim.play.ghost_race import GhostRace
    from carsim.play.history import REWIND_S
    from carsim.play.playback import Playback
    from carsim.sim.simulation import Simulation

    cars = dealt(others.tunes, len(others.drivers))
    is_plain = all(each is None for each in (driver, on_tick, seconds, csv, record))
    with nullcontext() if raced is None else Playback(raced) as playback, ExitStack() as holder:
        sim = holder.enter_context(Simulation(ground, tune, seed=seed, start=start, cars=cars))
        hooked = HookedDrive(
            sim, driver=chosen_driver, rivals=others.drivers, csv=table,
            record=recording or Library(), history_s=REWIND_S, warn=tell, race_laps=laps,
        )  # fmt: skip
        holder.enter_context(hooked)
        hooked.on_tick, hooked.ticks_left = on_tick, ticks
        windows: list[ScriptedWindow] = []

        def make_window(ctx: "moderngl.Context") -> ScriptedWindow:
            window = ScriptedWindow(
                ctx, hooked, PARAMETERS.check(overrides or {}), pack=pack, muted=mute,
                race=None if playback is None else GhostRace(playback), in_menu=menu,
                rival_kind=rival_kind, rival_cars=others.tunes,
                holder=holder if is_plain else None, best_lap_ghost=best_lap,
            )  # fmt: skip
            windows.append(window)
            return window

        run_window(make_window, frames=frames, screenshot=picture)
    return windows[0].driving.session.sim.state  # other rivals bring another simulation


def _ticks(seconds: float) -> int:
    if isinstance(seconds, bool) or not isinstance(seconds, Real) or not 0 < seconds <= MAX_RUN_S:
        raise InputError(f'"seconds" must be above 0 and at most {MAX_RUN_S}, not {seconds!r:.60}.')
    return max(round(seconds * TICK_HZ), 1)


def _rivals(
    count: int, kind: str | None, cars: Sequence[PathName | Tune] | None, laps: int | None
) -> ChosenRivals:
    listed = [cars] if isinstance(cars, str | Path | Tune) else cars
    return chosen_rivals(whole_number("--rivals", count, 0, MAX_RIVALS), kind, listed, laps)


def _outputs(in_use: list[Path | None], **given: PathName | None) -> list[Path | None]:
    paths: list[Path | None] = []
    for name, each in given.items():
        path = None if each is None else path_of(f"--{name}", each)
        check_output(f"--{name}", path, [*in_use, *paths])
        paths.append(path)
    return paths


def _check_window() -> None:
    """Asked first, since making the simulation may mean waiting for the compiler."""
    from carsim.app.input.bindings import load_bindings
    from carsim.app.window.hardware import display_problem

    if threading.current_thread() is not threading.main_thread():
        raise DeviceError("Only the main thread can open the window. Call carsim.drive from it.")
    if problem := display_problem():
        raise DeviceError(problem)
    load_bindings()  # a mistake in either of the user's files raises

    from carsim.app.window.settings import SettingsFile

    SettingsFile()


def _chosen_ghost(name: str, gym: Gym, seed: int) -> tuple[Path | None, bool]:
    """The run, and whether the best lap takes its place once there is one."""
    from carsim.play.ghost_race import find_ghost

    if name.lower() != "best" or lap_course(gym) is None:
        return find_ghost(name, gym, seed), False
    try:
        return find_ghost(name, gym, seed), True
    except InputError:
        return None, True
