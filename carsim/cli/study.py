"""`carsim study`: a blind playtest of several tunes."""

import math
import re
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from carsim.cli import options
from carsim.cli.outputs import check_output, print_json, tell
from carsim.cli.progress import progress_bar
from carsim.errors import DeviceError, InputError, unknown

if TYPE_CHECKING:
    from carsim.lab.study.record import Study

MODELS = ("human", "autopilot")
MODEL_RUNS = 5
PASS_S, LAP_LIMIT_S = 60.0, 180.0

study = typer.Typer(
    help="Find which tune people drive best, in a blind playtest.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


class StudyCamera(StrEnum):
    chase = "chase"
    bonnet = "bonnet"


class StudyScore(StrEnum):
    checkpoints = "checkpoints"
    lap = "lap"


File = Annotated[Path, Argument(metavar="STUDY.json", readable=False, help="The study's file.")]
Files = Annotated[
    list[Path], Argument(metavar="STUDY.json...", readable=False, help="Copies of one study.")
]
Tunes = Annotated[
    list[str],
    Argument(
        metavar="CAR... | KEY=LO:HI:N...",
        help="Cars, or parameter ranges as for a sweep. A * in a key sets all that match.",
    ),
]
Model = Annotated[
    str | None, Option("--driver", metavar="NAME", help="A model driver: human or autopilot.")
]


@study.command()
def new(
    file: File,
    tunes: Tunes,
    gym: Annotated[str, Option("--gym", metavar="GYM", help="Where to drive.")] = "handling",
    car: options.Car = "arcade",
    settings: options.Settings = None,
    seed: options.Seed = 0,
    seconds: Annotated[float, Option(metavar="S", help="The length of a scored pass.")] = PASS_S,
    practice: Annotated[float, Option(metavar="S", help="Practice time; 0 is none.")] = 20.0,
    passes: Annotated[int, Option(metavar="N", help="Scored passes for each tune.")] = 3,
    camera: Annotated[
        StudyCamera, Option(case_sensitive=False, help="The camera for every player.")
    ] = StudyCamera.chase,
    score: Annotated[
        StudyScore,
        Option(case_sensitive=False, help="Checkpoints reached, or the time of one lap."),
    ] = StudyScore.checkpoints,
    rate: Annotated[
        list[str] | None,
        Option(metavar="QUESTION", help="Ask for a rating of 1 to 7 after a pass. Repeatable."),
    ] = None,
    ask: Annotated[
        list[str] | None,
        Option(metavar="QUESTION", help="Ask players to choose a car after a round. Repeatable."),
    ] = None,
    lap_limit: Annotated[
        float, Option(metavar="S", help="With --score lap, the time allowed for a pass.")
    ] = LAP_LIMIT_S,
) -> None:
    """Create a study file."""
    from pydantic import ValidationError

    from carsim.lab.study.candidates import parse_candidates
    from carsim.lab.study.gym_reference import gym_reference
    from carsim.lab.study.record import Design, Study
    from carsim.lab.study.study_file import create_study, fault_of
    from carsim.sim.laps.course import lap_course
    from carsim.world.gym_file import load_gym

    if file.suffix.lower() != ".json":
        raise InputError(f"{file}: the study's own file comes first. End its name with .json.")
    base, ground = options.chosen_tune(car, settings), load_gym(gym)
    if by_lap_time := score == StudyScore.lap:
        if lap_course(ground) is None:
            raise InputError(f'--score lap: "{gym}" has no laps. Choose a gym with a track.')
        if seconds != PASS_S:
            raise InputError("With --score lap a pass ends with its lap. Give --lap-limit instead.")
        seconds = lap_limit
    try:
        overrides = options.parse_overrides(settings)
        factors, candidates = parse_candidates(tunes, base, overrides, tell)
        design = Design(
            gym=gym_reference(ground, file),
            gym_digest=ground.digest,
            seed=seed,
            seconds=seconds,
            practice_s=practice,
            passes=passes,
            camera=camera.value,
            base=dict(base.values),
            factors=factors,
            candidates=candidates,
            by_lap_time=by_lap_time,
            ratings=[question.strip() for question in rate or ()],
            choices=[question.strip() for question in ask or ()],
        )
    except ValidationError as error:
        fault = re.sub(
            r"^ratings[.\d]*", "--rate", fault_of(error).replace("practice_s", "practice")
        )
        raise InputError(re.sub(r"^choices[.\d]*", "--ask", fault) + ".") from error
    create_study(file, Study(version=design.version, design=design, players=[]))
    minutes = math.ceil(design.turns * (seconds + practice) / 60)
    typer.echo(f"Wrote {file}: {len(candidates)} tunes, up to {minutes} min for each player.")


@study.command()
def play(
    file: File,
    player: Annotated[str | None, Option(metavar="NAME", help="Who drives.")] = None,
    driver: Model = None,
    runs: Annotated[
        int | None,
        Option(
            metavar="N",
            min=1,
            max=100,
            help=f"How many players the model drives as. [{MODEL_RUNS}]",
        ),
    ] = None,
) -> None:
    """Drive a study in a window, or let a model driver do it.

    Run the same command again to resume.
    """
    if (player is None) == (driver is None):
        raise InputError("Say who drives, with either --player NAME or --driver human.")
    if player is None:
        _play_unattended(file, _model_name(str(driver)), runs or MODEL_RUNS)
    elif runs is not None:
        raise InputError("--runs is for a model. Leave it out, or give --driver.")
    else:
        _play_in_window(file, player)


@study.command()
def status(files: Files) -> None:
    """Show each player's progress, without any results."""
    whole = _merged(files)
    design = whole.design
    typer.echo(f"{len(design.candidates)} tunes on {design.gym}. Players: {len(whole.players)}.")
    for player in whole.players:
        typer.echo(f"{len(player.passes):>5} of {design.turns} passes  {player.name}")


@study.command()
def merge(
    files: Files,
    output: Annotated[
        Path, Option("-o", "--output", metavar="F.json", help="A new file, or a copy to add to.")
    ],
) -> None:
    """Merge the results from several copies of a study."""
    from carsim.lab.study.gym_reference import moved
    from carsim.lab.study.merging import merged
    from carsim.lab.study.study_file import create_study, update_study

    whole = _merged(files)
    if output.exists():
        whole = update_study(output, lambda own: merged(own, whole, files[0]))
    else:
        create_study(output, moved(whole, files[0], output))
    typer.echo(f"Wrote {output}. Players: {len(whole.players)}.")


@study.command()
def report(
    files: Files,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="F.html", help="Write a page with charts.")
    ] = None,
    csv: Annotated[Path | None, Option(metavar="F.csv", help="Write a row for each pass.")] = None,
    contours: Annotated[
        Path | None, Option("--map", metavar="F.png", help="Draw a two-parameter grid.")
    ] = None,
    driver: Model = None,
    as_json: options.Json = False,
) -> None:
    """Show each tune's score and the players' answers, with confidence intervals."""
    from carsim.files.writing import replacing, write_text
    from carsim.lab.study import charts, outputs
    from carsim.lab.study.findings import find

    for option, path, suffixes in (
        ("-o", output, (".html", ".htm")),
        ("--csv", csv, (".csv",)),
        ("--map", contours, (".png",)),
    ):
        # This also keeps a typing mistake from replacing a player's copy of the study.
        if path and path.suffix.lower() not in suffixes:
            raise InputError(f"{option}: end the name {path} with {suffixes[0]}.")
        check_output(option, path, files)
    findings = find(_merged(files), driver and _model_name(driver))
    if contours and not charts.has_map(findings):
        raise InputError("--map: a map needs a grid over exactly two numeric parameters.")
    if output:
        write_text(output, outputs.page(findings, files[0].stem))
    if csv:
        write_text(csv, outputs.pass_table(findings))
    if contours:
        with replacing(contours) as draft:
            draft.write_bytes(outputs.map_picture(findings))
    if as_json:
        print_json(outputs.document(findings))
    else:
        written = [f"Wrote {path}" for path in (output, csv, contours) if path]
        typer.echo("\n".join([outputs.summary(findings), *written]))


