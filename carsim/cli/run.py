"""`carsim run`: the simulation without a window, as fast as it goes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from carsim.cli import options
from carsim.cli.outputs import check_output, is_stdout, print_json, tell
from carsim.cli.progress import counted_ticks
from carsim.drivers.driver import MAX_RUN_S, Driver
from carsim.errors import InputError
from carsim.units import KMH_PER_MPS, TICK_HZ

if TYPE_CHECKING:
    from carsim.play.drive import Drive
    from carsim.sim.simulation import Simulation

Seconds = Annotated[
    float | None,
    typer.Option(
        "--seconds",
        metavar="S",
        help=f"Simulated time, up to {MAX_RUN_S}. Without it, --inputs runs to its last row.",
    ),
]
Inputs = Annotated[
    Path | None,
    typer.Option(
        "--inputs",
        metavar="F.csv",
        readable=False,
        help="Controls over time: a CSV with time_s and any of throttle, brake, handbrake, steer, "
        "air_roll, air_pitch, air_yaw, boost, jump. Telemetry works too.",
    ),
]


def run(
    gym: options.GymName,
    seconds: Seconds = None,
    inputs: Inputs = None,
    driver: options.DriverName = None,
    rivals: options.Rivals = 0,
    rival_kind: options.RivalKind = None,
    rival_cars: options.RivalCars = None,
    car: options.Car = "arcade",
    settings: options.Settings = None,
    seed: options.Seed = 0,
    csv: options.Csv = None,
    record: options.Record = None,
    as_json: options.Json = False,
    spawn: options.SpawnName = None,
    at: options.At = None,
    rpy: options.Rpy = None,
    velocity: options.Velocity = None,
    spin: options.Spin = None,
) -> None:
    """Simulate without a window, as fast as it goes.

    With neither --inputs nor --driver, all controls are zero.
    """
    from carsim.world.gym_file import load_gym

    tune = options.chosen_tune(car, settings)
    start = options.parse_start(spawn, at, rpy, velocity, spin)
    others = options.chosen_rivals(rivals, rival_kind, rival_cars)
    ground = load_gym(gym)
    read = [*tune.files, *others.files, *ground.files]
    check_output("--csv", csv, [inputs, *read])
    check_output("--record", record, [csv, inputs, *read])
    if as_json and is_stdout(record):
        raise InputError("--record and --json cannot both go to stdout. Give --record a file.")
    if as_json and is_stdout(csv):
        raise InputError("--csv and --json cannot both go to stdout. Give --csv a file.")
    chosen_driver, ticks = _plan(inputs, driver, seconds)

    from carsim.play.drive import Drive
    from carsim.play.rivals import dealt
    from carsim.sim.simulation import Simulation

    cars = dealt(others.tunes, len(others.drivers))
    with Simulation(ground, tune, seed=seed, start=start, cars=cars) as sim:
        with counted_ticks(ticks) as count:
            with Drive(
                sim, driver=chosen_driver, rivals=others.drivers, csv=csv, record=record, warn=tell
            ) as drive:
                for _ in count:
                    drive.tick()
            if sim.tick < ticks:
                kept = f" {csv} is complete up to there." if csv else ""
                tell(f"Stopped at {sim.tick / TICK_HZ:.2f} s of {ticks / TICK_HZ:g} s.{kept}")
        print_result(drive, csv, as_json)
    if drive.recorder and drive.recorder.problem:
        raise InputError(f"--record: {record} lacks some or all of the run.")


def print_result(drive: "Drive", csv: Path | None, as_json: bool) -> None:
    recording = drive.recorder.path if drive.recorder else None
    if as_json:
        print_json(_result(drive.sim))
        return
    files = [
        f"{name}  {path}" for name, path in (("telemetry", csv), ("recording", recording)) if path
    ]
    typer.echo("\n".join([_summary(drive.sim), *files]), err=is_stdout(csv) or is_stdout(recording))


def _plan(
    inputs: Path | None, driver: str | None, seconds: float | None
) -> tuple[Driver | None, int]:
    """Who drives, and for how many ticks."""
    from carsim.drivers.built_in import make_driver
    from carsim.drivers.script import read_script

    if inputs is not None and driver is not None:
        raise InputError("--inputs and --driver both say who drives. Give only one of them.")
    if seconds is not None and not 0 <= seconds <= MAX_RUN_S:
        raise InputError(f"--seconds: must be a number from 0 to {MAX_RUN_S}, not {seconds:g}.")
    if inputs is not None:
        script = read_script(inputs, warn=tell)
        return script, script.last_tick if seconds is None else round(seconds * TICK_HZ)
    if seconds is None:
        raise InputError("--seconds is missing. Say how long to simulate, as in --seconds 10.")
    return None if driver is None else make_driver(driver), round(seconds * TICK_HZ)


def _result(sim: "Simulation") -> dict[str, object]:
    car = sim.cars[0]
    return {
        "gym": sim.gym.name,
        "car": sim.tune.name,
        "seed": sim.seed,
        "ticks": sim.tick,
        "time_s": sim.tick / TICK_HZ,
        "digest": sim.digest(),
        **{name: car[name].item() for name in ("distance_m", "score", "resets", "jumps")},
        **dict(zip(("x_m", "y_m", "z_m"), car["position"].tolist(), strict=True)),
        "speed_mps": car["speed_mps"].item(),
    }


def _summary(sim: "Simulation") -> str:
    car = sim.cars[0]
    x, y, z = car["position"]
    speed_kmh = car["speed_mps"] * KMH_PER_MPS
    lines = [
        f"{sim.tune.name} on {sim.gym.name}: {sim.tick / TICK_HZ:g} s in {sim.tick} ticks",
        f"distance   {car['distance_m']:.1f} m",
        *([f"score      {car['score']:.0f}"] if sim.road or sim.gym.checkpoints else []),
        f"jumps      {car['jumps']}",
        f"resets     {car['resets']}",
        f"ended at   {x:z.2f}, {y:z.2f}, {z:z.2f} m, doing {speed_kmh:.0f} km/h",
        f"digest     {sim.digest()}",
    ]
    return "\n".join(lines)
