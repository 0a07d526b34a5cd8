"""Every kind of glTF that carsim writes, given to Khronos's validator."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import trimesh
from node_project import link_packages, run_script
from PIL import Image

from carsim import Controls, Simulation
from carsim.car.tune import load_tune, presets
from carsim.files.folders import shipped_folder, toml_files
from carsim.media.gltf.car import car_glb
from carsim.media.gltf.gym import gym_files
from carsim.meshes.parts import WHITE, Material, TextureImage
from carsim.play.drive import Drive
from carsim.units import TICK_HZ
from carsim.world import shapes
from carsim.world.gym import Appearance, Gym, Piece
from carsim.world.gym_file import load_gym
from tests.media.glb import Glb


@pytest.fixture
def faults(tmp_path):
    """Takes files by name, and gives what the validator finds in those that have a fault."""
    (link_packages(tmp_path) / "package.json").write_text('{"type": "module"}')

    def validate(files):
        for name, data in files.items():
            (tmp_path / name).write_bytes(data)
        found = run_script(tmp_path, Path(__file__).with_name("validate_gltf.js"), list(files))
        assert found.keys() == files.keys()
        return {name: messages for name, messages in found.items() if messages}

    return validate


def glbs_of(gym):
    files = gym_files(gym, load_tune()).files
    return {f"{gym.name}-{name}": data for name, data in files.items() if name.endswith(".glb")}


def test_every_preset_and_a_user_s_model_pass_and_a_spoilt_file_does_not(faults, tmp_path):
    box = trimesh.creation.box((2, 1, 4))
    image = Image.new("RGBA", (5, 3), (200, 30, 30, 128))
    box.visual = trimesh.visual.TextureVisuals(box.vertices[:, :2], image=image)
    box.export(model := tmp_path / "model.glb")
    cars = {f"car-{Path(car).stem}.glb": car_glb(load_tune(car)) for car in (*presets(), model)}
    spoilt = cars["car-arcade.glb"].replace(b'"VEC3"', b'"VEC2"', 1)
    assert list(faults({**cars, "spoilt.glb": spoilt})) == ["spoilt.glb"]


def test_every_built_in_gym_passes(faults):
    gyms = map(load_gym, toml_files(shipped_folder("gyms")))
    assert not faults({name: data for gym in gyms for name, data in glbs_of(gym).items()})


def test_every_kind_of_material_passes_and_so_does_a_gym_with_nothing_solid(faults):
    plane, palette = shapes.plane(9, 9), TextureImage(np.full((3, 5, 4), 99, np.uint8), False)
    odd = np.array([(0, 0, 0), (0, 0, 3), (np.nan, 0, 1), (0, 0, 1)], np.float32)
    odd = np.resize(odd, plane.vertices.shape)
    looks = (
        Appearance(Material("<&>", WHITE, palette, 0.5, unlit=True), uvs=odd[:, :2]),
        Appearance(Material("", (2, 1, 1, 0.3), blended=True), odd, colors=np.c_[odd, odd[:, 2]]),
        Appearance(),
    )
    pieces = (Piece("mesh", replace(plane, appearance=look), solid=False) for look in looks)
    assert not faults(glbs_of(Gym("looks", tuple(pieces))))


def test_a_replay_with_rivals_props_the_road_and_another_car_passes(faults, tmp_path):
    with (
        Simulation("playground", cars=["arcade", "truck", None]) as sim,
        Drive(sim, record=tmp_path / "run.mcap") as drive,
    ):
        for tick in range(6 * TICK_HZ):
            if tick == 4 * TICK_HZ:
                sim.set_gym("road")
                sim.set_tune("kart", car=0)
            drive.tick(Controls(throttle=1, steer=0.25))
    files = {}
    for name, options in (("whole", ""), ("again", "--to 2 --fps 24 --set grip.sliding=2")):
        command = f"-m carsim replay run.mcap --gltf {name}.glb --camera trackside {options}"
        subprocess.run([sys.executable, *command.split()], cwd=tmp_path, check=True)
        files[f"{name}.glb"] = (tmp_path / f"{name}.glb").read_bytes()
    assert not faults(files)
    assert Glb(files["whole.glb"]).nodes.keys() > {"car_2", "rival_2", "prop_0", "country_0"}
