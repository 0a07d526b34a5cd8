"""Takes a car's model apart: finds its up axis, its wheels and its nose."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from carsim.errors import InputError
from carsim.meshes.arches import wheel_places
from carsim.meshes.archive import content_hash
from carsim.meshes.car_mesh import CarMesh
from carsim.meshes.formats import UP_AXES
from carsim.meshes.islands import Islands, bounds_of, islands_of
from carsim.meshes.names import end_named, is_unseen, names_wheel, words
from carsim.meshes.parts import Floats, MeshPart
from carsim.meshes.reading import no_triangles, read_parts
from carsim.meshes.sources import MeshSources
from carsim.meshes.wheels import Axle, find_axles, rolling_faces

Parts = tuple[MeshPart, ...]

_X, _Y, _Z = np.eye(3)
_FRAMES = {
    "y": (np.array([_Z, _X, _Y]), np.array([_X, -_Z, _Y])),
    "z": (np.array([-_Y, _X, _Z]), np.array([_X, _Y, _Z])),
}
"""For each possible up axis, the usual orientations, as rows of forward, left and up."""
_HALF_TURN = np.diag([-1.0, -1.0, 1.0])


def read_car_mesh(sources: MeshSources, *, reverse: bool = False) -> CarMesh:
    """`reverse` swaps the nose and the tail that are found."""
    everything = read_parts(sources)
    seen = [part for part in everything if not any(map(is_unseen, part.names[-4:]))] or everything
    if not seen or np.sort(np.ptp(bounds_of(seen), axis=0))[1] < 1e-12:
        raise no_triangles(sources.path)
    islands = islands_of(seen)
    frame, axles = _stance(seen, islands, UP_AXES[sources.path.suffix.lower()])
    parts = [part.placed(frame) for part in seen]
    body, wheels = _taken_apart(parts, islands.turned(frame), axles)
    if not body or np.ptp(bounds_of(body), axis=0).min() < 1e-3 * np.ptp(bounds_of(parts)[:, 0]):
        raise InputError(f"{sources.path}: it is flat, or has only wheels. Export the whole car.")
    end, reason = _nose(body, wheels)
    if reverse:
        end, reason = -end, "reversed, as you asked"
    if end < 0:
        body = _placed(body, _HALF_TURN)
        wheels = [_placed(wheel, _HALF_TURN) for wheel in reversed(wheels)]
    mesh = _with_wheels(body, wheels) if wheels else _without_wheels(body)
    findings = (
        *(mesh.findings or _wheel_findings(wheels, axles)),
        f"The nose points along {_axis_name(end * frame[0])} ({reason}), "
        f"and {_axis_name(frame[2])} is up.",
    )
    # A buggy's wheels may stick out of its body, but a car is never shorter than its wheelbase.
    mesh.bounds[:, 0] = (
        min(mesh.bounds[0, 0], -mesh.wheelbase / 2),
        max(mesh.bounds[1, 0], mesh.wheelbase / 2),
    )
    identity = content_hash(sources.contents) + "r" * reverse
    return replace(mesh, content_hash=identity, findings=findings, warnings=tuple(sources.warnings))


def _stance(parts: Sequence[MeshPart], islands: Islands, up: str) -> tuple[Floats, list[Axle]]:
    """The first orientation in which wheels are found, or else one with its length along x."""
    size = np.ptp(islands.vertices, axis=0)
    frames = [*_FRAMES[up], *_FRAMES["z" if up == "y" else "y"]]
    frames.sort(key=lambda frame: bool(abs(frame[0] @ size) < 0.8 * size.max()))
    for frame in frames:
        if axles := find_axles(parts, islands.turned(frame)):
            return frame, axles
    return frames[0], []


def _taken_apart(
    parts: Sequence[MeshPart], islands: Islands, axles: Sequence[Axle]
) -> tuple[Parts, list[Parts]]:
    """Axles between the first and the last stay in the body."""
    owners = np.zeros(len(islands.faces), np.intp)
    for number, wheel in enumerate((*axles[0], *axles[-1]) if axles else (), 1):
        owners[rolling_faces(wheel, parts, islands) & (owners == 0)] = number
    if len(np.unique(owners[owners > 0])) < 4:
        return tuple(part.with_normals() for part in parts), []
    by_part = np.split(owners, np.cumsum([len(part.faces) for part in parts])[:-1])
    body, *wheels = (
        tuple(
            part.only(owner == number).with_normals()
            for part, owner in zip(parts, by_part, strict=True)
            if number in owner
        )
        for number in range(5)
    )
    return body, wheels


def _nose(body: Parts, wheels: Sequence[Parts]) -> tuple[int, str]:
    """Which end is the nose (1 for +x, or -1), and the reason in words."""
    said = [sum(end_named(words(*p.names[-2:]), wheel=True) for p in wheel) for wheel in wheels]
    if vote := sum(said[:2]) - sum(said[2:]):
        return int(np.sign(vote)), "by the wheels' names"
    low, high = bounds_of(body)[:, 0]
    pull = sum(
        end_named(words(*part.names[-1:], part.material.name), wheel=False)
        * (bounds_of([part])[:, 0].mean() - (low + high) / 2)
        for part in body
    )
    if abs(pull) > 0.15 * (high - low):
        return int(np.sign(pull)), "by the names of its parts"
    if wheels:
        first, last = (np.ptp(bounds_of(wheels[number])[:, 2]) for number in (0, 2))
        if abs(first - last) > 0.05 * first:
            return (1 if first < last else -1), "the end with the smaller wheels"
    return 1, "a guess"


def _with_wheels(body: Parts, wheels: Sequence[Parts]) -> CarMesh:
    hubs = np.array([bounds_of(wheel).mean(axis=0) for wheel in wheels])
    centred = tuple(
        _straightened(_placed(wheel, offset=-hub)) for wheel, hub in zip(wheels, hubs, strict=True)
    )
    sizes = np.array([np.ptp(bounds_of(wheel), axis=0) for wheel in centred])
    front, rear = sizes.reshape(2, 2, 3).mean(axis=1).tolist()
    body = _placed(body, offset=-np.array([*hubs[:, :2].mean(axis=0), hubs[:2, 2].mean()]))
    return CarMesh(
        body,
        centred,
        bounds_of(body),
        wheelbase=float(hubs[:2, 0].mean() - hubs[2:, 0].mean()),
        tracks=(float(hubs[0, 1] - hubs[1, 1]), float(hubs[2, 1] - hubs[3, 1])),
        wheel_radii=(max(front[::2]) / 2, max(rear[::2]) / 2),
        wheel_widths=(max(front[1], front[2] / 20), max(rear[1], rear[2] / 20)),
        content_hash="",
    )


def _without_wheels(body: Parts) -> CarMesh:
    places, (low, high) = wheel_places(body), bounds_of(body)
    origin = ((places.front_x + places.rear_x) / 2, (low[1] + high[1]) / 2, places.hub_z)
    body = _placed(body, offset=-np.array(origin))
    points = np.concatenate([part.vertices for part in body])
    # Measure the width at the wheels' height, so that mirrors don't count.
    sides = max(np.ptp(points[points[:, 2] <= places.radius, 1]), 0.8 * (high[1] - low[1]))
    width = float(min(0.75 * places.radius, sides / 4))
    # If there are no arches, the wheels stick out a little so that they can be seen.
    track = float(sides) - width * (1.0 if places.in_arches else 0.5)
    where = "in its wheel arches" if places.in_arches else "where an ordinary car has them"
    return CarMesh(
        body,
        (),
        bounds_of(body),
        wheelbase=float(places.front_x - places.rear_x),
        tracks=(track, track),
        wheel_radii=(float(places.radius),) * 2,
        wheel_widths=(width, width),
        content_hash="",
        findings=(f"No road wheels were found. carsim adds its own, {where}.",),
    )


def _straightened(wheel: Parts) -> Parts:
    """Aligns a wheel that was modelled steered or leaning.

    It would otherwise wobble as it rolls.
    """
    triangles = np.concatenate([part.triangles for part in wheel])
    a, b, c = triangles.transpose(1, 0, 2)
    areas, sums = np.linalg.norm(np.cross(b - a, c - a), axis=1), triangles.sum(axis=1)
    moments = np.einsum("t,tvi,tvj->ij", areas, triangles, triangles) + (areas * sums.T) @ sums
    spreads, axes = np.linalg.eigh(moments)
    nearest = int(np.abs(axes[1]).argmax())
    axis, across = axes[:, nearest] * np.sign(axes[1, nearest]), np.delete(spreads, nearest)
    distinct = np.abs(across - spreads[nearest]).min() > 0.1 * across.max() > np.ptp(across)
    if not distinct or axis[1] > math.cos(math.radians(2)):
        return wheel
    turn = np.outer(_Y, axis) - np.outer(axis, _Y)
    return _placed(wheel, np.eye(3) + turn + turn @ turn / (1 + axis[1]))


def _wheel_findings(wheels: Sequence[Parts], axles: Sequence[Axle]) -> list[str]:
    if all(wheel.named for wheel in (*axles[0], *axles[-1])):
        names = dict.fromkeys(f"{name!r:.60}" for wheel in wheels if (name := _wheel_name(wheel)))
        found = [f"Four wheels were found by name: {', '.join(names)}."]
    else:
        found = ["Four wheels were found by their shape."]
    if len(axles) > 2:
        found.append(f"It has {len(axles)} axles. Those in the middle are fixed to the body.")
    return found


def _wheel_name(wheel: Parts) -> str:
    """Of the node that is called a wheel, and not of a hub cap or a group of parts inside it."""
    names = [name for part in wheel for name in reversed(part.names)]
    return next(filter(names_wheel, names), names[0] if names else "")


def _placed(parts: Parts, matrix: Floats | None = None, offset: Floats | float = 0.0) -> Parts:
    return tuple(part.placed(np.eye(3) if matrix is None else matrix, offset) for part in parts)


def _axis_name(axis: Floats) -> str:
    return "-+"[int(axis.sum() > 0)] + "xyz"[int(np.abs(axis).argmax())]
