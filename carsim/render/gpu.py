"""Makes OpenGL objects and frees them again, which moderngl never does by itself."""

import ctypes
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol, TypeVar

import moderngl
import numpy as np
from numpy.typing import ArrayLike, NDArray

from carsim.render.palette import SUN
from carsim.render.view import FAR_M

SHADERS = Path(__file__).resolve().parent / "shaders"
SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swrast", "swiftshader", "software", "basic render")
CONSTANTS = f"""
const float FAR_M = {FAR_M};
const vec3 SUN = vec3{tuple(SUN.tolist())};
"""
_GL_TEXTURE_2D, _GL_RGBA, _GL_BGRA, _GL_UNSIGNED_BYTE = 0x0DE1, 0x1908, 0x80E1, 0x1401


class Releasable(Protocol):
    def release(self) -> None: ...


Content = tuple[moderngl.Buffer, np.dtype[np.void], str]
"""A buffer, its record type (floats, or bytes that mean 0 to 1), and "/v" or "/i"."""

R = TypeVar("R", bound=Releasable)


class Resources:
    """Owns what it makes or is given to keep, until `release`."""

    def __init__(self, ctx: moderngl.Context, switches: Mapping[str, bool] | None = None) -> None:
        self.ctx = ctx
        self._switches = "".join(f"#define {key} {on:d}\n" for key, on in (switches or {}).items())
        self._owned: list[Releasable] = []
        self._variants: dict[tuple[object, ...], moderngl.Program] = {}

    def keep(self, owned: R) -> R:
        self._owned.append(owned)
        return owned

    def child(self, **switches: bool) -> "Resources":
        """A child with extra shader switches, for objects that are released sooner."""
        child = Resources(self.ctx, switches)
        child._switches += self._switches
        return child

    def program(self, name: str, *shared: str) -> moderngl.Program:
        """Both stages of shaders/NAME.glsl, after frame.glsl and any other shared files."""
        source = "\n".join(
            (SHADERS / f"{part}.glsl").read_text("utf-8") for part in ("frame", *shared, name)
        )
        source = self._switches + CONSTANTS + source
        head = "#version 330 core\n#define {}\n#define between {}\n"
        return self.keep(
            self.ctx.program(
                vertex_shader=head.format("VERTEX", "out") + source,
                fragment_shader=head.format("FRAGMENT", "in") + source,
            )
        )

    def variant(self, parts: tuple[str, ...], switches: Mapping[str, bool]) -> moderngl.Program:
        """The `program` of these parts with these switches too. Each is compiled only once."""
        if (key := (parts, *switches.items())) not in self._variants:
            self._variants[key] = self.keep(self.child(**switches)).program(*parts)
        return self._variants[key]

    def buffer(self, data: NDArray[Any]) -> moderngl.Buffer:
        return self.keep(self.ctx.buffer(np.ascontiguousarray(data)))

    def array(
        self,
        program: moderngl.Program,
        vertices: moderngl.Buffer,
        layout: str,
        *names: str,
        indices: moderngl.Buffer | None = None,
    ) -> moderngl.VertexArray:
        content = [(vertices, layout, *names)]
        return self.keep(self.ctx.vertex_array(program, content, index_buffer=indices))

    def array_of(
        self, program: moderngl.Program, indices: moderngl.Buffer, *contents: Content
    ) -> moderngl.VertexArray:
        """Binds each field NAME of the buffers' records to the input in_NAME, if there is one."""
        described = []
        for buffer, record, rate in contents:
            formats, names = [], []
            for name in record.names or ():
                field = record[name]
                if program.get(f"in_{name}", None) is None:
                    formats.append(f"{field.itemsize}x")
                else:
                    formats.append(f"{field.shape[0]}f{field.base.itemsize}")
                    names.append(f"in_{name}")
            if names:
                described.append((buffer, " ".join(formats) + rate, *names))
        return self.keep(self.ctx.vertex_array(program, described, index_buffer=indices))

    def whole_viewport(self, name: str) -> moderngl.VertexArray:
        """A pass of shaders/NAME.glsl over every pixel. Mesa is quickest with a true rectangle."""
        corners = self.buffer(np.array([0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1], np.float32))
        return self.array(self.program(name, "screen"), corners, "2f", "in_place")

    def texture(self, pixels: NDArray[np.uint8]) -> moderngl.Texture:
        """A repeating texture with mipmaps, from (height, width, 4)."""
        height, width, parts = pixels.shape
        texture = self.keep(self.ctx.texture((width, height), parts, pixels.tobytes()))
        texture.build_mipmaps()
        if is_software(self.ctx):
            texture.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
        else:
            texture.anisotropy = 8.0
        return texture

    def release(self) -> None:
        self._variants.clear()
        while self._owned:
            self._owned.pop().release()


def is_software(ctx: moderngl.Context) -> bool:
    """Whether OpenGL is running on the CPU, where effects that are free on a GPU are slow."""
    renderer = ctx.info["GL_RENDERER"].lower()
    return any(name in renderer for name in SOFTWARE_RENDERERS)


def picture_texture(ctx: moderngl.Context, size: tuple[int, int]) -> moderngl.Texture:
    """Eight bits a channel, to draw into and then to show."""
    texture = ctx.texture(size, 4)
    texture.repeat_x = texture.repeat_y = False
    if sys.platform == "linux" and is_software(ctx):
        # Mesa stretches and copies several times faster between textures that it stores as BGRA,
        # if the target has no depth. moderngl cannot ask for that order.
        texture.use(0)
        mesa = ctypes.CDLL("libGL.so.1")
        mesa.glTexImage2D(_GL_TEXTURE_2D, 0, _GL_RGBA, *size, 0, _GL_BGRA, _GL_UNSIGNED_BYTE, None)
    return texture


def set_uniform(program: moderngl.Program, name: str, values: ArrayLike) -> None:
    """Sets a float, vector, matrix (a row of the array is a column in GLSL) or array of them."""
    uniform: Any = program[name]
    uniform.write(np.asarray(values, np.float32).tobytes())


def quad_indices(count: int) -> NDArray[np.int32]:
    """Two triangles for each run of four corners."""
    return (4 * np.arange(count)[:, None] + (0, 1, 2, 0, 2, 3)).astype(np.int32)
