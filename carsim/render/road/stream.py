"""Keeps the chunks around the camera on the GPU, and draws those in view."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache, partial

import moderngl
import numpy as np

from carsim.render.gpu import Resources, set_uniform
from carsim.render.ground import TEXTURE_PERIOD_M
from carsim.render.ground_programs import name_textures
from carsim.render.road.chunk import Chunk, ChunkResources
from carsim.render.road.sign_faces import sign_faces
from carsim.render.space import Matrix, Vector
from carsim.render.view import FAR_M, Sight
from carsim.world.meshes import Points
from carsim.world.road.road import CHUNK_M, Road

SIGHT_M = 900.0
"""The view distance along x, in which the road always advances. country.glsl hides the rest."""
SPARE_M = 60.0
"""A chunk's ground reaches less than this past its centre line's ends, along x."""
FINE_M = 280.0
"""Beyond it the ground skips rows."""
SHADOWS_M = 200.0
SIGN_UNIT = 3
FACE_M = 3.0
"""How far a face may reach from its corner."""


class RoadStream:
    """What it shows depends on the camera alone, so a replay may jump anywhere."""

    def __init__(self, resources: Resources, caster: moderngl.Program, detail_m: float) -> None:
        """Small things sink out of view by the distance `detail_m`."""
        self._detail_m = detail_m
        self._shared = shared = ChunkResources(resources, caster)
        self.shaded = (shared.terrain, shared.roadway)
        """The programs that need the sun's map."""
        self._faces = resources.texture(sign_faces())
        self._faces.filter = moderngl.LINEAR_MIPMAP_LINEAR, moderngl.LINEAR
        shared.signs["faces"] = SIGN_UNIT
        for program in self.shaded:
            name_textures(program)
        for program in (*self.shaded, shared.scenery, shared.cut_scenery, shared.signs):
            program["sight_m"] = SIGHT_M
        self.chunks: dict[int, Chunk] = {}
        self._road: Road | None = None

    def show(self, road: Road | None) -> None:
        self.release()
        self._road = road
        if road is not None:
            self._start_x = lru_cache(maxsize=256)(partial(_start_x, road))

    def approach(self, eye: Vector) -> None:
        """Loads every chunk that is visible from here. If none is missing, preloads one more."""
        if self._road is None:
            return
        first, last = (self._chunk_at(eye[0] + way * (SIGHT_M + SPARE_M)) for way in (-1, 1))
        for number in [each for each in self.chunks if not first - 2 <= each <= last + 2]:
            self.chunks.pop(number).release()
        missing = [each for each in range(first, last + 1) if each not in self.chunks]
        soon = [each for each in (last + 1, first - 1) if each not in self.chunks]
        for number in missing or soon[:1]:
            self.chunks[number] = Chunk(self._shared, self._road, number)

    def draw(self, sight: Sight) -> None:
        """The first page of the ground's textures must be in use."""
        eye, inward, middle, radius_m = (
            sight.eye,
            sight.inward,
            sight.middle,
            sight.radius_m + FACE_M,
        )
        shared, chunks = self._shared, list(self.chunks.values())
        if not chunks:
            return
        boxes, cores = np.array([(chunk.box, chunk.core) for chunk in chunks]).swapaxes(0, 1)
        seen, core_seen = (_within(each, eye, inward) for each in (boxes, cores))
        seen &= np.abs(boxes[:, 0, 0] - eye[0]) - boxes[:, 1, 0] < SIGHT_M
        gaps_m = _gaps_m(cores, eye)
        # Draw the nearest first, and objects before the ground, so that fewer pixels are shaded.
        order = [index for index in np.argsort(gaps_m).tolist() if seen[index]]
        near = [chunks[n] for n in order if core_seen[n] and gaps_m[n] < self._detail_m]
        fine = [chunks[n] for n in order if gaps_m[n] < FINE_M]
        coarse = [chunks[n] for n in order if gaps_m[n] >= FINE_M]

        ctx = shared.caster.ctx
        ctx.enable_only(moderngl.DEPTH_TEST)
        self._faces.use(SIGN_UNIT)
        _render("signs", fine + coarse, eye)
        ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        around = [chunks[n] for n in np.flatnonzero(_gaps_m(boxes, middle) < radius_m).tolist()]
        for part, some, gone_m in (
            ("small things", near, self._detail_m),
            ("trees", fine + coarse, FAR_M),
        ):
            shared.scenery["gone_m"] = shared.cut_scenery["gone_m"] = gone_m
            for chunk in some:
                is_cut = chunk in around and chunk.is_near(part, middle, radius_m)
                _render(f"cut {part}" if is_cut else part, [chunk], eye)
        for program in self.shaded:
            set_uniform(program, "eye_in_pattern", eye[:2] % TEXTURE_PERIOD_M)
        for part, some in (("roadway", fine), ("coarse roadway", coarse)):
            for chunk in some:
                shared.roadway["line_m"] = _line_m(chunk.number)
                _render(part, [chunk], eye)
        _render("terrain", fine, eye)
        _render("coarse terrain", coarse, eye)

    def cast(self, centre: Vector, to_map: Matrix) -> None:
        """Draws only depth, for the sun's shadows. The ground is too flat to cast any."""
        if chunks := list(self.chunks.values()):
            set_uniform(self._shared.caster, "to_map", to_map.T)
            gaps_m = _gaps_m(np.array([chunk.box for chunk in chunks]), centre)
            near = [chunk for chunk, gap_m in zip(chunks, gaps_m, strict=True) if gap_m < SHADOWS_M]
            for part in ("trees", "small things", "signs"):
                _render(f"shadow of {part}", near, centre)

    def release(self) -> None:
        while self.chunks:
            self.chunks.popitem()[1].release()

    def _chunk_at(self, x_m: float) -> int:
        """The chunk whose centre line passes this x."""
        low = high = next(iter(self.chunks), math.floor(x_m / CHUNK_M))
        step = 16
        while self._start_x(low) > x_m:
            low, step = low - step, 2 * step
        while self._start_x(high) <= x_m:
            high, step = high + step, 2 * step
        return low + bisect_right(range(low, high), x_m, key=self._start_x) - 1


def _start_x(road: Road, number: int) -> float:
    return float(road.stations(number * CHUNK_M, number * CHUNK_M)["position"][0, 0])


def _line_m(number: int) -> float:
    """How far into this chunk a chequered line crosses the road. Negative if there is none."""
    if number == 0:
        return 6.0
    return 1.0 if number > 0 and number * CHUNK_M % 1000 == 0 else -CHUNK_M


def _within(boxes: Points, eye: Vector, inward: Points) -> np.ndarray:
    """Whether each box reaches the inner side of every one of some planes through the eye."""
    reach = (boxes[:, 0] - eye) @ inward.T + boxes[:, 1] @ np.abs(inward.T)
    return np.asarray((reach > 0).all(axis=1))


def _gaps_m(boxes: Points, point: Vector) -> Points:
    outside = np.maximum(np.abs(boxes[:, 0] - point) - boxes[:, 1], 0)
    return np.asarray(np.linalg.norm(outside, axis=1))


def _render(part: str, chunks: Sequence[Chunk], eye: Vector) -> None:
    for chunk in chunks:
        if array := chunk.arrays.get(part):
            set_uniform(array.program, "origin", chunk.origin - eye)
            array.render()
