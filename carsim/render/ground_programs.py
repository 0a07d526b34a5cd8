"""The programs that draw a gym's pieces. Software OpenGL pays for every branch, so each is lean."""

from enum import Enum, auto

import moderngl

from carsim.render import textures
from carsim.render.gpu import Resources
from carsim.render.images import IMAGE_UNIT, Images
from carsim.render.paints import Coating

SHADOW_CUTOFF = 0.5
"""A blended material with less alpha casts no shadow."""


class Stage(Enum):
    OPAQUE = auto()
    CUTAWAY = auto()
    """Opaque, with a hole around the line of sight to the car."""
    VEIL = auto()
    """The translucent parts of blended materials."""
    SHADOW = auto()


def name_textures(program: moderngl.Program) -> None:
    """Sets the uniforms of the textures that `GroundPrograms` binds."""
    for name, unit in (("grain", 0), ("patches", 1), ("image", IMAGE_UNIT)):
        if name in program:
            program[name] = unit


def material_switches(coating: Coating) -> dict[str, bool]:
    """What base_color.glsl tests."""
    return {
        "TEXTURED": coating.texture is not None,
        "ALPHA": coating.cutoff > 0,
        "BLENDED": coating.blended,
    }


class GroundPrograms:
    """Makes each program and texture when it is first needed."""

    def __init__(self, resources: Resources, fine_textures: bool) -> None:
        self._resources, self._fine_textures = resources, fine_textures
        self.caster = resources.program("caster")
        self.images = resources.keep(Images(resources.ctx))
        self._programs: dict[tuple[object, ...], moderngl.Program] = {}
        self._pages: dict[int, tuple[moderngl.Texture, moderngl.Texture]] = {}
        self.with_props = False
        """Whether to look for their shadows, which takes 5% of a frame in software."""

    def program(self, coating: Coating, stage: Stage) -> moderngl.Program:
        if stage is Stage.SHADOW and not coating.cutoff:
            return self.caster
        parts: tuple[str, ...] = "ground", "sun_shadow", "grain"
        switches = {} if self.with_props else {"WITHOUT_PROPS": True}
        if stage is Stage.SHADOW:
            parts, switches = ("cut_out_caster", "base_color"), material_switches(coating)
        elif coating.material:
            parts = "material", "sun_shadow", "grain", "cutaway", "base_color"
            switches |= material_switches(coating) | {"UNLIT": coating.unlit}
            switches |= {"CUTAWAY": stage is Stage.CUTAWAY, "VEIL": stage is Stage.VEIL}
        if (key := (parts, *switches.items())) not in self._programs:
            resources = self._resources.keep(self._resources.child(**switches))
            self._programs[key] = resources.program(*parts)
            name_textures(self._programs[key])
        return self._programs[key]

    def bind(self, program: moderngl.Program, coating: Coating, stage: Stage) -> None:
        """Sets the textures and uniforms that come from a coating."""
        if program is self.caster:
            return
        if coating.texture:
            self.images.use(coating.texture, coating.cutoff > 0)
        else:
            self.use_page(coating.page)
        if coating.cutoff:
            is_glass = coating.blended and stage is Stage.SHADOW
            program["cutoff"] = SHADOW_CUTOFF if is_glass else coating.cutoff

    def use_page(self, page: int) -> None:
        if page not in self._pages:
            grain = self._resources.texture(textures.ground_grain(page))
            if not self._fine_textures:
                grain.filter = moderngl.NEAREST_MIPMAP_NEAREST, moderngl.NEAREST
            self._pages[page] = grain, self._resources.texture(textures.ground_patches(page))
        for unit, texture in enumerate(self._pages[page]):
            texture.use(unit)
