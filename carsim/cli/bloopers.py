"""`carsim bloopers`: the crashes in recorded runs, cut into one video."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from carsim.cli import export
from carsim.cli.drive import Sound
from carsim.cli.outputs import check_output, tell
from carsim.cli.progress import progress_bar
from carsim.cli.summaries import printable, warn
from carsim.errors import InputError
from carsim.units import TICK_HZ

if TYPE_CHECKING:
    from carsim.media.crashes import Crash

DEFAULT_MOST = 12
MAX_MOST = 1000

Runs = Annotated[
    list[str] | None,
    Argument(metavar="[RUN]...", help="The recordings to look in; by default, the whole library."),
]
Output = Annotated[
    Path, Option("-o", "--output", metavar="F.mp4", readable=False, help="An MP4 or a GIF.")
]
Most = Annotated[
    int, Option("--most", metavar="N", min=1, max=MAX_MOST, help="Take the latest N crashes.")
]


def bloopers(
    runs: Runs = None,
    output: Output = Path("bloopers.mp4"),
    most: Most = DEFAULT_MOST,
    sound: Sound = None,
    size: export.Size = None,
    fps: export.Fps = None,
    camera: export.CameraName = None,
) -> None:
    """Cut the crashes in recorded runs into one video."""
    from carsim.audio.packs.pack_file import read_pack
    from carsim.recording.library import Library

    video, library = export.chosen_video(output, size, fps, camera), Library()
    pack = None if sound is None else read_pack(sound)
    named = list(dict.fromkeys(map(library.find, runs or ())))
    paths = named or [entry.path for entry in library.entries()]
    check_output("-o", output, paths)
    if not paths:
        raise InputError(f"No runs in {library.folder} yet. `carsim drive` records every attempt.")
    crashes = _latest_crashes(paths, most, forgiving=not named)
    if not crashes:
        raise InputError(
            f"No crash, hard hit or roof landing in {len(paths)} run{'s' * (len(paths) > 1)}, so "
            f"{output} was not written. `carsim drive road` is a good place to crash."
        )
    length = sum(crash.length for crash in crashes)
    video.check_length(length, "Take fewer crashes with --most.")

    from carsim.media.crashes import crash_clips
    from carsim.media.soundtrack import Soundtrack
    from carsim.media.video import write_video

    with closing(crash_clips(crashes)) as clips, progress_bar("Drawing", length) as advance:
        write_video(video, clips, Soundtrack(pack, warn), advance)
    for number, crash in enumerate(crashes, 1):
        place = f"{crash.path.stem} at {crash.tick / TICK_HZ:.1f} s"
        typer.echo(printable(f"#{number:<3}{place}: {crash.what}"))
    typer.echo(output)


def _latest_crashes(paths: list[Path], most: int, forgiving: bool) -> list["Crash"]:
    """Oldest first. It reads no more runs than it needs."""
    from carsim.media.crashes import find_crashes

    crashes: list[Crash] = []
    with progress_bar("Looking", len(paths)) as advance:
        for path in reversed(paths):
            try:
                crashes[:0] = find_crashes(path)
            except InputError as error:
                if not forgiving:
                    raise
                warn(f"warning: {error}")
            if len(crashes) > most:
                tell(f"These are the latest {most} crashes. --most takes more.")
                break
            advance(1)
    return crashes[-most:]
