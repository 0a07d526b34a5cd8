"""What props add to the drawing of a frame at low quality: 200 of them, all in view."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.timing import paired_us, row
from carsim.render.camera import Camera, CameraSettings
from carsim.render.offscreen import Offscreen
from carsim.render.quality import LOW
from carsim.render.scene import Scene
from carsim.sim.prop_state import placed_records
from carsim.sim.simulation import Simulation
from carsim.world.gym import Gym
from carsim.world.props import PROP_TYPES, PropFiles

ROWS = (("box", -9), ("box", -6), ("barrel", 6), ("cone", 3), ("ball", 9))


def measure() -> None:
    tables = [
        {"type": kind, "position": [10, y, 0.5], "mass_kg": 20, "repeat": 40, "step": [2, 0, 0]}
        for kind, y in ROWS
    ]
    props = tuple(
        prop
        for (kind, _), table in zip(ROWS, tables, strict=True)
        for prop in PROP_TYPES[kind].model_validate(table).copies(PropFiles(Path()), "")
    )
    with Simulation("flat") as sim, Offscreen(864, 486) as screen:
        view = Camera().follow(sim.cars[0], 0.0, CameraSettings(), sim.ray, sim.tune)

        def drawing(gym: Gym, moving: bool) -> Callable[[], None]:
            scene, states = Scene(screen.ctx, LOW), placed_records(gym.props)
            scene.load(gym)

            def frame() -> None:
                states["position"][:, 2] = 1.0 + 0.5 * np.sin(time.perf_counter()) * moving
                scene.pose_props(states)
                scene.draw(screen.framebuffer, view, sim.cars, sim.tune_set)
                screen.ctx.finish()

            return frame

        bare = drawing(sim.gym, False)
        for name, moving in (("at rest", False), ("all moving", True)):
            bare_us, ratio = paired_us(bare, drawing(replace(sim.gym, props=props), moving), 1, 80)
            row(f"200 props, {name}", bare_us * ratio / 1e3, "ms", ratio)