def _model_name(spelled: str) -> str:
    if spelled.lower() not in MODELS:
        raise unknown("driver", spelled, MODELS, "--driver")
    return spelled.lower()


def _merged(files: list[Path]) -> "Study":
    from carsim.lab.study.merging import merged
    from carsim.lab.study.study_file import read_study

    whole = read_study(files[0])
    for file in files[1:]:
        whole = merged(whole, read_study(file), file)
    return whole


def _play_unattended(file: Path, driver: str, runs: int) -> None:
    from carsim.lab.study.attempt import drive_unattended
    from carsim.lab.study.gym_reference import gym_of
    from carsim.lab.study.participant_session import ParticipantSession
    from carsim.lab.study.participants import model

    whole = _merged([file])
    gym, total = gym_of(whole.design, file), runs * whole.design.turns
    sessions = [
        ParticipantSession(file, whole, model(whole, driver, run), gym) for run in range(runs)
    ]
    with progress_bar(
        "Driving", total, sum(session.turn for session in sessions), counted=True
    ) as advance:
        for session in sessions:
            drive_unattended(session, advance)
    typer.echo(f'The model "{driver}" has driven {total} passes. See `carsim study report`.')


def _play_in_window(file: Path, name: str) -> None:
    from carsim.app.window.hardware import display_problem
    from carsim.files.writing import check_writable
    from carsim.lab.study.gym_reference import gym_of
    from carsim.lab.study.participant_session import ParticipantSession
    from carsim.lab.study.participants import find_person, new_person

    whole = _merged([file])
    player = find_person(whole, name) or new_person(whole, name)
    session = ParticipantSession(file, whole, player, gym_of(whole.design, file))
    if not session.is_done:
        check_writable(file)
        if problem := display_problem():
            raise DeviceError(f"{problem} --driver human needs no window either.")

        from carsim.app.study.screen import StudyScreen
        from carsim.app.window.shell import run_window

        run_window(lambda ctx: StudyScreen(ctx, session, tell))
    rest = "" if session.is_done else " Run the same command again to resume."
    typer.echo(f"{player.name} has driven {session.turn} of {whole.design.turns} passes.{rest}")
