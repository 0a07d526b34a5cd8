"""`carsim replay`: shows, verifies or exports a recorded run, or drives it with another tune."""

import math
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from carsim.api.run_facts import run_document
from carsim.cli import export, options
from carsim.cli.drive import Frames, Mute, Screenshot, Sound
from carsim.cli.outputs import check_output, is_stdout, print_json, tell
from carsim.cli.progress import counted_ticks, progress_bar
from carsim.cli.run import print_result
from carsim.cli.runs import RunName
from carsim.cli.summaries import run_text, warn
from carsim.errors import DeviceError, InputError
from carsim.units import TICK_HZ

if TYPE_CHECKING:
    from carsim.car.tune import Tune
    from carsim.play.playback import Playback
    from carsim.play.segment import Retune
    from carsim.recording.run import Run
    from carsim.recording.verify import Verdict

Verify = Annotated[
    bool, Option("--verify", help="Simulate it again. Exit status 1 if any tick differs.")
]
OtherCar = Annotated[
    str | None, Option("--car", metavar="CAR", help="Drive the same inputs with this car.")
]
Follow = Annotated[
    bool, Option("--follow", help="Let the autopilot follow the recorded line, not the inputs.")
]
From = Annotated[
    float | None, Option("--from", metavar="S", help="Begin here; -10 is 10 s from the end.")
]
To = Annotated[float | None, Option("--to", metavar="S", help="End here.")]


def replay(
    run: RunName,
    check: Verify = False,
    car: OtherCar = None,
    settings: options.Settings = None,
    follow: Follow = False,
    from_s: From = None,
    to_s: To = None,
    csv: options.Csv = None,
    wav: export.Wav = None,
    video: export.VideoFile = None,
    sound: Sound = None,
    size: export.Size = None,
    fps: export.Fps = None,
    camera: export.CameraName = None,
    record: options.Record = None,
    as_json: options.Json = False,
    mute: Mute = False,
    frames: Frames = None,
    screenshot: Screenshot = None,
    gltf: export.Gltf = None,
) -> None:
    """Watch, verify or export a recorded run, or drive it again with another tune."""
    from carsim.recording.library import Library

    other = None if car is None else options.chosen_tune(car, None)
    retune = _retune(other, settings) if car or settings or follow else None
    if check and (retune or from_s is not None or to_s is not None):
        raise InputError(
            "--verify checks the whole run as it was. Leave out --set, --car, --follow, --from "
            "and --to."
        )
    if record and not retune:
        raise InputError("--record is for a run driven again. Add --set, --car or --follow.")
    path = Library().find(run)
    in_use = [path, *(other.files if other else ())]
    check_output("--csv", csv, in_use)
    check_output("--record", record, [csv, *in_use])
    looks, car_files = (size, fps, camera), other.files if other else ()
    media = export.chosen_media(wav, video, sound, looks, car_files, [csv, record, *in_use], gltf)
    in_window = not (check or csv or media or record or as_json)
    if (mute or frames or screenshot) and not in_window:
        raise InputError(
            "--mute, --frames and --screenshot are for the viewer, which opens only without "
            "--verify, --csv, --wav, --video, --gltf, --record and --json."
        )
    check_output("--screenshot", screenshot, in_use)
    if (video or gltf) and other and other.model and other.model.warning:
        tell(f"warning: {other.model.warning}")
    aside = is_stdout(csv) or is_stdout(record)
    if as_json and aside:
        raise InputError("Only --json can go to stdout. Give --csv and --record a file.")

    from carsim.media.telemetry import write_telemetry
    from carsim.play.playback import Playback

    with Playback(path) as playback:
        for problem in playback.run.problems:
            tell(f"{path}: warning: {problem}")
        ticks = _time_range(playback.ticks, from_s, to_s)
        if in_window:
            _watch(playback, retune, ticks, follow, sound, mute, frames, screenshot)
            return
        if retune:
            _drive_again(playback, retune, ticks, follow, csv, record, as_json, media)
            return
        if media:
            media.write(playback, ticks)
        if csv:
            with progress_bar("Writing", ticks[1] - ticks[0]) as advance:
                write_telemetry(playback, csv, ticks, tell, advance)
        verdict = _verify(playback.run) if check else None
        if as_json:
            print_json(run_document(playback.run, ticks, verdict))
        else:
            typer.echo(run_text(playback.run, ticks, verdict, csv), err=aside)
            if media:
                typer.echo(media, err=aside)
    if verdict and verdict.differs_at is not None:
        raise typer.Exit(1)


