"""An adapter for Rapier, and a demo page that draws it with three.js."""

from carsim.codegen.core import core_source
from carsim.codegen.job import ExportJob, adapter_files, sound_files
from carsim.media.gltf.car import car_glb
from carsim.media.gltf.gym import gym_files


def files(job: ExportJob) -> dict[str, bytes]:
    gym = gym_files(job.gym, job.tune, job.seed)
    job.notes.extend(gym.notes)
    assets = {"car.glb": car_glb(job.tune), **gym.files, **sound_files(job)}
    return {
        **adapter_code(),
        **{f"public/{name}": data for name, data in assets.items()},
    }


def adapter_code() -> dict[str, bytes]:
    """The files that are the same for every car and gym."""
    return {
        **adapter_files("three"),
        "carsim/core.js": core_source("javascript").encode(),
        "carsim/core.d.ts": core_source("typescript").encode(),
    }
