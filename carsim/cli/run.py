"""`carsim run`: the simulation without a window, as fast as possible."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from carsim.cli import options
from carsim.cli.outputs import check_output, is_stdout, print_json, tell
from carsim.cli.progress import counted_ticks
from carsim.drivers.driver import MAX_RUN_S, Driver
from carsim.errors import InputError
from carsim.units import KMH_PER_MPS, TICK_HZ, lap_text, ordinal

if TYPE_CHECKING:
    from carsim.play.drive import Drive
    from carsim.sim.simulation import Simulation
    from carsim.world.gym import Gym

CRAWL_MPS = 3.0

Seconds = Annotated[
    float | None,
    typer.Option(
        "--seconds",
        metavar="S",
        help=f"Simulated time, up to {MAX_RUN_S}. Without it, --inputs runs to its last row, "
        "and --driver to the end of --laps.",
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
    laps: options.Laps = None,
) -> None:
    """Simulate without a window, as fast as possible.

    Without --inputs or --driver, all controls are zero. With --laps it ends at the finish.
    """
    from carsim.api.rivals import check_laps, chosen_rivals
    from carsim.world.gym_file import load_gym

    tune = options.chosen_tune(car, settings)
    start = options.parse_start(spawn, at, rpy, velocity, spin)
    others = chosen_rivals(rivals, rival_kind, rival_cars, laps)
    ground = load_gym(gym)
    check_laps(laps, ground)
    read = [*tune.files, *others.files, *ground.files]
    check_output("--csv", csv, [inputs, *read])
    check_output("--record", record, [csv, inputs, *read])
    if as_json and is_stdout(record):
        raise InputError("--record and --json cannot both go to stdout. Give --record a file.")
    if as_json and is_stdout(csv):
        raise InputError("--csv and --json cannot both go to stdout. Give --csv a file.")
    if laps and driver is not None and seconds is None:
        seconds = _longest_race_s(ground, laps)
    chosen_driver, ticks = _plan(inputs, driver, seconds)

    from carsim.play.drive import Drive
    from carsim.play.rivals import dealt
    from carsim.sim.simulation import Simulation

    cars = dealt(others.tunes, len(others.drivers))
    with Simulation(ground, tune, seed=seed, start=start, cars=cars) as sim:
        with counted_ticks(ticks) as count:
            with Drive(
                sim, driver=chosen_driver, rivals=others.drivers, csv=csv, record=record, warn=tell,
                race_laps=laps,
            ) as drive:  # fmt: skip
                race = drive.lap_race if laps else None
                for _ in count:
                    drive.tick()
                    if race and race.finished_s is not None:
                        ticks = sim.tick
                        break
            if sim.tick < ticks:
                kept = f" {csv} is complete up to there." if csv else ""
                tell(f"Stopped at {sim.tick / TICK_HZ:.2f} s of {ticks / TICK_HZ:g} s.{kept}")
        print_result(drive, csv, as_json)
    if drive.recorder:
        drive.recorder.check_complete()


def print_result(drive: "Drive", csv: Path | None, as_json: bool) -> None:
    recording = drive.recorder.path if drive.recorder else None
    if as_json:
        print_json(_result(drive.sim) | _lap_result(drive))
        return
    files = [
        f"{name}  {path}" for name, path in (("telemetry", csv), ("recording", recording)) if path
    ]
    typer.echo("\n".join([_summary(drive), *files]), err=is_stdout(csv) or is_stdout(recording))


def _longest_race_s(gym: "Gym", laps: int) -> float:
    """The time limit for a race, in case the driver can't finish."""
    from carsim.sim.laps.course import lap_course

    course = lap_course(gym)
    return min((laps + 1) * (course.length_m if course else 0.0) / CRAWL_MPS + 60.0, MAX_RUN_S)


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


def _lap_result(drive: "Drive") -> dict[str, object]:
    timed, race = [lap for lap in drive.laps if not lap.void], drive.lap_race
    return {
        "laps_s": [lap.time_s for lap in timed],
        "best_lap_s": min((lap.time_s for lap in timed), default=None),
        "sectors_s": [list(lap.sectors_s) for lap in timed],
        "void_laps": len(drive.laps) - len(timed),
        "place": race and race.place,
        "race_s": race and race.finished_s,
    }


def _lap_lines(drive: "Drive") -> list[str]:
    best_s = min((lap.time_s for lap in drive.laps if not lap.void), default=None)
    lines = []
    for lap in drive.laps:
        sectors = " ".join(f"{time_s:7.3f}" for time_s in lap.sectors_s)
        words = f"void: {lap.void}" if lap.void else f"{lap_text(lap.time_s)}  {sectors}"
        lines.append(f"{f'lap {lap.number}':11}{words}{'  best' * (lap.time_s == best_s)}")
    if race := drive.lap_race:
        time = "not finished" if race.finished_s is None else f"in {lap_text(race.finished_s)}"
        lines.append(f"place      {ordinal(race.place)} of {len(race.standings)}, {time}")
    return lines


def _summary(drive: "Drive") -> str:
    sim = drive.sim
    car = sim.cars[0]
    x, y, z = car["position"]
    speed_kmh = car["speed_mps"] * KMH_PER_MPS
    lines = [
        f"{sim.tune.name} on {sim.gym.name}: {sim.tick / TICK_HZ:g} s in {sim.tick} ticks",
        f"distance   {car['distance_m']:.1f} m",
        *([f"score      {car['score']:.0f}"] if sim.road or sim.gym.checkpoints else []),
        *_lap_lines(drive),
        f"jumps      {car['jumps']}",
        f"resets     {car['resets']}",
        f"ended at   {x:z.2f}, {y:z.2f}, {z:z.2f} m, doing {speed_kmh:.0f} km/h",
        f"digest     {sim.digest()}",
    ]
    return "\n".join(lines)
