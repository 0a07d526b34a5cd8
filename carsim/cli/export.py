"""The options of the commands that write sound, video and animated scenes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from carsim.cli.outputs import check_output
from carsim.cli.progress import progress_bar
from carsim.cli.summaries import warn
from carsim.errors import InputError
from carsim.units import TICK_HZ

if TYPE_CHECKING:
    from carsim.audio.packs.pack_file import PackFile
    from carsim.audio.samples import Signal
    from carsim.media.clip import Clip
    from carsim.media.formats import Video
    from carsim.media.gltf.animation import Animation
    from carsim.play.playback import Playback

Wav = Annotated[
    Path | None, Option("--wav", metavar="F.wav", readable=False, help="Write the sound.")
]
VideoFile = Annotated[
    Path | None,
    Option("--video", metavar="F.mp4", readable=False, help="Write an MP4 with sound, or a GIF."),
]
Gltf = Annotated[
    Path | None,
    Option("--gltf", metavar="F.glb", readable=False, help="Write an animated 3D scene."),
]
Size = Annotated[
    str | None, Option("--size", metavar="WxH", help="1280x720 by default, or 480x270 for a GIF.")
]
Fps = Annotated[
    int | None, Option("--fps", metavar="N", help="Frame rate. Defaults: MP4 30, GIF 20, glTF 60.")
]
CameraName = Annotated[
    str | None, Option("--camera", metavar="NAME", help="chase, bonnet, orbit or trackside.")
]

SHORTEN = "Choose a part with --from and --to."


@dataclass(frozen=True)
class Media:
    """The sound, the video and the scene that were asked for."""

    wav: Path | None
    video: "Video | None"
    pack: "PackFile | None"
    car_files: tuple[Path, ...]
    """The files of --car, which may name a sound pack beside them."""
    animation: "Animation | None" = None

    def __str__(self) -> str:
        """Lines to go under a run's summary."""
        paths = {"sound": self.wav, "video": self.video.path if self.video else None}
        paths["scene"] = self.animation.path if self.animation else None
        return "\n".join(f"{kind:<11}{path}" for kind, path in paths.items() if path)

    def _check_length(self, ticks: int) -> None:
        from carsim.audio.offline import MAX_WAV_S

        if ticks <= 0:
            raise InputError("That part of the run is empty. Move --from and --to apart.")
        if self.wav and ticks > MAX_WAV_S * TICK_HZ:
            raise InputError(f"{self.wav}: a WAV file lasts at most {MAX_WAV_S} s. {SHORTEN}")
        if self.video:
            self.video.check_length(ticks, SHORTEN)
        if self.animation:
            self.animation.check_length(ticks)

    def write(self, playback: "Playback", ticks: tuple[int, int]) -> None:
        from carsim.media.clip import Clip

        self._write(Clip(playback, *ticks))

    @contextmanager
    def written_after(
        self, original: "Playback", ticks: tuple[int, int], record: Path | None
    ) -> Iterator[Path]:
        """Yields where to record a run that is driven again, and then writes that run."""
        from tempfile import TemporaryDirectory

        from carsim.media.clip import with_original
        from carsim.play.playback import Playback

        self._check_length(ticks[1] - ticks[0])
        if record and record.exists() and not record.is_file():
            raise InputError("--record: with --wav, --video or --gltf it must be a regular file.")
        with TemporaryDirectory(prefix="carsim-") as scratch:
            record = record or Path(scratch, "again.mcap")
            yield record
            with Playback(record) as again:
                self._write(with_original(again, original, ticks))

    def _write(self, clip: "Clip") -> None:
        from carsim.audio.offline import write_wav
        from carsim.media.soundtrack import Soundtrack

        self._check_length(clip.length)
        if self.animation:
            from carsim.media.gltf.animation import write_animation

            with progress_bar("Animating", clip.length) as advance:
                write_animation(self.animation, clip, advance)
        soundtrack = Soundtrack(self.pack, warn, self.car_files)
        if self.wav:
            with progress_bar("Mixing", clip.length) as advance:
                write_wav(self.wav, _counted(soundtrack.blocks(clip, clip.length), advance))
        if self.video:
            from carsim.media.video import write_video

            with progress_bar("Drawing", clip.length) as advance:
                write_video(self.video, [clip], soundtrack, advance)


def chosen_media(
    wav: Path | None,
    video: Path | None,
    sound: str | None,
    looks: tuple[str | None, int | None, str | None],
    car_files: tuple[Path, ...],
    in_use: Sequence[Path | None],
    gltf: Path | None = None,
) -> Media | None:
    """Checks the options before any work is done. `looks` is --size, --fps and --camera."""
    if video is None and looks != (None, None, None) and gltf is None:
        raise InputError("--size, --fps and --camera are for a video. Add --video F.mp4.")
    if video is None and looks[0] is not None:
        raise InputError("--size is for a video. Leave it out, or add --video F.mp4.")
    if wav is None and video is None and gltf is None:
        return None
    from carsim.audio.packs.pack_file import read_pack

    if wav and wav.suffix.lower() != ".wav":
        raise InputError(f'--wav: "{wav}" must end in .wav.')
    planned = None if video is None else chosen_video(video, *looks)
    pack = None if sound is None else read_pack(sound)
    in_use = [*in_use, *(pack.files if pack else ())]
    check_output("--wav", wav, in_use)
    check_output("--video", video, [wav, *in_use])
    check_output("--gltf", gltf, [wav, video, *in_use])
    if gltf is None:
        return Media(wav, planned, pack, car_files)
    from carsim.media.gltf.animation import plan_animation

    return Media(wav, planned, pack, car_files, plan_animation(gltf, *looks[1:]))


def chosen_video(path: Path, size: str | None, fps: int | None, camera: str | None) -> "Video":
    """It shows speed in the unit that the player has chosen for the window."""
    from carsim.app.window.settings import SettingsFile
    from carsim.media.formats import plan_video

    video = plan_video(path, size, fps, camera)
    return replace(video, speed_unit=SettingsFile().current.display.speed)


def _counted(blocks: Iterator["Signal"], advance: Callable[[int], None]) -> Iterator["Signal"]:
    for block in blocks:
        yield block
        advance(1)
