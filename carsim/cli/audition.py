"""`carsim audition`: a window for trying sound packs, or their sound as files."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from carsim.cli.drive import Frames, Screenshot
from carsim.cli.outputs import check_output, tell
from carsim.errors import DeviceError, InputError
from carsim.parameters import number_of
from carsim.units import TICK_HZ, TICK_S

if TYPE_CHECKING:
    from carsim.app.audition.cue_sliders import CueSliders
    from carsim.app.audition.looped_drive import LoopedDrive
    from carsim.audio.cue import Cue
    from carsim.audio.mix_levels import MixLevels
    from carsim.audio.packs.pack import Pack
    from carsim.audio.packs.pack_file import PackFile

DEFAULT_S = 8.0
MAX_S = 600.0
SUFFIXES = {"--wav": (".wav",), "--spectrogram": (".png", ".jpg"), "--screenshot": (".png", ".jpg")}

Text = str | None
File = Path | None


def audition(
    pack: Annotated[
        str,
        Argument(
            metavar="PACK",
            help="A name such as v12, a pack's folder, a sound file or a folder of them.",
        ),
    ] = "v8",
    rpm: Annotated[Text, Option(metavar="N|A:B", help="Hold this RPM, or sweep it.")] = None,
    load: Annotated[Text, Option(metavar="0..1", help="The throttle; 1 by default.")] = None,
    speed: Annotated[Text, Option(metavar="N|A:B", help="The car's speed in m/s.")] = None,
    slip: Annotated[Text, Option(metavar="N|A:B", help="The tires' sliding speed in m/s.")] = None,
    surface: Annotated[
        Text, Option(metavar="NAME", help="asphalt, dirt, ice, grass and so on.")
    ] = None,
    lap: Annotated[bool, Option("--lap", help="Play a simulated lap instead.")] = False,
    run: Annotated[
        Text, Option("--run", metavar="RUN", help="Play a recorded run instead: a file or last.")
    ] = None,
    solo: Annotated[
        list[str] | None,
        Option(metavar="LAYER", help="Only engine, tire, rolling, ice, wind, impact or a layer."),
    ] = None,
    seconds: Annotated[
        float | None, Option(metavar="S", help="How long the render or a sweep lasts.")
    ] = None,
    wav: Annotated[File, Option(metavar="F.wav", readable=False, help="Render to a file.")] = None,
    spectrogram: Annotated[
        File, Option(metavar="F.png", readable=False, help="Render to a picture.")
    ] = None,
    export: Annotated[
        File, Option(metavar="DIR", readable=False, help="Write every voice as WAV files.")
    ] = None,
    vs: Annotated[Text, Option(metavar="PACK", help="A second pack to compare with.")] = None,
    frames: Frames = None,
    screenshot: Screenshot = None,
) -> None:
    """Hear and inspect a sound pack, in a window or as files."""
    from carsim.audio.packs.pack import load_pack
    from carsim.audio.packs.pack_file import read_pack

    file = read_pack(pack)
    mix_levels = file.mix_levels()
    soloed = [mix_levels.solo(name, "--solo") for name in solo or ()]
    typed = {"rpm": rpm, "load": load, "speed": speed, "slip": slip, "surface": surface}
    given = {key: text for key, text in typed.items() if text is not None}
    drives = [option for option, chosen in (("lap", lap), ("run", run is not None)) if chosen]
    if drives and len(sources := [*drives, *sorted(given)]) > 1:
        raise InputError(
            f"--{sources[0]} and --{sources[1]} both say what to play. Give only one of them."
        )
    if seconds is not None and not TICK_S <= seconds <= MAX_S:
        raise InputError(f"--seconds: must be from 0.01 to {MAX_S:g}, not {seconds:g}.")
    offline = bool(wav or spectrogram or export)
    if offline and (vs or frames or screenshot):
        raise InputError("--vs, --frames and --screenshot are for the window. Leave them out.")
    _check_outputs({"--wav": wav, "--spectrogram": spectrogram, "--screenshot": screenshot}, file)
    cue_sliders = _cue_sliders(_showing(soloed, file, offline) | given, seconds or DEFAULT_S)
    track = _track(lap, run)

    if not offline:
        other = read_pack(vs or ("v8" if file.name != "v8" else "inline4"))
        _open_window((file, other), mix_levels, cue_sliders, track, frames, screenshot)
        return
    loaded = load_pack(file)
    for warning in loaded.warnings:
        tell(warning)
    if export:
        from carsim.audio.packs.exporting import export_pack

        print(*export_pack(loaded, export, mix_levels), sep="\n")
    if wav or spectrogram:
        _render(_cues(cue_sliders, track, seconds), loaded, mix_levels, wav, spectrogram)


def _check_outputs(paths: dict[str, File], pack: "PackFile") -> None:
    for option, path in paths.items():
        if path and path.suffix.lower() not in SUFFIXES[option]:
            raise InputError(f'{option}: "{path}" must end in {" or ".join(SUFFIXES[option])}.')
        check_output(option, path, pack.files)


def _showing(soloed: list[str], pack: "PackFile", offline: bool) -> dict[str, str]:
    """Defaults at which the soloed sounds can be heard, for the options that aren't given."""
    from carsim.app.audition.cue_sliders import IDLE_RPM, REDLINE_RPM
    from carsim.audio.packs.finding import is_recording

    settings = {"rpm": f"{IDLE_RPM}:{REDLINE_RPM}"} if offline else {}
    if is_recording(pack.path):
        settings |= _as_recorded(pack, offline)
    for layer in pack.layers:
        if layer.name in soloed:
            rpm = f"{layer.rpm}:{layer.to_rpm}" if layer.to_rpm else str(layer.rpm)
            settings |= {
                "rpm": rpm,
                "load": str(1.0 if layer.load_share is None else layer.load_share),
            }
    for bus, needs in (
        ("rolling", {"speed": "30"}),
        ("wind", {"speed": "30"}),
        ("ice", {"speed": "30", "surface": "ice"}),
        ("tire", {"slip": "8"}),
    ):
        settings |= needs if bus in soloed else {}
    return settings


