"""Draws the cars."""

from collections.abc import Callable, Sequence

import moderngl

from carsim.car.tune import DEFAULT_PRESET
from carsim.render.car_fit import CarFit
from carsim.render.car_shapes import CarShapes
from carsim.render.gpu import Resources, set_uniform
from carsim.render.interpolation import Cars
from carsim.render.palette import LIVERIES, RIVAL_LIVERIES
from carsim.render.space import Vector
from carsim.sim.tunes import TuneSet
from carsim.world.surfaces import Color

LEAST_CONTRAST = 0.3
"""Stripes that differ from the paint by less than this in every channel become dark or light."""
DARK, LIGHT = (0.08, 0.08, 0.1), (0.98, 0.96, 0.92)


class CarRenderer:
    def __init__(self, resources: Resources, shapes: CarShapes) -> None:
        self._resources, self._shapes = resources, shapes
        self._programs: dict[str, moderngl.Program] = {}
        """One for each livery, since software OpenGL pays for every branch of a shader."""

    def draw(
        self,
        cars: Cars,
        tunes: TuneSet,
        fits: Sequence[CarFit],
        eye: Vector,
        light: Callable[[moderngl.Program], None],
    ) -> None:
        """`light` sets a program's uniforms of sun_shadow.glsl."""
        lit = set()
        for number, (car, fit) in enumerate(zip(cars, fits, strict=True)):
            program = self._program(livery := "model" if fit.mesh else fit.style)
            if livery not in lit:
                light(program)
                lit.add(livery)
            lamps = min(4 * max(car["brake"], car["handbrake"]), 1), car["gear"] < 0
            set_uniform(program, "livery", livery_of(number, tunes))
            set_uniform(program, "lamps", lamps)
            # A user's model may have single sheets that are meant to show from both sides.
            culling = moderngl.NOTHING if fit.mesh else moderngl.CULL_FACE
            self._resources.ctx.enable_only(moderngl.DEPTH_TEST | culling)
            self._shapes.draw(program, car, fit, eye)

    def _program(self, livery: str) -> moderngl.Program:
        if livery not in self._programs:
            shared = "sun_shadow", "coats", f"livery_{livery}", "car_pose"
            self._programs[livery] = self._resources.program("car", *shared)
        return self._programs[livery]


def livery_of(number: int, tunes: TuneSet) -> tuple[Color, Color]:
    """A car's paint and stripes. A rival with its own tune has that tune's paint.

    If an earlier car has the same paint, the stripes differ.
    """
    tune, rival = tunes.of(number), RIVAL_LIVERIES[(number - 1) % len(RIVAL_LIVERIES)]
    if number and number not in tunes.own:
        return rival
    paint, stripes = LIVERIES.get(tune.preset, LIVERIES[DEFAULT_PRESET])
    if any(tunes.of(earlier).preset == tune.preset for earlier in range(number)):
        stripes = rival[0]
    if chosen := str(tune.values["body.color"]):
        red, green, blue = (part / 255 for part in bytes.fromhex(chosen[1:]))
        paint = red, green, blue
    if max(abs(a - b) for a, b in zip(paint, stripes, strict=True)) < LEAST_CONTRAST:
        stripes = DARK if sum(paint) > 1.5 else LIGHT
    return paint, stripes
