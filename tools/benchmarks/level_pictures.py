"""Drawing a user's level at low quality, beside the playground, and at ten times the size.

The level is rolling, textured land with a town and cut-out trees on it. The camera follows a car
that circles through it, or looks across all of it from a corner. The scenes take turns frame by
frame, at 1280×720 and without the HUD. The processor time is that of all threads.
"""

import time
import timeit
import tracemalloc
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from benchmarks.timing import row
from carsim.drivers.built_in import make_driver
from carsim.meshes.parts import WHITE, Material, TextureImage
from carsim.render.camera import Camera, CameraSettings
from carsim.render.interpolation import Cars
from carsim.render.offscreen import Offscreen
from carsim.render.quality import LOW
from carsim.render.scene import Scene
from carsim.render.view import View
from carsim.sim.simulation import Simulation
from carsim.world import shapes
from carsim.world.gym import Appearance, Gym, Mesh, Piece
from carsim.world.meshes import Points, joined, moved, points, sheet, turned

TRIANGLES = 100_000
FRAMES = 120
CELL_M = 3.0
"""Of the land, which has two triangles in each, and seven tenths of them all."""

Shot = tuple[View, Cars]


def measure() -> None:
    with Simulation("playground") as sim, Offscreen(1280, 720) as screen:

        def drawing(gym: Gym, shots: list[Shot]) -> Callable[[int], int]:
            scene = Scene(screen.ctx, LOW)
            scene.load(gym)

            def frame(number: int) -> int:
                scene.draw(screen.framebuffer, *shots[number], sim.tune_set)
                screen.ctx.finish()
                return scene.triangles_drawn

            frame(0)
            return frame

        small, large = level(TRIANGLES), level(10 * TRIANGLES)
        jobs = {
            "playground": drawing(sim.gym, _driven(sim)),
            "100,000 triangles": drawing(small, _circling(sim.cars)),
            "the same, from its corner": drawing(small, _circling(sim.cars, from_corner=True)),
            "1,000,000 triangles": drawing(large, _circling(sim.cars)),
        }
        sums = {name: np.zeros(3) for name in jobs}
        for number in range(FRAMES):
            for name, job in jobs.items():
                began_s, used_s = time.perf_counter(), time.process_time()
                drawn = job(number)
                sums[name] += time.perf_counter() - began_s, time.process_time() - used_s, drawn
        for name, totals in sums.items():
            (wall_s, cpu_s, drawn), ratios = totals / FRAMES, totals / sums["playground"]
            row(f"{name}: frame rate", 1 / wall_s, "frames/s", 1 / ratios[0])
            row(f"{name}: processor time", 1e3 * cpu_s, "ms", ratios[1])
            row(f"{name}: triangles drawn", drawn / 1e3, "thousand")
        costs = np.array([_loading(Scene(screen.ctx, LOW), gym) for gym in (small, large)])
        for name, cost, ratio in zip(
            ("100,000", "1,000,000"), costs, costs / costs[0], strict=True
        ):
            row(f"{name} triangles: preparing to draw", cost[0], "s", ratio[0])
            row(f"{name} triangles: most memory for that", cost[1], "MB", ratio[1])


def level(triangles: int) -> Gym:
    random = np.random.default_rng(0)
    side = round((0.35 * triangles) ** 0.5)
    x, y = CELL_M * (np.mgrid[: side + 1, : side + 1] - side / 2)
    z = _height_m(x, y)
    east, north = np.gradient(z, CELL_M)
    land = sheet(points(x, y, z), points(-east, -north, 1))

    def scattered(shape: Mesh, share: float) -> Mesh:
        count = round(share * triangles / len(shape.faces))
        x, y = random.uniform(-0.5, 0.5, (2, 2 * count)) * side * CELL_M
        clear = (np.abs(np.hypot(x, y) - 120) > 12) & ((np.abs(x - y) > 16) | (x > -180))
        places = points(x, y, _height_m(x, y))[clear][:count]
        return joined([moved(shape, place) for place in places])

    windows = [
        moved(shapes.box(1, 8.2, 1.2), (along, 0, up)) for along in (-3, -1, 1, 3) for up in (2, 5)
    ]
    house = joined([shapes.box(10, 8, 14), *windows])
    card = moved(turned(shapes.plane(6, 5), (0, 90, 0)), (0, 0, 3))
    tree = joined([turned(card, (0, 0, yaw_deg)) for yaw_deg in (0, 60, 120)])
    texels = random.integers(90, 256, (128, 128, 4), np.uint8).repeat(8, 0).repeat(8, 1)
    parts = (
        (land, Material("land", (0.2, 0.5, 0.1, 1), TextureImage(texels)), True),
        (scattered(house, 0.28), Material("walls", WHITE, TextureImage(texels)), True),
        (
            scattered(tree, 0.02),
            Material("leaves", (0, 0.3, 0, 1), TextureImage(texels), 0.7),
            False,
        ),
    )
    return Gym("level", tuple(_piece(*part) for part in parts))


def _piece(mesh: Mesh, material: Material, solid: bool) -> Piece:
    uvs = (mesh.vertices @ [(1, 0), (0, 1), (0.6, -0.8)] / 16).astype(np.float32)
    return Piece("mesh", replace(mesh, appearance=Appearance(material, uvs=uvs)), solid=solid)


def _height_m(x: Points, y: Points) -> Points:
    return np.asarray(4 * np.sin(x / 47) * np.cos(y / 61) + 0.3 * np.sin(x / 7 + y / 9))


def _driven(sim: Simulation) -> list[Shot]:
    driver, camera, shots = make_driver("demo"), Camera(), []
    for _ in range(FRAMES):
        for _ in range(8):
            sim.step(driver.controls(sim))
        view = camera.follow(sim.cars[0], 1 / 15, CameraSettings(), sim.ray, sim.tune)
        shots.append((view, sim.cars.copy()))
    return shots


def _circling(cars: Cars, from_corner: bool = False) -> list[Shot]:
    shots = []
    for angle in np.arange(FRAMES) / 60:  # 30 m/s, as seen 15 times a second
        x, y = 120 * np.cos([angle, angle - 0.053]), 120 * np.sin([angle, angle - 0.053])
        if from_corner:
            x = y = 40 * angle - np.array([275.0, 279.5])
        car, eye = points(x, y, _height_m(x, y) + np.array([0.5, 2.6]))
        posed, half = cars.copy(), np.arctan2(y[0] - y[1], x[0] - x[1]) / 2
        posed["position"], posed["orientation"] = car, (0, 0, np.sin(half), np.cos(half))
        posed["grounded"] = 4
        shots.append((View.looking(eye, car + np.array([0, 0, 1.0]), fov_deg=62), posed))
    return shots


def _loading(scene: Scene, gym: Gym) -> tuple[float, float]:
    taken_s = min(
        timeit.repeat(lambda: scene.load(gym), timer=time.process_time, number=1, repeat=3)
    )
    tracemalloc.start()
    scene.load(gym)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    scene.release()
    return taken_s, peak / 1e6
