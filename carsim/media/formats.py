"""The kinds of video, with their defaults and limits."""

import re
from dataclasses import dataclass
from pathlib import Path

from carsim.errors import InputError, unknown
from carsim.media.cameras import CAMERAS
from carsim.play.speed_units import KMH, SpeedUnit
from carsim.units import TICK_HZ

SMALLEST_SIDE = 64


@dataclass(frozen=True)
class Format:
    name: str
    size: tuple[int, int]
    fps: int
    rates: tuple[int, ...]
    """Allowed frame rates. A frame lasts whole ticks, and in a GIF whole hundredths of a second."""
    largest_side: int
    longest_s: int


MP4 = Format("an MP4", (1280, 720), 30, (10, 12, 15, 20, 24, 30, 40, 60, 120), 4096, 6 * 3600)
GIF = Format("a GIF", (480, 270), 20, (5, 10, 20), 1920, 120)
FORMATS = {".mp4": MP4, ".gif": GIF}


@dataclass(frozen=True)
class Video:
    """A video that can be written. `plan_video` makes one."""

    path: Path
    format: Format
    size: tuple[int, int]
    fps: int
    camera: str
    speed_unit: SpeedUnit = KMH

    @property
    def step(self) -> int:
        """Ticks for each picture."""
        return TICK_HZ // self.fps

    def check_length(self, ticks: int, remedy: str) -> None:
        if ticks > self.format.longest_s * TICK_HZ:
            raise InputError(
                f"{self.path}: {self.format.name} lasts at most {self.format.longest_s} s, and "
                f"this would be {ticks / TICK_HZ:.1f} s. {remedy}"
            )


def plan_video(
    path: Path, size: str | None = None, fps: int | None = None, camera: str | None = None
) -> Video:
    """Checks the options as they were typed. One that is None has the format's default."""
    kind = FORMATS.get(path.suffix.lower())
    if kind is None:
        raise InputError(f"{path}: not a video's name. End it with {' or '.join(FORMATS)}.")
    if fps is not None and fps not in kind.rates:
        rates = ", ".join(map(str, kind.rates))
        raise InputError(f"--fps: {kind.name} can't have {fps}. Choose from: {rates}.")
    mode = camera_named(camera)
    return Video(
        path, kind, kind.size if size is None else _size(size, kind), fps or kind.fps, mode
    )


def camera_named(camera: str | None) -> str:
    mode = CAMERAS[0] if camera is None else camera.strip().lower()
    if mode not in CAMERAS:
        raise unknown("camera", mode, CAMERAS, "--camera")
    return mode


def _size(text: str, kind: Format) -> tuple[int, int]:
    sides = re.fullmatch(r"\s*(\d{1,9})\s*[x×*,:]\s*(\d{1,9})\s*", text.lower())
    if sides is None:
        raise InputError(f'--size: needs a width and a height, as in 1280x720, not "{text:.60}".')
    width, height = int(sides[1]), int(sides[2])
    if min(width, height) < SMALLEST_SIDE or max(width, height) > kind.largest_side:
        raise InputError(
            f"--size: {kind.name} has sides from {SMALLEST_SIDE} to {kind.largest_side} pixels, "
            f"not {width}x{height}."
        )
    if kind is MP4 and (width % 2 or height % 2):
        even = f"{width + width % 2}x{height + height % 2}"
        raise InputError(f"--size: {kind.name} needs even sides. Try {even}.")
    return width, height
