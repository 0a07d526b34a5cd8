"""What `carsim` does with no display: a short scripted drive, as telemetry and a picture."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from carsim.drivers.demo import Demo
from carsim.errors import DeviceError
from carsim.play.drive import Drive
from carsim.sim.simulation import Simulation
from carsim.units import TICK_HZ

MAX_DEMO_S = 30
FRAME_HZ = 30
PICTURE_SIZE = (1280, 720)
ORBIT_DEG = (185.0, -6.0)
"""To behind and beside the car, from where a jump's height shows."""

Frames = Sequence[NDArray[np.void]]


def write_demo(sim: Simulation, folder: Path, warn: Callable[[str], None]) -> list[Path]:
    """Drives the demo and returns the files written. `warn` is told if there is no picture."""
    telemetry, picture = folder / "demo.csv", folder / "demo.png"
    frames = _drive(sim, telemetry)
    try:
        _photograph(sim, frames[: _best_frame(frames) + 1], picture)
    except DeviceError as error:
        warn(f"The demo has telemetry but no picture: {error}")
        return [telemetry]
    return [telemetry, picture]


def _drive(sim: Simulation, telemetry: Path) -> Frames:
    driver = Demo()
    frames = [sim.cars.copy()]
    with Drive(sim, driver=driver, csv=telemetry) as drive:
        while not driver.is_done and sim.tick < MAX_DEMO_S * TICK_HZ:
            for _ in range(TICK_HZ // FRAME_HZ):
                drive.tick()
            frames.append(sim.cars.copy())
    return frames


def _best_frame(frames: Frames) -> int:
    """The middle of the longest flight."""
    air_s = [float(cars[0]["air_s"]) for cars in frames]
    landing = int(np.argmax(air_s))
    return max(0, landing - round(air_s[landing] * FRAME_HZ / 2))


def _photograph(sim: Simulation, frames: Frames, path: Path) -> None:
    """Draws the last frame. Skid marks and dust need the earlier ones."""
    from carsim.render.camera import Camera, CameraSettings
    from carsim.render.offscreen import Offscreen
    from carsim.render.picture import save_picture
    from carsim.render.scene import Scene

    with Offscreen(*PICTURE_SIZE) as offscreen:
        scene, camera = Scene(offscreen.ctx), Camera("orbit")
        camera.orbit(*ORBIT_DEG)
        try:
            scene.load(sim.gym)
            for cars in frames:
                scene.track(cars)
            view = camera.follow(frames[-1][0], 0.0, CameraSettings(distance_m=8.0), sim.ray)
            scene.draw(offscreen.framebuffer, view, frames[-1], sim.tune)
            save_picture(offscreen.framebuffer, path)
        finally:
            scene.release()
