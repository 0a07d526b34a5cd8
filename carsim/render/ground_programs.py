"""The shader programs for a gym's pieces. Each is minimal, since branches are slow in software."""

from enum import Enum, auto

import moderngl

from carsim.render import textures
from carsim.render.gpu import Resources
from carsim.render.images import Images
from carsim.render.paints import Coating

_SHARED = ("sun_shadow", "grain", "cutaway", "base_color")


class Stage(Enum):
    OPAQUE = auto()
    CUTAWAY = auto()
    """Opaque, with a hole around the line of sight to the car."""
    VEIL = auto()
    """The translucent parts of blended materials."""
    SHADOW = auto()


def name_textures(program: moderngl.Program) -> None:
    """Sets the uniforms of grain.glsl, for the textures that `GroundPrograms.use_page` binds."""
    for name, unit in (("grain", 0), ("patches", 1)):
        if program.get(name, None):
            program[name] = unit


class GroundPrograms:
    """Makes each program and texture when it is first needed."""

    def __init__(self, resources: Resources, fine_textures: bool) -> None:
        self._resources, self._fine_textures = resources, fine_textures
        self.caster = resources.program("caster")
        self.images = resources.keep(Images(resources.ctx))
        self._pages: dict[int, tuple[moderngl.Texture, moderngl.Texture]] = {}
        self.with_props = False
        """Whether to sample the props' shadows, which takes 5% of a frame in software."""

    def program(self, coating: Coating, stage: Stage) -> moderngl.Program:
        if stage is Stage.SHADOW:
            parts = "cut_out_caster", "base_color"
            return (
                self._resources.variant(parts, coating.switches) if coating.cutoff else self.caster
            )
        switches = coating.switches | ({} if self.with_props else {"WITHOUT_PROPS": True})
        switches |= {"CUTAWAY": stage is Stage.CUTAWAY, "VEIL": stage is Stage.VEIL}
        name = "material" if coating.material else "ground"
        return self._resources.variant((name, *_SHARED), switches)

    def bind(self, program: moderngl.Program, coating: Coating, stage: Stage) -> None:
        """Sets the textures and uniforms that come from a coating."""
        if program is self.caster:
            return
        self.images.bind(program, coating, for_shadow=stage is Stage.SHADOW)
        if not coating.texture:
            name_textures(program)
            self.use_page(coating.page)

    def use_page(self, page: int) -> None:
        if page not in self._pages:
            grain = self._resources.texture(textures.ground_grain(page))
            if not self._fine_textures:
                grain.filter = moderngl.NEAREST_MIPMAP_NEAREST, moderngl.NEAREST
            self._pages[page] = grain, self._resources.texture(textures.ground_patches(page))
        for unit, texture in enumerate(self._pages[page]):
            texture.use(unit)
