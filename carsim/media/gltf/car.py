"""A car as glTF: a body and four wheels, in its livery or as the user's model has them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim.car.tune import Tune
from carsim.errors import DeviceError
from carsim.media.gltf.baking import bake, unwrap
from carsim.media.gltf.document import Document, LitMaterial, linear, opaque, y_up
from carsim.meshes.parts import WHITE, Floats, MeshPart, renumbered
from carsim.render.bodies.assembly import BODY_SLOT, Finish, ShapeBatch
from carsim.render.bodies.styles import shape_of
from carsim.render.car_fit import CarFit, fit_of
from carsim.render.cars import livery_of
from carsim.sim.tunes import TuneSet
from carsim.world.surfaces import Color

WHEEL_NODES = ("wheel_front_left", "wheel_front_right", "wheel_rear_left", "wheel_rear_right")
TEXELS_PER_M = 170.0

Livery = tuple[Color, Color]
Rows = NDArray[np.float32]
_DESIGN, _COLOR = slice(8, 11), slice(11, 15)
_FINISH, _SLOT = 6, 7


class CarMeshes(NamedTuple):
    body: int | None
    wheels: list[int | None]


class CarNodes(NamedTuple):
    root: int
    wheels: list[int]


def car_glb(tune: Tune) -> bytes:
    """The root is at the centre of mass, and each wheel turns about its own node."""
    document, fit = Document(), fit_of(tune)
    meshes = add_car_meshes(document, fit, livery_of(0, TuneSet(tune)))
    return document.glb("car", [add_car_nodes(document, "car", meshes, fit).root])


def add_car_nodes(
    document: Document, name: str, meshes: CarMeshes, fit: CarFit, prefix: str = ""
) -> CarNodes:
    wheels = [
        document.node(prefix + wheel, mesh, position=fit.origin + hub)
        for wheel, mesh, hub in zip(WHEEL_NODES, meshes.wheels, fit.hubs, strict=True)
    ]
    body = document.node(prefix + "body", meshes.body)
    size = fit.size
    measures = {
        "size": y_up([size.length_m, size.width_m, size.height_m]).tolist(),
        "origin": y_up(fit.origin).tolist(),
        "wheel_radii": fit.radii.tolist(),
        "wheel_widths": fit.widths.tolist(),
    }
    return CarNodes(document.node(name, children=[body, *wheels], extras=measures), wheels)


def add_car_meshes(document: Document, fit: CarFit, livery: Livery) -> CarMeshes:
    slots: list[list[MeshPart]] = [[] for _ in range(BODY_SLOT + 1)]
    plain = _plain_materials(livery, one_sided=fit.mesh is None)
    for batch in shape_of(fit):
        for rows, part in _painted(batch, fit, livery, plain):
            # Parts that only rise with a wheel, such as an axle, stay with the body.
            of_face = np.minimum(rows[part.faces[:, 0], _SLOT], BODY_SLOT)
            for slot in np.unique(of_face).astype(int):
                slots[slot].append(part.only(of_face == slot))
    body = document.mesh("body", [part.placed(np.eye(3), fit.origin) for part in slots.pop()])
    return CarMeshes(body, [document.mesh(*each) for each in zip(WHEEL_NODES, slots, strict=True)])


def _painted(
    batch: ShapeBatch, fit: CarFit, livery: Livery, plain: dict[Finish, LitMaterial]
) -> Iterator[tuple[Rows, MeshPart]]:
    """Parts of one material each, with the rows of their vertices."""
    finishes = batch.vertices[batch.faces[:, 0], _FINISH].astype(int)
    is_users = (finishes == Finish.BODY) & (fit.mesh is not None)
    cutoffs = batch.vertices[batch.faces[:, 0], _DESIGN.stop - 1]
    for cutoff in np.unique(cutoffs[is_users]).tolist():
        rows, part = _part(batch, is_users & (cutoffs == cutoff))
        material = LitMaterial(
            "model", WHITE, batch.texture, max(cutoff, 0.0), blended=cutoff < 0, roughness=0.55
        )
        colors = np.column_stack([linear(rows[:, _COLOR][:, :3]), rows[:, _COLOR][:, 3]])
        uvs = rows[:, _DESIGN][:, :2].astype(float)
        yield rows, replace(part, material=material, uvs=uvs, colors=colors)
    left = ~is_users
    patterned = left & np.isin(finishes, (Finish.BODY, Finish.CABIN, Finish.WHEEL))
    if patterned.any():
        try:
            yield from _liveried(batch.vertices[batch.faces[patterned]], fit, livery)
            left &= ~patterned
        except DeviceError:
            pass  # without OpenGL, the car has plain paint
    for finish in np.unique(finishes[left]):
        rows, part = _part(batch, left & (finishes == finish))
        yield rows, replace(part, material=plain[Finish(finish)])


def _part(batch: ShapeBatch, chosen: NDArray[np.bool_]) -> tuple[Rows, MeshPart]:
    used, faces = renumbered(batch.faces[chosen].astype(np.intp))
    rows = batch.vertices[used]
    return rows, MeshPart(rows[:, :3].astype(float), faces, rows[:, 3:6].astype(float))


def _liveried(corners: Rows, fit: CarFit, livery: Livery) -> Iterator[tuple[Rows, MeshPart]]:
    places, finishes = corners[..., _DESIGN].astype(float), corners[:, 0, _FINISH].astype(int)
    atlas = unwrap(places, finishes, TEXELS_PER_M)
    shaders = "coats", f"livery_{'coupe' if fit.mesh else fit.style}", "car_paint"
    color, glow = bake(shaders, atlas, places, finishes, {"livery": livery})
    is_wheel = finishes == Finish.WHEEL
    for chosen, material in (
        (~is_wheel, LitMaterial("livery", WHITE, color, roughness=0.3, glow=glow)),
        (is_wheel, LitMaterial("wheel", WHITE, color, roughness=0.7)),
    ):
        if chosen.any():
            yield _welded(corners[chosen], atlas.uvs[chosen], replace(material, one_sided=True))


def _welded(corners: Rows, uvs: Floats, material: LitMaterial) -> tuple[Rows, MeshPart]:
    every = np.dstack([corners, uvs]).reshape(3 * len(uvs), -1)
    rows, faces = np.unique(every, axis=0, return_inverse=True)
    part = MeshPart(rows[:, :3], faces.reshape(-1, 3), rows[:, 3:6], rows[:, -2:], None, material)
    return rows, part


def _plain_materials(livery: Livery, one_sided: bool) -> dict[Finish, LitMaterial]:
    """As car.glsl has them: colour, roughness, how metallic, and whether it glows."""
    coats = {
        Finish.BODY: (livery[0], 0.3, 0.0, False),
        Finish.CABIN: ((0.05, 0.08, 0.13), 0.15, 0.0, False),
        Finish.PAINT: (livery[0], 0.3, 0.0, False),
        Finish.TRIM: ((0.075, 0.08, 0.095), 0.6, 0.0, False),
        Finish.WHEEL: ((0.14, 0.14, 0.155), 0.8, 0.0, False),
        Finish.STRIPE: (livery[1], 0.4, 0.0, False),
        Finish.METAL: ((0.6, 0.62, 0.66), 0.35, 0.6, False),
        Finish.LAMP: ((0.9, 0.87, 0.63), 0.3, 0.0, True),
        Finish.TAIL_LAMP: ((0.5, 0.0, 0.02), 0.3, 0.0, True),
        Finish.RUBBER: ((0.17, 0.17, 0.18), 0.9, 0.0, False),
    }
    return {
        finish: LitMaterial(
            finish.name.lower(),
            opaque(color),
            roughness=roughness,
            metallic=metallic,
            glow_color=opaque(color)[:3] if glows else None,
            one_sided=one_sided,
        )
        for finish, (color, roughness, metallic, glows) in coats.items()
    }
