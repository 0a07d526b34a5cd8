"""A gym for another engine: its visible mesh, its collision mesh, and its settings."""

import json
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from carsim.car.tune import Tune
from carsim.media.gltf.document import Document, Json, y_up
from carsim.media.gltf.ground import seen_parts, solid_parts
from carsim.media.gltf.props import add_props, prop_node_name
from carsim.media.gltf.road import RoadStretch, road_stretch
from carsim.meshes.parts import Floats
from carsim.sim.prop_state import placed_records
from carsim.sim.simulation import Simulation
from carsim.sim.start import Start
from carsim.sim.stepper import LOST_BELOW_M
from carsim.world.gym import Gym, Prop, Rules
from carsim.world.road.road import CHUNK_M, Road

ROAD_M = 3000.0
"""How much of an endless road is exported."""


class GymFiles(NamedTuple):
    files: dict[str, bytes]
    """gym.glb, gym_collision.glb and gym.json."""
    notes: list[str]
    """Sentences that say what was left out."""


def gym_files(gym: Gym, tune: Tune, seed: int = 0) -> GymFiles:
    """The tune's size decides where a spawn has room, and the seed chooses the road."""
    stretch = stretch_of(gym, seed, range(-1, round(ROAD_M / CHUNK_M)))
    seen, solid = Document(), Document()
    roots = [add_ground(seen, gym, stretch), *add_props(seen, gym.props)]
    pieces = [*gym.pieces, *stretch.roadway, *stretch.hidden]
    parts = solid_parts(pieces, _focus(gym))
    surfaces = [
        solid.node(
            f"surface_{index}",
            solid.mesh(f"surface_{index}", [part]),
            extras={"surface": gym.surfaces[index].name},
        )
        for index, part in parts.items()
    ]
    lowest_m = min((part.vertices[:, 2].min() for part in parts.values()), default=0.0)
    facts = {
        "name": gym.name,
        "gravity_mps2": gym.rules.gravity_mps2,
        "lost_below_m": float(lowest_m) - LOST_BELOW_M,
        "spawns": _spawns(gym, tune, seed),
        "surfaces": [
            {key: getattr(surface, key) for key in _SURFACE_KEYS} for surface in gym.surfaces
        ],
        **_props(gym.props),
    }
    files = {
        "gym.glb": seen.glb("gym", roots),
        "gym_collision.glb": solid.glb("gym_collision", surfaces),
        "gym.json": json.dumps(facts).encode() + b"\n",
    }
    return GymFiles(files, list(_cuts(gym, seed, stretch)))


def stretch_of(gym: Gym, seed: int, chunks: Iterable[int]) -> RoadStretch:
    """Empty in a gym without a road."""
    if gym.road is None:
        return RoadStretch([], [], [])
    return road_stretch(Road(gym.road, gym.surfaces, seed), chunks)


def add_ground(document: Document, gym: Gym, stretch: RoadStretch) -> int:
    """All that is seen and never moves, under one node."""
    parts = seen_parts([*gym.pieces, *stretch.roadway], gym.surfaces, _focus(gym))
    groups = [(f"piece_{number}", [part]) for number, part in enumerate(parts)]
    groups += [(f"country_{number}", each) for number, each in enumerate(stretch.scenery)]
    nodes = [document.node(name, document.mesh(name, each)) for name, each in groups]
    return document.node("ground", children=nodes)


_SURFACE_KEYS = ("name", "like", "grip", "traction", "rolling", "boost")


def _focus(gym: Gym) -> Floats:
    return np.array(gym.spawns[0].position)


def _spawns(gym: Gym, tune: Tune, seed: int) -> list[Json]:
    """Each where carsim would start the car, which is never inside the ground."""
    spawns = []
    with Simulation(gym, tune, seed=seed) as sim:
        for spawn in gym.spawns:
            sim.restart(Start(spawn=spawn.name))
            car = sim.cars[0]
            points = car["wheels"]["point"]
            yaw_rad = math.radians(car["yaw_deg"])
            position = *car["position"][:2], points[:, 2].mean()
            heading = math.cos(yaw_rad), math.sin(yaw_rad), 0.0
            spawns.append(
                {"name": spawn.name, "position": _listed(position), "heading": _listed(heading)}
            )
    return spawns


def _props(props: Sequence[Prop]) -> Json:
    kinds = {prop.hull: prop.kind for prop in props}
    numbers = {hull: number for number, hull in enumerate(kinds)}
    shapes = [
        {"kind": kind, "points": np.unique(_listed(hull.vertices), axis=0).tolist()}
        | ({"radius_m": float(hull.vertices[:, 2].max())} if kind == "ball" else {})
        for hull, kind in kinds.items()
    ]
    bodies = [
        {
            "node": prop_node_name(number),
            "shape": numbers[prop.hull],
            "position": _listed(record["position"]),
            "rotation": _listed(record["orientation"]),
            **{key: getattr(prop, key) for key in ("mass_kg", "friction", "bounce", "asleep")},
        }
        for number, (prop, record) in enumerate(zip(props, placed_records(props), strict=True))
    ]
    return {"shapes": shapes, "props": bodies}


def _listed(values: object) -> list[float]:
    listed: list[float] = (y_up(np.asarray(values)).round(7) + 0.0).tolist()
    return listed


def _cuts(gym: Gym, seed: int, stretch: RoadStretch) -> Iterable[str]:
    if gym.road:
        yield (
            f"The road is endless. Only its first {ROAD_M / 1000:g} km are exported, "
            f"for seed {seed}, without the faces of its signs."
        )
    if any(piece.roughness and piece.solid for piece in (*gym.pieces, *stretch.roadway)):
        yield "Rough ground keeps its grip, but is exported without its bumps."
    if gym.course or gym.checkpoints or gym.rules != Rules(gravity_mps2=gym.rules.gravity_mps2):
        yield "Gravity is the only gym rule that is exported: no laps, checkpoints or crashes."
