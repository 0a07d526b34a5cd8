"""An add-on for Godot 4, and a demo project around it."""

from carsim.codegen.core import core_source
from carsim.codegen.inspector import inspector_source
from carsim.codegen.job import ExportJob, adapter_files, sound_files
from carsim.media.gltf.car import car_glb
from carsim.media.gltf.gym import gym_files


def files(job: ExportJob) -> dict[str, bytes]:
    gym = gym_files(job.gym, job.tune, job.seed)
    job.notes.extend(gym.notes)
    return {
        **code_files(),
        **{f"demo/{name}": data for name, data in gym.files.items()},
        **sound_files(job),
        "car.glb": car_glb(job.tune),
    }


def code_files() -> dict[str, bytes]:
    """The files that are the same for every car and gym."""
    return {
        **adapter_files("godot"),
        "addons/carsim/core.gd": core_source("gdscript").encode(),
        "addons/carsim/parameters.gd": inspector_source().encode(),
    }