def _as_recorded(pack: "PackFile", offline: bool) -> dict[str, str]:
    """Settings at which a user's plain sound files are heard unchanged."""
    recorded = [layer for layer in pack.layers if isinstance(layer.source, Path)]
    if recorded:
        return {} if offline else {"rpm": str(recorded[0].rpm)}
    sample = pack.samples[0]
    surface = "ice" if sample.voice in ("ice", "crack") else sample.surface or "asphalt"
    return {"speed": "30", "surface": surface} | ({"slip": "8"} if sample.voice == "squeal" else {})


def _cue_sliders(settings: dict[str, str], sweep_s: float) -> "CueSliders":
    from carsim.app.audition.cue_sliders import CUE_SLIDERS, CueSliders

    values, sweeps = {}, {}
    for key, text in settings.items():
        declared = CUE_SLIDERS[key]
        ends = [declared.parse(end) for end in text.split(":", int(declared.is_number))]
        if ends[0] is None or ends[-1] is None:
            span = ", or two of them as A:B" if declared.is_number else ""
            raise InputError(f'--{key}: must be {declared.rule}{span}, not "{text:.60}".')
        values[key] = ends[0]
        if len(ends) > 1:
            sweeps[key] = (number_of(ends[0]), number_of(ends[-1]))
    return CueSliders(values, sweeps, sweep_s)


def _track(lap: bool, run: str | None) -> "LoopedDrive | None":
    from carsim.app.audition.looped_drive import built_in_lap, recorded_track

    if run is None:
        return built_in_lap() if lap else None
    from carsim.recording.library import Library

    return recorded_track(Library().find(run), tell)


def _cues(
    cue_sliders: "CueSliders", track: "LoopedDrive | None", seconds: float | None
) -> list["Cue"]:
    seconds = seconds or (track.seconds if track else DEFAULT_S)
    return [
        (track or cue_sliders).advance(TICK_S) for _ in range(math.ceil(seconds * TICK_HZ - 1e-6))
    ]


def _render(
    cues: list["Cue"], pack: "Pack", mix_levels: "MixLevels", wav: File, spectrogram: File
) -> None:
    """It mixes again for each output, since ten minutes of sound would fill half a gigabyte."""
    import numpy as np

    from carsim.audio.offline import blocks, faded_out, write_wav
    from carsim.audio.samples import SILENT
    from carsim.audio.spectrogram import save_spectrogram

    if all(np.abs(block).max() < SILENT for block in blocks(cues, pack, mix_levels)):
        tell("This is silent: what is soloed doesn't sound at these settings. Impacts need --lap.")
    if spectrogram:
        title = ", ".join([pack.file.name, *sorted(mix_levels.soloed)])
        save_spectrogram(spectrogram, faded_out(blocks(cues, pack, mix_levels)), title)
        print(spectrogram)
    if wav:
        write_wav(wav, faded_out(blocks(cues, pack, mix_levels)))
        print(wav)


def _open_window(
    packs: tuple["PackFile", "PackFile"],
    mix_levels: "MixLevels",
    cue_sliders: "CueSliders",
    track: "LoopedDrive | None",
    frames: int | None,
    screenshot: File,
) -> None:
    from carsim.app.window.hardware import display_problem
    from carsim.audio.packs.pack import check_loops

    for pack in packs:
        check_loops(pack)
    if problem := display_problem():
        raise DeviceError(f"{problem}\n`carsim audition --wav F.wav` renders without a window.")

    from carsim.app.audition.screen import audition_in_window

    audition_in_window(packs, mix_levels, cue_sliders, track, frames=frames, screenshot=screenshot)