def _time_range(ticks: int, from_s: float | None, to_s: float | None) -> tuple[int, int]:
    """The first and last tick that --from and --to mean, in a run of this length."""
    ends = []
    for option, seconds, default in (("--from", from_s, 0), ("--to", to_s, ticks)):
        if seconds is not None and not math.isfinite(seconds * TICK_HZ):
            raise InputError(f"{option}: must be a number of seconds, not {seconds:g}.")
        tick = default if seconds is None else round(seconds * TICK_HZ)
        ends.append(max(tick + ticks, 0) if tick < 0 else tick)
    first, last = ends
    if first > ticks:
        raise InputError(f"--from: the run lasts only {ticks / TICK_HZ:.2f} s. Begin earlier.")
    if first > last:
        raise InputError("--to is before --from. Swap them.")
    return first, min(last, ticks)


def _retune(other: "Tune | None", settings: list[str] | None) -> "Retune":
    overrides = options.parse_overrides(settings)
    return lambda recorded: (other or recorded).changed(overrides)


def _watch(
    playback: "Playback",
    retune: "Retune | None",
    ticks: tuple[int, int],
    follow: bool,
    sound: str | None,
    mute: bool,
    frames: int | None,
    screenshot: Path | None,
) -> None:
    from carsim.app.window.hardware import display_problem
    from carsim.audio.packs.pack_file import read_pack
    from carsim.render.picture import picture_format

    pack = None if sound is None else read_pack(sound)
    if retune:
        retune(playback.run.tune_at(ticks[0]))  # a mistake in --set raises
    if screenshot:
        picture_format(screenshot)
    if problem := display_problem():
        raise DeviceError(f"{problem}\n--json, --verify, --csv, --wav and --video need no window.")

    from carsim.app.replay.window import replay_in_window

    replay_in_window(
        playback, ticks, retune=retune, follow=follow, pack=pack, muted=mute, frames=frames,
        screenshot=screenshot,
    )  # fmt: skip


def _drive_again(
    playback: "Playback",
    retune: "Retune",
    ticks: tuple[int, int],
    follow: bool,
    csv: Path | None,
    record: Path | None,
    as_json: bool,
    media: export.Media | None,
) -> None:
    from carsim.play.redrive import redrive

    with media.written_after(playback, ticks, record) if media else nullcontext(record) as path:
        with (
            redrive(
                playback, retune, *ticks, follow=follow, csv=csv, record=path, warn=tell
            ) as again,
            counted_ticks(again.ticks) as count,
        ):
            for _ in zip(count, again.steps, strict=False):
                pass
        if (recorder := again.drive.recorder) and recorder.problem and not record:
            raise InputError(f"{path} lacks some or all of the run. Set TMPDIR to another folder.")
        if recorder:
            recorder.check_complete()
    if not record:
        again.drive.recorder = None  # a video's scratch recording is gone, so don't name it
    print_result(again.drive, csv, as_json)
    if media and not as_json:
        typer.echo(media, err=is_stdout(csv))


def _verify(run: "Run") -> "Verdict":
    from carsim.recording.verify import verify

    with progress_bar("Verifying", run.ticks) as advance:
        verdict = verify(run, advance)
    if (tick := verdict.differs_at) is not None:
        place = f"tick {tick} ({tick / TICK_HZ:.3f} s)"
        warn(f"{run.path}: it first differs at {place}. Likely cause: {verdict.cause}")
    return verdict
