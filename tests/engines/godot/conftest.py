import shutil

import pytest
from godot_project import PHYSICS_ENGINES, configure

from carsim.car.tune import load_tune, presets
from carsim.codegen.export import export
from carsim.codegen.traces import trace_files
from carsim.world.gym_file import load_gym


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    """An export that Godot has never opened, and a folder of traces for each preset."""
    folder = tmp_path_factory.mktemp("godot") / "première voiture"
    export("godot", load_tune("arcade"), load_gym("playground"), None, folder)
    for preset in presets():
        (folder / preset).mkdir()
        for name, data in trace_files(load_tune(preset)).items():
            (folder / name.replace("traces", preset)).write_bytes(data)
    return folder


@pytest.fixture
def project(exported, tmp_path):
    return shutil.copytree(exported, tmp_path / exported.name)


@pytest.fixture(scope="module", params=PHYSICS_ENGINES)
def physics_project(exported, tmp_path_factory, request):
    folder = shutil.copytree(exported, tmp_path_factory.mktemp("physics") / exported.name)
    configure(folder, {"physics/3d/physics_engine": request.param})
    return folder
