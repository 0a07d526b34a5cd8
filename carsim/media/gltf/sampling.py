"""Reads from a run what an animation needs: the poses of the cars, the props and the camera."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from carsim.media.cameras import clip_camera
from carsim.media.clip import Clip
from carsim.meshes.parts import Floats
from carsim.render.view import View
from carsim.sim.prop_state import placed_records
from carsim.sim.tunes import TuneSet
from carsim.units import TICK_S
from carsim.world.gym import Gym

_WHEEL = np.dtype([("compression_m", "f4"), ("steer_deg", "f4"), ("turn_rad", "f4")])
_CAR = np.dtype(
    [
        ("position", "f8", 3),
        ("orientation", "f8", 4),
        ("placements", "i8"),
        ("road_m", "f8"),
        ("wheels", _WHEEL, 4),
    ]
)

Place = tuple[Gym, int]
"""A gym, and the seed of its road."""
Pose = tuple[Floats, Floats]


@dataclass
class Samples:
    """Each array and list has a row for each frame."""

    seconds: Floats
    cars: NDArray[np.void]
    views: list[View] = field(default_factory=list)
    tunes: list[TuneSet] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    props: dict[tuple[Place, int], dict[int, Pose]] = field(default_factory=dict)
    """For each prop that moves: its pose, by the frames in which that changes."""
    prop_keys: int = 0


def sample(clip: Clip, step: int, camera: str, on_frame: Callable[[Samples], None]) -> Samples:
    """A frame for every `step` ticks, and one at the end."""
    playback, view_at = clip.playback, clip_camera(clip, camera)
    ticks = [*range(clip.first, clip.last, step), clip.last]
    cars = np.zeros((len(ticks), playback.run.header.cars), _CAR)
    samples = Samples((np.array(ticks) - clip.first) * TICK_S, cars)
    props: dict[Place, NDArray[np.void]] = {}
    for frame, tick in enumerate(ticks):
        records, world = playback.cars_at(tick), playback.snapshot_at(tick)
        for name in ("position", "orientation", "placements", "road_m"):
            cars[name][frame] = records[name]
        for name in _WHEEL.names or ():
            cars["wheels"][name][frame] = records["wheels"][name]
        place = world.gym, world.seed if world.gym.road else 0
        samples.views.append(view_at(tick, step * TICK_S * bool(frame)))
        samples.tunes.append(playback.run.tunes_at(tick))
        samples.places.append(place)
        if world.gym.props:
            before = props[place] if place in props else placed_records(world.gym.props)
            props[place] = playback.props_at(tick)
            _add_moves(samples, frame, before, props[place])
        on_frame(samples)
    return samples


def _add_moves(
    samples: Samples, frame: int, before: NDArray[np.void], now: NDArray[np.void]
) -> None:
    moved = [(before[name] != now[name]).any(axis=1) for name in ("position", "orientation")]
    for number in np.flatnonzero(moved[0] | moved[1]).tolist():
        poses = samples.props.setdefault((samples.places[frame], number), {})
        for at, record in ((max(frame - 1, 0), before[number]), (frame, now[number])):
            poses[at] = record["position"].copy(), record["orientation"].copy()
        samples.prop_keys += 1
