"""Draws the README's pictures into docs/pictures: `.venv/bin/python tools/pictures.py [NAME ...]`.

They are drawn at high quality without a window. Each of SHOTS is a moment of a real drive.
"""

import io
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from carsim import Controls, Simulation
from carsim.car.tune import load_preset, presets
from carsim.drivers.built_in import make_driver
from carsim.files.writing import replacing
from carsim.render.car_fit import fit_of
from carsim.render.offscreen import Offscreen
from carsim.render.picture import Pixels
from carsim.render.quality import HIGH
from carsim.render.scene import Scene
from carsim.render.space import UP, cross, unit
from carsim.render.view import View
from carsim.sim.start import Start
from carsim.units import TICK_HZ
from carsim.world.gym import Point
from carsim.world.meshes import quaternion_of

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "pictures"
MAX_BYTES = 150_000
TICKS_A_FRAME = 4
PARKED = (
    (-4.2, 1.5), (-4.0, -1.3), (-2.6, 5.2), (-2.8, -5.2),
    (6.5, 7.6), (5.0, 2.9), (3.5, -1.6), (6.5, -7.0),
)  # fmt: skip
PARKED_DEG = 148.0

Driving = Callable[[Simulation], Controls]


@dataclass(frozen=True)
class Shot:
    gym: str
    spawn: str
    car: str
    driving: Driving | None
    """None leaves it to the autopilot."""
    at_s: float
    eye: Point
    """Metres from the car: along its level travel, to the left of that, and up."""
    aim: Point
    fov_deg: float = 45.0
    size: tuple[int, int] = (960, 540)


def _flat_out(_: Simulation) -> Controls:
    return Controls(throttle=1.0)


def _drifting(sim: Simulation) -> Controls:
    time_s = sim.tick / TICK_HZ
    return Controls(throttle=1.0, steer=-float(time_s > 2), handbrake=float(2 < time_s < 2.5))


SHOTS = {
    "hero": Shot(
        "playground", "start", "arcade", _flat_out, 9.25,
        (-7.5, 3.4, 1.3), (3.0, 0.4, 0.75), 44.0, (1440, 640),
    ),
    "road": Shot("road", "start", "realistic", None, 25.0, (-6.5, 2.2, 1.7), (4.0, 0.0, 0.7)),
    "drift": Shot(
        "playground", "drift", "drift", _drifting, 5.0, (5.8, 3.4, 1.2), (-1.8, 0.6, 0.3), 42.0
    ),
    "halfpipe": Shot(
        "playground", "halfpipe", "stunt", _flat_out, 3.2, (2.0, 8.0, 1.8), (3.2, 0.0, -1.0), 56.0
    ),
}  # fmt: skip


def draw(shot: Shot) -> Pixels:
    with (
        Offscreen(*shot.size) as screen,
        Simulation(shot.gym, car=shot.car, start=Start(shot.spawn)) as sim,
    ):
        scene = Scene(screen.ctx, HIGH)
        scene.load(sim.gym, sim.seed)
        driving = shot.driving or make_driver("autopilot").controls
        while sim.tick < shot.at_s * TICK_HZ:
            sim.step(driving(sim))
            if sim.tick % TICKS_A_FRAME == 0:
                scene.track(sim.cars, sim.tune)
        car = sim.cars[0]
        ahead = unit(car["velocity"] * (1, 1, 0))
        eye, aim = car["position"] + np.array([shot.eye, shot.aim]) @ [ahead, cross(UP, ahead), UP]
        scene.pose_props(sim.prop_states)
        scene.draw(screen.framebuffer, View.looking(eye, aim, UP, shot.fov_deg), sim.cars, sim.tune)
        return screen.pixels()


def draw_presets() -> Pixels:
    """All of them at rest, to one scale, with the smaller ones in front."""
    tunes = sorted(map(load_preset, presets()), key=lambda tune: fit_of(tune).scale)
    with Offscreen(1440, 560) as screen, Simulation("flat", cars=tunes) as sim:
        scene = Scene(screen.ctx, HIGH)
        scene.load(sim.gym, sim.seed)
        for _ in range(TICK_HZ):
            sim.step()
        cars = sim.cars.copy()
        cars["position"][:, :2], cars["orientation"] = PARKED, quaternion_of((0, 0, PARKED_DEG))
        view = View.looking(np.array([-17.0, 0.0, 5.2]), np.array([0.6, 0.0, 0.75]), UP, 23.0)
        scene.draw(screen.framebuffer, view, cars, sim.tune_set)
        return screen.pixels()


def jpeg(pixels: Pixels) -> bytes:
    """At the best quality that stays under MAX_BYTES."""
    for quality in range(92, 0, -2):
        file = io.BytesIO()
        Image.fromarray(pixels).save(file, "JPEG", quality=quality, subsampling=0, optimize=True)
        if file.tell() < MAX_BYTES:
            return file.getvalue()
    sys.exit(f"No JPEG of this picture is under {MAX_BYTES} bytes. Give it a smaller size.")


def main(names: list[str]) -> None:
    pictures: dict[str, Callable[[], Pixels]] = {
        name: partial(draw, shot) for name, shot in SHOTS.items()
    }
    pictures["presets"] = draw_presets
    if unknown := [name for name in names if name not in pictures]:
        sys.exit(f'Unknown picture "{unknown[0]}". Choose from {", ".join(pictures)}.')
    for name in names or pictures:
        path, data = FOLDER / f"{name}.jpg", jpeg(pictures[name]())
        with replacing(path) as draft:
            draft.write_bytes(data)
        print(f"{path}: {len(data) // 1000} kB")


if __name__ == "__main__":
    main(sys.argv[1:])
