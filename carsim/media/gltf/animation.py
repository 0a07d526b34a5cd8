"""A run as an animated glTF scene: the gym, the cars with their wheels, the props and a camera."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from carsim.errors import InputError
from carsim.files.writing import replacing
from carsim.media.clip import Clip
from carsim.media.formats import MP4, camera_named
from carsim.media.gltf.car import CarMeshes, Livery, add_car_meshes, add_car_nodes
from carsim.media.gltf.document import Document
from carsim.media.gltf.gym import add_ground, stretch_of
from carsim.media.gltf.props import add_props
from carsim.media.gltf.sampling import Place, Samples, sample
from carsim.meshes.parts import Floats
from carsim.render.car_fit import CarFit, fit_of
from carsim.render.cars import livery_of
from carsim.render.view import FAR_M
from carsim.units import TICK_HZ
from carsim.world.road.road import CHUNK_M

DEFAULT_FPS = 60
LONGEST_S = 3600
MAX_POSES = 3_000_000
"""The limit on poses of cars, wheels and moving props, in all frames together."""
MAX_GYMS = 8
MAX_ROAD_CHUNKS = 500
ROAD_BEYOND_CHUNKS = 6
SHORTEST_LOOK_S = 1.0
"""A car's shape or paint is left out if it lasts less than this, as while a slider is dragged."""
CUT_S = 0.001
"""A teleport takes this long in the animation."""
_SHORTEN = "Choose a part with --from and --to."

Look = tuple[CarFit, Livery]
Shown = TypeVar("Shown", bound=Hashable)


@dataclass(frozen=True)
class Animation:
    """A scene that can be written. `plan_animation` makes one."""

    path: Path
    fps: int
    camera: str

    def check_length(self, ticks: int) -> None:
        if ticks > LONGEST_S * TICK_HZ:
            raise self.too_much(f"lasts at most {LONGEST_S} s")

    def too_much(self, limit: str) -> InputError:
        return InputError(f"{self.path}: a glTF scene {limit}. {_SHORTEN}")


def plan_animation(path: Path, fps: int | None = None, camera: str | None = None) -> Animation:
    """Checks the options as they were typed."""
    if path.suffix.lower() != ".glb":
        raise InputError(f'--gltf: "{path}" must end in .glb.')
    if fps is not None and fps not in MP4.rates:
        rates = ", ".join(map(str, MP4.rates))
        raise InputError(f"--fps: a glTF scene can't have {fps}. Choose from: {rates}.")
    return Animation(path, fps or DEFAULT_FPS, camera_named(camera))


