"""Cars, gyms and views that are set up by hand."""

import math
from dataclasses import replace

import numpy as np

from carsim.car.size import SIZE_KEYS
from carsim.car.tune import load_tune
from carsim.meshes.parts import WHITE, Material, TextureImage
from carsim.render.car_fit import fit_of
from carsim.render.space import axes
from carsim.render.view import View
from carsim.sim.state import CAR
from carsim.world import shapes, solids
from carsim.world.gym import Appearance, Gym, Piece, Prop
from carsim.world.meshes import moved

WIDTH, HEIGHT = 320, 180
TUNE = load_tune()
HANGING = 0.14 / 0.34
"""How far a posed car's wheels hang, in their radii."""
RIDE_M = 0.34 * (1 + HANGING)
NO_CARS = np.zeros(0, CAR)
GREEN = (0.1, 0.9, 0.1)
SHAPES = {
    "box": shapes.box(1, 1, 1),
    "cone": solids.cone(0.5, 1),
    "barrel": solids.barrel(0.5, 1),
    "ball": solids.ball(0.5),
    "mesh": shapes.box(1, 1, 1),
}


def posed(at=(0, 0, 0), yaw_deg=0.0, pitch_deg=0.0, velocity=(0, 0, 0), tune=TUNE, **fields):
    """One car with its wheels on the ground at `at`. Other fields go to the car or its wheels."""
    cars = np.zeros(1, CAR)
    car, wheels = cars[0], cars["wheels"][0]
    yaw, pitch = math.radians(yaw_deg) / 2, math.radians(pitch_deg) / 2
    sy, cy, sp, cp = math.sin(yaw), math.cos(yaw), math.sin(pitch), math.cos(pitch)
    car["orientation"] = -sy * sp, cy * sp, sy * cp, cy * cp
    frame = axes(car["orientation"])
    fit = fit_of(tune)
    ride_m = fit.radii[0] * (1 + HANGING)
    car["position"] = np.add(at, frame[2] * ride_m - fit.origin @ frame)
    car["velocity"], car["speed_mps"] = velocity, np.linalg.norm(velocity)
    car["grounded"], car["gear"] = 4, 1
    wheels["contact"], wheels["normal"] = 1, frame[2]
    wheels["point"] = np.add(at, fit.mounts * (1, 1, 0) @ frame)
    wheels["compression_m"] = fit.travels - (ride_m + fit.mounts[:, 2] - fit.radii)
    for name, value in fields.items():
        (cars if name in CAR.names else wheels)[name] = value
    return cars


def scaled(factor, tune=TUNE):
    """The same car, larger or smaller, even past the sliders' ends."""
    keys = (*SIZE_KEYS, "suspension.travel_m")
    return replace(tune, values={**tune.values, **{key: factor * tune.number(key) for key in keys}})


def plane(length_m, width_m, at=(0, 0, 0), **traits):
    return Piece("plane", moved(shapes.plane(length_m, width_m), at), **traits)


def prop(kind, position, size=1.0):
    vertices = SHAPES[kind].vertices * size
    mesh = replace(SHAPES[kind], vertices=vertices)
    mesh = moved(mesh, -(vertices.min(axis=0) + vertices.max(axis=0)) / 2)
    return Prop(kind, mesh, mesh, (0, 0, 0), position, (0, 0, 0, 1), 10, 0.6, 0, GREEN)


def image(*rows, size=16, **traits):
    return TextureImage(np.array(rows, np.uint8).repeat(size, 0).repeat(size, 1), **traits)


def dressed(mesh, color=WHITE, texture=None, colors=None, normals=None, tiles=1, **material):
    """The texture covers it as seen from above, with u along x and v along y."""
    flat = mesh.vertices[:, :2]
    uvs = tiles * (flat - flat.min(axis=0)) / np.ptp(flat, axis=0)
    look = Appearance(Material("", color, texture, **material), normals, uvs, colors)
    return replace(mesh, appearance=look)


def looking(eye, at, fov_deg=50.0):
    return View.looking(np.array(eye, float), np.array(at, float), fov_deg=fov_deg)


def changed(before, after, by=12):
    """The pixels that differ visibly."""
    return np.abs(after - before).max(axis=-1) > by


def around(picture, view, point, reach=1):
    """The mean colour where a world point appears."""
    column, row = (int(part) for part in pixel_of(view, np.array(point, float), WIDTH, HEIGHT))
    assert reach <= column < WIDTH - reach and reach <= row < HEIGHT - reach
    return picture[row - reach : row + reach + 1, column - reach : column + reach + 1].mean((0, 1))


class SceneRenderer:
    def __init__(self, screen, scene):
        self.screen, self.scene = screen, scene

    def load(self, *pieces, **traits):
        self.scene.load(Gym("staged", pieces, **traits))

    def shot(self, view, cars=NO_CARS, tune=TUNE, overlay=False):
        self.scene.draw(self.screen.framebuffer, view, cars, tune, overlay)
        return self.screen.pixels().astype(int)


def pixel_of(view, point, width, height):
    """A world point's column and row from the top left. None if it is behind the eye."""
    x, y, _, w = view.projection(width / height) @ np.append(point - view.eye, 1.0)
    return ((1 + x / w) * width / 2, (1 - y / w) * height / 2) if w > 0 else None
