"""Fits the user's model to a car's size."""

import numpy as np

from carsim.meshes.car_mesh import CarMesh
from carsim.meshes.parts import MeshPart
from carsim.render.bodies.assembly import BODY_SLOT, Assembly, Finish
from carsim.render.bodies.stretch import Stretch
from carsim.render.bodies.wheels import add_axles, add_wheels
from carsim.render.car_fit import CarFit
from carsim.render.paints import tints
from carsim.world.gym import Mesh


def model_stretch(mesh: CarMesh, fit: CarFit) -> Stretch:
    """At rest the body stands over the hubs as it does in the file. Overhangs keep their ratio."""
    (tail, _, _), (nose, _, _) = mesh.bounds
    size, axle, car_axle = fit.size, mesh.wheelbase / 2, fit.size.wheelbase_m / 2
    overhang, plain = max(nose - axle, 0) + max(-axle - tail, 0), size.length_m / mesh.length
    factor = (size.length_m - size.wheelbase_m) / overhang if overhang > 0 else plain
    factor = min(max(factor, 0.1 * plain), 10 * plain)
    hub, least = fit.hubs[0, 2], 1e-3 * mesh.length
    return Stretch(
        (
            (-axle - 1, -axle, axle, axle + 1),
            (-car_axle - factor, -car_axle, car_axle, car_axle + factor),
        ),
        ((0.0, max(mesh.width, least)), (0.0, size.width_m)),
        ((0.0, max(mesh.height, least)), (hub, hub + size.height_m)),
    )


def assemble_model(mesh: CarMesh, fit: CarFit) -> Assembly:
    parts, stretch = Assembly(), model_stretch(mesh, fit)
    for part in mesh.body:
        _add(parts, part, stretch, BODY_SLOT)
    for slot, wheel in enumerate(mesh.wheels):
        radius, width = mesh.wheel_radii[slot // 2], mesh.wheel_widths[slot // 2]
        factor = fit.radii[slot] / radius
        stretch = Stretch.evenly(factor, fit.widths[slot] / max(width, 1e-3 * radius), factor)
        for part in wheel:
            _add(parts, part, stretch, slot)
    if not mesh.wheels:
        add_wheels(parts, fit)
        add_axles(parts, fit, fit.size.width_m / 2)
    return parts


def _add(parts: Assembly, part: MeshPart, stretch: Stretch, slot: int) -> None:
    assert part.normals is not None
    mesh = stretch.mesh(Mesh(part.vertices, part.normals, part.faces.astype(np.int32)))
    material = part.material
    if material.color is None:
        parts.add(Finish.PAINT if slot == BODY_SLOT else Finish.RUBBER, mesh, slot)
        return
    color = tints(material.color, part.colors)
    design = np.zeros_like(mesh.vertices)
    design[:, :2] = 0.0 if part.uvs is None else part.uvs
    design[:, 2] = -1.0 if material.blended else material.alpha_cutoff
    parts.add(Finish.BODY, mesh, slot, design, color, material.texture)