def write_animation(
    animation: Animation, clip: Clip, advance: Callable[[int], None] = lambda _: None
) -> None:
    """`advance` is called with the number of ticks that have been read."""
    step = TICK_HZ // animation.fps
    car_poses = 5 * clip.playback.run.header.cars * (clip.length // step)

    def check_poses(prop_poses: int) -> None:
        if car_poses + prop_poses > MAX_POSES:
            raise animation.too_much(f"holds at most {MAX_POSES:,} poses of cars, wheels and props")

    def on_frame(samples: Samples) -> None:
        check_poses(samples.prop_keys)
        advance(step)

    check_poses(0)
    samples, document = sample(clip, step, animation.camera, on_frame), Document()
    roots = [*_add_gyms(document, samples, animation), *_add_cars(document, samples)]
    roots.append(_add_camera(document, samples))
    with replacing(animation.path) as draft:
        draft.write_bytes(document.glb("run", roots))


def _add_gyms(document: Document, samples: Samples, animation: Animation) -> list[int]:
    frames = _frames_of(samples.places)
    if len(frames) > MAX_GYMS:
        raise animation.too_much(f"holds at most {MAX_GYMS} gyms")
    nodes = []
    for place, shown in frames.items():
        (gym, seed), chunks = place, _road_chunks(samples, shown)
        if gym.road and len(chunks) > MAX_ROAD_CHUNKS:
            raise animation.too_much(f"holds at most {MAX_ROAD_CHUNKS * CHUNK_M:,.0f} m of road")
        ground = add_ground(document, gym, stretch_of(gym, seed, chunks))
        props = add_props(document, gym.props)
        _move_props(document, samples, place, props)
        nodes.append(document.node(gym.name, children=[ground, *props]))
        _show(document, nodes[-1], samples.seconds, shown)
    return nodes


def _road_chunks(samples: Samples, shown: NDArray[np.bool_]) -> list[int]:
    visited = np.unique(samples.cars["road_m"][shown] // CHUNK_M).astype(int)
    near = visited[:, None] + np.arange(-ROAD_BEYOND_CHUNKS, ROAD_BEYOND_CHUNKS + 1)
    return [int(chunk) for chunk in np.unique(near)]


def _move_props(document: Document, samples: Samples, place: Place, nodes: list[int]) -> None:
    for (where, number), poses in samples.props.items():
        if where == place:
            times = document.times(samples.seconds[list(poses)])
            positions, orientations = zip(*poses.values(), strict=True)
            document.animate(nodes[number], "translation", times, positions)
            document.animate(nodes[number], "rotation", times, orientations)


def _add_cars(document: Document, samples: Samples) -> list[int]:
    meshes: dict[Look, CarMeshes] = {}
    roots = []
    for number, car in enumerate(samples.cars.T):
        frames, seconds = _with_cuts(samples.seconds, car["placements"])
        times, keys = document.times(seconds), car[frames]
        for index, (look, shown) in enumerate(_frames_of(_looks(samples, number)).items()):
            if look not in meshes:
                meshes[look] = add_car_meshes(document, *look)
            name = (f"rival_{number}" if number else "car") + (f"_{index + 1}" if index else "")
            root, wheels = add_car_nodes(document, name, meshes[look], look[0], f"{name}_")
            _move(document, root, times, keys["position"], keys["orientation"])
            for wheel, node in enumerate(wheels):
                _move(
                    document, node, times, *_wheel_poses(keys["wheels"][:, wheel], look[0], wheel)
                )
            _show(document, root, samples.seconds, shown)
            roots.append(root)
    return roots


def _looks(samples: Samples, number: int) -> list[Look]:
    looks: list[Look] = []
    for _, same in groupby(samples.tunes, id):
        tunes = list(same)
        looks += [(fit_of(tunes[0].of(number)), livery_of(number, tunes[0]))] * len(tunes)
    lasting: list[Look] = []
    least = SHORTEST_LOOK_S / samples.seconds[1]
    for look, frames in groupby(looks):
        count = len(list(frames))
        is_kept = count >= least or len(lasting) in (0, len(looks) - count)
        lasting += [look if is_kept else lasting[-1]] * count
    return lasting


def _wheel_poses(wheel: NDArray[np.void], fit: CarFit, index: int) -> tuple[Floats, Floats]:
    hubs = np.tile(fit.origin + fit.mounts[index], (len(wheel), 1))
    hubs[:, 2] -= fit.travels[index] - wheel["compression_m"]
    angles = np.column_stack([np.radians(wheel["steer_deg"]), wheel["turn_rad"]])
    return hubs, Rotation.from_euler("ZY", angles).as_quat()


def _add_camera(document: Document, samples: Samples) -> int:
    """glTF cannot animate the field of view, so the camera keeps the run's usual one."""
    views = samples.views
    fov_deg = float(np.median([view.fov_deg for view in views]))
    lens = document.camera(math.radians(fov_deg), views[0].near_m, FAR_M)
    node = document.node("camera", camera=lens)
    frames, seconds = _with_cuts(samples.seconds, samples.cars["placements"][:, 0])
    # A glTF camera looks along its own -z.
    axes = np.array([(-view.forward, view.right, view.up) for view in views])
    orientations = Rotation.from_matrix(axes.transpose(0, 2, 1)).as_quat()
    eyes = np.array([view.eye for view in views])
    _move(document, node, document.times(seconds), eyes[frames], orientations[frames])
    return node


def _move(document: Document, node: int, times: int, positions: Floats, turns: Floats) -> None:
    document.animate(node, "translation", times, positions)
    document.animate(node, "rotation", times, turns)


def _with_cuts(seconds: Floats, placements: NDArray[np.int64]) -> tuple[NDArray[np.intp], Floats]:
    """The frame and time of each keyframe. The pose before a cut is held, so nothing slides."""
    cuts = np.flatnonzero(np.diff(placements)) + 1
    frames = np.insert(np.arange(len(seconds)), cuts, cuts - 1)
    return frames, np.insert(seconds, cuts, seconds[cuts] - CUT_S)


def _frames_of(shown: Sequence[Shown]) -> dict[Shown, NDArray[np.bool_]]:
    """For each distinct item in a list, a mask of where it appears."""
    numbers = {each: number for number, each in enumerate(dict.fromkeys(shown))}
    of_frame = np.array([numbers[each] for each in shown])
    return {each: of_frame == number for each, number in numbers.items()}


def _show(document: Document, node: int, seconds: Floats, shown: NDArray[np.bool_]) -> None:
    if not shown.all():
        changes = np.flatnonzero(np.diff(shown, prepend=not shown[0]))
        document.show_only(node, seconds[changes].tolist(), shown[changes].tolist())
