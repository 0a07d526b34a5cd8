"""Keeps the cars' shapes on the GPU, for as long as they are drawn."""

import moderngl
import numpy as np

from carsim.meshes.parts import TextureImage
from carsim.render.bodies.assembly import ATTRIBUTES, BODY_SLOT
from carsim.render.bodies.styles import shape_of
from carsim.render.car_fit import CarFit
from carsim.render.gpu import Resources, set_uniform
from carsim.render.space import Vector, axes

BLURRED_AT_MPS = 14.0
"""Above this speed the spokes are blurred. They would seem to stand still or run backward."""
SPARE_SHAPES = 6
"""The number of unused shapes that are kept, as for a ghost that comes and goes."""
_BLANK = TextureImage(np.full((1, 1, 4), 255, np.uint8))


class _Shape:
    def __init__(self, ctx: moderngl.Context, fit: CarFit) -> None:
        self.resources = resources = Resources(ctx)
        batches = shape_of(fit)
        self.images = [batch.texture or _BLANK for batch in batches]
        self._buffers = [(resources.buffer(b.vertices), resources.buffer(b.faces)) for b in batches]
        self._arrays: dict[int, list[moderngl.VertexArray]] = {}

    def arrays_for(self, program: moderngl.Program) -> list[moderngl.VertexArray]:
        if program.glo not in self._arrays:
            names = [name for name in ATTRIBUTES if program.get(name, None)]
            layout = (f"{n}f" if name in names else f"{4 * n}x" for name, n in ATTRIBUTES.items())
            content = " ".join(layout), *names
            self._arrays[program.glo] = [
                self.resources.array(program, vertices, *content, indices=faces)
                for vertices, faces in self._buffers
            ]
        return self._arrays[program.glo]


class CarShapes:
    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._shapes: dict[CarFit, _Shape] = {}
        """The least recently drawn is first."""
        self._drawn: set[CarFit] = set()
        self._textures: dict[TextureImage, moderngl.Texture] = {}

    def draw(self, program: moderngl.Program, car: np.void, fit: CarFit, eye: Vector) -> None:
        """With any program that includes car_pose.glsl."""
        shape = self._shapes.pop(fit) if fit in self._shapes else _Shape(self._ctx, fit)
        self._shapes[fit] = shape
        self._drawn.add(fit)
        _pose(program, car, fit, eye)
        is_textured = program.get("image", None) is not None
        for array, image in zip(shape.arrays_for(program), shape.images, strict=True):
            if is_textured:
                self._texture(image).use(0)
            array.render()

    def sweep(self) -> None:
        """Frees unused shapes. Call it once a frame, since dragging a size slider makes many."""
        stale = [fit for fit in self._shapes if fit not in self._drawn][:-SPARE_SHAPES]
        self._drawn.clear()
        self._forget(stale)

    def release(self) -> None:
        self._forget(list(self._shapes))

    def _forget(self, fits: list[CarFit]) -> None:
        for fit in fits:
            self._shapes.pop(fit).resources.release()
        if fits:
            used = {image for shape in self._shapes.values() for image in shape.images}
            for image in self._textures.keys() - used:
                self._textures.pop(image).release()

    def _texture(self, image: TextureImage) -> moderngl.Texture:
        if image not in self._textures:
            texture = self._textures[image] = Resources(self._ctx).texture(image.pixels)
            texture.repeat_x = texture.repeat_y = image.repeat
            if not image.smooth:  # Mipmaps would mix the colours of a palette.
                texture.filter = moderngl.NEAREST, moderngl.NEAREST
        return self._textures[image]


def _pose(program: moderngl.Program, car: np.void, fit: CarFit, eye: Vector) -> None:
    wheels = car["wheels"]
    hubs, turns = np.zeros((2, 2 * BODY_SLOT + 1, 3))
    hubs[:BODY_SLOT] = fit.hubs_of(car)
    hubs[BODY_SLOT + 1 :] = hubs[:BODY_SLOT] - fit.hubs
    turns[:BODY_SLOT, 0] = np.radians(wheels["steer_deg"])
    turns[:BODY_SLOT, 1] = wheels["turn_rad"]
    blur = np.abs(wheels["rim_mps"]) / (BLURRED_AT_MPS * fit.wheel_scales)
    turns[:BODY_SLOT, 2] = np.minimum(blur, 1)
    set_uniform(program, "pose", [*axes(car["orientation"]), car["position"] - eye])
    set_uniform(program, "hubs", hubs + fit.origin)
    set_uniform(program, "turns", turns)
