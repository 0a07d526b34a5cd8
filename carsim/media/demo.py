"""What `carsim` does with no display: the autopilot's drive as telemetry, a picture and a video."""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from carsim.drivers.autopilot import Autopilot
from carsim.errors import DeviceError
from carsim.files.writing import check_replaceable, replacing
from carsim.media.clip import Clip
from carsim.play.drive import Drive
from carsim.play.playback import Playback
from carsim.sim.simulation import Simulation
from carsim.units import TICK_HZ

DEMO_TICKS = 15 * TICK_HZ
"""Long enough for the playground's three jumps."""
VIDEO_SIZE = "768x432"
VIDEO_FPS = 24
PICTURE_SIZE = (1280, 720)
ORBIT_DEG = (185.0, -6.0)
"""Puts the camera behind and beside the car, where a jump's height is visible."""


def write_demo(
    sim: Simulation, folder: Path, warn: Callable[[str], None], advance: Callable[[int], None]
) -> Iterator[Path]:
    """Yields each file when it is written. `advance` counts the video's DEMO_TICKS."""
    for name in ("demo.csv", "demo.png", "demo.mp4"):
        check_replaceable(folder / name)
    with TemporaryDirectory() as scratch:
        recording, telemetry = Path(scratch, "demo.mcap"), folder / "demo.csv"
        with Drive(sim, driver=Autopilot(), csv=telemetry, record=recording, warn=warn) as drive:
            for _ in range(DEMO_TICKS):
                drive.tick()
        yield telemetry
        with Playback(recording) as playback:
            try:
                yield _write_picture(playback, folder / "demo.png")
                yield _write_video(playback, sim, folder / "demo.mp4", warn, advance)
            except DeviceError as error:
                warn(f"The demo has telemetry but no picture or video: {error}")


def _write_picture(playback: Playback, path: Path) -> Path:
    """The middle of the longest flight."""
    from PIL import Image

    from carsim.media.cameras import following
    from carsim.media.clip_renderer import ClipRenderer
    from carsim.render.camera import Camera, CameraSettings

    jumps = [(event.size, event.tick) for event in playback.run.events if event.kind == "jump"]
    air_s, landing = max(jumps, default=(0.0, playback.ticks // 2))
    tick = max(landing - round(air_s * TICK_HZ / 2), 0)
    camera, settings = Camera("orbit"), CameraSettings(distance_m=8.0)
    camera.orbit(*ORBIT_DEG)
    clip = Clip(playback, tick, tick + 1)
    with ClipRenderer(PICTURE_SIZE) as renderer:
        (pixels,) = renderer.pictures(clip, 4, following(clip, camera, settings))
    with replacing(path) as draft:
        Image.fromarray(pixels).save(draft)
    return path


def _write_video(
    playback: Playback,
    sim: Simulation,
    path: Path,
    warn: Callable[[str], None],
    advance: Callable[[int], None],
) -> Path:
    from carsim.media.formats import plan_video
    from carsim.media.soundtrack import Soundtrack
    from carsim.media.video import write_video

    video, clip = plan_video(path, VIDEO_SIZE, VIDEO_FPS), Clip(playback, 0, playback.ticks)
    write_video(video, [clip], Soundtrack(None, warn, beside=sim.tune.files), advance)
    return path
