"""Draws the cars."""

import moderngl
import numpy as np

from carsim.car.tune import DEFAULT_PRESET, Tune
from carsim.render.car_mesh import MOUNTS, car_mesh
from carsim.render.gpu import Resources, set_uniform
from carsim.render.interpolation import Cars
from carsim.render.palette import LIVERIES, RIVAL_LIVERIES
from carsim.render.space import Vector, axes
from carsim.sim.tunes import TuneSet
from carsim.world.surfaces import Color

BLURRED_AT_MPS = 14.0
"""Faster spokes would seem to stand still or run backward, so they are smeared."""


class CarRenderer:
    def __init__(self, resources: Resources) -> None:
        self.program = resources.program("car", "sun_shadow", "livery", "car_pose")
        self._resources = resources
        self._vertices, self._faces = map(resources.buffer, car_mesh())
        self._array = self.array_for(self.program)

    def array_for(self, program: moderngl.Program) -> moderngl.VertexArray:
        """The mesh, for any program that includes car_pose.glsl."""
        layout: tuple[str, ...] = ("3f 3f 2f", "in_position", "in_normal", "in_part")
        if "in_normal" not in program:
            layout = ("3f 12x 2f", "in_position", "in_part")
        return self._resources.array(program, self._vertices, *layout, indices=self._faces)

    def draw(self, cars: Cars, tunes: TuneSet, eye: Vector) -> None:
        for number, car in enumerate(cars):
            lamps = min(4 * max(car["brake"], car["handbrake"]), 1), car["gear"] < 0
            self.pose(self.program, car, tunes.of(number), eye)
            set_uniform(self.program, "livery", _livery(number, tunes))
            set_uniform(self.program, "lamps", lamps)
            self._array.render()

    @staticmethod
    def pose(program: moderngl.Program, car: np.void, tune: Tune, eye: Vector) -> None:
        wheels = car["wheels"]
        hubs, turns = np.zeros((2, 5, 3))
        hubs[:4] = MOUNTS
        hubs[:4, 2] -= tune.number("suspension.travel_m") - wheels["compression_m"]
        turns[:4, 0] = np.radians(wheels["steer_deg"])
        turns[:4, 1] = wheels["turn_rad"]
        turns[:4, 2] = np.minimum(np.abs(wheels["rim_mps"]) / BLURRED_AT_MPS, 1)
        set_uniform(program, "pose", [*axes(car["orientation"]), car["position"] - eye])
        set_uniform(program, "hubs", hubs)
        set_uniform(program, "turns", turns)


def _livery(number: int, tunes: TuneSet) -> tuple[Color, Color]:
    """A rival with its own tune has that preset's paint, and stripes that tell it from others."""
    preset = LIVERIES.get(tunes.of(number).preset, LIVERIES[DEFAULT_PRESET])
    if not number:
        return preset
    rival = RIVAL_LIVERIES[(number - 1) % len(RIVAL_LIVERIES)]
    return (preset[0], rival[0]) if number in tunes.own else rival
